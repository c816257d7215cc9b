"""Ratings and events by the million. They go straight to the file, and each profile learns when it is first asked."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, filterfalse
from math import isfinite, isnan, nan
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relprof.data.events import Event, check_kinds, event_kind, with_events
from relprof.data.history import as_time
from relprof.data.index import Flags, Floats
from relprof.data.scale import Scale
from relprof.errors import InputError
from relprof.explain.change import Change
from relprof.explain.wording import counted
from relprof.formats.categorical import Categorical
from relprof.store import journal, settings
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database
from relprof.store.provenance import Provenance
from relprof.store.records import Key, RatingRow, Records, as_key, as_moment
from relprof.store.snapshot import Snapshot


class RatingCounts(NamedTuple):
    """What became of the ratings or events that were added to a store.

    Attributes:
        added, changed, unchanged: The rows that were new, that replaced another, and that the store had already.
        outdated: The rows that gave way to a later rating, or to what the reader did by hand.
        repeated: The rows that gave way to another with the same reader and item.
        readers, new_readers: The readers in the rows, and those of them whom the store did not have.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> counts = store.add_ratings([("ann", "3", 2), ("ann", "3", 4)])
        >>> counts.added, counts.repeated, counts.new_readers
        (1, 1, 1)
        >>> store.close()
    """

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    outdated: int = 0
    repeated: int = 0
    readers: int = 0
    new_readers: int = 0


class RatingArrays(NamedTuple):
    """Ratings by column, in order of arrival. NaN stands for no value or no time."""

    readers: Categorical[str]
    items: Categorical[str]  # ids
    values: Floats
    times: Floats  # seconds since 1970

    def take(self, rows: Any) -> "RatingArrays":
        return RatingArrays(self.readers[rows], self.items[rows], self.values[rows], self.times[rows])

    def where(self, flags: Flags) -> "RatingArrays":
        return self if flags.all() else self.take(flags)

    def by_reader(self) -> Iterator[tuple[str, "RatingArrays"]]:
        """Each reader's rows, in order."""
        sizes = self.readers.counts()
        keys = self.readers.codes.astype(np.min_scalar_type(len(sizes)))  # numpy sorts short ones by radix
        grouped = self.take(keys.argsort(kind="stable"))
        for reader, size, end in zip(self.readers.values, sizes, accumulate(sizes), strict=True):
            if size:
                yield reader, grouped.take(slice(end - size, end))

    def latest(self) -> Flags:
        pairs = self.readers.codes.astype(np.int64) * len(self.items.values) + self.items.codes
        return latest(pairs, self.times)


def latest(pairs: NDArray[Any], times: Floats) -> Flags:
    """By row, whether it counts. Of rows with one reader and item, that is the later by time, or else by row."""
    order = pairs.argsort()
    repeats = np.flatnonzero(np.diff(pairs[order]) == 0)
    rivals = np.union1d(order[repeats], order[repeats + 1])
    winners: dict[int, tuple[int, float]] = {}
    for row, pair, seconds in zip(rivals.data, pairs[rivals].data, times[rivals].data, strict=True):
        if pair not in winners or not seconds < winners[pair][1]:
            winners[pair] = row, seconds
    counts = np.ones(len(pairs), bool)
    counts[rivals] = False
    counts[[row for row, _ in winners.values()]] = True
    return counts


def as_arrays(catalog: StoredCatalog, rows: Iterable[Sequence[Any]]) -> RatingArrays:
    """Check (reader, item, rating) or (reader, item, rating, time) rows, each of an item that its reader may see."""
    readers: dict[str, int] = {}
    known: dict[Any, int] = {}
    who, what, values, times = array("i"), array("i"), array("d"), array("d")
    for row in rows:
        try:
            reader, item, value = row[:3]
            (time,) = row[3:] or [None]
            if value is not None and (isinstance(value, bool | np.bool_) or not isfinite(value)):
                raise ValueError
            found = known.get(item)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"Expected (reader, item, rating) or (reader, item, rating, time), not {row!r}.") from None
        name = reader if isinstance(reader, str) else as_key(reader).reader
        if found is None:
            found = catalog.row_for(name, item)
            if catalog.public[found]:
                known[item] = found
        moment = None if time is None else as_time(time)
        who.append(readers.setdefault(name, len(readers)))
        what.append(found)
        values.append(nan if value is None else value)
        times.append(nan if moment is None else moment.timestamp())
    used, codes = np.unique(np.asarray(what), return_inverse=True)
    items = Categorical(codes.astype(np.int32), [catalog.ids[row] for row in used.tolist()])
    return RatingArrays(Categorical(np.asarray(who), list(readers)), items, np.asarray(values), np.asarray(times))


