"""Readers' rows in the file: each profile's settings, ratings, edits and saved model."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import filterfalse, repeat
from operator import itemgetter
from time import time
from typing import Any, NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.events import Event
from relprof.data.history import Feedback, Rating
from relprof.data.items import ItemId, as_id
from relprof.errors import InputError, NotFoundError, suggest
from relprof.learners.edits import Edit
from relprof.profile import Profile
from relprof.profile.core import ProfileState, Record, Storage
from relprof.store import settings
from relprof.store.database import Database, new_version, to_json
from relprof.store.provenance import Provenance
from relprof.store.settings import Settings

MAX_NAME_CHARS = 200
MOST_ROWS_SCRUBBED = 10_000
ITEM_TABLES = ("ratings", "events", "read_items", "wanted", "dismissed")  # where a profile names items

RatingRow = tuple[str, float, float | None]  # item, value, seconds since 1970

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Key(NamedTuple):
    """Names a profile. A reader's main profile has the empty category."""

    reader: str
    category: str = ""

    def __str__(self) -> str:
        return f"{self.reader!r} in {self.category!r}" if self.category else repr(self.reader)


class Reader(NamedTuple):
    """One of a store's readers.

    Attributes:
        name: The reader's name.
        ratings: How many they have given, in all categories.
        categories: Those in which they have a profile, besides their main one.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> report = store.import_ratings(relprof.sample.RATINGS)
        >>> store.readers(containing="sea")
        [Reader(name='sea-stories', ratings=36, categories=())]
        >>> store.close()
    """

    name: str
    ratings: int
    categories: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The reader as JSON data."""
        return self._asdict()


class Totals(NamedTuple):
    """The size of a store.

    Attributes:
        items: The public items.
        offered: Those of them that may be recommended.
        readers, ratings: How many of each.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> counts = store.add_items([{"id": "1", "title": "Emma"}])
        >>> store.totals()
        Totals(items=1, offered=1, readers=0, ratings=0)
        >>> store.close()
    """

    items: int
    offered: int
    readers: int
    ratings: int


def as_key(reader: ItemId, category: str | None = None) -> Key:
    key = Key(as_id(reader), as_id(category or ""))
    if not key.reader.strip():
        raise InputError("A reader's name cannot be empty.")
    if max(map(len, key)) > MAX_NAME_CHARS:
        raise InputError(f"The name of a reader or category has at most {MAX_NAME_CHARS} characters.")
    return key


@dataclass(frozen=True)
class SavedProfile:
    """A stored profile as plain data, which can be pickled and sent to a worker.

    Attributes:
        reader, category: Whose it is. The main profile's category is empty.
        settings: Its learner, scale and other settings, as JSON data.
        record: All that the reader has told it: ratings, events, lists and edits.
        model: What was learned, if that is saved.
        version: A number that changes whenever the profile does.
        in_doubt: The candidates of its doubtful matches, by id, each with why it is not recommended.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> report = store.import_ratings(relprof.sample.RATINGS)
        >>> [saved] = store.saved_profiles("sea-stories")
        >>> saved.load(store.catalog, store.community)
        <Profile of 36 ratings, learner default>
        >>> store.close()
    """

    reader: str
    category: str
    settings: Settings
    record: Record
    model: Any = None
    version: int | None = None
    in_doubt: Mapping[str, str] = field(default_factory=dict)

    @property
    def ratings(self) -> list[Rating]:
        """Each rating's `item`, `value` and `time`, in the order given."""
        return list(self.record.ratings.values())

    @property
    def feedback(self) -> tuple[Feedback, ...]:
        """The ratings, and the events that count."""
        return self.record.feedback(settings.strengths_of(self.settings), settings.scale_of(self.settings))

    @property
    def wanted(self) -> Sequence[str]:
        """The ids on the to-read list."""
        return self.record.still_wanted

    def load(self, catalog: Catalog, community: Community | None = None, learner: Any = None) -> Profile:
        """Make a `Profile` of it in memory. Nothing done to that is saved.

        Args:
            catalog: The store's catalogue, or a copy of it.
            community: Other readers' ratings.
            learner: A learner to use in place of the reader's own.
        """
        given = settings.arguments(self.settings) | ({} if learner is None else {"learner": learner})
        profile = Profile(catalog, community=among_others(community, self.reader), user=self.reader, **given)
        storage = Storage({item: why for item, why in self.in_doubt.items() if item in catalog})
        ProfileState(profile).attach(storage, self.record, self.model if learner is None else None)
        return profile


