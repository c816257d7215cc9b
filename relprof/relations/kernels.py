"""Relations between an item and the rated ones that come from the dot products of their vectors."""

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import matmul
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relprof.data.index import Floats, Rows
from relprof.data.sparse import row_products, row_sum, scaled, spans
from relprof.relations.extensions import ALL, Found, Linear, Pairs, Sums, Values

NEIGHBOURS = 10
_BLOCK = 2_000_000  # pairs compared at a time


class Features(NamedTuple):
    """Items as vectors: the product of `factors`. Two items are alike by their dot product, weighed by column."""

    factors: Sequence[csr_array]
    weights: Floats | float
    slot: str | None  # whose terms the columns are, if they are an item's own

    def of(self, rows: Rows) -> csr_array:
        return reduce(matmul, self.factors[1:], self.factors[0][rows])

    def total(self, rows: Rows, weights: Floats) -> Floats:
        """A weighted sum of some items' vectors, weighed by column too."""
        *firsts, last = self.factors
        for factor in firsts:
            entries, owners = spans(factor.indptr[rows], factor.indptr[rows + 1])
            rows, weights = factor.indices[entries], factor.data[entries] * weights[owners]
        if isinstance(self.weights, float):
            return row_sum(last, rows, weights * self.weights)
        return row_sum(last, rows, weights) * self.weights

    def only(self, rows: Rows) -> "Features":
        """Those of some items, numbered from 0."""
        *firsts, last = self.factors
        factors = []
        for whole in firsts:
            factor = whole[rows]
            rows, shape = factor.indices, (len(rows), factor.nnz)
            factors.append(csr_array((factor.data, np.arange(factor.nnz, dtype=np.int32), factor.indptr), shape=shape))
        return self._replace(factors=[*factors, last[rows]])

    def whole_total(self, weights: Floats) -> Floats:
        """As `total`, of every item."""
        if isinstance(self.weights, float):
            return reduce(matmul, self.factors, weights * self.weights)
        return reduce(matmul, self.factors, weights) * self.weights


class Kernel(Linear):
    """How alike any item is to each rated one."""

    is_stored = False

    def __init__(self, features: Sequence[Features], rated: Rows, size: int) -> None:
        self.features, self.rated, self.size = features, rated, size
        self._latest: tuple[int, Floats] | None = None

    @cached_property
    def _of_rated(self) -> list[Features]:
        return [each.only(self.rated) for each in self.features]

    @property
    def fanout(self) -> float:
        return len(self.rated)

    def sums(self, weights: Floats) -> Sums:
        weights = weights[self.rated]
        totals = [each.whole_total(weights) for each in self._of_rated]
        return lambda firsts: _products(self.features, firsts, totals, self.size)

    def among_rated(self, weights: Floats) -> Floats:
        """The rated items' Gram matrix times a vector."""
        return _products(self._of_rated, ALL, [each.whole_total(weights) for each in self._of_rated], len(weights))

    def block(self, firsts: Rows, seconds: Rows) -> Floats:
        if len(firsts) == 1:
            return self._row(firsts, seconds)[None]
        if len(seconds) == 1:
            return self._row(seconds, firsts)[:, None]
        block = np.zeros((len(firsts), len(seconds)))
        for each in self.features:
            left = each.of(firsts)
            right = scaled(left if seconds is firsts else each.of(seconds), None, each.weights)
            block += (left @ right.T).toarray()
        return block

    def _row(self, item: Rows, others: Rows) -> Floats:
        if others is self.rated and (latest := self._latest) and latest[0] == item[0]:
            return latest[1]  # an item that has just been rated is often judged next
        vectors = [each.total(item, np.ones(1)) for each in self.features]
        if others is not self.rated:
            return _products(self.features, others, vectors, self.size)
        latest = self._latest = item[0], _products(self._of_rated, ALL, vectors, len(others))
        return latest[1]

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        seconds = self.rated if seconds is None or len(firsts) == 1 else np.intersect1d(seconds, self.rated)
        block = self.block(firsts, seconds)
        owners, places = np.nonzero(block > 0)
        return Found(owners, seconds[places], block[owners, places])


def _products(features: Sequence[Features], rows: Rows | slice, vectors: Sequence[Floats], size: int) -> Floats:
    products = [row_products(each.factors, rows, vector) for each, vector in zip(features, vectors, strict=True)]
    return reduce(np.add, products) if products else np.zeros(size)[rows]


class Nearest(Pairs):
    """Each item with the ten other rated items that are most like it."""

    is_stored = False

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.size = kernel, kernel.size
        self._forget()

    @property
    def fanout(self) -> float:
        return NEIGHBOURS

    def _forget(self) -> None:
        self._compared = np.zeros(self.size, np.int32)  # with how many of the rated items, from the first
        self._nearest, self._keys = np.zeros((self.size, NEIGHBOURS), np.int32), np.zeros((self.size, NEIGHBOURS))

    def take_over(self, earlier: "Nearest") -> None:
        """If ratings have only been added since, an item need be compared with those alone."""
        before = earlier.kernel.rated
        if earlier.size == self.size and np.array_equal(self.kernel.rated[: len(before)], before):
            self._compared, self._nearest, self._keys = earlier._compared, earlier._nearest, earlier._keys
            earlier._forget()

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        count = len(self.kernel.rated)
        behind = np.unique(firsts[self._compared[firsts] < count])
        for start in np.unique(compared := self._compared[behind]).tolist():
            group = behind[compared == start]
            for rows in np.array_split(group, 1 + len(group) * (count - start) // _BLOCK):
                self._compare(rows, start)
        owners, places = np.nonzero(self._keys[firsts] > 0)
        return Found(owners, self._nearest[firsts[owners], places], np.ones(len(owners)))

    def _compare(self, rows: Rows, start: int) -> None:
        rated = self.kernel.rated[start:]
        similarity = self.kernel.block(rows, rated).round(9) * (rows[:, None] != rated)
        keys = similarity - 1e-15 * (start + np.arange(len(rated)))  # of equals, the one rated first
        keys = np.hstack([self._keys[rows], keys])
        others = np.hstack([self._nearest[rows], np.broadcast_to(rated.astype(np.int32), similarity.shape)])
        places = np.argpartition(-keys, NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
        places = np.take_along_axis(places, np.argsort(-np.take_along_axis(keys, places, 1), axis=1), 1)
        self._keys[rows], self._nearest[rows] = (np.take_along_axis(each, places, 1) for each in (keys, others))
        self._compared[rows] = len(self.kernel.rated)
