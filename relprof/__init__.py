"""Learn what a reader likes as a few Prolog clauses that they can read.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relprof import errors as errors
    from relprof import learners as learners
    from relprof import logic as logic
    from relprof import sample as sample
    from relprof.data.catalog import Catalog as Catalog
    from relprof.data.community import Community as Community
    from relprof.data.items import Item as Item
    from relprof.errors import RelprofError as RelprofError
    from relprof.learners import learner as learner
    from relprof.learners.rkef import extract_keywords as extract_keywords
    from relprof.profile import Profile as Profile
    from relprof.store import open as open

_HOMES = {
    "Catalog": "data.catalog",
    "Community": "data.community",
    "Item": "data.items",
    "Profile": "profile",
    "RelprofError": "errors",
    "extract_keywords": "learners.rkef",
    "learner": "learners",
    "open": "store",
}
_MODULES = ("errors", "learners", "logic", "sample")
__all__ = [name for name in _HOMES if name != "open"]  # a star import must not hide the built-in


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"relprof.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'relprof' has no attribute {name!r}")
    return getattr(import_module(f"relprof.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, *_MODULES]
