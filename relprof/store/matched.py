"""A file's ratings, each tied to an item of a catalogue. A store imports them, and demo and evaluate use them as is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import compress
from math import nan
from typing import Any

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.events import Event, event_kind, with_events
from relprof.data.index import Floats
from relprof.data.items import Item
from relprof.data.works import work
from relprof.errors import InputError
from relprof.formats import ItemRef, RatingTable, read_ratings
from relprof.formats.categorical import Categorical
from relprof.formats.scales import Range
from relprof.store import owners
from relprof.store.bulk import RatingArrays
from relprof.store.identity import as_ref
from relprof.store.matching import Matcher, OwnItems
from relprof.store.records import as_moment, exclusion_reason

Rated = tuple[str, str, float, float | None]  # reader, item id, rating, seconds since 1970


class MatchedRatings:
    """Reads the whole table at once, by column, so that a bad row stops everything before anything changes.

    After `match`, iterating gives (reader, item id, rating, time) in the file's order.
    """

    def __init__(self, table: RatingTable) -> None:
        self.table = table
        self.matched = Counter[str]()  # rows, by how their item was found
        self.unmatched = 0  # rows
        self.brought: dict[str, list[Item]] = defaultdict(list)  # by reader: the new items, and the wanted ones too
        self.candidates: dict[tuple[str, Item], list[str]] = {}  # the public ids that each of those may mean
        self.in_doubt: dict[str, dict[str, str]] = defaultdict(dict)  # by reader, as a SavedProfile has it
        self.wanted: list[tuple[str, str, float | None]] = []  # (reader, item id, time) for a to-read shelf's rows
        self._new: dict[str, Item] = {}
        self._items = Categorical[str](np.zeros(0, np.int32), [])  # each row's id, once matched
        _, self._readers, refs, scores, self._times, events = table.by_column()
        self._ratings = scores.each(lambda score: nan if score[0] is None else score[0], float)
        self._scores = scores
        self._events = Categorical(events.codes, [spelling and event_kind(spelling) for spelling in events.values])
        self._has_event = self._events.each(bool)
        numbers = {ref: number for number, ref in enumerate(refs.values)}
        self._wanted = [(row.reader, numbers.setdefault(row.item, len(numbers)), row.time) for row in table.wanted]
        self._refs = Categorical(refs.codes, list(numbers))
        self.wanting = list(dict.fromkeys(reader for reader, _, _ in self._wanted))
        self.readers = list(self._readers.values)
        self.scales: list[Range] = list(dict.fromkeys(scale for _, scale in scores.values))  # a row may have its own
        self.scale = self.scales[0] if self.scales else table.scale

    def __len__(self) -> int:
        """The rows, read-but-unrated ones included."""
        return len(self._times)

    @property
    def new_items(self) -> list[Item]:
        """The rated or read items that the catalogue lacks."""
        return list(self._new.values())

    @property
    def doubtful(self) -> list[str]:
        """Titles of the items that were not matched, and resemble something in the catalogue."""
        return [item.title for _, item in self.candidates]

    @property
    def digest(self) -> str:
        """The same for any file that says the same, whatever its name or format."""
        coded = self._readers, self._refs, self._scores, self._events
        digest = sha256(ascii([self._wanted, *(column.values for column in coded)]).encode())
        digest.update(self._times.data)
        for column in coded:
            digest.update(column.codes.data)
        return digest.hexdigest()[:32]

    def match(
        self,
        catalog: Catalog,
        owned: Callable[[str], Iterable[str]] | None = None,
        answers: Mapping[tuple[str, str, str], bool] | None = None,
    ) -> None:
        """Find each row's item, among the public ones and those that its reader has `owned` before.

        `answers` says whether a (reader, private id, public id) is one work. The caller must then add the items in
        `brought` to the catalogue, as private to their readers.
        """
        by_title_alone = "authors" not in self.table.columns or "authors" not in catalog.slots
        sought = self._read_titles(catalog)
        matcher = Matcher(catalog, sought, by_title_alone)
        rows_of = self._refs.counts()
        said = (answers or {}).items()
        confirmed = {(reader, owners.given_id(own), public) for (reader, own, public), is_same in said if is_same}
        rejected = {(_wording(as_ref(catalog[own])), public) for (_, own, public), is_same in said if not is_same}
        ids: list[str] = []  # by reference: the public item that it means, or nothing
        for number, ref in enumerate(sought):
            if (match := matcher.find(ref)) and not (rejected and (_wording(ref), match.id) in rejected):
                self.matched[match.how] += rows_of[number]
                ids.append(match.id)
            else:
                ids.append("")
        self.matched = +self.matched  # a wanted item counts no row
        owned = owned or _owners_by_id(catalog).__getitem__
        unmatched = np.flatnonzero(~Categorical(self._refs.codes, ids).each(bool))
        pairs = list(zip(self._readers[unmatched], self._refs.codes[unmatched].tolist(), strict=True))
        own_ids = {}  # by reader and reference
        for reader, numbers in self._by_reader(pairs, ids).items():
            own = OwnItems(catalog, reader, owned(reader), by_title_alone)
            refs = ((number, sought[number], rows) for number, rows in numbers.items())
            own_ids[reader] = self._match_own(reader, refs, own, matcher, confirmed)
        places = {item: place for place, item in enumerate(dict.fromkeys(ids))}
        codes = np.array([places[item] for item in ids], np.int32)[self._refs.codes]
        codes[unmatched] = [places.setdefault(own_ids[reader][number], len(places)) for reader, number in pairs]
        self._items = Categorical(codes, list(places))
        self.wanted = [(reader, ids[what] or own_ids[reader][what], time) for reader, what, time in self._wanted]
        self.unmatched = len(self) - self.matched.total()

    def _match_own(
        self,
        reader: str,
        refs: Iterable[tuple[int, ItemRef, int]],
        own: OwnItems,
        matcher: Matcher,
        confirmed: Container[tuple[str, str, str]],
    ) -> dict[int, str]:
        """Ids for what no public item surely matches. Each of `refs` has its number and its rated or read rows."""
        answered: dict[str, str] = {}
        found = {}
        for number, ref, rows in refs:
            if (item_id := own.find(ref)) is None:
                item_id = (item := own.add(ref)).id
                candidates = [str(each.id) for each in matcher.link(ref).records] if ref.title else []
                if same := [each for each in candidates if (reader, owners.given_id(item_id), each) in confirmed]:
                    answered[item_id] = same[0]
                else:
                    self.brought[reader].append(self._new.setdefault(item_id, item) if rows else item)
                    if candidates:
                        self.candidates[reader, item] = candidates
                        self.in_doubt[reader] |= dict.fromkeys(candidates if rows else (), exclusion_reason(item.title))
            found[number] = answered.get(item_id, item_id)
            if rows and item_id in answered:
                self.matched["an earlier answer"] += rows
        return found

    def _read_titles(self, catalog: Catalog) -> list[ItemRef]:
        """A column named `book` or `item` may hold titles as well as ids. If most are titles, so is a number."""
        listed = set(compress(catalog.ids, catalog.public))
        refs = list(self._refs.values)
        bare = {ref.id for ref in refs if ref.id and not ref.title}
        if not (words := {text for text in bare - listed if " " in text or text.isalpha()}):
            return refs
        as_titles = {ref: ref._replace(id=None, title=ref.id) for ref in refs if ref.id and not ref.title}
        matcher = Matcher(catalog, as_titles.values(), by_title_alone=True)
        found = {ref.title: match.id for ref in as_titles.values() if (match := matcher.find(ref))}
        titles = {text for text in words if text in found or (" " in text and not any(map(str.isdigit, text)))}
        if 2 * len(titles) >= len(bare):
            titles.update(text for text in bare if text.isdigit() or text not in listed)
        for text in sorted((bare & listed) - titles) if titles else ():
            if found.get(text, text) != text:
                raise InputError(
                    f"{self.table.name} names items by id and by title, and {text!r} is the id of "
                    f"{catalog[text].title!r} and the title of another. Put ids and titles in columns of their own."
                )
        return [as_titles.get(ref, ref) if ref.id in titles else ref for ref in refs]

    def _by_reader(self, unmatched: Iterable[tuple[str, int]], ids: Sequence[str]) -> dict[str, Counter[int]]:
        """The rows of each reference that no public item matches. One that is only wanted has none."""
        found: dict[str, Counter[int]] = defaultdict(Counter)
        for (reader, what), rows in Counter(unmatched).items():
            found[reader][what] = rows
        for reader, what, _ in self._wanted:
            if not ids[what]:
                found[reader][what] += 0
        return found

    def __iter__(self) -> Iterator[Rated]:
        return self.ratings()

    def arrays(self, scale: Range | None = None) -> RatingArrays:
        """The rated rows, by column: all of them, or those on one scale."""
        rows = self._scores.each(lambda score: score[0] is not None and scale in (None, score[1]))
        return RatingArrays(self._readers, self._items, self._ratings, self._times).take(rows)

    def ratings(self, scale: Range | None = None) -> Iterator[Rated]:
        """The same, by row."""
        readers, items, values, times = self.arrays(scale)
        return zip(readers, items, values.data, _or_none(times), strict=True)

    def events(self) -> Iterator[tuple[str, str, str, float | None]]:
        """(reader, item id, event, time). In a log that names no event, these are the rows of `ratings` too."""
        rows = self._has_event
        return zip(self._readers[rows], self._items[rows], self._events[rows], _or_none(self._times[rows]), strict=True)

    def events_by_reader(self) -> dict[str, tuple[Event, ...]]:
        found = defaultdict[str, list[Event]](list)
        for reader, item, kind, seconds in self.events():
            found[reader].append(Event(item, kind, None if seconds is None else as_moment(seconds)))
        return {reader: with_events((), events) for reader, events in found.items()}

    @property
    def kinds(self) -> Counter[str]:
        """The rows of each kind of event."""
        return Counter(self._events[self._has_event])

    def unrated(self) -> list[tuple[str, str]]:
        """(reader, item id) for what was read but not rated."""
        rows = np.isnan(self._ratings) & ~self._has_event
        return list(zip(self._readers[rows], self._items[rows], strict=True))


def _or_none(times: Floats) -> Iterator[float | None]:
    return (time if time == time else None for time in times.data)


def _wording(ref: ItemRef) -> tuple[str, ...]:
    return work(ref.title).title, *ref.authors


def _owners_by_id(catalog: Catalog) -> defaultdict[str, list[str]]:
    """Without a store, only an item's id tells whose it is."""
    found = defaultdict[str, list[str]](list)
    for item_id in compress(catalog.ids, ~catalog.public):
        found[owners.reader_in(item_id)].append(item_id)
    return found


def match_ratings(catalog: Catalog, source: Any, **options: Any) -> MatchedRatings:
    """Read ratings against a catalogue in memory. Iterating over the result gives (reader, item id, rating, time).

    Args:
        catalog: The `Catalog`. Items that it lacks are added to it as private ones.
        source: A path, a DataFrame, or an iterable of dicts.
        **options: Those of `relprof.formats.read_ratings`.

    Example:
        >>> import relprof
        >>> from relprof.store.matched import match_ratings
        >>> rows = [{"title": "Treasure Island", "author": "R. L. Stevenson", "rating": 5}]
        >>> list(match_ratings(relprof.sample.catalog(), rows, user="me"))
        [('me', '62', 5.0, None)]
    """
    ratings = MatchedRatings(source if isinstance(source, RatingTable) else read_ratings(source, **options))
    ratings.match(catalog)
    if new := [item for item in ratings.new_items if item not in catalog]:
        catalog.add(new, private=True)
    return ratings
