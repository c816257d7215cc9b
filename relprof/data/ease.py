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
_UNKNOWN = -1  # the place of an item that too few have rated
_BLOCK = 64  # items linked at a time
_WORTH_CHOLESKY = 1_000  # readers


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
        self._links = {_UNKNOWN: (np.zeros(_LINKS, np.intp), np.zeros(_LINKS))}  # by place, once asked for

    def links(self, rows: Rows) -> tuple[Rows, Floats]:
        """For each of these items, the others that go with reading it, and how strongly. Spare places weigh 0."""
        places, is_known = locate(self._items, rows)
        asked = np.where(is_known, places, _UNKNOWN).tolist()
        new = [place for place in asked if place not in self._links]
        for start in range(0, len(new), _BLOCK):
            self._solve(new[start : start + _BLOCK])
        others, weights = zip(*map(self._links.__getitem__, [_UNKNOWN, *asked]), strict=True)
        return np.array(others)[1:], np.array(weights)[1:]

    def _solve(self, places: list[int]) -> None:
        duals = self._readers[places] @ self._inverse
        for place, of_all in zip(places, (self._readers @ duals.T).T.copy(), strict=True):
            of_all[place] = 0
            kept, others, weights = largest(of_all, _LINKS, least=1e-8), np.zeros(_LINKS, np.intp), np.zeros(_LINKS)
            others[: len(kept)], weights[: len(kept)] = self._items[kept], of_all[kept] * self._damping[place] ** 2
            self._links[place] = others, weights


def _inverse(positive_definite: Floats) -> Floats:
    """Cholesky's method takes a third of the time of numpy's, but pays for its import only on a large matrix."""
    if len(positive_definite) < _WORTH_CHOLESKY:
        return np.linalg.inv(positive_definite).astype(np.float32)
    from scipy.linalg import lapack

    triangle = lapack.dpotri(lapack.dpotrf(positive_definite.T, overwrite_a=True)[0], overwrite_c=True)[0]
    inverse = (triangle := triangle.astype(np.float32)).T + triangle
    np.fill_diagonal(inverse, triangle.diagonal())
    return np.ascontiguousarray(inverse)
