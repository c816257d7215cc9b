"""Ratings and events by the million. They go straight to the file, and each profile learns when it is first asked."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from math import isfinite, isnan, nan
from typing import Any, NamedTuple

import numpy as np

from relprof.data.events import Event, check_kinds, event_kind, with_events
from relprof.data.history import as_time
from relprof.data.scale import Scale
from relprof.errors import InputError
from relprof.explain.change import Change
from relprof.explain.wording import counted
from relprof.store import journal, settings
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database
from relprof.store.provenance import Provenance
from relprof.store.records import Key, RatingRow, Records, as_key, as_moment


class RatingCounts(NamedTuple):
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    outdated: int = 0  # the store has a later rating of the item, or the reader's own word on it, which stays
    repeated: int = 0  # another row has the same reader and item, and counts instead
    readers: int = 0
    new_readers: int = 0


def add_ratings(
    db: Database, catalog: StoredCatalog, rows: Iterable[Sequence[Any]], scale: Scale | None, category: str | None
) -> RatingCounts:
    counts = Counter[str]()
    by_reader = _by_reader(catalog, rows)
    for reader, numbers in by_reader.items():
        key, given = as_key(reader, category), _unpacked(catalog, numbers)
        _merge(db, key, (row for row in given if not isnan(row[1])), scale, counts)
        if likes := [_event(item, "like", seconds) for item, value, seconds in given if isnan(value)]:
            _merge_events(db, key, likes, counts)
    return RatingCounts(readers=len(by_reader), **counts)


def add_events(
    db: Database, catalog: StoredCatalog, rows: Iterable[Sequence[Any]], category: str | None
) -> RatingCounts:
    counts, spellings = Counter[str](), dict[str, int]()

    def numbered(row: Sequence[Any]) -> Sequence[Any]:
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) not in (3, 4) or not isinstance(row[2], str):
            raise InputError(f"Expected (reader, item, event) or (reader, item, event, time), not {row!r}.")
        return row[0], row[1], spellings.setdefault(row[2], len(spellings)), *row[3:]

    by_reader = _by_reader(catalog, map(numbered, rows))
    kinds = list(map(event_kind, spellings))
    for reader, numbers in by_reader.items():
        events = [_event(item, kinds[int(kind)], seconds) for item, kind, seconds in _unpacked(catalog, numbers)]
        _merge_events(db, as_key(reader, category), events, counts)
    return RatingCounts(readers=len(by_reader), **counts)


def _unpacked(catalog: StoredCatalog, numbers: "array[float]") -> list[tuple[str, float, float]]:
    return list(zip(map(catalog.ids.__getitem__, map(int, numbers[::3])), numbers[1::3], numbers[2::3], strict=True))


def _event(item: str, kind: str, seconds: float) -> Event:
    return Event(item, kind, None if isnan(seconds) else as_moment(seconds))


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


def _by_reader(catalog: StoredCatalog, rows: Iterable[Sequence[Any]]) -> dict[str, "array[float]"]:
    """Each reader's (row, value, seconds), end to end in 24 bytes a rating. NaN stands for none."""
    gathered: dict[str, array[float]] = defaultdict(lambda: array("d"))
    known: dict[Any, int] = {}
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
        numbers = gathered[name]
        numbers.fromlist([found, nan if value is None else value, nan if moment is None else moment.timestamp()])
    return gathered


def _merge(
    db: Database, key: Key, given: Iterable[tuple[str, float, float]], scale: Scale | None, counts: Counter[str]
) -> None:
    records = Records(db)
    number, _ = records.find(key)
    old = {row[0]: row for row in records.ratings(number)}
    own = settings.scale_of(records.own_settings(key))
    joint = own if scale is None else _joint_scale(key, own, scale, bool(old))
    provenance, new = Provenance(db, number), list[RatingRow]()
    for item, value, seconds in _latest(given, counts):
        time = None if seconds != seconds else seconds
        if not (scale or own).low <= value <= (scale or own).high:
            raise InputError(f"{key} gave the item {item!r} {value:g}, which is outside the scale of {scale or own}.")
        had = old.get(item)
        is_same = had is not None and had[1] == value
        if had is None:
            is_news = True
        elif is_same:
            is_news = time is not None and (had[2] is None or time > had[2])
        else:
            is_news = time is None or had[2] is None or time >= had[2]
        if not is_news or provenance.overrules(item, time):
            counts["unchanged" if is_same else "outdated"] += 1
        else:
            new.append((item, value, time))
    if new:
        changed = sum(row[0] in old for row in new) if old else 0
        is_known = number is not None or db.value("SELECT 1 FROM profiles WHERE reader = ?", key.reader)
        counts.update(added=len(new) - changed, changed=changed, new_readers=int(not is_known))
        number = records.touch(key, settings.scale_settings(joint))
        records.append_ratings(number, new)
        journal.write(db, number, Change(f"Imported {counted(len(new), 'rating')}."))
    if number is not None:
        Provenance(db, number).note_import()


def _latest(given: Iterable[tuple[str, float, float]], counts: Counter[str]) -> Iterable[tuple[str, float, float]]:
    """One rating an item: the one with the later time, or else the later row."""
    latest: dict[str, tuple[str, float, float]] = {}
    for row in given:
        if earlier := latest.get(row[0]):
            counts["repeated"] += 1
            if row[2] < earlier[2]:
                continue
            del latest[row[0]]
        latest[row[0]] = row
    return latest.values()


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
