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
    """Rules, with evidence from words and from other readers. The one to use.

    Its clauses are graded: one adds more to an item's score the stronger its proofs are.

    Args:
        max_clauses: The most clauses in the theory, from 1 to 100. The reader's own rules do not count.
        max_literals: The most literals in all those clauses together, from 1 to 1,000.
        max_learned: The most clauses that are searched out for this reader, from 0 to 100. The others are the
            initial theory's, of which only the weights are learned.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.Default(max_clauses=10))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> 0 < len(profile.theory) <= 10
        True
    """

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
    """A few weighted rules, which are the whole score.

    This is `Default` with clauses that simply hold or not, so that a score can be checked by hand.

    Args:
        max_clauses: The most clauses in the theory, from 1 to 100. The reader's own rules do not count.
        max_literals: The most literals in all those clauses together, from 1 to 1,000.
        max_learned: The most clauses that are searched out for this reader, from 0 to 100. The others are the
            initial theory's, of which only the weights are learned.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.Rules(max_clauses=10))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> 0 < len(profile.theory) <= 10
        True
    """

    name: ClassVar[str] = "rules"
    is_graded: ClassVar[bool] = False
