"""`rules`: a few weighted relational clauses, revised one rating at a time. docs/rules.md has the method."""

from dataclasses import dataclass

from relprof.data.history import History
from relprof.learners.base import Learner, Model
from relprof.learners.rules.model import RulesModel
from relprof.learners.settings import check_number


@dataclass(frozen=True)
class Rules(Learner):
    """The size budget counts learned clauses and their body literals. Facts and the reader's rules are free."""

    name = "rules"
    max_clauses: int = 15
    max_literals: int = 50

    def __post_init__(self) -> None:
        check_number("max_clauses", self.max_clauses, 1, 100, whole=True)
        check_number("max_literals", self.max_literals, 1, 1_000, whole=True)

    def start(self, history: History) -> Model:
        return RulesModel(history, self.max_clauses, self.max_literals)
