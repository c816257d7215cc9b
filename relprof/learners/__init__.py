"""The learners by name. Each is imported when first asked for."""

from dataclasses import fields
from importlib import import_module
from typing import Any

import numpy as np

from relprof.errors import InputError, suggest
from relprof.learners.base import Learner

_HOMES = {
    "default": "weighted.Default",
    "rules": "weighted.Rules",
    "inthelex": "inthelex.Inthelex",
    "hybrid": "hybrid.Hybrid",
    "rocchio": "rocchio.Rocchio",
    "rocchio-classic": "rocchio_classic.RocchioClassic",
    "bayes": "bayes.Bayes",
    "widrow-hoff": "widrow_hoff.WidrowHoff",
    "rkef": "rkef.Rkef",
    "gis-rocchio": "gis.GisRocchio",
    "gis-widrow-hoff": "gis.GisWidrowHoff",
    "gis-rkef": "gis.GisRkef",
}
NAMES = tuple(_HOMES)
METHODS = {
    "default": "Rules, with evidence from words and from other readers. The one to use.",
    "rules": "A few weighted rules, which are the whole score.",
    "inthelex": "The exact learner: a theory that is right on every rating.",
    "hybrid": "Rocchio selects, and the exact theory puts its items first.",
    "rocchio": "A vector of liked words against one of disliked words, slot by slot.",
    "rocchio-classic": "Rocchio's original, on all slots as one text.",
    "bayes": "Naive Bayes on the words of each slot.",
    "widrow-hoff": "A linear model, fitted a rating at a time.",
    "rkef": "Fuzzy keyword extraction and re-weighting.",
    "gis-rocchio": "Generalized instances: Rocchio on each cluster of likes.",
    "gis-widrow-hoff": "Generalized instances: Widrow-Hoff on each cluster of likes.",
    "gis-rkef": "Generalized instances: RKEF on each cluster of likes.",
}


def learner(name: str, /, **settings: Any) -> Learner:
    """A configured learner: `learner("rules", max_clauses=8)`."""
    if not isinstance(name, str) or name not in _HOMES:
        raise InputError(f"There is no learner {name!r}.{suggest(str(name), NAMES)} Choose from {', '.join(NAMES)}.")
    module, _, attribute = _HOMES[name].partition(".")
    kind = getattr(import_module(f"{__name__}.{module}"), attribute)
    known = [field.name for field in fields(kind)]
    for setting in settings:
        if setting not in known:
            raise InputError(f"{name} has no setting {setting!r}. It has {', '.join(known) or 'none'}.")
    return kind(**settings)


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
