"""ITR, the naive Bayes classifier over slots of Degemmis et al., Eq. 7 to 10."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows, Weighting
from relprof.learners.base import Learner
from relprof.learners.linear import Hyperplane, LinearModel, strengths
from relprof.learners.settings import check_number


@dataclass(frozen=True)
class Bayes(Learner):
    """Naive Bayes on the words of each slot.

    Args:
        smoothing: What is added to the count of every word in each class. 1 is Laplace's rule.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.Bayes(smoothing=0.5))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> len(profile.keywords(5))
        5
    """

    name: ClassVar[str] = "bayes"
    smoothing: float = 1

    def __post_init__(self) -> None:
        check_number("smoothing", self.smoothing, 1e-9)

    def start(self, history: History) -> "BayesModel":
        return BayesModel(history, self.smoothing)


class BayesModel(LinearModel):
    """The score is the log odds of a like."""

    weighting = Weighting("raw", "none", "none")
    base_text = "How much you like things in general"

    def __init__(self, history: History, smoothing: float) -> None:
        super().__init__(history)
        self._smoothing = smoothing

    def fit(self) -> Hyperplane:
        history, sample = self.history, self.sample
        slots = self.catalog.index.slot_numbers[sample.columns].astype(np.intp)
        extra, extra_lengths = (self._smoothing * counts for counts in self._pseudocounts(slots))
        like = (1 + np.where(history.liked, 1, -1) * strengths(history)) / 2  # Eq. 8, on a scale of 1 to 10
        likelihoods, sizes = [], []
        for shares in (like, 1 - like):
            weights = shares * history.weights
            counts = sample.by_column(sample.values * weights[sample.owners])
            likelihoods.append((counts + extra) / (np.bincount(slots, counts) + extra_lengths)[slots])
            sizes.append(weights.sum() + 1)
        log_odds = np.log(likelihoods[0] / likelihoods[1])
        return Hyperplane(np.where(np.abs(log_odds) > 1e-12, log_odds, 0), float(np.log(sizes[0] / sizes[1])))

    def _pseudocounts(self, slots: Rows) -> tuple[Floats, Floats]:
        """For each word, and for each slot in all.

        While the ratings are all on one side, the other class is nothing but these. Were they equal, the commonest
        words would be the most telling, so they then follow the catalogue, and leave room for one more word.
        """
        words = np.bincount(slots).astype(float)
        if self.history.liked.any() and not self.history.liked.all():
            return np.ones(len(slots)), words
        holders = self.catalog.index.frequency[self.sample.columns].clip(1)
        return holders * words[slots] / np.bincount(slots, holders)[slots], words + 1
