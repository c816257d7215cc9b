"""What other readers say of each item. An item that fewer than three of them have rated counts as unknown."""

import zlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array, hstack

from relprof.data.ease import Ease
from relprof.data.index import Floats, Rows, rounded_down
from relprof.data.sparse import resized, scaled, spans

FEWEST_RATERS = 3  # what fewer say could be traced to one of them

_PRIOR_RATERS = 8  # an item's average starts from so many imagined readers who found it average
_MOST_RATERS = 200  # readers of an item that are compared, so that a bestseller costs no more than another item
_VIEW_BYTES = 100_000_000  # for what is worked out from the latest readers' views
_LINK_BYTES = 500_000  # roughly, for the links of one reader's items
_NEIGHBOURS = 1_500
_SHORT = 16  # ratings, beyond which neighbours are chosen anew only when the history has doubled
_FEWEST_SHARED, _SAME_ITEMS, _SAME_OPINIONS = 8, 0.8, 0.7  # of two readers who are one person

T = TypeVar("T")


@dataclass(eq=False)
class RatingMatrix:
    """A community on one catalogue's rows. All profiles share it."""

    readers: list[str]
    means: Floats
    lowest: float
    span: float
    by_reader: csr_array  # how far each rating lies from its reader's mean
    arrivals: Rows  # for each of those ratings, when it came
    missing: list[str]  # rated items that the catalogue lacks
    _known: dict[Hashable, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        readers = min(len(self.readers), _NEIGHBOURS)
        ease_bytes = 4 * readers**2 + 16 * self.by_reader.nnz * readers // max(len(self.readers), 1) + _LINK_BYTES
        self.ease = lru_cache(maxsize=max(_VIEW_BYTES // ease_bytes, 4))(self._ease_of)
        views = min(max(_VIEW_BYTES // (64 * self.by_reader.shape[1] + 8 * self.by_reader.nnz + 1), 2), 256)
        self.known_without = lru_cache(maxsize=views)(lambda _left_out: WeakKeyDictionary[Any, dict[Hashable, Any]]())

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    @cached_property
    def by_item(self) -> csr_array:
        return self.by_reader.T.tocsr()

    @cached_property
    def stamp(self) -> int:
        return zlib.crc32(self.by_reader.data.tobytes(), zlib.crc32(self.by_reader.indices.tobytes()))

    @cached_property
    def totals(self) -> Floats:
        return self.totals_of(self.by_reader)

    @staticmethod
    def totals_of(ratings: csr_array) -> Floats:
        """How many rated each item, and their summed gaps."""
        return np.array([np.bincount(ratings.indices, each, ratings.shape[1]) for each in (None, ratings.data)], float)

    @cached_property
    def raters(self) -> csr_array:
        """Items by three columns a reader: they read it, rated it above their own average, or did not."""
        ratings, count = self.by_item, len(self.readers)
        starts = ratings.indptr[:-1]
        entries, rows = spans(starts, np.minimum(ratings.indptr[1:], starts + _MOST_RATERS))
        readers, gaps = ratings.indices[entries], ratings.data[entries]
        return hstack(
            [
                csr_array(
                    (np.ones(len(rows))[kept], (rows[kept].astype(np.int32), readers[kept])), shape=(len(starts), count)
                )
                for kept in (slice(None), gaps > 0, gaps <= 0)
            ],
            "csr",
        )

    def history(self, reader: int) -> tuple[Rows, Floats]:
        """A reader's items in the order given, and their ratings from 0, the community's lowest, to 1, its highest."""
        entries = np.arange(*self.by_reader.indptr[reader : reader + 2])
        entries = entries[self.arrivals[entries].argsort()]
        above = (self.by_reader.data[entries] + self.means[reader] - self.lowest).astype(float)
        return self.by_reader.indices[entries], (above / self.span if self.span else above + 1).clip(0, 1)

    def find_duplicate(self, rows: Rows, values: Floats) -> int | None:
        """The reader who rated nearly the same items in the same way, on whatever scale: the same person."""
        known = rows < self.by_item.shape[0]
        theirs, values = self.by_item[rows[known]].tocoo(), values[known]
        shared = np.bincount(theirs.col, minlength=len(self.readers))
        either = np.minimum(len(rows), np.diff(self.by_reader.indptr))
        agreement = {}
        for reader in np.flatnonzero(shared >= np.maximum(_FEWEST_SHARED, _SAME_ITEMS * either)).tolist():
            pair = np.array([theirs.data[theirs.col == reader], values[theirs.row[theirs.col == reader]]])
            correlation = np.corrcoef(pair)[0, 1] if np.ptp(pair, axis=1).all() else _SAME_OPINIONS
            if correlation >= _SAME_OPINIONS:
                agreement[reader] = correlation * shared[reader]
        return max(agreement, key=agreement.__getitem__, default=None)

    def _ease_of(self, readers: bytes) -> Ease:
        return Ease(self.by_reader[np.frombuffer(readers, np.intp)], FEWEST_RATERS)


@dataclass(frozen=True)
class CommunityView:
    """The community as one reader sees it: less their own ratings, if it has them. Arrays cover `size` rows."""

    shared: RatingMatrix
    left_out: tuple[int, ...] = ()
    _nearest: dict[bytes, bytes] = field(default_factory=dict, compare=False, repr=False)

    @property
    def stamp(self) -> list[int]:
        return [self.shared.stamp, *self.left_out]

    @cached_property
    def others(self) -> Rows:
        """The readers who count, less those who have rated no item of the catalogue."""
        has_rated = np.diff(self.shared.by_reader.indptr) > 0
        has_rated[list(self.left_out)] = False
        return has_rated.nonzero()[0]

    def known_on(self, catalog_stats: object) -> dict[Hashable, Any]:
        """Room for what others work out from this view and one state of the catalogue."""
        return self.shared.known_without(self.left_out).setdefault(catalog_stats, {})

    @property
    def _totals(self) -> Floats:
        totals = self.shared.totals - self.shared.totals_of(self.shared.by_reader[list(self.left_out)])
        return totals * (totals[0] >= FEWEST_RATERS)

    def item_biases(self, size: int) -> tuple[Floats, Floats]:
        """By row, how many rated it, and how far above their own averages, as a share of the scale."""
        raters, gaps = np.pad(self._totals, [(0, 0), (0, max(0, size - self._totals.shape[1]))])[:, :size]
        return raters, gaps / (raters + _PRIOR_RATERS) / (self.shared.span or 1)

    def raters(self, size: int) -> tuple[csr_array, Floats]:
        """`RatingMatrix.raters` with rows of length 1, and for each column whether it counts."""
        raters = self._totals[0].clip(max=_MOST_RATERS)
        matrix = scaled(self.shared.raters, np.divide(1, np.sqrt(2 * raters), where=raters > 0, out=raters * 0))
        counts = np.bincount(self.others, minlength=len(self.shared.readers)).astype(float)
        return resized(matrix, size, matrix.shape[1]), np.tile(counts, 3)

    def links(self, rows: Rows) -> tuple[Rows, Floats]:
        """As `Ease.links`, from everyone, or in a large community from those with the most in common."""
        count = rounded_down(len(rows), 1 if len(rows) > _SHORT else 2)  # seldom, since each choice is an inversion
        basis = rows[: count if len(self.others) > _NEIGHBOURS else 0]
        if (readers := self._nearest.get(key := basis.tobytes())) is None:
            self._nearest.clear()
            readers = self._nearest[key] = self._neighbours(basis)
        return self.shared.ease(readers).links(rows)

    def _neighbours(self, rows: Rows) -> bytes:
        readers = self.others
        if len(readers) > _NEIGHBOURS:
            ratings = self.shared.by_item
            shared = np.bincount(ratings[rows[rows < ratings.shape[0]]].indices, minlength=ratings.shape[1])[readers]
            cosines = shared / np.sqrt(np.diff(self.shared.by_reader.indptr)[readers])
            readers = np.sort(readers[np.argsort(-cosines, kind="stable")[:_NEIGHBOURS]])
        return readers.astype(np.intp).tobytes()
