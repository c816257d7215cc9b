"""The facts of a relation, as arrays. Items are rows, and names and words are symbols.

A relation of one argument is a vector of degrees, 0 where it does not hold. One of two arguments is `Pairs`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relprof.data.index import Flags, Floats, Rows
from relprof.data.sparse import is_many, nonzero, row_products, row_sum, spans, totals

Values: TypeAlias = NDArray[Any]  # rows, symbols or numbers
Sums: TypeAlias = Callable[[Rows | slice], Floats]
ALL = slice(None)
# A sum over a few second arguments reads just their facts, from a reversed copy of a matrix that is not too large.
_FEW_SECONDS, _WORTH_REVERSING = 1_000, range(300_000, 10_000_000)


class Found(NamedTuple):
    """Some facts: for each, the position of its first argument among those asked for, its second, and its degree."""

    owners: Rows
    values: Values
    degrees: Floats


class Pairs(ABC):
    is_stored = True  # or else worked out when asked for, which is worth doing only once for each first argument

    @property
    def fanout(self) -> float:
        """How many facts a first argument usually has."""
        return 1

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
        owners = exist.nonzero()[0]
        return Found(owners, values[owners], np.ones(len(owners)))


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
        self.matrix = matrix

    @cached_property
    def fanout(self) -> float:
        return self.matrix.nnz / max(np.count_nonzero(np.diff(self.matrix.indptr)), 1)

    @cached_property
    def reversed(self) -> "Matrix":
        return Matrix(self.matrix.T.tocsr())

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        entries, owners = spans(self.matrix.indptr[firsts], self.matrix.indptr[firsts + 1])
        return Found(owners, self.matrix.indices[entries], self.matrix.data[entries])

    def sums(self, weights: Floats) -> Sums:
        def sums(firsts: Rows | slice) -> Floats:
            is_whole = isinstance(firsts, slice) or is_many(firsts, self.matrix.shape[0])
            if is_whole and self.matrix.nnz in _WORTH_REVERSING and len(seconds := nonzero(weights)) < _FEW_SECONDS:
                return row_sum(self.reversed.matrix, seconds, weights[seconds])[firsts]
            return row_products([self.matrix], firsts, weights)

        return sums

    def reverse_sums(self, weights: Floats) -> Floats:
        """The same for every second argument, from weights of the first."""
        return row_sum(self.matrix, firsts := nonzero(weights), weights[firsts])


class Links(Linear):
    """For each rated item, a row of the items that are linked to it, and a row of the links' degrees."""

    is_stored = False

    def __init__(self, rated: Rows, items: Rows, degrees: Floats, size: int) -> None:
        self._rated, self._items, self._degrees, self._size = rated, items, degrees, size

    @property
    def fanout(self) -> float:
        return max(self._items.size / self._size, 2)

    def find(self, firsts: Values, seconds: Values | None = None) -> Found:
        is_asked = np.zeros(self._size, bool)
        is_asked[firsts] = True
        entries = is_asked.take(self._items.ravel()).nonzero()[0]
        entries, order = entries[self._degrees.take(entries) > 0], firsts.argsort()
        owners = order[firsts.searchsorted(self._items.take(entries), sorter=order)]
        entries = entries[by_owner := owners.argsort(kind="stable")]
        return Found(owners[by_owner], self._rated[entries // self._items.shape[1]], self._degrees.take(entries))

    def sums(self, weights: Floats) -> Sums:
        degrees = self._degrees * weights[self._rated, None]
        return totals(self._items.ravel(), degrees.ravel(), self._size).__getitem__


Extension: TypeAlias = Floats | Pairs
