"""What the numeric learners share: the rated items as arrays, and a profile that is one weight for each word."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Index, Rows, Weighting
from relprof.data.sparse import locate, spans
from relprof.errors import check_count
from relprof.explain.change import Revision
from relprof.explain.explanation import Explanation
from relprof.learners.base import HasKeywords, Keyword, Learner, Model
from relprof.learners.settings import LARGEST
from relprof.learners.term_reasons import explain_terms

TF_IDF = Weighting("log", "plain", "item")  # the second paper's vectors
_FAINTEST = 1 / 9  # what 5 and 6 weigh on the first paper's scale of 1 to 10


def _no_rows() -> Rows:
    return np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Sample:
    """A few items' vectors over just the columns that they hold, so that its size owes nothing to the catalogue's.

    There is one entry for each term of each item. `owners` gives its item, `places` its position in `columns`.
    """

    size: int = 0
    columns: Rows = field(default_factory=_no_rows)  # ascending
    owners: Rows = field(default_factory=_no_rows)  # ascending
    places: Rows = field(default_factory=_no_rows)
    values: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    counts: NDArray[np.uint16] = field(default_factory=lambda: np.zeros(0, np.uint16))

    def extended(self, index: Index, weighting: Weighting, rows: Rows) -> "Sample":
        vectors = index.vectors(weighting)
        entries, owners = spans(vectors.indptr[rows], vectors.indptr[rows + 1])
        held = vectors.indices[entries].astype(np.intp)
        distinct = held if len(rows) == 1 else np.unique(held)
        merged = np.concatenate([self.columns, distinct[~locate(self.columns, distinct)[1]]])
        order = merged.argsort(kind="stable")  # two sorted runs, which this merges in one pass
        columns, moved = merged[order], np.flatnonzero(order < len(self.columns))
        return Sample(
            self.size + len(rows),
            columns,
            np.concatenate([self.owners, owners + self.size]),
            np.concatenate([moved[self.places], columns.searchsorted(held)]),
            np.concatenate([self.values, vectors.data[entries]]),
            np.concatenate([self.counts, index.counts.data[entries]]),
        )

    @cached_property
    def ends(self) -> Rows:
        """Item n has the entries from `ends[n]` to `ends[n + 1]`."""
        return self.owners.searchsorted(np.arange(self.size + 1))

    def take(self, items: Rows) -> "Sample":
        """Some of the items, in this order."""
        entries, owners = spans(self.ends[items], self.ends[items + 1])
        places, held = self.places[entries], np.zeros(len(self.columns), bool)
        held[places] = True
        kept, renumbered = np.flatnonzero(held), np.empty(len(held), np.intp)
        renumbered[kept] = np.arange(len(kept))
        return Sample(
            len(items), self.columns[kept], owners, renumbered[places], self.values[entries], self.counts[entries]
        )

    def by_column(self, entries: NDArray[Any] | None = None) -> Floats:
        """For each column, the sum of a number given for each entry; by default, how many items hold it."""
        return np.bincount(self.places, entries, len(self.columns)).astype(float, copy=False)

    def by_item(self, entries: NDArray[Any]) -> Floats:
        return np.bincount(self.owners, entries, self.size).astype(float, copy=False)


def unit(vector: Floats) -> Floats:
    return vector / (np.sqrt(np.square(vector).sum()) or 1)


def strengths(history: History) -> Floats:
    """|r'|: how far each rating lies from where likes begin, from nearly 0 there to 1 at either end of the scale."""
    scale = history.scale
    middle = 3.5 if scale.is_stars else (scale.low + scale.high) / 2
    if scale.like_from is not None:
        middle = scale.like_from - min(0.5, (scale.high - scale.low) / 8)  # halfway down to the best dislike
    reach = np.where(history.liked, scale.high - middle, middle - scale.low)
    shares = np.divide(np.abs(history.values - middle), reach, out=np.ones(len(history)), where=reach > 0)
    return np.maximum(shares, _FAINTEST)


def threshold(sample: Sample, weights: Floats, history: History) -> float:
    """The score that as many of the rated items pass as were liked, had they been new.

    An item scores too well on a profile made from it, so each gives up its share of its words' weights.
    """
    others = weights * (1 - 1 / sample.by_column())
    scores = sample.by_item(sample.values * others[sample.places])
    if not history.liked.any():
        return float(scores.max(initial=0))
    order = scores.argsort(kind="stable")
    shares = history.weights[order]
    disliked = history.weights[~history.liked].sum()
    first = int((shares.cumsum() - shares / 2).searchsorted(disliked).clip(max=len(order) - 1))
    below = scores[order[first - 1]] if first else min(0, scores[order[0]])
    return float(below + scores[order[first]]) / 2


