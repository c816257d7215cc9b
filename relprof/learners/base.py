"""The protocol behind every learner: settings that start a model, and a model that follows a history."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.explain.change import Revisions
from relprof.explain.explanation import Explanation
from relprof.learners.edits import Edit
from relprof.relations.program import Program


class Keyword(NamedTuple):
    word: str  # as written
    slot: str
    weight: float


@dataclass(frozen=True)
class Learner(ABC):
    """A method and its settings. It holds no ratings, so one learner can serve many profiles."""

    name: ClassVar[str]

    @abstractmethod
    def start(self, history: History) -> "Model":
        """A model of a history that has no ratings yet."""


class Model(ABC):
    """What one learner has made of one reader's history. Items are catalogue rows.

    The profile holds a lock around every call, and throws the model away after an error. Unless the model
    `forgets`, it does so to take a rating back too. The catalogue may gain rows and columns between calls.
    """

    forgets: ClassVar[bool] = False  # whether `learn` takes any history, and not just one that continues the last
    lowest_listed = float("-inf")  # a list holds only scores above this

    def __init__(self, history: History) -> None:
        self.history = history
        self.catalog = history.catalog

    @abstractmethod
    def learn(self, history: History) -> Revisions:
        """Move on to a history that continues the present one. The result is the same in one step as in many."""

    @abstractmethod
    def score(self, rows: Rows) -> Floats: ...

    @abstractmethod
    def explain(self, row: int) -> Explanation: ...

    def predict(self, rows: Rows) -> Flags:
        return self.score(rows) > 0

    def rank_scores(self, rows: Rows) -> Floats:
        """What a list is ordered by."""
        return self.score(rows)

    def tie_breaks(self, rows: Rows) -> Floats | float:
        """From 0 to 1: the order among equal scores."""
        return 0.0

    def explain_ranks(self, rows: Rows) -> list[Explanation]:
        """The explanations of `rank_scores`, for items that are listed together."""
        return list(map(self.explain, rows.tolist()))

    def expected_rating(self, score: float) -> float | None:
        """A score on the reader's own scale, if the learner's scores predict ratings."""
        return None

    def program(self) -> Program | None:
        """The clauses in force, if the learner has any."""
        return None

    def keywords(self, count: int) -> list[Keyword]:
        """The heaviest words of the profile, for and against."""
        return []

    def steer(self, edits: Sequence[Edit]) -> None:
        """Obey these bans and turns from now on. The reader's own rules and vetoes are added outside the model."""
        return

    def state(self) -> Any:
        """What `resume` needs to skip learning, as JSON data. None where learning again is as quick."""
        return None

    def resume(self, history: History, state: Any) -> None:
        """Become, from a fresh start, the model that gave this state on this history."""
        self.learn(history)
