"""Other readers' ratings, as a snapshot."""

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from relprof.data.catalog import Catalog
from relprof.data.collaborative import CommunityView, RatingMatrix
from relprof.data.items import ItemId, as_id
from relprof.errors import InputError


class Community:
    """Other readers' ratings, for a profile to draw on. It does not change once it is made.

    Args:
        rows: (reader, item id, rating) rows, all on one scale, each reader's oldest first. Of a reader's two ratings
            of one item, the later counts.

    Example:
        >>> import relprof
        >>> community = relprof.Community([("ann", "62", 5), ("ann", "3", 2), ("bo", "62", 4)])
        >>> community
        <Community of 2 readers and 3 ratings>
        >>> profile = relprof.Profile(relprof.sample.catalog(), community=community)
    """

    def __init__(self, rows: Iterable[Sequence[Any]] = ()) -> None:
        readers: dict[str, int] = {}
        items: dict[str, int] = {}
        who, what, values = [], [], []
        for number, row in enumerate(rows, 1):
            try:
                reader, item, value = row[:3]
                values.append(float("" if isinstance(value, bool) else value))
            except (TypeError, ValueError, OverflowError):
                raise InputError(
                    f"Community row {number} is not (reader, item, rating): {reprlib.repr(row)}."
                ) from None
            who.append(readers.setdefault(as_id(reader), len(readers)))
            what.append(items.setdefault(as_id(item), len(items)))
        self._fill(list(readers), list(items), who, what, values)

    @classmethod
    def from_arrays(
        cls, readers: Sequence[str], items: Sequence[str], who: ArrayLike, what: ArrayLike, values: ArrayLike
    ) -> Self:
        """For millions of ratings: `who` and `what` are positions in `readers` and `items`."""
        community = cls.__new__(cls)
        community._fill(readers, items, who, what, values)
        return community

    def _fill(
        self, readers: Sequence[str], items: Sequence[str], who: ArrayLike, what: ArrayLike, values: ArrayLike
    ) -> None:
        values = np.asarray(values, np.float32)
        if not np.isfinite(values).all():
            raise InputError(f"Community row {np.argmin(np.isfinite(values)) + 1} has a rating that is not a number.")
        pairs = np.asarray(who, np.int64) * len(items) + np.asarray(what, np.int64)
        pairs, latest = np.unique(pairs[::-1], return_index=True)
        ends = pairs.searchsorted(np.arange(len(readers) + 1) * len(items)).astype(np.int32)
        parts = values[::-1][latest], (pairs % max(len(items), 1)).astype(np.int32), ends
        self.readers = {reader: number for number, reader in enumerate(readers)}
        self.items = items
        self.ratings = csr_array(parts, shape=(len(readers), len(items)))
        self.arrivals = (len(values) - latest).astype(np.int32)  # for each of `ratings`, when it came
        self._aligned: WeakKeyDictionary[Catalog, RatingMatrix] = WeakKeyDictionary()

    def __len__(self) -> int:
        return int(self.ratings.nnz)

    def __repr__(self) -> str:
        return f"<Community of {len(self.readers):,} readers and {len(self):,} ratings>"

    def __reduce__(self) -> tuple[Any, ...]:
        rows, order = self.ratings.tocoo(), self.arrivals.argsort()
        given = rows.row[order], rows.col[order], rows.data[order]
        return Community.from_arrays, (list(self.readers), self.items, *given)

    def view(self, catalog: Catalog, without: ItemId | None = None) -> CommunityView:
        """The community as one reader sees it: on a catalogue's rows, and less their own ratings."""
        aligned = self._aligned.get(catalog)
        if aligned is None or any(item in catalog for item in aligned.missing):
            aligned = self._aligned[catalog] = _align(self, catalog)
        own = None if without is None else self.readers.get(as_id(without))
        return CommunityView(aligned, () if own is None else (own,))


def _align(community: Community, catalog: Catalog) -> RatingMatrix:
    rows = np.array([catalog.row(item) if item in catalog else -1 for item in community.items], np.int32)
    given = community.ratings.tocoo()
    known = rows[given.col] >= 0
    means = (community.ratings.sum(axis=1) / np.maximum(np.diff(community.ratings.indptr), 1)).astype(np.float32)
    readers, items = given.row[known], rows[given.col[known]]
    order = np.argsort(readers.astype(np.int64) * len(catalog) + items, kind="stable")
    ends = readers.searchsorted(np.arange(len(means) + 1)).astype(np.int32)
    gaps = (given.data - means[given.row])[known][order]
    return RatingMatrix(
        readers=list(community.readers),
        means=means,
        lowest=float(given.data.min()) if given.nnz else 0.0,
        span=float(np.ptp(given.data)) if given.nnz else 0.0,
        by_reader=csr_array((gaps, items[order], ends), shape=(len(means), len(catalog))),
        arrivals=community.arrivals[known][order],
        missing=[community.items[n] for n in np.flatnonzero(rows < 0).tolist()],
    )
