"""Incremental first-order learning for any relational task. docs/induce.md is the guide.

Names are imported on first use, so that code which only needs `terms` stays light.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relprof.logic.bias import Bias as Bias
    from relprof.logic.bias import Mode as Mode
    from relprof.logic.confusion import Score as Score
    from relprof.logic.examples import Description as Description
    from relprof.logic.examples import Example as Example
    from relprof.logic.examples import read_examples as read_examples
    from relprof.logic.grammar import parse_clause as parse_clause
    from relprof.logic.grammar import parse_clauses as parse_clauses
    from relprof.logic.learner import Learner as Learner
    from relprof.logic.scoring import closed_world as closed_world
    from relprof.logic.scoring import cross_validate as cross_validate
    from relprof.logic.scoring import induce as induce
    from relprof.logic.scoring import score as score
    from relprof.logic.settings import Abstraction as Abstraction
    from relprof.logic.settings import Settings as Settings
    from relprof.logic.steps import Step as Step
    from relprof.logic.task import Task as Task
    from relprof.logic.terms import Clause as Clause
    from relprof.logic.terms import Interval as Interval
    from relprof.logic.terms import Literal as Literal
    from relprof.logic.terms import Term as Term
    from relprof.logic.terms import Var as Var
    from relprof.logic.theory import Proof as Proof
    from relprof.logic.theory import Revision as Revision
    from relprof.logic.theory import Rule as Rule
    from relprof.logic.theory import Theory as Theory
    from relprof.logic.theory import Verdict as Verdict

_NAMES = {
    "bias": ("Bias", "Mode"),
    "confusion": ("Score",),
    "examples": ("Description", "Example", "read_examples"),
    "grammar": ("parse_clause", "parse_clauses"),
    "learner": ("Learner",),
    "scoring": ("closed_world", "cross_validate", "induce", "score"),
    "task": ("Task",),
    "settings": ("Abstraction", "Settings"),
    "steps": ("Step",),
    "terms": ("Clause", "Interval", "Literal", "Term", "Var"),
    "theory": ("Proof", "Revision", "Rule", "Theory", "Verdict"),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'relprof.logic' has no attribute {name!r}")
    return getattr(import_module(f"relprof.logic.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