class Hyperplane(NamedTuple):
    weights: Floats  # for the sample's columns
    base: float = 0.0


class LinearModel(Model, HasKeywords):
    """An item's score is its vector times the words' weights, plus a base. They are fitted when first asked for."""

    weighting = TF_IDF
    base_text = "The bar for a like, set from your own history"

    def __init__(self, history: History) -> None:
        super().__init__(history)
        self.sample = Sample()
        self._hyperplane: Hyperplane | None = None

    @abstractmethod
    def fit(self) -> Hyperplane: ...

    def learn(self, history: History) -> Sequence[Revision]:
        self.history, self._hyperplane = history, None
        return ()

    @property
    def hyperplane(self) -> Hyperplane:
        if self._hyperplane is None:
            self.sample = self.sample.extended(
                self.catalog.index, self.weighting, self.history.rows[self.sample.size :]
            )
            self._hyperplane = self.fit() if len(self.sample.columns) else Hyperplane(np.zeros(0))
        return self._hyperplane

    def score(self, rows: Rows) -> Floats:
        vectors = self.catalog.index.vectors(self.weighting)
        if len(rows) == 1:  # scipy takes longer to pick a row than this does to score it
            return np.array([self._terms(rows[0])[1].cumsum()[-1:].sum()], float) + self.hyperplane.base
        products = (
            (vectors @ self._dense())[rows] if 3 * len(rows) > len(self.catalog) else vectors[rows] @ self._dense()
        )
        return products.astype(float) + self.hyperplane.base

    def explain(self, row: int) -> Explanation:
        return self._explain(row, recommended=False)

    def explain_ranks(self, rows: Rows) -> list[Explanation]:
        return [self._explain(row, recommended=True) for row in rows.tolist()]

    def keywords(self, count: int) -> list[Keyword]:
        check_count("count", count, 0, LARGEST)
        weights, vocabulary = self.hyperplane.weights, self.catalog.vocabulary
        heaviest = np.argsort(-np.abs(weights), kind="stable")[: min(count, np.count_nonzero(weights))]
        found = zip(self.sample.columns[heaviest].tolist(), weights[heaviest].tolist(), strict=True)
        return [Keyword(vocabulary.labels[column], vocabulary.slot(column), weight) for column, weight in found]

    def _dense(self) -> Floats:
        """Made anew each time: kept, it would cost every profile as much memory as the catalogue has words."""
        weights, dense = self.hyperplane.weights, np.zeros(len(self.catalog.vocabulary), np.float32)
        dense[self.sample.columns] = weights
        return dense

    def _terms(self, row: int) -> tuple[Rows, Floats]:
        """The item's terms that the sample has, by their places in it, and what each adds to the score."""
        weights, vectors = self.hyperplane.weights, self.catalog.index.vectors(self.weighting)
        entries = slice(*vectors.indptr[row : row + 2])
        places, known = locate(self.sample.columns, vectors.indices[entries])
        return places[known], vectors.data[entries][known] * weights[places[known]].astype(np.float32)

    def _explain(self, row: int, recommended: bool) -> Explanation:
        places, values = self._terms(row)
        score, sample = float(self.score(np.array([row]))[0]), self.sample

        def holders(term: int) -> Rows:
            return sample.owners[sample.places == places[term]]

        base = self.hyperplane.base, self.base_text
        return explain_terms(self.history, row, score, base, sample.columns[places], values, holders, recommended)


@dataclass(frozen=True)
class Generalizer(Learner):
    """A method that sums up any few items as one vector. It is a learner by itself, and the heart of a GIS."""

    @abstractmethod
    def prototype(self, sample: Sample, liked: Flags, weights: Floats, idf: Floats) -> Floats:
        """A weight for each of the sample's columns. `weights` says how much each item counts; `idf` is by column."""

    def start(self, history: History) -> Model:
        return GeneralizedModel(history, self)


class GeneralizedModel(LinearModel):
    """The score is an item's cosine with the generalization of all ratings, less a threshold."""

    def __init__(self, history: History, generalizer: Generalizer) -> None:
        super().__init__(history)
        self.generalizer = generalizer

    def fit(self) -> Hyperplane:
        weights = unit(self.generalization())
        return Hyperplane(weights, -threshold(self.sample, weights, self.history))

    def generalization(self) -> Floats:
        return self.generalizer.prototype(self.sample, self.history.liked, self.history.weights, self.idf)

    @property
    def idf(self) -> Floats:
        return self.catalog.index.idf(TF_IDF.idf)[self.sample.columns]
