"""Whether a reader would pick an item up, which is not whether they would like it. One sparse pass scores them all."""

import heapq
from collections.abc import Callable
from functools import cached_property
from itertools import islice

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.learners.base import Ranking, best_first
from relprof.learners.likeness import WEIGHTING, Likeness, by_slot

P = dict(
    lukewarm=0.4,
    a0=2.0,
    a1=8.0,
    s0=1.2,
    s1=5.0,
    text=5.0,
    tags=3.0,
    crowd=4.0,
    sat=1e9,
    alone=0.55,
    pop=0.0,
    taste=1.0,
    later=0.0,
    box=2.5,
    dis=0.0,
)
_RARE = 0.02  # smooths the shares of items that hold a term
_HALF_TRUSTED = 100  # readers
_CROWD_PLACE = 30  # the crowd's suggestions are scaled so that the one at this place scores 1


class Interest:
    def __init__(self, history: History, likeness: Likeness) -> None:
        self.history, self.likeness, self.catalog = history, likeness, history.catalog
        # A lukewarm rating still shows what the reader picks up, and a harsh one is no invitation.
        lukewarm = (history.leanings > -0.9) & history.liked.any()
        self.picked = np.where(history.liked, 1, P["lukewarm"] * lukewarm) * history.weights

    def scores(self, more: Floats | float = 0.0) -> Floats:
        """For every row. `more` is added to the terms' weights."""
        dense = np.zeros(len(self.catalog.vocabulary), np.float32)
        dense[self.likeness.sample.columns] = self.term_weights + more
        return self.catalog.index.vectors(WEIGHTING) @ dense + self.crowd_scores

    @cached_property
    def term_weights(self) -> Floats:
        """For each column of the rated items."""
        sample, index = self.likeness.sample, self.catalog.index
        if not self.picked.any():
            return np.zeros(len(sample.columns))
        slots, holders = index.slot_numbers[sample.columns], index.frequency[sample.columns]
        had = sample.by_column(self.picked[sample.owners])

        # A word counts by how much commoner it is among the reader's items than in the catalogue.
        share = had / self.picked.sum()
        weights = np.sqrt(share) * np.log((share + _RARE) / (holders / index.settled + _RARE)).clip(0)
        lengths = np.sqrt(np.bincount(slots, weights * weights, len(self.catalog.slots)))
        weights *= (self._slot_weights(slots) / np.maximum(lengths, 1e-9))[slots]

        # A name counts for being known at all, and more the more of its items the reader has had.
        names = np.flatnonzero(by_slot(self.catalog, {"names": 1, "text": 0, "tags": 0})[slots])
        known = by_slot(self.catalog, {"series": P["s0"], "names": P["a0"], "text": 0, "tags": 0})[slots[names]]
        devoted = by_slot(self.catalog, {"series": P["s1"], "names": P["a1"], "text": 0, "tags": 0})[slots[names]]
        liked = sample.by_column(self.history.liked[sample.owners])[names] > 0
        weights[names] = (liked + P["dis"] * ~liked) * (
            known * had[names].clip(max=1) + devoted * had[names] / (holders[names] + 3)
        )
        return weights * (1 - (1 - P["alone"]) * self._trust)

    def _slot_weights(self, slots: np.ndarray) -> Floats:
        """The text slots share their weight by how many words they have, so that a title does not drown a blurb."""
        sizes = np.bincount(slots, minlength=len(self.catalog.slots)) * by_slot(
            self.catalog, {"text": 1, "names": 0, "tags": 0}
        )
        return P["text"] * sizes / max(sizes.sum(), 1) + by_slot(
            self.catalog, {"tags": P["tags"], "text": 0, "names": 0}
        )

    @cached_property
    def crowd_scores(self) -> Floats:
        """What readers of the same items went on to, or with nothing liked yet, what is popular."""
        crowd, size = self.history.crowd, len(self.catalog)
        if crowd is None:
            return np.zeros(size, np.float32)
        if not self.is_popularity:
            scores = crowd.also_read(self.history.rows, self.picked, size)
            scores[self.history.rows] = 0
            place = min(_CROWD_PLACE, np.count_nonzero(scores > 0))
            scores = (
                P["crowd"] * self._trust * scores / np.partition(scores, -place)[-place] if place else np.zeros(size)
            )
            return np.where(scores > P["sat"], P["sat"] + (scores - P["sat"]) / 3, scores)
        return np.log1p(crowd.opinions(np.arange(size))[0]) * 1.5

    @cached_property
    def _trust(self) -> float:
        """How far to go by what others read: hardly at all if they are a handful."""
        crowd = self.history.crowd
        others = 0 if crowd is None else len(crowd.shared.readers) - (crowd.own is not None)
        return others / (others + _HALF_TRUSTED)

    @cached_property
    def is_popularity(self) -> bool:
        """Whether there is no liked item that the crowd knows."""
        crowd = self.history.crowd
        return crowd is not None and not crowd.opinions(self.history.rows[self.history.liked])[0].any()


def rerank(
    rough: Floats, allowed: Flags, refine: Callable[[Rows, Floats], Floats], first: int, slack: float | None
) -> Ranking:
    """A ranking by refined scores, which are dear, from looking at items in their rough order.

    An item is given out once the rough scores still to come are `slack` below it, or with no slack, once its batch
    is refined. Scores never rise: an item that turns out better than one given already is scored level with it.
    """
    candidates, size, ceiling = best_first(rough, allowed), first, np.inf
    pool: list[tuple[float, int, int]] = []
    looked_at = 0
    while batch := list(islice(candidates, size)) or pool:
        bar = -np.inf
        if batch is not pool:
            rows, scores = np.array([each[0] for each in batch]), np.array([each[1] for each in batch])
            pool += zip(
                (-refine(rows, scores)).tolist(), range(looked_at, looked_at + size), rows.tolist(), strict=False
            )
            heapq.heapify(pool)
            looked_at, size = looked_at + size, min(2 * size, 512)
            bar = -50.0 if slack is None else scores[-1] + slack
        while pool and -pool[0][0] >= bar:
            score, _, row = heapq.heappop(pool)
            ceiling = min(ceiling, -score)
            yield row, ceiling
