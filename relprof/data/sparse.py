"""Small array operations for which scipy's own calls cost more than the work."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relprof.data.index import Flags, Floats, Rows


def spans(starts: NDArray[Any], stops: NDArray[Any]) -> tuple[Rows, Rows]:
    """Several ranges end to end, and the number of the range that each position comes from."""
    lengths = stops - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return np.arange(len(owners)) + (stops - lengths.cumsum())[owners], owners


def locate(columns: NDArray[Any], wanted: NDArray[Any]) -> tuple[Rows, Flags]:
    """Where each wanted column stands among sorted ones, and whether it is there at all."""
    places = np.minimum(columns.searchsorted(wanted), len(columns) - 1)
    return places, columns[places] == wanted if len(columns) else np.zeros(len(wanted), bool)


def largest(values: Floats, count: int) -> Rows:
    """The positions of at most so many of the largest values above 0, in no order. Those tied at the cut stay out."""
    positive = np.flatnonzero(values > 0)
    if len(positive) <= count:
        return positive
    return positive[values[positive] > np.partition(values[positive], -count - 1)[-count - 1] * (1 + 1e-9)]


def strongest_in_rows(dense: Floats, count: int) -> csr_array:
    """A matrix with just the largest positive values of each row."""
    width = min(count, dense.shape[1])
    columns = np.sort(np.argpartition(dense, -width, axis=1)[:, dense.shape[1] - width :], axis=1) if width else dense
    values = np.take_along_axis(dense, columns.astype(np.intp), axis=1)
    kept = values > 1e-9
    ends = np.concatenate([[0], kept.sum(axis=1).cumsum()])
    return csr_array((values[kept].astype(float), columns[kept].astype(np.intp), ends), shape=dense.shape)


def totals(keys: NDArray[Any], values: NDArray[Any], size: int) -> Floats:
    """The sum of the values under each key."""
    return np.bincount(keys, values, size).astype(float, copy=False)


def row_sum(matrix: csr_array, rows: Rows, weights: Floats) -> Floats:
    """`weights @ matrix[rows]`."""
    entries, owners = spans(matrix.indptr[rows], matrix.indptr[rows + 1])
    return totals(matrix.indices[entries], matrix.data[entries] * weights[owners], matrix.shape[1])


def row_products(factors: Sequence[csr_array], rows: Rows, vector: Floats) -> Floats:
    """Some rows of a product of matrices, times a vector."""
    if not factors:
        return vector[rows]
    first, *rest = factors
    if 6 * len(rows) > first.shape[0]:
        return reduce(lambda inner, matrix: matrix @ inner, reversed(factors), vector)[rows]
    entries, owners = spans(first.indptr[rows], first.indptr[rows + 1])
    return totals(owners, first.data[entries] * row_products(rest, first.indices[entries], vector), len(rows))


def dot_products(left: csr_array, right: csr_array) -> Floats:
    """`left @ right.T`, dense. The side with fewer rows is made dense, in the columns that it uses."""
    if left.shape[0] < right.shape[0]:
        return dot_products(right, left).T
    used = np.flatnonzero(np.bincount(right.indices, minlength=1)[: right.shape[1]])
    left, right = left[:, used], right[:, used]
    blocks = [left @ right[start : start + 256].T.toarray("C") for start in range(0, right.shape[0], 256)]
    return np.hstack([np.zeros((left.shape[0], 0)), *blocks])


def resized(matrix: csr_array, height: int, width: int) -> csr_array:
    """With empty rows and columns added. It shares the values."""
    if matrix.shape == (height, width):
        return matrix
    ends = np.pad(matrix.indptr, (0, height - matrix.shape[0]), "edge")
    return csr_array((matrix.data, matrix.indices, ends), shape=(height, width))


def scaled(matrix: csr_array, rows: Floats | None = None, columns: Floats | None = None) -> csr_array:
    """With each row and each column multiplied by a number."""
    values = matrix.data if rows is None else matrix.data * rows.repeat(np.diff(matrix.indptr))
    values = values if columns is None else values * columns[matrix.indices]
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    owners = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    return scaled(matrix, totals(owners, matrix.data**2, matrix.shape[0]).clip(1e-300) ** -0.5)


def solve(times: Callable[[Floats], Floats], target: Floats, steps: int) -> Floats:
    """Conjugate gradients for a positive definite system. scipy's would add 0.1 s of imports to each command."""
    solution, left = np.zeros(len(target)), np.array(target, float)
    direction, error = left, left @ left
    for _ in range(steps):
        if error < 1e-18:
            break
        image = times(direction)
        stride = error / (direction @ image)
        solution, left = solution + stride * direction, left - stride * image
        error, last = left @ left, error
        direction = left + error / last * direction
    return solution
