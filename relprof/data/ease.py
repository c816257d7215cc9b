"""Which items are read together: EASE (Steck 2019), solved reader by reader and not item by item.

It departs from the paper in three ways. Each reader's ridge is in proportion to how much they have read, popular items
weigh a little less in the regression, and only an item's strongest positive links are kept.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from relprof.data.index import Floats, Rows
from relprof.data.sparse import locate, scaled, strongest_in_rows

_LINKS = 100  # for each item
_RIDGE, _POPULARITY = 0.3, 0.15
_BLOCK = 128  # items linked at a time


class Ease:
    def __init__(self, ratings: csr_array, fewest_raters: int) -> None:
        """`ratings` has a row for each reader. Only which items they rated matters."""
        raters = np.bincount(ratings.indices, minlength=ratings.shape[1])
        self._items = np.flatnonzero(raters >= fewest_raters)
        self._damping = (raters[self._items] + 1.0) ** -_POPULARITY
        read = csr_array((np.ones(ratings.nnz), ratings.indices, ratings.indptr), shape=ratings.shape)
        read = scaled(read[:, self._items], columns=self._damping)
        gram = (read @ read.T).toarray()
        self._readers = read.T.tocsr()
        self._inverse = np.linalg.inv(gram + np.diag(_RIDGE * gram.diagonal() + 1e-3))
        self._known: dict[int, tuple[Rows, Floats]] = {}

    def links(self, rows: Rows, size: int) -> csr_array:
        """For each of these items, how strongly reading it goes with reading each other one."""
        if new := [row for row in rows.tolist() if row not in self._known]:
            self._known.update(zip(new, self._solve(np.array(new)), strict=True))
        found = [(np.zeros(0, np.intp), np.zeros(0)), *map(self._known.__getitem__, rows.tolist())]
        columns, values = map(np.concatenate, zip(*found, strict=True))
        return csr_array((values, columns, np.cumsum([len(each) for each, _ in found])), shape=(len(rows), size))

    def _solve(self, rows: Rows) -> Iterator[tuple[Rows, Floats]]:
        for start in range(0, len(rows), _BLOCK):
            places, known = locate(self._items, rows[start : start + _BLOCK])
            places = places[known]
            weights = (self._readers @ (self._readers[places] @ self._inverse).T).T / self._damping
            weights[np.arange(len(places)), places] = 0
            links = scaled(strongest_in_rows(np.ascontiguousarray(weights), _LINKS), self._damping[places])
            for end, is_known in zip(known.cumsum().tolist(), known.tolist(), strict=True):
                entries = slice(links.indptr[end - is_known], links.indptr[end])
                yield self._items[links.indices[entries]], links.data[entries]
