"""The baseline that every evaluation shows. It reads no word of any item."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.explain.change import Revision
from relprof.explain.explanation import Explanation
from relprof.learners.base import Learner, Model


@dataclass(frozen=True, eq=False)
class Majority(Learner):
    """Gives the reader's commoner answer, on a tie a like, and recommends what most other readers have rated."""

    name = "majority"
    popularity: Floats | None = None  # the number of raters, by catalogue row

    def start(self, history: History) -> Model:
        return _Model(history, self.popularity)


class _Model(Model):
    def __init__(self, history: History, popularity: Floats | None) -> None:
        super().__init__(history)
        self._popularity = popularity

    def learn(self, history: History) -> Sequence[Revision]:
        self.history = history
        return ()

    def score(self, rows: Rows) -> Floats:
        return np.zeros(len(rows))

    def predict(self, rows: Rows) -> Flags:
        return np.full(len(rows), self._likes_most)

    def rank_scores(self, rows: Rows) -> Floats:
        return np.full(len(rows), -np.inf) if self._popularity is None else self._popularity[rows]

    def explain(self, row: int) -> Explanation:
        return Explanation(self.catalog.items[row], 0, self._likes_most, "It is your commoner answer.")

    @property
    def _likes_most(self) -> bool:
        return 2 * int(self.history.liked.sum()) >= len(self.history)