def merge_ratings(
    db: Database, catalog: StoredCatalog, given: RatingArrays, scale: Scale | None, category: str | None
) -> RatingCounts:
    """Save the ratings that are news, and refresh the community. A rating of no value is the event "like"."""
    is_like = np.isnan(given.values)
    rated = given.where(~is_like)
    counting = rated.where(rated.latest())
    counts = Counter(repeated=len(rated.values) - len(counting.values), readers=sum(map(bool, given.readers.counts())))
    # By item: its number in the file, if it is public.
    numbers = np.array(
        [catalog.rowids[catalog.row(i)] if catalog.lists(i) else -1 for i in given.items.values], np.int32
    )
    whole = {}  # the profiles that hold nothing but these ratings, which the community then need not read back
    for reader, (_, items, values, times) in counting.by_reader():
        new = list(zip(items, values.tolist(), times.tolist(), strict=True))
        if (profile := _merge(db, as_key(reader, category), new, scale, counts)) is not None:
            own = numbers[items.codes]
            whole[profile] = own[own >= 0], values[own >= 0]
    _merge_all_events(db, given.take(is_like), lambda _: "like", category, counts)
    if counts["added"] or counts["changed"]:
        Snapshot(db).refresh(known=None if is_like.any() else whole)
    return RatingCounts(**counts)


def add_events(
    db: Database, catalog: StoredCatalog, rows: Iterable[Sequence[Any]], category: str | None
) -> RatingCounts:
    counts, spellings = Counter[str](), dict[str, int]()

    def numbered(row: Sequence[Any]) -> Sequence[Any]:
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) not in (3, 4) or not isinstance(row[2], str):
            raise InputError(f"Expected (reader, item, event) or (reader, item, event, time), not {row!r}.")
        return row[0], row[1], spellings.setdefault(row[2], len(spellings)), *row[3:]

    given = as_arrays(catalog, map(numbered, rows))
    kinds = list(map(event_kind, spellings))
    _merge_all_events(db, given, lambda number: kinds[int(number)], category, counts)
    return RatingCounts(readers=len(given.readers.values), **counts)


def _merge_all_events(
    db: Database, given: RatingArrays, kind_of: Callable[[float], str], category: str | None, counts: Counter[str]
) -> None:
    for reader, (_, items, values, times) in given.by_reader():
        moments = (None if isnan(seconds) else as_moment(seconds) for seconds in times.tolist())
        events = list(map(Event, items, map(kind_of, values.tolist()), moments))
        _merge_events(db, as_key(reader, category), events, counts)


def _merge_events(db: Database, key: Key, given: Sequence[Event], counts: Counter[str]) -> None:
    records = Records(db)
    number, _ = records.find(key)
    strengths = settings.strengths_of(settings.overlaid(records.defaults(), records.own_settings(key)))
    check_kinds(dict.fromkeys(event.kind for event in given), strengths)
    provenance, old, distinct = Provenance(db, number), records.events(number), with_events((), given)
    allowed = [
        each
        for each in distinct
        if not provenance.overrules(each.item, each.time.timestamp() if each.time else None, "events")
    ]
    known = {event[:2] for event in old}
    news = (event for event in allowed if event.time or event[:2] not in known)
    new = list(filterfalse(set(old).__contains__, with_events(old, news)))
    changed = sum(event[:2] in known for event in new)
    counts.update(added=len(new) - changed, changed=changed, unchanged=len(allowed) - len(new))
    counts.update(outdated=len(distinct) - len(allowed), repeated=len(given) - len(distinct))
    if new:
        counts.update(new_readers=int(not records.of_reader(key.reader)))
        records.append_events(number := records.touch(key), new)
        journal.write(db, number, Change(f"Imported {counted(len(new), 'event')}."))
    if number is not None:
        Provenance(db, number).note_import()


