"""Many readers' ratings in memory, in 24 bytes each until a reader's turn comes."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import isnan, nan
from os import PathLike
from typing import Any

import numpy as np

from relprof import formats
from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.history import Rating
from relprof.data.scale import Scale
from relprof.errors import InputError
from relprof.profile import Record
from relprof.store import SavedProfile, settings
from relprof.store.records import as_moment

_FIELDS = ("user", "item", "rating", "time")


class Ratings:
    """Of two ratings of one item, the one with the later time counts, or else the later row."""

    def __init__(self, catalog: Catalog, ratings: Any, scale: Sequence[float] | str | None, like_from: float | None):
        table = _as_table(ratings, scale)
        self.catalog = catalog
        self.remarks: list[str] = []
        self._numbers: dict[str, array[float]] = defaultdict(lambda: array("d"))  # row, value, seconds; NaN for none
        spans: dict[str, tuple[float, float]] = {}
        for row in table:
            if spans.setdefault(row.reader, row.scale) != row.scale:
                raise InputError(f"{table.where(row.line)}: {row.reader!r} has ratings on two different scales.")
            value, seconds = nan if row.rating is None else row.rating, nan if row.time is None else row.time
            self._numbers[row.reader].fromlist([catalog.row(row.item.id or ""), value, seconds])
        scales = {span: Scale(*span, like_from) for span in set(spans.values())}
        self.scales = {reader: scales[spans[reader]] for reader in sorted(spans)}

    def profiles(self) -> Iterator[SavedProfile]:
        for reader, scale in self.scales.items():
            ratings, read = {}, set()
            for row, value, seconds in self._latest(reader).tolist():
                item = self.catalog.ids[int(row)]
                if isnan(value):
                    read.add(item)
                else:
                    ratings[item] = Rating(item, value, None if isnan(seconds) else as_moment(seconds))
            record = Record(ratings, read=frozenset(read - ratings.keys()))
            yield SavedProfile(reader, "", settings.USUAL | settings.scale_settings(scale), record)

    def community(self) -> Community:
        """As a store makes it: on a scale of 1 to 5."""
        parts = []
        for number, (reader, scale) in enumerate(self.scales.items()):
            rows, values, _ = self._latest(reader).T
            stars = 1 + 4 * (values - scale.low) / (scale.high - scale.low)
            parts.append(np.array([np.full(len(rows), number), rows, stars])[:, ~np.isnan(values)])
        who, rows, stars = np.concatenate(parts or [np.zeros((3, 0))], axis=1)
        rated, what = np.unique(rows.astype(np.int32), return_inverse=True)
        return Community.from_arrays(list(self.scales), [self.catalog.ids[row] for row in rated], who, what, stars)

    def _latest(self, reader: str) -> Any:
        numbers = np.frombuffer(self._numbers[reader]).reshape(-1, 3)
        if len(set(numbers[:, 0].tolist())) == len(numbers):
            return numbers
        kept: dict[tuple[float, bool], int] = {}
        for position, (row, value, seconds) in enumerate(numbers.tolist()):
            if not seconds < numbers[kept.get(key := (row, isnan(value)), position), 2]:
                kept[key] = position
        return numbers[sorted(kept.values())]


def _as_table(ratings: Any, scale: Sequence[float] | str | None) -> formats.RatingTable:
    if isinstance(ratings, formats.RatingTable):
        if scale is not None:
            raise InputError("These ratings are open already, so give their scale to read_ratings.")
        return ratings
    if isinstance(ratings, str | PathLike) or hasattr(ratings, "columns"):
        return formats.read_ratings(ratings, scale=scale)
    if isinstance(ratings, Mapping):
        ratings = chain.from_iterable(_rows_of(reader, rated) for reader, rated in ratings.items())
    if not isinstance(ratings, Iterable):
        raise InputError(f"Ratings come as a file, a DataFrame, rows or a dict, not a {type(ratings).__name__}.")
    if not (records := list(map(_as_record, ratings))):
        raise InputError("There are no ratings.")
    return formats.read_ratings(records, scale=scale)


def _rows_of(reader: Any, rated: Any) -> list[tuple[Any, ...]]:
    try:
        return [(reader, *pair) for pair in (rated.items() if isinstance(rated, Mapping) else rated)]
    except TypeError:
        raise InputError(f"Expected (item, rating) pairs for the reader {reader!r}, and got {rated!r}.") from None


def _as_record(row: Any) -> Mapping[str, Any]:
    if isinstance(row, Mapping):
        return row
    if isinstance(row, str) or not hasattr(row, "__len__") or len(row) not in (3, 4):
        raise InputError(f"Expected (reader, item, rating) or (reader, item, rating, time), and got {row!r}.")
    return dict(zip(_FIELDS, (*row, None), strict=False))
