"""`default` and `rules`: a few weighted clauses on what a reader picks up and enjoys. docs/rules.md has the method."""

from dataclasses import dataclass
from typing import ClassVar

from relprof.data.history import History
from relprof.errors import check_count
from relprof.learners.base import Learner, Model
from relprof.learners.weighted.budget import Budget
from relprof.learners.weighted.model import WeightedModel


@dataclass(frozen=True)
class Default(Learner):
    """Graded clauses, of which at most `max_learned` are particular to the reader. Rules that they write are free."""

    name: ClassVar[str] = "default"
    is_graded: ClassVar[bool] = True
    max_clauses: int = 20
    max_literals: int = 60
    max_learned: int = 100

    def __post_init__(self) -> None:
        check_count("max_clauses", self.max_clauses, 1, 100)
        check_count("max_literals", self.max_literals, 1, 1_000)
        check_count("max_learned", self.max_learned, 0, 100)

    def start(self, history: History) -> Model:
        return WeightedModel(history, Budget(self.max_clauses, self.max_literals, self.max_learned), self.is_graded)


@dataclass(frozen=True)
class Rules(Default):
    """The same learner, with clauses that simply hold or not."""

    name: ClassVar[str] = "rules"
    is_graded: ClassVar[bool] = False
