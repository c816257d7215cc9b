"""Relations between an item and the rated ones that come from the dot products of their vectors."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import accumulate, pairwise
from operator import matmul
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from relprof.data.index import Floats, Rows
from relprof.data.sparse import row_products, scaled, side_by_side, spans, totals, with_row
from relprof.relations.extensions import Found, Linear, Pairs, Sums, Values

NEIGHBOURS = 10
_DENSE = 0.1  # the share of values that are not 0, from which a dense product is quicker
_BLOCK = 2_000_000  # pairs compared at a time


class Features(NamedTuple):
    """Items as vectors: the product of `factors`. Two items are alike by their dot product, weighed by column."""

    factors: Sequence[csr_array]
    weights: Floats | float
    slot: str | None  # whose terms the columns are, if they are an item's own

    def of(self, rows: Rows) -> csr_array:
        return reduce(matmul, self.factors[1:], self.factors[0][rows])

    @property
    def width(self) -> int:
        return self.factors[-1].shape[1]

    def total(self, rows: Rows, weights: Floats) -> Floats:
        """A weighted sum of some items' vectors, weighed by column too."""
        return (weights @ self.of(rows)) * self.weights

    def vector(self, row: int) -> tuple[Rows, Floats]:
        """One item's columns, which may repeat, and its values."""
        first, *rest = self.factors
        entries = slice(*first.indptr[row : row + 2].tolist())
        columns, values = first.indices[entries], first.data[entries]
        for factor in rest:
            places, owners = spans(factor.indptr[columns], factor.indptr[columns + 1])
            columns, values = factor.indices[places], factor.data[places] * values[owners]
        return columns, values


class _Vectors(NamedTuple):
    """Some items' vectors, with all their features side by side."""

    rows: Rows
    matrix: csr_array


class Kernel(Linear):
    """How alike any item is to each rated one."""

    is_stored = False

    def __init__(self, features: Sequence[Features], rated: Rows, size: int) -> None:
        self.features, self.rated, self.size = features, rated, size
        self._ends = [0, *accumulate(each.width for each in features)]
        self._kept: _Vectors | None = None
        self._latest: tuple[int, Floats] | None = None

    @property
    def fanout(self) -> float:
        return len(self.rated)

    def take_over(self, earlier: Self) -> None:
        self._kept = earlier._kept

    @property
    def _of_rated(self) -> csr_array:
        """One more rating costs one more row."""
        if (kept := self._kept) is None or kept.rows is not self.rated:
            if kept and self.features and np.array_equal(kept.rows, self.rated[:-1]):
                matrix = with_row(kept.matrix, *self._vector(int(self.rated[-1])))
            else:
                matrix = side_by_side(self._by_feature(self.rated), len(self.rated))
            kept = self._kept = _Vectors(self.rated, matrix)
        return kept.matrix

    def _by_feature(self, rows: Rows) -> list[csr_array]:
        return [each.of(rows) for each in self.features]

    def _vector(self, row: int) -> tuple[Rows, Floats]:
        vectors = [each.vector(row) for each in self.features]
        columns = [columns + start for (columns, _), start in zip(vectors, self._ends, strict=False)]
        return np.concatenate(columns), np.concatenate([values for _, values in vectors])

    def _weighed(self, vector: Floats) -> Floats:
        for each, part in zip(self.features, self._parts(vector), strict=True):
            part *= each.weights
        return vector

    def _parts(self, vector: Floats) -> list[Floats]:
        return [vector[start:stop] for start, stop in pairwise(self._ends)]

    def _products(self, rows: Rows | slice, vector: Floats) -> Floats:
        parts = zip(self.features, self._parts(vector), strict=True)
        return reduce(np.add, [row_products(each.factors, rows, part) for each, part in parts])

    def sums(self, weights: Floats) -> Sums:
        if not self.features:
            return np.zeros(self.size).__getitem__
        return partial(self._products, vector=self._weighed(weights[self.rated] @ self._of_rated))

    def among_rated(self, weights: Floats) -> Floats:
        """The rated items' Gram matrix times a vector."""
        return self._of_rated @ self._weighed(weights @ self._of_rated)

    def block(self, firsts: Rows, seconds: Rows) -> Floats:
        if len(firsts) == 1 and self.features:
            return self._row(int(firsts[0]), seconds)[None]
        if len(seconds) == 1 and self.features:
            return self._row(int(seconds[0]), firsts)[:, None]
        block, lefts = np.zeros((len(firsts), len(seconds))), self._by_feature(firsts)
        if firsts is self.rated:
            self._kept = _Vectors(firsts, side_by_side(lefts, len(firsts)))
        for each, left in zip(self.features, lefts, strict=True):
            right = scaled(left if seconds is firsts else each.of(seconds), None, each.weights).T
            is_dense = right.nnz > _DENSE * each.width * len(seconds)
            block += left @ right.toarray(order="C") if is_dense else (left @ right).toarray()
        return block

    def _row(self, item: int, others: Rows) -> Floats:
        if others is self.rated and (latest := self._latest) and latest[0] == item:
            return latest[1]  # an item that has just been rated is often judged next
        vector = self._weighed(totals(*self._vector(item), self._ends[-1]))
        if others is not self.rated:
            return self._products(others, vector)
        latest = self._latest = item, self._of_rated @ vector
        return latest[1]

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        seconds = self.rated if seconds is None or len(firsts) == 1 else np.intersect1d(seconds, self.rated)
        block = self.block(firsts, seconds)
        owners, places = np.nonzero(block > 0)
        return Found(owners, seconds[places], block[owners, places])


class Nearest(Pairs):
    """Each item with the ten other rated items that are most like it."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.size = kernel, kernel.size
        self._forget()

    @property
    def fanout(self) -> float:
        return NEIGHBOURS

    def _forget(self) -> None:
        self._compared = np.zeros(self.size, np.int32)  # with how many of the rated items, from the first
        self._nearest, self._keys = np.zeros((self.size, NEIGHBOURS), np.int32), np.zeros((self.size, NEIGHBOURS))

    def take_over(self, earlier: Self) -> None:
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
        entries = (self._keys[firsts] > 0).ravel().nonzero()[0]
        return Found(entries // NEIGHBOURS, self._nearest[firsts].take(entries), np.ones(len(entries)))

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
