"""The Widrow-Hoff rule, Eq. 9 of Kim et al.: one step down the squared error for each rating, in order."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats
from relprof.learners.linear import GeneralizedModel, Generalizer, Sample
from relprof.learners.settings import check_number


@dataclass(frozen=True)
class WidrowHoff(Generalizer):
    """A linear model, fitted a rating at a time.

    Args:
        eta: The learning rate, above 0 and at most 1. Above 1 the steps would grow without end.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.WidrowHoff(eta=0.1))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> len(profile.keywords(5))
        5
    """

    name: ClassVar[str] = "widrow-hoff"
    eta: float = 0.25

    def __post_init__(self) -> None:
        check_number("eta", self.eta, 0, 1, above=True)

    def start(self, history: History) -> "WidrowHoffModel":
        return WidrowHoffModel(history, self)

    def prototype(self, sample: Sample, liked: Flags, weights: Floats, idf: Floats) -> Floats:
        return self.descend(np.zeros(len(sample.columns)), sample, liked, weights, first=0)

    def descend(self, vector: Floats, sample: Sample, liked: Flags, weights: Floats, first: int) -> Floats:
        """Move the vector, in place, by the sample's items from the `first` on."""
        ends = sample.ends[first:].tolist()
        steps = zip(ends, ends[1:], liked[first:].tolist(), (2 * self.eta * weights[first:]).tolist(), strict=False)
        for start, stop, label, rate in steps:
            places, values = sample.places[start:stop], sample.values[start:stop]
            held = vector[places]
            vector[places] = held - rate * (held @ values - label) * values
        return vector


class WidrowHoffModel(GeneralizedModel):
    """Takes only the new ratings' steps, unless a half-life has changed what the old ones weigh."""

    generalizer: WidrowHoff

    def __init__(self, history: History, generalizer: WidrowHoff) -> None:
        super().__init__(history, generalizer)
        self._columns, self._vector, self._weights = self.sample.columns, np.zeros(0), history.weights

    def generalization(self) -> Floats:
        sample, weights, taken = self.sample, self.history.weights, len(self._weights)
        vector = np.zeros(len(sample.columns))
        if np.array_equal(weights[:taken], self._weights):
            vector[sample.columns.searchsorted(self._columns)] = self._vector
        else:
            taken = 0
        self.generalizer.descend(vector, sample, self.history.liked, weights, taken)
        self._columns, self._vector, self._weights = sample.columns, vector, weights
        return vector
