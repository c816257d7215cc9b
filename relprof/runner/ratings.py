"""Many readers' ratings in memory, in 24 bytes each until a reader's turn comes."""

import copy
from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import isnan, nan
from os import PathLike
from typing import Any

import numpy as np

from relprof import formats
from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.events import USUAL_STRENGTHS, Strengths, check_kinds, checked_strengths
from relprof.data.history import Rating
from relprof.data.index import Floats
from relprof.data.scale import Scale, as_stars
from relprof.errors import InputError
from relprof.explain.wording import counted, listing
from relprof.profile.core import Record
from relprof.runner.dataset import Dataset
from relprof.store import SavedProfile, settings
from relprof.store.bulk import latest
from relprof.store.matched import MatchedRatings
from relprof.store.records import Key, as_moment

_FIELDS = ("user", "item", "rating", "time")


class InMemoryDataset(Dataset):
    """The profiles that a store would make of a table. The caller's catalogue is never changed."""

    def __init__(
        self, catalog: Catalog, table: formats.RatingTable, like_from: float | None, strengths: Strengths | None = None
    ) -> None:
        rows = MatchedRatings(table)
        rows.match(catalog)
        self._catalog = catalog
        if titled := [item for item in rows.new_items if "title" in item.fields]:
            self._catalog = copy.deepcopy(catalog)
            self._catalog.add(titled, private=True)
        self._scales: dict[str, Scale] = {}
        self._numbers = self._gather(rows, like_from)
        self._strengths = checked_strengths(strengths)
        check_kinds(rows.kinds, USUAL_STRENGTHS | self._strengths)
        self._events = {
            reader: tuple(event for event in events if event.item in self._catalog)
            for reader, events in rows.events_by_reader().items()
        }
        self._read: dict[str, set[str]] = {}
        for reader, item in rows.unrated():
            if item in self._catalog:
                self._read.setdefault(reader, set()).add(item)
        self._in_doubt = rows.in_doubt
        self.sizes = {Key(reader): len(self._feedback(reader)) for reader in sorted(rows.readers)}
        self.notes = _notes(rows, len(titled))

    def _gather(self, rows: MatchedRatings, like_from: float | None) -> dict[str, Floats]:
        """Each reader's (catalogue row, rating, seconds or NaN)."""
        gathered = {reader: array("d") for reader in rows.readers}
        places = {item: row for row, item in enumerate(self._catalog.ids)}
        is_log = rows.table.scale_origin in ("likes", "events")
        for span in rows.scales:
            scale = Scale(*span, like_from)
            if is_log:
                self._scales = dict.fromkeys(rows.readers, scale)
            for reader, item, value, seconds in () if is_log else rows.ratings(span):
                if self._scales.setdefault(reader, scale) is not scale:
                    raise InputError(f"{reader!r} has ratings from {self._scales[reader]} and from {scale}.")
                if item in places:
                    gathered[reader].fromlist([places[item], value, nan if seconds is None else seconds])
        return {reader: _latest(np.frombuffer(numbers).reshape(-1, 3)) for reader, numbers in gathered.items()}

    @property
    def catalog(self) -> Catalog:
        return self._catalog

    def load(self, key: Key) -> SavedProfile:
        ids, scale = self._catalog.ids, self._scales.get(key.reader, Scale())
        ratings = {
            ids[int(row)]: Rating(ids[int(row)], value, None if isnan(seconds) else as_moment(seconds))
            for row, value, seconds in self._numbers[key.reader].tolist()
        }
        record = Record(
            ratings, read=frozenset(self._read.get(key.reader, ())), events=self._events.get(key.reader, ())
        )
        chosen = settings.USUAL | settings.scale_settings(scale) | {"strengths": self._strengths}
        return SavedProfile(*key, chosen, record, in_doubt=self._in_doubt.get(key.reader, {}))

    def everyone(self) -> Community:
        public = {key.reader: self._public(self._feedback(key.reader)) for key in self.sizes}
        readers = [reader for reader, part in public.items() if len(part)]
        if not readers:
            return Community()
        own = [(public[reader], self._scales.get(reader, Scale())) for reader in readers]
        values = np.concatenate([as_stars(part[:, 1], scale.low, scale.high) for part, scale in own])
        rated, what = np.unique(np.concatenate([part[:, 0].astype(np.int32) for part, _ in own]), return_inverse=True)
        who = np.repeat(np.arange(len(readers)), [len(part) for part, _ in own])
        return Community.from_arrays(readers, [self._catalog.ids[row] for row in rated], who, what, values)

    def _feedback(self, reader: str) -> Floats:
        """A reader's catalogue rows and values, those that events stand for included."""
        if reader not in self._events:
            return self._numbers[reader]
        found = [(self._catalog.row(each.item), each.value) for each in self.load(Key(reader)).feedback]
        return np.array(found, float).reshape(-1, 2)

    def _public(self, numbers: Floats) -> Floats:
        is_public = self._catalog.public[numbers[:, 0].astype(np.intp)]
        return numbers if is_public.all() else numbers[is_public]


def _latest(numbers: Floats) -> Floats:
    return numbers[latest(numbers[:, 0], numbers[:, 2])]


def _notes(rows: MatchedRatings, titled: int) -> list[str]:
    table, notes = rows.table, []
    if unknown := [repr(item.id) for item in rows.new_items if "title" not in item.fields]:
        if not (titled or rows.matched):
            raise InputError(f"The catalogue has none of the items in {table.name}, such as {listing(unknown[:3])}.")
        notes.append(
            f"Left out the ratings of {counted(len(unknown), 'item')} not in the catalogue: {listing(unknown)}."
        )
    if titled:
        notes.append(f"Only what the ratings say is known of {counted(titled, 'item')} not in the catalogue.")
    if table.skipped:
        line, cause = table.skipped[0].line, table.skipped[0].cause
        notes.append(f"Skipped {counted(len(table.skipped), 'bad row')}, the first at line {line}: {cause}.")
    if table.scale_origin == "data" and not Scale(*table.scale).is_stars:
        notes.append(f"Took the scale to be {Scale(*table.scale)}, going by the ratings.")
    return notes


def as_table(
    ratings: Any, scale: Sequence[float] | str | None = None, reader: str | None = None, **options: Any
) -> formats.RatingTable:
    """Open ratings in any of the forms that `evaluate` takes. `options` are those of `read_ratings`.

    `reader` owns them if they have no column of readers.
    """
    if isinstance(ratings, formats.RatingTable):
        if scale is not None:
            raise InputError("These ratings are open already, so give their scale to read_ratings.")
        return ratings
    if not (isinstance(ratings, str | PathLike) or hasattr(ratings, "columns")):
        ratings = _records(ratings)
    try:
        return formats.read_ratings(ratings, None, scale, **options)
    except InputError:  # perhaps it names no reader; any other fault shows again
        table = formats.read_ratings(ratings, reader or "me", scale, **options)
        if reader is None and not table.is_site_export:  # its readers may be in a column that we do not know
            raise
        return table


def _records(ratings: Any) -> list[Mapping[str, Any]]:
    if isinstance(ratings, Mapping):
        ratings = chain.from_iterable(_rows_of(reader, rated) for reader, rated in ratings.items())
    if not isinstance(ratings, Iterable):
        raise InputError(f"Ratings come as a file, a DataFrame, rows or a dict, not as {type(ratings).__name__}.")
    if not (records := list(map(_as_record, ratings))):
        raise InputError("There are no ratings.")
    return records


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
