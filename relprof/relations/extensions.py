"""The facts of a relation, as arrays. Items are rows, and names and words are symbols.

A relation of one argument is a vector of degrees, 0 where it does not hold. One of two arguments is `Pairs`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from operator import matmul
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relprof.data.index import Flags, Floats, Rows
from relprof.data.sparse import dot_products, row_products, row_sum, scaled, spans

Values: TypeAlias = NDArray[Any]  # rows, symbols or numbers
Sums: TypeAlias = Callable[[Rows], Floats]
NEIGHBOURS = 10
_BLOCK = 2_000_000  # pairs compared at a time


class Found(NamedTuple):
    """Some facts: for each, the position of its first argument among those asked for, its second, and its degree."""

    owners: Rows
    values: Values
    degrees: Floats


class Pairs(ABC):
    fanout: float = 1  # how many facts a first argument usually has

    @abstractmethod
    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        """The facts of these first arguments, in their order. Those with other `seconds` may be left out."""


class Function(Pairs):
    """At most one value for each first argument. `apply` gives the values, and which of them exist."""

    def __init__(self, apply: Callable[[Values], tuple[Values, Flags]]) -> None:
        self._apply = apply

    @classmethod
    def of(cls, numbers: Floats) -> "Function":
        return cls(lambda rows: (numbers[rows], ~np.isnan(numbers[rows])))

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        values, exist = self._apply(firsts)
        return Found(np.flatnonzero(exist), values[exist], np.ones(np.count_nonzero(exist)))


class Quantities(Pairs):
    """Any number of numbers for each first argument."""

    def __init__(self, firsts: Rows, numbers: Floats, size: int) -> None:
        order = firsts.argsort(kind="stable")
        self._numbers, self._ends = numbers[order], firsts[order].searchsorted(np.arange(size + 1))

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        entries, owners = spans(self._ends[firsts], self._ends[firsts + 1])
        return Found(owners, self._numbers[entries], np.ones(len(entries)))


class Linear(Pairs):
    """Pairs that can be summed over without being listed."""

    @abstractmethod
    def sums(self, weights: Floats) -> Sums:
        """For each first argument, the sum of its facts' degrees, each times the weight of its second argument."""


class Matrix(Linear):
    def __init__(self, matrix: csr_array) -> None:
        self.matrix, self.fanout = matrix, matrix.nnz / max(np.count_nonzero(np.diff(matrix.indptr)), 1)

    @cached_property
    def reversed(self) -> "Matrix":
        return Matrix(self.matrix.T.tocsr())

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        entries, owners = spans(self.matrix.indptr[firsts], self.matrix.indptr[firsts + 1])
        return Found(owners, self.matrix.indices[entries], self.matrix.data[entries])

    def sums(self, weights: Floats) -> Sums:
        return lambda firsts: row_products([self.matrix], firsts, weights)

    def reverse_sums(self, weights: Floats) -> Floats:
        """The same for every second argument, from weights of the first."""
        return row_sum(self.matrix, firsts := np.flatnonzero(weights), weights[firsts])


class Features(NamedTuple):
    """Items as vectors: the product of `factors`. Two items are alike by their dot product, weighed by column."""

    factors: Sequence[csr_array]
    weights: Floats
    slot: str | None  # whose terms the columns are, if they are an item's own

    def of(self, rows: Rows) -> csr_array:
        return reduce(matmul, self.factors[1:], self.factors[0][rows])

    def total(self, rows: Rows, weights: Floats) -> Floats:
        """A weighted sum of some items' vectors, weighed by column too."""
        total = row_sum(self.factors[0], rows, weights)
        for factor in self.factors[1:]:
            total = row_sum(factor, held := np.flatnonzero(total), total[held])
        return total * self.weights


class Kernel(Linear):
    """How alike any item is to each rated one."""

    def __init__(self, features: Sequence[Features], rated: Rows) -> None:
        self.features, self.rated, self.fanout = features, rated, len(rated)

    def sums(self, weights: Floats) -> Sums:
        return self._times(seconds := self.rated[weights[self.rated] != 0], weights[seconds])

    def _times(self, seconds: Rows, weights: Floats) -> Sums:
        vectors = [(each.factors, each.total(seconds, weights)) for each in self.features]
        return lambda firsts: sum((row_products(each, firsts, total) for each, total in vectors), np.zeros(len(firsts)))

    def block(self, firsts: Rows, seconds: Rows) -> Floats:
        if len(firsts) == 1:
            return self._times(firsts, np.ones(1))(seconds)[None]
        if len(seconds) == 1:
            return self.block(seconds, firsts).T
        parts = (dot_products(each.of(firsts), scaled(each.of(seconds), None, each.weights)) for each in self.features)
        return sum(parts, np.zeros((len(firsts), len(seconds))))

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        seconds = self.rated if seconds is None else np.intersect1d(seconds, self.rated)
        block = self.block(firsts, seconds)
        owners, places = np.nonzero(block > 0)
        return Found(owners, seconds[places], block[owners, places])


class Nearest(Pairs):
    """Each item with the ten other rated items that are most like it."""

    fanout = NEIGHBOURS

    def __init__(self, kernel: Kernel, size: int) -> None:
        self.kernel, self.size = kernel, size
        self._forget()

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
        likeness = self.kernel.block(rows, rated).round(9) * (rows[:, None] != rated)
        keys = likeness - 1e-15 * (start + np.arange(len(rated)))  # of equals, the one rated first
        keys = np.hstack([self._keys[rows], keys])
        others = np.hstack([self._nearest[rows], np.broadcast_to(rated.astype(np.int32), likeness.shape)])
        places = np.argpartition(-keys, NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
        places = np.take_along_axis(places, np.argsort(-np.take_along_axis(keys, places, 1), axis=1), 1)
        self._keys[rows], self._nearest[rows] = (np.take_along_axis(each, places, 1) for each in (keys, others))
        self._compared[rows] = len(self.kernel.rated)


Extension: TypeAlias = Floats | Pairs
