"""What other readers say of each item. Everything here stays sparse."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from relprof.data.index import Floats, Rows
from relprof.data.sparse import locate, solve, spans

_PRIOR_RATERS = 8  # an item's average starts from so many imagined readers who found it average
_USUAL_GAP = 0.25  # of the scale
_SAME_READER = 0.8  # the share of ratings that two readers have in common if they are one person
_AUDIENCE = 200  # readers of an item that are compared, so that a bestseller costs no more than another item
_NEIGHBOURS = 1_000
_RIDGE = 35


@dataclass(eq=False)
class SharedCrowd:
    """A community on one catalogue's rows. All profiles share it."""

    readers: list[str]
    means: Floats
    span: float
    by_reader: csr_array  # how far each rating lies from its reader's mean
    missing: list[str]  # rated items that the catalogue lacks

    @cached_property
    def by_item(self) -> csr_array:
        return self.by_reader.T.tocsr()

    @cached_property
    def totals(self) -> tuple[Floats, Floats]:
        """Each row's raters and summed gaps, and then a zero for all rows that were added later."""
        rows, size = self.by_reader.indices, self.by_reader.shape[1] + 1
        return np.bincount(rows, minlength=size).astype(float), np.bincount(rows, self.by_reader.data, size).astype(
            float
        )

    @cached_property
    def stamp(self) -> int:
        return zlib.crc32(self.by_reader.data.tobytes(), zlib.crc32(self.by_reader.indices.tobytes()))


@dataclass(frozen=True)
class Crowd:
    """The community as one reader sees it: less their `own` ratings, if it has them."""

    shared: SharedCrowd
    own: int | None

    @property
    def stamp(self) -> list[int | None]:
        return [self.shared.stamp, self.own]

    @cached_property
    def size(self) -> int:
        """How many others have rated an item of the catalogue."""
        active = np.diff(self.shared.by_reader.indptr) > 0
        return int(active.sum() - (self.own is not None and active[self.own]))

    def opinions(self, rows: Rows) -> tuple[Floats, Floats]:
        """How many rated each row, and how far above their own averages, as a share of the scale."""
        raters, gaps = (total.take(rows, mode="clip") for total in self.shared.totals)
        if self.own is not None:
            ratings = self.shared.by_reader
            mine = slice(*ratings.indptr[self.own : self.own + 2])
            places, rated = locate(ratings.indices[mine], rows)
            raters = raters - rated
            gaps[rated] -= ratings.data[mine][places[rated]]
        return raters, gaps / (raters + _PRIOR_RATERS) / (self.shared.span or 1)

    def audiences(self, rows: Rows) -> csr_array:
        """Each row's readers, as a vector of length 1, followed by a shorter one of which of them liked it most."""
        readers, gaps, owners = self._raters(rows, _AUDIENCE + 1)
        kept = np.arange(len(owners)) - owners.searchsorted(owners) < _AUDIENCE
        readers, gaps, owners = readers[kept], gaps[kept] / (self.shared.span or 1), owners[kept]
        sizes = np.bincount(owners, minlength=len(rows))
        gaps = gaps - (np.bincount(owners, gaps, len(rows)) / (sizes + _PRIOR_RATERS))[owners]
        lengths = np.sqrt(np.bincount(owners, gaps * gaps, len(rows)) + _PRIOR_RATERS * _USUAL_GAP**2)
        values = np.column_stack([1 / np.sqrt(sizes[owners]), gaps / lengths[owners]]).ravel()
        parts = values, (2 * readers[:, None] + [0, 1]).ravel(), np.concatenate([[0], 2 * sizes.cumsum()])
        return csr_array(parts, shape=(len(rows), 2 * len(self.shared.readers)))

    def also_read(self, rows: Rows, weights: Floats, size: int) -> Floats:
        """For each of `size` rows, how much the readers of these ones go for it.

        This is EASE (Steck 2019) in its reader-by-reader form, over only the readers with the most in common.
        """
        readers, _, owners = self._raters(rows, len(self.shared.readers))
        overlap = np.bincount(readers, weights[owners], len(self.shared.readers))
        closest = np.argsort(-overlap, kind="stable")[: _NEIGHBOURS + 1]
        closest = closest[closest != self.own][:_NEIGHBOURS]
        theirs = self.shared.by_reader[closest]
        read = csr_array((np.ones(theirs.nnz), theirs.indices, theirs.indptr), shape=(len(closest), size))
        readership = read.T
        return readership @ solve(lambda say: read @ (readership @ say) + _RIDGE * say, overlap[closest], steps=10)

    def double(self, rows: Rows, values: Floats) -> str | None:
        """The one reader who gave nearly all of these ratings, and who is taken to be the same person."""
        shared = self.shared
        known = rows < shared.by_item.shape[0]
        theirs = shared.by_item[rows[known]].tocoo()
        same = np.isclose(theirs.data + shared.means[theirs.col], values[known][theirs.row], atol=1e-3)
        agreed = np.bincount(theirs.col[same], minlength=1)
        best = np.flatnonzero(agreed == agreed.max())
        return shared.readers[best[0]] if len(best) == 1 and agreed.max() >= _SAME_READER * len(rows) else None

    def _raters(self, rows: Rows, most: int) -> tuple[Rows, Floats, Rows]:
        """The first other readers of each row, each with their gap and the row's position."""
        ratings = self.shared.by_item
        starts, stops = ratings.indptr.take(rows, mode="clip"), ratings.indptr.take(rows + 1, mode="clip")
        entries, owners = spans(starts, np.minimum(stops, starts + most))
        readers = ratings.indices[entries]
        others = readers != self.own if self.own is not None else slice(None)
        return readers[others], ratings.data[entries][others], owners[others]
