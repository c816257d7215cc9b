"""Which items are read together: EASE (Steck 2019), solved reader by reader and not item by item.

It departs from the paper in three ways. Each reader's ridge is in proportion to how much they have read, popular items
weigh a little less in the regression, and only an item's strongest positive links are kept.
"""

import numpy as np
from scipy.sparse import csr_array

from relprof.data.index import Floats, Rows
from relprof.data.sparse import largest, locate, scaled

_LINKS = 100  # for each item
_RIDGE, _POPULARITY = 0.3, 0.15
_BLOCK = 64  # items linked at a time


class Ease:
    def __init__(self, ratings: csr_array, fewest_raters: int) -> None:
        """`ratings` has a row for each reader. Only which items they rated matters."""
        raters = np.bincount(ratings.indices, minlength=ratings.shape[1])
        self._items = np.flatnonzero(raters >= fewest_raters)
        self._damping = (raters[self._items] + 1.0) ** -_POPULARITY
        read = csr_array((np.ones(ratings.nnz), ratings.indices, ratings.indptr), shape=ratings.shape)
        read = read[:, self._items]
        self._readers = read.T.tocsr().astype(np.float32)  # twice as quick, and only the strongest links matter
        gram = (scaled(read, columns=self._damping**2) @ self._readers).toarray()
        self._inverse = _inverse(gram + np.diag(_RIDGE * gram.diagonal() + 1e-3))
        # By item, with one more for those that are unknown. Memory is taken only as the rows are filled.
        self._is_solved = np.arange(len(self._items) + 1) == len(self._items)
        self._others = np.zeros((len(self._is_solved), _LINKS), np.intp)
        self._weights = np.zeros(self._others.shape)

    def links(self, rows: Rows) -> tuple[Rows, Floats]:
        """For each of these items, the others that go with reading it, and how strongly. Spare places weigh 0."""
        places, is_known = locate(self._items, rows)
        places = np.where(is_known, places, len(self._items))
        new = places[~self._is_solved[places]]
        for start in range(0, len(new), _BLOCK):
            self._solve(new[start : start + _BLOCK])
        return self._others[places], self._weights[places]

    def _solve(self, places: Rows) -> None:
        duals = self._readers[places] @ self._inverse
        for place, weights in zip(places.tolist(), (self._readers @ duals.T).T.copy(), strict=True):
            weights[place] = 0
            kept = largest(weights, _LINKS, least=1e-8)
            self._others[place, : len(kept)] = self._items[kept]
            self._weights[place, : len(kept)] = weights[kept] * self._damping[place] ** 2
        self._is_solved[places] = True


def _inverse(positive_definite: Floats) -> Floats:
    """By Cholesky's method, which takes a third of the time of numpy's."""
    from scipy.linalg import lapack

    if not len(positive_definite):
        return positive_definite
    triangle = lapack.dpotri(lapack.dpotrf(positive_definite.T, overwrite_a=True)[0], overwrite_c=True)[0]
    inverse = (triangle := triangle.astype(np.float32)).T + triangle
    np.fill_diagonal(inverse, triangle.diagonal())
    return np.ascontiguousarray(inverse)
