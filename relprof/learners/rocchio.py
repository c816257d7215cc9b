"""The modified Rocchio method of Degemmis et al., Eq. 4 to 6: one prototype a slot, from ratings of any strength."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows, Weighting
from relprof.errors import InputError
from relprof.learners.base import Learner
from relprof.learners.linear import Hyperplane, LinearModel, strengths
from relprof.learners.settings import check_number

_BY_SLOT = {"title": 0.5, "series": 0.2}
_BY_KIND = {"names": 0.4, "text": 0.1, "tags": 0.4, "number": 0, "yes-or-no": 0}


@dataclass(frozen=True)
class Rocchio(Learner):
    """A vector of liked words against one of disliked words, slot by slot.

    Args:
        slot_weights: How much each slot counts (the alphas of Eq. 6), for those whose default you want to change.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.Rocchio({"title": 0}))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> "title" in {keyword.slot for keyword in profile.keywords()}
        False
    """

    name: ClassVar[str] = "rocchio"
    slot_weights: Mapping[str, float] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        if self.slot_weights is None:
            return
        if not isinstance(self.slot_weights, Mapping):
            raise InputError(f"slot_weights must map slots to numbers, as {{'title': 0.5}}, not {self.slot_weights!r}.")
        for slot, weight in self.slot_weights.items():
            check_number(f"The weight of the slot {slot!r}", weight, 0)
        object.__setattr__(self, "slot_weights", {slot: float(weight) for slot, weight in self.slot_weights.items()})

    def start(self, history: History) -> "RocchioModel":
        slots, given = history.catalog.slots, self.slot_weights or {}
        if unknown := [slot for slot in given if slot not in slots]:
            raise InputError(f"slot_weights names {unknown[0]!r}, but the slots are {', '.join(slots)}.")
        alphas = np.array([given.get(slot, _BY_SLOT.get(slot, _BY_KIND[kind])) for slot, kind in slots.items()])
        if not alphas.any():
            raise InputError("slot_weights must leave some slot a weight above 0.")
        return RocchioModel(history, alphas / alphas.sum())


class RocchioModel(LinearModel):
    weighting = Weighting()

    def __init__(self, history: History, alphas: Floats) -> None:
        super().__init__(history)
        self._alphas = alphas
        self._frequencies: Floats = np.zeros(0)  # Eq. 1, for each entry of the sample

    def fit(self) -> Hyperplane:
        history, sample = self.history, self.sample
        slots = self.catalog.index.slot_numbers[sample.columns].astype(np.intp)
        self._add_frequencies(slots)
        width = len(slots)
        cells = sample.places + (history.liked * width)[sample.owners]  # a row of dislikes, then one of likes
        votes = (strengths(history) * history.weights)[sample.owners] * self._frequencies
        sums = np.bincount(cells, votes, 2 * width).reshape(2, width)
        holders = np.bincount(cells, minlength=2 * width).reshape(2, width)
        prototype = np.zeros(width)
        for side, sign in enumerate((-1, 1)):
            if size := np.count_nonzero(history.liked == side):
                idf = np.log((size + 1) / np.arange(size + 1).clip(1))  # by number of holders
                prototype += sums[side] * (idf * (sign / size))[holders[side]]
        lengths = np.sqrt(np.bincount(slots, prototype * prototype, len(self._alphas)))
        return Hyperplane(prototype * (self._alphas / np.where(lengths > 1e-12, lengths, np.inf))[slots])

    def _add_frequencies(self, slots: Rows) -> None:
        sample, new = self.sample, slice(len(self._frequencies), None)
        bags = sample.owners[new] * len(self._alphas) + slots[sample.places[new]]
        highest = np.zeros(sample.size * len(self._alphas), sample.counts.dtype)
        np.maximum.at(highest, bags, sample.counts[new])
        self._frequencies = np.concatenate([self._frequencies, sample.counts[new] / highest[bags]])
