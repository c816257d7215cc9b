"""The protocol behind every learner: settings that start a model, and a model that follows a history."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError
from relprof.explain.change import Revision
from relprof.explain.explanation import Explanation, Miss
from relprof.explain.theory import Theory
from relprof.learners.edits import Edit

Ranking = Iterator[tuple[int, float]]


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

    The profile holds a lock around every call, and throws the model away after an error or to take a rating back. So
    a model only ever moves forward. The catalogue may gain rows and columns between calls.
    """

    def __init__(self, history: History) -> None:
        self.history = history
        self.catalog = history.catalog

    @abstractmethod
    def learn(self, history: History) -> Sequence[Revision]:
        """Move on to a history that continues the present one. The result is the same in one step as in many."""

    @abstractmethod
    def score(self, rows: Rows) -> Floats: ...

    @abstractmethod
    def explain(self, row: int) -> Explanation: ...

    def predict(self, rows: Rows) -> Flags:
        return self.score(rows) > 0

    def ranking(self, allowed: Flags) -> Ranking:
        """The allowed rows with their scores, best first. Callers seldom read far."""
        return best_first(self.score(np.arange(len(allowed))), allowed)

    def explain_rank(self, row: int) -> Explanation:
        """The explanation of the score that `ranking` gave."""
        return self.explain(row)

    def theory(self) -> Theory | None:
        return None

    def keywords(self, count: int) -> list[Keyword]:
        """The heaviest words of the profile, for and against."""
        return []

    def nearest_miss(self, row: int) -> Miss | None:
        return None

    def to_prolog(self, rows: Rows) -> str:
        raise InputError("This learner has no clauses to export. Use default, rules, inthelex or hybrid.")

    def steer(self, edits: Sequence[Edit]) -> None:
        """Obey these edits from now on. The profile itself keeps vetoed items out of recommendations."""
        return

    def edit(self, kind: str, text: str) -> Edit:
        """Check a rule to add or ban, and give it in its printed form."""
        raise InputError("This learner takes no rules from the reader. Use default or rules.")

    def reading(self, edit: Edit) -> str:
        """An added or banned rule in English."""
        return edit.text

    def state(self) -> Any:
        """What `resume` needs to skip learning, as JSON data. None where learning again is as quick."""
        return None

    def resume(self, history: History, state: Any) -> None:
        """Become, from a fresh start, the model that gave this state on this history."""
        self.learn(history)


def best_first(scores: Floats, allowed: Flags) -> Ranking:
    """The allowed rows by falling score, ties by row. It sorts only as many as are read."""
    left = np.where(allowed, scores, -np.inf)
    size = 32
    while len(left):
        size = min(size, len(left))
        cut = np.partition(left, -size)[-size]
        best = np.concatenate([np.flatnonzero(left > cut), np.flatnonzero(left == cut)[:size]])[:size]
        best = best[np.argsort(-left[best], kind="stable")]
        for row, score in zip(best.tolist(), left[best].tolist(), strict=True):
            if score == -np.inf:
                return
            yield row, score
        left[best] = -np.inf
        size *= 4