def _merge(
    db: Database, key: Key, given: list[tuple[str, float, float]], scale: Scale | None, counts: Counter[str]
) -> int | None:
    """`given` has one row an item. Gives the profile's number if it is new."""
    records = Records(db)
    found, _ = records.find(key)
    old = {} if found is None else {row[0]: row for row in records.ratings(found)}
    own = settings.scale_of(chosen := records.own_settings(key))
    joint, meant = own if scale is None else _joint_scale(key, own, scale, bool(old)), scale or own
    for item, value, _ in (min(given, key=itemgetter(1)), max(given, key=itemgetter(1))):
        if not meant.low <= value <= meant.high:
            raise InputError(f"{key} gave the item {item!r} {value:g}, which is outside the scale of {meant}.")
    number = found
    if new := given if found is None else _news(given, old, Provenance(db, found), counts):
        changed = sum(row[0] in old for row in new) if old else 0
        counts.update(added=len(new) - changed, changed=changed)
        if number is None:
            counts["new_readers"] += not records.of_reader(key.reader)
            number = records.create(key, chosen | settings.scale_settings(joint))
        else:
            records.touch(key, settings.scale_settings(joint))
        records.append_ratings(number, new)
        journal.write(db, number, Change(f"Imported {counted(len(new), 'rating')}."))
    Provenance(db, number).note_import()
    return number if found is None else None


def _news(
    given: Iterable[tuple[str, float, float]], old: Mapping[str, RatingRow], said: Provenance, counts: Counter[str]
) -> list[tuple[str, float, float]]:
    """The rows that say more than the store has, unless the reader has since said otherwise by hand."""
    new = []
    for item, value, seconds in given:
        time, had = None if isnan(seconds) else seconds, old.get(item)
        is_same = had is not None and had[1] == value
        if had is None:
            is_news = True
        elif is_same:
            is_news = time is not None and (had[2] is None or time > had[2])
        else:
            is_news = time is None or had[2] is None or time >= had[2]
        if not is_news or said.overrules(item, time):
            counts["unchanged" if is_same else "outdated"] += 1
        else:
            new.append((item, value, seconds))
    return new


def _joint_scale(key: Key, own: Scale, given: Scale, has_ratings: bool) -> Scale:
    """The scale for a profile's ratings and these. Five stars are five stars, with halves or without."""
    like_from = own.like_from if given.like_from is None else given.like_from
    if (own.low, own.high) == (given.low, given.high) or (has_ratings and own.is_stars and given.is_stars):
        return Scale(min(own.low, given.low), own.high, like_from)
    if has_ratings:
        raise InputError(
            f"{key} rates from {own}, and these ratings run from {given}. "
            "Import them under another name or category, or change the profile's scale first."
        )
    return given


def add_read(db: Database, catalog: StoredCatalog, rows: Iterable[Sequence[Any]], category: str | None) -> int:
    records, total = Records(db), 0
    by_reader: dict[Key, set[str]] = defaultdict(set)
    for reader, item in rows:
        key = as_key(reader, category)
        by_reader[key].add(catalog.ids[catalog.row_for(key.reader, item)])
    for key, items in by_reader.items():
        number, _ = records.find(key)
        provenance, unmarked = Provenance(db, number), items.difference(records.read(number))
        if new := [item for item in unmarked if not provenance.overrules(item, None, "read")]:
            number = records.touch(key)
            Provenance(db, number).note_import()
            records.mark_read(number, new)
            journal.write(db, number, Change(f"Marked {counted(len(new), 'item')} as read."))
            total += len(new)
    return total
