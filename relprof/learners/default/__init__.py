"""`default`: the weighted rules together with numeric evidence. docs/rules.md has the method."""

from dataclasses import dataclass

from relprof.data.history import History
from relprof.learners.base import Model
from relprof.learners.default.model import DefaultModel
from relprof.learners.rules import Rules


@dataclass(frozen=True)
class Default(Rules):
    name = "default"

    def start(self, history: History) -> Model:
        return DefaultModel(history, self.max_clauses, self.max_literals)
