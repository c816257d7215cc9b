"""Whether a reader would pick an item up, which is not whether they would like it. One sparse pass scores them all."""

import heapq
from collections.abc import Callable
from functools import cached_property
from itertools import count, islice

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.learners.base import Ranking, best_first
from relprof.learners.likeness import WEIGHTING, Likeness, by_slot

_LUKEWARM = 0.4  # a rating just short of a like still shows what the reader picks up; a harsh one is no invitation
_WORDS, _TAGS = 8.5, 5.0
_KNOWN = {"series": 2.0, "names": 3.4}  # for having had the name at all
_DEVOTED = {"series": 8.5, "names": 14.0}  # for having had all its items
_RARE = 0.02  # smooths the shares of items that hold a term
_CROWD, _CROWD_PLACE = 11.0, 30  # what the crowd's suggestion at that place scores
_CONTENT_BESIDE_CROWD = 0.6
_HALF_TRUSTED, _HALF_KNOWN = 100, 6  # other readers, ratings
_POPULARITY = 2.5
_LARGEST_BATCH = 512


class Interest:
    def __init__(self, history: History, likeness: Likeness) -> None:
        self.history, self.likeness, self.catalog = history, likeness, history.catalog
        lukewarm = (history.leanings > -0.9) & history.liked.any()
        self._picked = np.where(history.liked, 1, _LUKEWARM * lukewarm) * history.weights
        others = 0 if history.crowd is None else history.crowd.size
        # A handful of others say little, and so does a handful of items about who is like this reader.
        self._trust = others / (others + _HALF_TRUSTED) * len(history) / (len(history) + _HALF_KNOWN)

    def scores(self, more: Floats | float = 0.0) -> Floats:
        """For every row. `more` is added to the terms' weights."""
        dense = np.zeros(len(self.catalog.vocabulary), np.float32)
        dense[self.likeness.sample.columns] = self.term_weights + more
        scores = self.catalog.index.vectors(WEIGHTING) @ dense
        return scores if self.crowd_scores is None else scores + self.crowd_scores

    @cached_property
    def term_weights(self) -> Floats:
        """For each column of the rated items."""
        sample, index = self.likeness.sample, self.catalog.index
        if not self._picked.any():
            return np.zeros(len(sample.columns))
        slots, holders = index.slot_numbers[sample.columns], index.frequency[sample.columns]
        had = sample.by_column(self._picked[sample.owners])

        # A word counts by how much commoner it is among the reader's items than in the catalogue. The text slots
        # share their weight by how many words they have, so that a title does not drown a blurb.
        share = had / self._picked.sum()
        weights = np.sqrt(share) * np.log((share + _RARE) / (holders / index.settled + _RARE)).clip(0)
        lengths = np.sqrt(np.bincount(slots, weights * weights, len(self.catalog.slots)))
        words = np.bincount(slots, minlength=len(lengths)) * by_slot(self.catalog, {"text": 1})
        slot_weights = _WORDS * words / max(words.sum(), 1) + by_slot(self.catalog, {"tags": _TAGS})
        weights *= (slot_weights / np.maximum(lengths, 1e-9))[slots]

        # A name counts in full if at least half of its rated items were liked.
        is_name = by_slot(self.catalog, {"names": 1})[slots] > 0
        names, entries = np.flatnonzero(is_name), np.flatnonzero(is_name[sample.places])
        places, owners = names.searchsorted(sample.places[entries]), sample.owners[entries]
        rated, liked = (np.bincount(places, (self.history.weights * each)[owners]) for each in (1, self.history.liked))
        known = by_slot(self.catalog, _KNOWN)[slots[names]] * had[names].clip(max=1)
        devoted = by_slot(self.catalog, _DEVOTED)[slots[names]] * had[names] / (holders[names] + 3)
        weights[names] = (known + devoted) * np.minimum(2 * liked / rated, 1)
        return weights * (1 - (1 - _CONTENT_BESIDE_CROWD) * self._trust)

    @cached_property
    def crowd_scores(self) -> Floats | None:
        """What readers of the same items went on to, or what is popular."""
        crowd, size = self.history.crowd, len(self.catalog)
        if crowd is None:
            return None
        if self.is_popularity:
            weight = _POPULARITY * (self._trust if self.history.liked.any() else 1)
            return weight * np.log1p(crowd.opinions(np.arange(size))[0])
        scores = crowd.also_read(self.history.rows, self._picked, size)
        scores[self.history.rows] = 0
        suggested = scores[scores > 1e-9]
        place = min(_CROWD_PLACE, len(suggested))
        return scores * (_CROWD * self._trust / np.partition(suggested, -place)[-place]) if place else None

    @cached_property
    def is_popularity(self) -> bool:
        """Whether there is a crowd, but no liked item that it knows."""
        crowd = self.history.crowd
        return crowd is not None and not crowd.opinions(self.history.rows[self.history.liked])[0].any()


def rerank(
    rough: Floats, allowed: Flags, refine: Callable[[Rows, Floats], Floats], first: int, bar: Callable[[float], float]
) -> Ranking:
    """A ranking by refined scores, which are dear, from looking at ever more items in their rough order.

    After each batch, the items that reach the `bar` of its last rough score are given out. Scores never rise: an item
    that turns out better than one given already is scored level with it.
    """
    candidates, order, size, ceiling = best_first(rough, allowed), count(), first, np.inf
    pool: list[tuple[float, int, int]] = []
    while (batch := list(islice(candidates, size))) or pool:
        if batch:
            rows, scores = map(np.array, zip(*batch, strict=True))
            pool += zip((-refine(rows, scores)).tolist(), order, rows.tolist(), strict=False)
            heapq.heapify(pool)
            size = min(2 * size, _LARGEST_BATCH)
        while pool and (not batch or -pool[0][0] >= bar(batch[-1][1])):
            score, _, row = heapq.heappop(pool)
            ceiling = min(ceiling, -score)
            yield row, ceiling
