"""The learners by name, each imported when first asked for, and their settings as JSON data."""

from dataclasses import fields
from importlib import import_module
from typing import Any

import numpy as np

from relprof.errors import InputError, suggest
from relprof.learners.base import Learner

_MODULES = {
    "default": "weighted",
    "rules": "weighted",
    "inthelex": "inthelex",
    "hybrid": "hybrid",
    "rocchio": "rocchio",
    "rocchio-classic": "rocchio_classic",
    "bayes": "bayes",
    "widrow-hoff": "widrow_hoff",
    "rkef": "rkef",
    "gis-rocchio": "gis",
    "gis-widrow-hoff": "gis",
    "gis-rkef": "gis",
}
NAMES = tuple(_MODULES)


def class_name(name: str) -> str:
    """`WidrowHoff` for `widrow-hoff`."""
    return name.title().replace("-", "")


def learner_class(name: str) -> type[Learner]:
    if not isinstance(name, str) or name not in _MODULES:
        raise InputError(f"There is no learner {name!r}.{suggest(str(name), NAMES)} Choose from {', '.join(NAMES)}.")
    return getattr(import_module(f"relprof.learners.{_MODULES[name]}"), class_name(name))


def summaries() -> dict[str, str]:
    """By name, the first line of each learner's docstring. This imports them all."""
    return {name: (learner_class(name).__doc__ or "").partition("\n")[0] for name in NAMES}


def learner(name: str, /, **settings: Any) -> Learner:
    """Make a learner from its name, as when that comes from a file or the command line.

    Args:
        name: One of `relprof.learners.NAMES`.
        **settings: The arguments of the learner's class in `relprof.learners`.

    Example:
        >>> import relprof
        >>> relprof.learner("rules", max_clauses=8) == relprof.learners.Rules(max_clauses=8)
        True
    """
    return learner_class(name)(**settings)


def as_learner(given: str | Learner) -> Learner:
    return given if isinstance(given, Learner) else learner(given)


def to_data(given: Any) -> Any:
    """A learner and its settings as JSON data, from which `from_data` makes it again."""
    if not isinstance(given, Learner):
        return given.item() if isinstance(given, np.generic) else given
    return {"learner": given.name, "settings": {f.name: to_data(getattr(given, f.name)) for f in fields(given)}}


def from_data(data: Any) -> Any:
    match data:
        case {"learner": name, "settings": settings}:
            return learner(name, **{setting: from_data(value) for setting, value in settings.items()})
    return tuple(data) if isinstance(data, list) else data
