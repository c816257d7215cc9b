"""RKEF, representative keywords by fuzzy inference: section 2 and Eq. 11 of Kim et al."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError, check_count
from relprof.learners import fuzzy
from relprof.learners.linear import TF_IDF, GeneralizedModel, Generalizer, Sample
from relprof.learners.settings import LARGEST, check_number


class Side(NamedTuple):
    """The keywords of the likes, or of the dislikes."""

    weights: Floats  # of the items that they come from
    columns: Rows
    vector: Floats  # Eq. 4 for each column; 0 where it is no final keyword


@dataclass(frozen=True)
class Rkef(Generalizer):
    """Fuzzy keyword extraction and re-weighting.

    Args:
        keywords: How many keywords to keep of the likes, and of the dislikes; by default all their words. Each item's
            most important word, an initial keyword, is always kept.
        p: Above 1. The smaller it is, the more a word loses for not occurring as often as the initial keywords.
        alpha: The weight of the likes' keywords.
        beta: The weight of the dislikes' keywords, which are subtracted.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.Rkef(keywords=25, beta=0))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> len(profile.keywords(100))
        25
    """

    name: ClassVar[str] = "rkef"
    keywords: int | None = None
    p: float = 10
    alpha: float = 1
    beta: float = 1

    def __post_init__(self) -> None:
        if self.keywords is not None:
            check_count("keywords", self.keywords, 1, LARGEST)
        check_number("p", self.p, 1, above=True)
        check_number("alpha", self.alpha, 0, above=True)
        check_number("beta", self.beta, 0)

    def start(self, history: History) -> "RkefModel":
        return RkefModel(history, self)

    def prototype(self, sample: Sample, liked: Flags, weights: Floats, idf: Floats) -> Floats:
        sides = (self.represent(sample, side, weights, idf) for side in (liked, ~liked))
        return self.combine(sample.columns, *sides)

    def combine(self, columns: Rows, likes: Side, dislikes: Side) -> Floats:
        """Eq. 11. As Eq. 3 is a sum, dislikes that outnumber the likes are scaled down to as many."""
        beta = self.beta * min(1, max(len(likes.weights), 1) / max(len(dislikes.weights), 1))
        vector = np.zeros(len(columns))
        vector[columns.searchsorted(likes.columns)] = self.alpha * likes.vector
        vector[columns.searchsorted(dislikes.columns)] -= beta * dislikes.vector
        return vector

    def represent(self, sample: Sample, chosen: Flags, weights: Floats, idf: Floats) -> Side:
        """The keywords of some of the sample's items."""
        own, weights = sample.take(np.flatnonzero(chosen)), weights[chosen]
        if not len(own.columns):
            return Side(weights, own.columns, np.zeros(0))
        idf, entry_weights = idf[sample.columns.searchsorted(own.columns)], weights[own.owners]
        holders = own.by_column(entry_weights)
        factors = own.by_column(own.counts * entry_weights) / holders, holders, idf  # Eq. 1
        importance = fuzzy.importance(*((factor / (factor.max() or 1)).astype(np.float32) for factor in factors))
        initial = initial_keywords(own, importance)
        vector = own.by_column(own.values * relevance(own, initial, self.p) * entry_weights)  # Eq. 3
        vector[initial] += idf[initial] * holders[initial].clip(max=1)  # Eq. 4 and 5, fading as the items do
        if self.keywords is not None:
            ranked = np.lexsort((-importance, ~initial))
            vector[ranked[max(self.keywords, int(initial.sum())) :]] = 0
        return Side(weights, own.columns, vector)


class RkefModel(GeneralizedModel):
    """A rating joins one side, so the other side's keywords are kept."""

    generalizer: Rkef

    def __init__(self, history: History, generalizer: Rkef) -> None:
        super().__init__(history, generalizer)
        self._sides = [Side(history.weights, self.sample.columns, np.zeros(0))] * 2

    def generalization(self) -> Floats:
        liked, weights = self.history.liked, self.history.weights
        for n, chosen in enumerate((liked, ~liked)):
            if not np.array_equal(weights[chosen], self._sides[n].weights):
                self._sides[n] = self.generalizer.represent(self.sample, chosen, weights, self.idf)
        return self.generalizer.combine(self.sample.columns, *self._sides)


def initial_keywords(sample: Sample, importance: Floats) -> Flags:
    """Figure 3: each item's most important term, the earliest of equals, so that every item holds a keyword."""
    by_entry, highest = importance[sample.places], np.zeros(sample.size, importance.dtype)
    np.maximum.at(highest, sample.owners, by_entry)
    best = np.flatnonzero(by_entry == highest[sample.owners])
    chosen = np.zeros(len(importance), bool)
    chosen[sample.places[best[np.diff(sample.owners[best], prepend=-1) > 0]]] = True
    return chosen


def relevance(sample: Sample, initial: Flags, p: float) -> Floats:
    """Eq. 2, for each entry: 1 if the term is as frequent in its item as every initial keyword is, and less if not."""
    entries = np.flatnonzero(initial[sample.places])
    counts, owners = sample.counts[entries].astype(float), sample.owners[entries]
    mean, mean_square = (np.bincount(owners, x, sample.size) / initial.sum() for x in (counts, counts * counts))
    variance = (mean_square - mean * mean).clip(0)
    # The mean of the squared gaps is the squared gap from the keywords' mean, plus their variance.
    centres, spreads = (x.astype(np.float32).repeat(np.diff(sample.ends)) for x in (mean, variance))
    return np.maximum(1 - np.log(np.sqrt(np.square(sample.counts - centres) + spreads) + 1) / math.log(p), 0)


def extract_keywords(
    documents: Iterable[str], count: int = 10, *, background: Iterable[str] = (), language: str | None = "english"
) -> dict[str, float]:
    """The words that best represent a few texts, with their weights, heaviest first.

    Args:
        documents: The texts.
        count: The most words to return.
        background: Other texts, which show what words are common anyway.
        language: The language whose stemmer and stop words are used, or None for neither.

    Example:
        >>> import relprof
        >>> list(relprof.extract_keywords(["tin prices fell", "tin miners struck", "smelters bought tin"], 1))
        ['tin']
    """
    check_count("count", count, 1, LARGEST)
    own, others = _texts("documents", documents), _texts("background", background)
    catalog = Catalog(({"id": n, "text": text} for n, text in enumerate(own + others)), {"text": "text"}, language)
    weighting = TF_IDF if others else replace(TF_IDF, idf="none")  # among so few, idf would punish what they share
    sample = Sample().extended(catalog.index, weighting, np.arange(len(own)))
    idf = catalog.index.idf(weighting.idf)[sample.columns]
    weights = Rkef(keywords=count).represent(sample, np.ones(len(own), bool), np.ones(len(own)), idf).vector
    heaviest = np.argsort(-weights, kind="stable")[: min(count, np.count_nonzero(weights))]
    return {catalog.vocabulary.labels[sample.columns[n]]: float(weights[n]) for n in heaviest}


def _texts(name: str, given: Iterable[str]) -> list[str]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"{name} must be a list of texts, not one {type(given).__name__}.")
    texts = list(given)
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(f"{name} must be texts, and number {number} is a {type(text).__name__}.")
    return texts
