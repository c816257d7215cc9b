"""RKEF, representative keywords by fuzzy inference: section 2 and Eq. 11 of Kim et al."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError
from relprof.learners import fuzzy
from relprof.learners.linear import TF_IDF, Generalizer, Sample
from relprof.learners.settings import check_number


@dataclass(frozen=True)
class Rkef(Generalizer):
    """The keywords of the likes, times `alpha`, less those of the dislikes, times `beta`.

    Each side's initial keywords are expanded to so many `keywords`, or by default to all its terms.
    The smaller `p` is, the more a term loses for not occurring as often as the initial keywords do.
    """

    name: ClassVar[str] = "rkef"
    keywords: int | None = None
    p: float = 10
    alpha: float = 1
    beta: float = 1

    def __post_init__(self) -> None:
        if self.keywords is not None:
            check_number("keywords", self.keywords, 1, whole=True)
        check_number("p", self.p, 1, above=True)
        check_number("alpha", self.alpha, 0, above=True)
        check_number("beta", self.beta, 0)

    def generalize(self, sample: Sample, liked: Flags, weights: Floats, idf: Floats) -> Floats:
        likes, dislikes = int(liked.sum()), int((~liked).sum())
        beta = self.beta * min(1, max(likes, 1) / max(dislikes, 1))  # Eq. 3 is a sum, so many dislikes would drown all
        vector = np.zeros(len(sample.columns))
        for side, factor in ((liked, self.alpha), (~liked, -beta)):
            own = sample.take(np.flatnonzero(side))
            if factor and len(own.columns):
                places = sample.columns.searchsorted(own.columns)
                vector[places] += factor * self.represent(own, weights[side], idf[places])
        return vector

    def represent(self, sample: Sample, weights: Floats, idf: Floats) -> Floats:
        """Eq. 4's weight for each column that is a final keyword of these items, and 0 for the others."""
        counts, entry_weights = sample.counts.astype(float), weights[sample.owners]
        holders = sample.by_column(entry_weights)
        factors = sample.by_column(counts * entry_weights) / holders, holders, idf
        importance = fuzzy.importance(*((factor / (factor.max() or 1)).astype(np.float32) for factor in factors))
        ranks = np.empty(len(idf), np.intp)
        ranks[np.argsort(-importance, kind="stable")] = np.arange(len(idf))
        initial = initial_keywords(sample, ranks)
        found = sample.by_column(sample.values * entry_weights * relevance(sample, initial, self.p))
        found += initial * idf * np.minimum(holders, 1)  # Eq. 5, which fades with the items that hold the word
        if self.keywords is not None:
            others = np.flatnonzero(~initial)
            found[others[ranks[others].argsort()][max(0, self.keywords - np.count_nonzero(initial)) :]] = 0
        return found


def initial_keywords(sample: Sample, ranks: Rows) -> Flags:
    """Figure 3: each item's most important term, so that every item holds a keyword."""
    starts = sample.ends[:-1][np.diff(sample.ends) > 0]
    chosen = np.zeros(len(ranks), bool)
    chosen[np.minimum.reduceat(ranks[sample.places], starts)] = True
    return chosen[ranks]


def relevance(sample: Sample, initial: Flags, p: float) -> Floats:
    """Eq. 2, for each entry: 1 if the term is as frequent in its item as every initial keyword is, and less if not."""
    counts = sample.counts.astype(float)
    of_initial = counts * initial[sample.places]
    mean, mean_square = (sample.by_item(x) / np.count_nonzero(initial) for x in (of_initial, of_initial * counts))
    squared_gaps = np.square(counts - mean[sample.owners]) + (mean_square - mean * mean).clip(0)[sample.owners]
    return (1 - np.log(np.sqrt(squared_gaps) + 1) / np.log(p)).clip(0)


def extract_keywords(
    documents: Iterable[str], count: int = 10, *, background: Iterable[str] = (), language: str | None = "english"
) -> dict[str, float]:
    """The words that best represent a few texts, with their weights, heaviest first.

    `background` is a collection of other texts, which tells the words that are common anyway.
    """
    check_number("count", count, 1, whole=True)
    own, others = _texts("documents", documents), _texts("background", background)
    catalog = Catalog(({"id": n, "text": text} for n, text in enumerate(own + others)), {"text": "text"}, language)
    weighting = TF_IDF if others else replace(TF_IDF, idf="none")  # among so few, idf would punish what they share
    sample = Sample().extended(catalog.index, weighting, np.arange(len(own)))
    if not len(sample.columns):
        return {}
    idf = catalog.index.idf(weighting.idf)[sample.columns]
    weights = Rkef(keywords=count).represent(sample, np.ones(len(own)), idf)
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