def among_others(community: Community | None, reader: str) -> Community | None:
    """The community, if it holds anyone else."""
    return community if community and len(community.readers) > (reader in community.readers) else None


def exclusion_reason(title: str) -> str:
    """Why a doubtful match's candidate is in no list."""
    return f"It may be “{title}”, which you imported. Confirm or reject that match."


def as_moment(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def as_row(rating: Rating) -> RatingRow:
    return rating.item, rating.value, None if rating.time is None else rating.time.timestamp()


class Records:
    """Its methods run within the caller's transaction. A profile is given by its key or by its number."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def find(self, key: Key) -> tuple[int, int] | tuple[None, None]:
        """A profile's number, and a version that changes whenever the profile does."""
        found = self._db.run("SELECT number, version FROM profiles WHERE reader = ? AND category = ?", *key).fetchall()
        return found[0] if found else (None, None)

    def key(self, number: int) -> Key:
        return Key(*self._db.run("SELECT reader, category FROM profiles WHERE number = ?", number).fetchall()[0])

    def of_reader(self, reader: str) -> dict[str, int]:
        """A reader's profiles by category."""
        return dict(self._db.run("SELECT category, number FROM profiles WHERE reader = ? ORDER BY 1", reader))

    def totals(self) -> Totals:
        items = ("*) FROM items WHERE status != 'private'", "*) FROM items WHERE status = 'offered'")
        counts = (*items, "DISTINCT reader) FROM profiles", "*) FROM ratings")
        return Totals(*(self._db.value(f"SELECT count({what}") for what in counts))

    def readers(self, containing: str, limit: int, offset: int) -> list[Reader]:
        found = self._db.run(
            "SELECT reader, sum((SELECT count(*) FROM ratings WHERE profile = number)), json_group_array(category) "
            "FROM profiles WHERE reader IN (SELECT DISTINCT reader FROM profiles WHERE ?1 = '' OR "
            "instr(casefold(reader), ?1) ORDER BY reader LIMIT ?2 OFFSET ?3) GROUP BY reader ORDER BY reader",
            *(containing.casefold(), limit, offset),
        )
        return [Reader(name, size, tuple(sorted(filter(None, json.loads(kinds))))) for name, size, kinds in found]

    def numbers(self, reader: str, category: str | None = None) -> list[int]:
        """A reader's profiles, or the one of a category. There must be one."""
        if not (found := self.of_reader(reader)):
            names = {name.casefold(): name for name in self._db.column("SELECT DISTINCT reader FROM profiles")}
            same = names.get(reader.casefold())
            hint = f" Did you mean {same!r}?" if same else suggest(reader, names.values())
            raise NotFoundError(f"There is no reader {reader!r}.{hint if names else ' The store has no readers yet.'}")
        if category is not None and category not in found:
            wanted = f"profile for {category!r}" if category else "profile outside a category"
            known = ", ".join(repr(name) for name in found if name) or "none"
            raise NotFoundError(f"The reader {reader!r} has no {wanted}. Their categories: {known}.")
        return list(found.values()) if category is None else [found[category]]

    def defaults(self) -> Settings:
        return settings.USUAL | json.loads(self._db.state["defaults"])

    def own_settings(self, key: Key) -> Settings:
        """What was chosen for a profile. One that is new starts as the reader's first did."""
        sql = "SELECT settings FROM profiles WHERE reader = ? ORDER BY category != ?, number LIMIT 1"
        if text := self._db.value(sql, *key):
            return json.loads(text)
        return {name: value for name, value in self.defaults().items() if name in ("scale", "like_from")}

    def load(self, key: Key) -> SavedProfile:
        number, version = self.find(key)
        ratings = {
            item: Rating(item, value, None if seconds is None else as_moment(seconds))
            for item, value, seconds in self.ratings(number)
        }
        model = json.loads(self._db.value("SELECT json FROM models WHERE profile = ?", number) or "null")
        wanted, dismissed = tuple(item for item, _ in self.wanted(number)), tuple(self.dismissed(number))
        record = Record(
            ratings,
            self.edits(number),
            frozenset(self.read(number)),
            wanted=wanted,
            dismissed=dismissed,
            events=self.events(number),
        )
        chosen = settings.overlaid(self.defaults(), self.own_settings(key))
        return SavedProfile(*key, chosen, record, model, version, self.in_doubt(key.reader, record))

    def ratings(self, number: int | None) -> list[RatingRow]:
        return self._db.run(
            "SELECT item, value, time FROM ratings WHERE profile = ? ORDER BY position", number
        ).fetchall()

    def events(self, number: int | None) -> tuple[Event, ...]:
        found = self._db.run("SELECT item, kind, time FROM events WHERE profile = ? ORDER BY rowid", number)
        return tuple(
            Event(item, kind, None if seconds is None else as_moment(seconds)) for item, kind, seconds in found
        )

    def edits(self, number: int | None) -> tuple[Edit, ...]:
        text = self._db.value("SELECT json FROM edits WHERE profile = ?", number)
        return tuple(Edit(**edit) for edit in json.loads(text or "[]"))

    def read(self, number: int | None) -> list[str]:
        return self._db.column("SELECT item FROM read_items WHERE profile = ?", number)

    def wanted(self, number: int | None) -> list[tuple[str, float | None]]:
        """Each item with the time at which it was shelved, in order of arrival."""
        return self._db.run("SELECT item, time FROM wanted WHERE profile = ? ORDER BY rowid", number).fetchall()

    def dismissed(self, number: int | None) -> list[str]:
        return self._db.column("SELECT item FROM dismissed WHERE profile = ? ORDER BY rowid", number)

    def in_doubt(self, reader: str, record: Record) -> dict[str, str]:
        """The public items that may be private ones in a reader's record, each with a sentence that says so."""
        found = self._db.run(
            "SELECT doubtful.item, candidate, json_extract(json, '$.title') FROM doubtful JOIN items ON id = "
            "doubtful.item JOIN fields ON fields.item = number WHERE reader = ? AND is_same IS NULL",
            reader,
        )
        had = record.read.union(record.ratings, (event.item for event in record.events))
        return {other: exclusion_reason(title) for item, other, title in found if item in had}

    def items(self, numbers: Iterable[int]) -> set[str]:
        """All that these profiles have rated, read, wanted, dismissed or had events on."""
        sql = " UNION ALL ".join(f"SELECT item FROM {table} WHERE profile = ?1" for table in ITEM_TABLES)
        return {item for number in numbers for item in self._db.column(sql, number)}

    def create(self, key: Key, own: Settings) -> int:
        sql = "INSERT INTO profiles (reader, category, version, settings) VALUES (?, ?, ?, ?) RETURNING number"
        return self._db.value(sql, *key, new_version(), to_json(own))

    def touch(self, key: Key, chosen: Settings | None = None) -> int:
        """Begin a change to a profile, which is created if need be. Gives its number."""
        number, _ = self.find(key)
        if number is None:
            return self.create(key, self.own_settings(key) | (chosen or {}))
        if chosen:
            text = to_json(self.own_settings(key) | chosen)
            self._db.run("UPDATE profiles SET settings = ?, in_snapshot = 0 WHERE number = ?", text, number)
        self._db.run("UPDATE profiles SET version = ? WHERE number = ?", new_version(), number)
        self._db.run("DELETE FROM models WHERE profile = ?", number)
        return number

    def append_ratings(self, number: int, rows: Sequence[RatingRow]) -> None:
        """Put ratings at the end of a profile, in place of any of the same items. A time of NaN is saved as NULL."""
        sql = "UPDATE profiles SET next_position = next_position + ?, in_snapshot = 0 WHERE number = ?"
        first = self._db.value(f"{sql} RETURNING next_position", len(rows), number) - len(rows)
        placed = zip(repeat(number), *zip(*rows, strict=True), range(first, first + len(rows)), strict=False)
        self._db.insert("INSERT OR REPLACE INTO ratings", sorted(placed, key=itemgetter(1)))

    def remove_rating(self, number: int, item: str) -> None:
        self._db.run("DELETE FROM ratings WHERE profile = ? AND item = ?", number, item)
        self._db.run("UPDATE profiles SET in_snapshot = 0 WHERE number = ?", number)

    def append_events(self, number: int, events: Iterable[Event]) -> None:
        """In place of any of the same kinds on the same items."""
        rows = ((number, item, kind, time and time.timestamp()) for item, kind, time in events)
        self._db.run_many("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?)", rows)
        self._db.run("UPDATE profiles SET in_snapshot = 0 WHERE number = ?", number)

    def remove_events(self, number: int, item: str) -> None:
        self._db.run("DELETE FROM events WHERE profile = ? AND item = ?", number, item)
        self._db.run("UPDATE profiles SET in_snapshot = 0 WHERE number = ?", number)
        Provenance(self._db, number).note_removal(item, "events")

    def scrub(self) -> None:
        """Clear the last traces of removed ratings, unless the store is so large that this must wait for `compact`."""
        sizes = (
            f"(SELECT count(*) FROM (SELECT 1 FROM {table} LIMIT ?1 + 1))" for table in ("ratings", "events", "history")
        )
        if self._db.value(f"SELECT max({', '.join(sizes)}) <= ?1", MOST_ROWS_SCRUBBED):
            self._db.scrub("ratings", "events", "history", "by_hand", "models", "snapshot")
        self._db.empty_log_soon()

    def mark_read(self, number: int, items: Iterable[str]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO read_items VALUES (?, ?)", ((number, item) for item in items))

    def want(self, number: int, rows: Iterable[tuple[str, float | None]]) -> None:
        """An item that is dismissed stays so."""
        sql = "SELECT ?1, ?2, ?3 WHERE NOT EXISTS (SELECT 1 FROM dismissed WHERE profile = ?1 AND item = ?2)"
        self._db.run_many(f"INSERT OR IGNORE INTO wanted {sql}", ((number, *row) for row in rows))

    def dismiss(self, number: int, items: Iterable[str]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO dismissed VALUES (?, ?)", ((number, item) for item in items))

    def change_lists(self, number: int, old: Record, new: Record) -> None:
        """Save what a reader did by hand, beside whatever another process has done since `old`."""
        for table, name in (("read_items", "read"), ("wanted", "wanted"), ("dismissed", "dismissed")):
            for item in set(getattr(old, name)).difference(getattr(new, name)):
                self._db.run(f"DELETE FROM {table} WHERE profile = ? AND item = ?", number, item)
                Provenance(self._db, number).note_removal(item, name)
        self.mark_read(number, new.read - old.read)
        self.dismiss(number, filterfalse(set(old.dismissed).__contains__, new.dismissed))
        self.want(number, ((item, time()) for item in filterfalse(set(old.wanted).__contains__, new.wanted)))

    def set_edits(self, number: int, edits: Iterable[Edit]) -> None:
        self._db.run("INSERT OR REPLACE INTO edits VALUES (?, ?)", number, to_json([edit.to_dict() for edit in edits]))

    def set_model(self, number: int, model: Any) -> None:
        if worth_saving(model):
            self._db.run("INSERT OR REPLACE INTO models VALUES (?, ?)", number, to_json(model))

    def delete(self, numbers: Collection[int]) -> None:
        for table in (*ITEM_TABLES, "edits", "models", "history", "imports", "by_hand"):
            self._db.run_many(f"DELETE FROM {table} WHERE profile = ?", ([number] for number in numbers))
        self._db.run_many("DELETE FROM profiles WHERE number = ?", ([number] for number in numbers))


def worth_saving(model: Any) -> bool:
    return model is not None and model["state"] is not None
