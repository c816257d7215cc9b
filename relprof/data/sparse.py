"""Small array operations for which scipy's own calls cost more than the work."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from relprof.data.index import Buffer, Flags, Floats, Rows

_FEW_ENTRIES = 6_000  # from which scipy's indexing pays for its checks
_SOLVED = 1e-12  # the squared length of the residual


class GrowingMatrix:
    """Rows can be added without a copy of those before. Matrices that were taken from it earlier stay as they were."""

    def __init__(self, dtype: type, room: int = 0) -> None:
        self._values, self._columns = Buffer(np.empty(room, dtype), 0), Buffer(np.empty(room, np.int32), 0)
        self._ends = Buffer(np.zeros(1, np.int32))

    def __len__(self) -> int:
        return len(self._ends.values) - 1

    def append(self, rows: csr_array) -> None:
        self._values.append(rows.data)
        self._columns.append(rows.indices)
        self._ends.append(rows.indptr[1:] + self._ends.values[-1])

    def first(self, height: int, width: int) -> csr_array:
        ends = self._ends.values[: height + 1]
        return csr_array((self._values.values[: ends[-1]], self._columns.values[: ends[-1]], ends), (height, width))


def spans(starts: NDArray[Any], stops: NDArray[Any]) -> tuple[Rows, Rows]:
    """Several ranges end to end, and the number of the range that each position comes from."""
    lengths = stops - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return np.arange(len(owners)) + (stops - lengths.cumsum())[owners], owners


def locate(columns: NDArray[Any], wanted: NDArray[Any]) -> tuple[Rows, Flags]:
    """Where each wanted column stands among sorted ones, and whether it is there at all."""
    places = np.minimum(columns.searchsorted(wanted), len(columns) - 1)
    return places, columns[places] == wanted if len(columns) else np.zeros(len(wanted), bool)


def largest(values: Floats, count: int, least: float = 0) -> Rows:
    """The positions of at most so many of the largest values above `least`. Those tied at the cut stay out."""
    if len(values) > count:
        least = max(least, np.partition(values, -count - 1)[-count - 1] * (1 + 1e-9))
    return (values > least).nonzero()[0]


def strongest_in_rows(matrix: csr_array, count: int) -> csr_array:
    """With at most so many of each row's largest values. Those tied at the cut stay out."""
    values, ends = matrix.data.copy(), matrix.indptr
    for row in (np.diff(ends) > count).nonzero()[0].tolist():
        some = values[ends[row] : ends[row + 1]]
        some[np.delete(np.arange(len(some)), largest(some, count))] = 0
    kept = csr_array((values, matrix.indices.copy(), ends.copy()), shape=matrix.shape)
    kept.eliminate_zeros()
    return kept


def totals(keys: NDArray[Any], values: NDArray[Any], size: int) -> Floats:
    """The sum of the values under each key."""
    return np.bincount(keys, values, size).astype(float, copy=False)


def nonzero(values: NDArray[Any]) -> Rows:
    """`np.flatnonzero`, which is twenty times as slow on floats as on flags."""
    return (values != 0).nonzero()[0]


def row_sum(matrix: csr_array, rows: Rows, weights: Floats) -> Floats:
    """`weights @ matrix[rows]`."""
    starts, stops = matrix.indptr[rows], matrix.indptr[rows + 1]
    if (stops - starts).sum() > _FEW_ENTRIES:
        return weights @ matrix[rows]
    entries, owners = spans(starts, stops)
    return totals(matrix.indices[entries], matrix.data[entries] * weights[owners], matrix.shape[1])


def row_products(factors: Sequence[csr_array], rows: Rows | slice, vector: Floats) -> Floats:
    """Some rows of a product of matrices, times a vector."""
    if not factors:
        return vector[rows]
    first, *rest = factors
    if isinstance(rows, slice) or is_many(rows, first.shape[0]):
        for matrix in reversed(factors):
            vector = matrix @ vector.astype(matrix.dtype, copy=False)  # or scipy would convert the whole matrix
        return vector[rows].astype(float, copy=False)
    starts, stops = first.indptr[rows], first.indptr[rows + 1]
    if not rest and (stops - starts).sum() > _FEW_ENTRIES:
        return first[rows] @ vector
    entries, owners = spans(starts, stops)
    return totals(owners, first.data[entries] * row_products(rest, first.indices[entries], vector), len(rows))


def is_many(rows: Rows, size: int) -> bool:
    """Whether a pass over all rows is as quick as picking these out."""
    return 6 * len(rows) > size


def side_by_side(matrices: Sequence[csr_array], height: int) -> csr_array:
    return hstack(matrices, "csr", float) if matrices else csr_array((height, 0))


def with_row(matrix: csr_array, columns: Rows, values: Floats) -> csr_array:
    ends = np.concatenate([matrix.indptr, matrix.indptr[-1:] + len(columns)])
    parts = np.concatenate([matrix.data, values]), np.concatenate([matrix.indices, columns]), ends
    return csr_array(parts, shape=(len(ends) - 1, matrix.shape[1]))


def resized(matrix: csr_array, height: int, width: int) -> csr_array:
    """With empty rows and columns added. It shares the values."""
    if matrix.shape == (height, width):
        return matrix
    ends = np.pad(matrix.indptr, (0, height - matrix.shape[0]), "edge")
    return csr_array((matrix.data, matrix.indices, ends), shape=(height, width))


def scaled(matrix: csr_array, rows: Floats | None = None, columns: Floats | float | None = None) -> csr_array:
    """With each row and each column multiplied by a number."""
    values = matrix.data if rows is None else matrix.data * rows.repeat(np.diff(matrix.indptr))
    values = (
        values if columns is None else values * (columns if isinstance(columns, float) else columns[matrix.indices])
    )
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    owners = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    return scaled(matrix, totals(owners, matrix.data**2, matrix.shape[0]).clip(1e-300) ** -0.5)


def solve(times: Callable[[Floats], Floats], target: Floats, steps: int, guess: Floats | None = None) -> Floats:
    """Conjugate gradients for a positive definite system. scipy's would add 0.1 s of imports to each command."""
    solution, left = (np.zeros(len(target)), target) if guess is None else (guess, target - times(guess))
    direction, error = left, float(left.dot(left))
    for _ in range(steps):
        if error < _SOLVED:
            break
        image = times(direction)
        stride = error / float(direction.dot(image))
        solution, left = solution + stride * direction, left - stride * image
        error, last = float(left.dot(left)), error
        direction = left + error / last * direction
    return solution
