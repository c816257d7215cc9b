"""A file's ratings, each tied to an item of a catalogue. A store imports them, and demo and evaluate use them as is."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from hashlib import sha256
from itertools import compress
from math import nan
from typing import Any

from relprof.data.catalog import Catalog
from relprof.data.events import Event, event_kind, with_events
from relprof.data.items import Item
from relprof.data.works import work
from relprof.errors import InputError
from relprof.formats import ItemRef, RatingTable, read_ratings
from relprof.formats.scales import Range
from relprof.store import owners
from relprof.store.identity import as_ref
from relprof.store.matching import Matcher, OwnItems
from relprof.store.records import as_moment, may_be

Rated = tuple[str, str, float, float | None]  # reader, item id, rating, seconds since 1970


class MatchedRatings:
    """Reads the whole table at once, into 28 bytes a row, so that a bad row stops everything before anything changes.

    After `match`, iterating gives (reader, item id, rating, time) in the file's order.
    """

    def __init__(self, table: RatingTable) -> None:
        self.table = table
        self.matched = Counter[str]()  # rows, by how their item was found
        self.unmatched = 0  # rows
        self.brought: dict[str, list[Item]] = defaultdict(list)  # by reader: the new items, and the wanted ones too
        self.candidates: dict[tuple[str, Item], list[str]] = {}  # the public ids that each of those may mean
        self.in_doubt: dict[str, dict[str, str]] = defaultdict(dict)  # by reader, as a SavedProfile has it
        self._new: dict[str, Item] = {}
        self._ids: list[str | None] = []  # by reference, if it means a public item
        self._own_ids: dict[str, dict[int, str]] = defaultdict(dict)  # by reader and reference, if it does not
        self._who, self._what, self._ratings, self._times = array("I"), array("I"), array("d"), array("d")
        raters: dict[tuple[str, Range], int] = {}
        refs: dict[ItemRef, int] = {}
        self._events, spellings = array("I"), {"": 0}
        for _, reader, ref, rating, time, scale, event in table:
            self._events.append(spellings.setdefault(event, len(spellings)))
            self._who.append(raters.setdefault((reader, scale), len(raters)))
            self._what.append(refs.setdefault(ref, len(refs)))
            self._ratings.append(nan if rating is None else rating)
            self._times.append(nan if time is None else time)
        self._wanted = [(row.reader, refs.setdefault(row.item, len(refs)), row.time) for row in table.wanted]
        self._kinds = [spelling and event_kind(spelling) for spelling in spellings]
        self._raters, self._refs = list(raters), list(refs)
        self.wanting = list(dict.fromkeys(reader for reader, _, _ in self._wanted))
        self.readers = list(dict.fromkeys(reader for reader, _ in raters))
        self.scales = list(dict.fromkeys(scale for _, scale in raters))  # several only if a column gives each row's
        self.scale = self.scales[0] if self.scales else table.scale

    def __len__(self) -> int:
        """The rows, read-but-unrated ones included."""
        return len(self._who)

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
        digest = sha256(ascii((self._raters, self._refs, self._wanted, self._kinds)).encode())
        for part in (self._who, self._what, self._ratings, self._times, self._events):
            digest.update(part)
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
        rows_of = Counter(self._what)
        said = (answers or {}).items()
        confirmed = {(reader, owners.given_id(own), public) for (reader, own, public), is_same in said if is_same}
        rejected = {(_wording(as_ref(catalog[own])), public) for (_, own, public), is_same in said if not is_same}
        for number, ref in enumerate(sought):
            if (match := matcher.find(ref)) and not (rejected and (_wording(ref), match.id) in rejected):
                self.matched[match.how] += rows_of[number]
                self._ids.append(match.id)
            else:
                self._ids.append(None)
        self.matched = +self.matched  # a wanted item counts no row
        owned = owned or _owners_by_id(catalog).__getitem__
        for reader, numbers in self._unmatched_by_reader().items():
            own = OwnItems(catalog, reader, owned(reader), by_title_alone)
            refs = ((number, sought[number], rows) for number, rows in numbers.items())
            self._match_own(reader, refs, own, matcher, confirmed)
        self.unmatched = len(self) - self.matched.total()

    def _match_own(
        self,
        reader: str,
        refs: Iterable[tuple[int, ItemRef, int]],
        own: OwnItems,
        matcher: Matcher,
        confirmed: Container[tuple[str, str, str]],
    ) -> None:
        """`refs` are what no public item surely matches, each with its number and its rows that are rated or read."""
        answered: dict[str, str] = {}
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
                        self.in_doubt[reader] |= dict.fromkeys(candidates if rows else (), may_be(item.title))
            self._own_ids[reader][number] = answered.get(item_id, item_id)
            if rows and item_id in answered:
                self.matched["an earlier answer"] += rows

    def _read_titles(self, catalog: Catalog) -> list[ItemRef]:
        """A column named `book` or `item` may hold titles as well as ids. If most are titles, so is a number."""
        listed = set(compress(catalog.ids, catalog.public))
        bare = {ref.id for ref in self._refs if ref.id and not ref.title}
        if not (words := {text for text in bare - listed if " " in text or text.isalpha()}):
            return self._refs
        as_titles = {ref: ref._replace(id=None, title=ref.id) for ref in self._refs if ref.id and not ref.title}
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
        return [as_titles.get(ref, ref) if ref.id in titles else ref for ref in self._refs]

    def _unmatched_by_reader(self) -> dict[str, Counter[int]]:
        """Each reference's rows. One that is only wanted has none."""
        found: dict[str, Counter[int]] = defaultdict(Counter)
        for who, what in zip(self._who, self._what, strict=True) if None in self._ids else ():
            if self._ids[what] is None:
                found[self._raters[who][0]][what] += 1
        for reader, what, _ in self._wanted:
            if self._ids[what] is None:
                found[reader][what] += 0
        return found

    def __iter__(self) -> Iterator[Rated]:
        return self.ratings()

    def ratings(self, scale: Range | None = None) -> Iterator[Rated]:
        """The rated rows: all of them, or those on one scale."""
        readers, ids = [reader if scale in (None, own) else None for reader, own in self._raters], self._ids
        for who, what, rating, time in zip(self._who, self._what, self._ratings, self._times, strict=True):
            if rating == rating and (reader := readers[who]) is not None:
                yield reader, ids[what] or self._own_ids[reader][what], rating, time if time == time else None

    def events(self) -> Iterator[tuple[str, str, str, float | None]]:
        """(reader, item id, event, time). In a log that names no event, these are the rows of `ratings` too."""
        for who, what, event, time in compress(
            zip(self._who, self._what, self._events, self._times, strict=True), self._events
        ):
            reader = self._raters[who][0]
            yield (
                reader,
                self._ids[what] or self._own_ids[reader][what],
                self._kinds[event],
                time if time == time else None,
            )

    def events_by_reader(self) -> dict[str, tuple[Event, ...]]:
        found = defaultdict[str, list[Event]](list)
        for reader, item, kind, seconds in self.events():
            found[reader].append(Event(item, kind, None if seconds is None else as_moment(seconds)))
        return {reader: with_events((), events) for reader, events in found.items()}

    @property
    def kinds(self) -> Counter[str]:
        """The rows of each kind of event."""
        return Counter(map(self._kinds.__getitem__, filter(None, self._events)))

    def unrated(self) -> list[tuple[str, str]]:
        """(reader, item id) for what was read but not rated."""
        rows = zip(self._who, self._what, self._ratings, self._events, strict=True)
        pairs = ((self._raters[who][0], what) for who, what, rating, event in rows if rating != rating and not event)
        return [(reader, self._ids[what] or self._own_ids[reader][what]) for reader, what in pairs]

    def wanted(self) -> list[tuple[str, str, float | None]]:
        """(reader, item id, time) for the rows on a to-read shelf."""
        return [(reader, self._ids[what] or self._own_ids[reader][what], time) for reader, what, time in self._wanted]


def _wording(ref: ItemRef) -> tuple[str, ...]:
    return work(ref.title).title, *ref.authors


def _owners_by_id(catalog: Catalog) -> defaultdict[str, list[str]]:
    """Without a store, only an item's id tells whose it is."""
    found = defaultdict[str, list[str]](list)
    for item_id in compress(catalog.ids, ~catalog.public):
        found[owners.reader_in(item_id)].append(item_id)
    return found


def match_ratings(catalog: Catalog, source: Any, **options: Any) -> MatchedRatings:
    """Read ratings against a catalogue in memory. Books that it lacks are added to it as private items.

    `source` and `options` are those of `relprof.formats.read_ratings`.
    """
    ratings = MatchedRatings(source if isinstance(source, RatingTable) else read_ratings(source, **options))
    ratings.match(catalog)
    if new := [item for item in ratings.new_items if item not in catalog]:
        catalog.add(new, private=True)
    return ratings
