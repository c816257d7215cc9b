"""A catalogue whose every change is saved, and which follows the changes that other processes make."""

import json
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Literal, NamedTuple
from weakref import WeakSet

import numpy as np
from scipy.sparse import csr_array

from relprof import formats
from relprof.data.catalog import Catalog, Given, Slots
from relprof.data.items import Item, ItemId
from relprof.data.text import Analyzer
from relprof.errors import InputError, RelprofError
from relprof.profile import Profile
from relprof.store import search
from relprof.store.analysis import BLOCK, Analysis
from relprof.store.database import Database, new_version, to_json
from relprof.store.items import LazyItems, encoded

Status = Literal["offered", "withdrawn", "private"]

_MOST_SLOTS = 255


class ItemCounts(NamedTuple):
    added: int = 0
    corrected: int = 0
    unchanged: int = 0


class StoredCatalog(Catalog):
    """A store's items. Pickled, it becomes a plain Catalog that needs no file."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._seen: dict[str, Any] | None = None  # the state of the file that memory reflects
        self.profiles: WeakSet[Profile] = WeakSet()
        self._catch_up()
        db.on_begin.append(self._catch_up)

    def __len__(self) -> int:
        self._look_again()
        return len(self.ids)

    def __contains__(self, item: ItemId | Item) -> bool:
        self._look_again()
        return super().__contains__(item)

    def __getitem__(self, item: ItemId) -> Item:
        with self._db.reading():
            return super().__getitem__(item)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._db.reading():
            plain = {name: getattr(self, name) for name in vars(Catalog())}
            return object.__new__, (Catalog,), plain | {"items": list(self.items)}

    # Changes

    def add(self, items: Given | Iterable[Given], offered: bool = True) -> None:
        self.put(items, "offered" if offered else "withdrawn", existing="refuse")

    def correct(self, given: Given) -> None:
        with self._db.writing():
            self.put(given, self.status(self.normalized(given)))

    def withdraw(self, item: ItemId) -> None:
        self.set_status([item], "withdrawn")

    def offer(self, item: ItemId) -> None:
        self.set_status([item], "offered")

    def status(self, item: ItemId | Item) -> Status:
        """Whether it is offered, withdrawn, or private: known only from a reader's own ratings."""
        with self._db.reading():
            return self._db.value("SELECT status FROM items WHERE number = ?", self.rowids[self.row(item)])

    def set_status(self, items: Iterable[ItemId | Item], status: Status) -> None:
        with self._db.writing():
            rows = [(status, self.rowids[row]) for row in self.rows(items)]
            if self._db.run_many("UPDATE items SET status = ?1 WHERE number = ?2 AND status != ?1", rows):
                self._db.set_state(offers=new_version())
                self._catch_up()

    def put(
        self,
        items: Given | Iterable[Given],
        status: Status = "offered",
        existing: Literal["correct", "keep", "refuse"] = "correct",
    ) -> ItemCounts:
        """Take any number of items, all or none. `status` is for the new ones, and `existing` for known ids."""
        stream: Iterator[Given] = iter([items] if isinstance(items, (Item, Mapping)) else items)
        met: set[str] = set()
        added = corrected = 0
        with self._db.writing():
            if self._db.state["slots"] == "{}" and (first := next(stream, None)) is not None:
                self.declare(items.slots if isinstance(items, formats.ItemTable) else Catalog().slots)
                stream = chain([first], stream)
            while batch := [self.normalized(given) for given in islice(stream, BLOCK)]:
                for item in batch:
                    if item.id in met or (existing == "refuse" and item.id in self._rows):
                        raise InputError(f"Two items have the id {item.id!r}.")
                    met.add(item.id)
                new = [item for item in batch if item.id not in self._rows]
                changed = [item for item in batch if existing == "correct" and self._differs(item)]
                self._append(new, status)
                self._replace(changed)
                if status == "offered" and len(new) < len(batch):
                    self._make_public(batch)
                added, corrected = added + len(new), corrected + len(changed)
            if corrected:
                self._rebuild()
        return ItemCounts(added, corrected, len(met) - added - corrected)

    def declare(self, slots: Slots) -> None:
        """Make sure that the catalogue has these slots. Those that it has already stay."""
        with self._db.writing():
            old, wanted = json.loads(self._db.state["slots"]), formats.slot_kinds(slots)
            for slot, kind in wanted.items():
                if old.get(slot, kind) != kind:
                    raise InputError(f"This store's slot {slot!r} holds {old[slot]}, and cannot hold {kind}.")
            new = Catalog(slots=old | wanted).slots
            if len(new) > _MOST_SLOTS:
                raise InputError(f"A store has at most {_MOST_SLOTS} slots, and this would make {len(new)}.")
            if fresh := new.keys() - old.keys():
                self._rebuild(slots=to_json(new))
                holders = (self.normalized(item) for item in self.items if fresh & item.fields.keys())
                while batch := list(islice(holders, BLOCK)):
                    self._replace(batch)
                self._rebuild()

    def set_language(self, language: str | None) -> None:
        with self._db.writing():
            if Analyzer(language).language != (old := self._db.state["language"]):
                if self.ids:
                    raise InputError(f"This store's text is analysed as {old}. Use a new store for {language}.")
                self._rebuild(language=language)

    def drop_private(self, ids: Iterable[str]) -> None:
        """Remove the private ones among these items, unless some reader still has them."""
        with self._db.writing():
            gone = set(self._db.column("SELECT id FROM items WHERE status = 'private'")).intersection(ids)
            for table in ("ratings", "read_items"):
                if gone:
                    gone.difference_update(self._db.column(f"SELECT DISTINCT item FROM {table}"))
            if gone:
                rows = self.rows(gone)
                self._analysis.keep_only(self, np.delete(np.arange(len(self.ids)), rows))
                self._db.run_many("DELETE FROM fields WHERE item = ?", ([self.rowids[row]] for row in rows))
                self._db.run_many("DELETE FROM items WHERE number = ?", ([self.rowids[row]] for row in rows))
                self._rebuild()

    def _make_public(self, items: Sequence[Item]) -> None:
        """An item that arrives in a catalogue is no longer one reader's alone."""
        hidden = (item for item in items if not self.offered[self._rows[item.id]])
        self.set_status([item for item in hidden if self.status(item) == "private"], "offered")

    def _differs(self, item: Item) -> bool:
        if item.id not in self._rows:
            return False
        text, old = encoded(item), self._lazy.fetch(item.id)
        return text != encoded(old) and self._lazy.decoded(item.id, text) != old

    def _append(self, items: Sequence[Item], status: Status) -> None:
        if not items:
            return
        first = self.rowids[-1] + 1 if self.rowids else 0
        numbered = list(enumerate(items, first))
        self._db.run_many("INSERT INTO fields VALUES (?, ?)", ((n, encoded(item)) for n, item in numbered))
        rows = ((n, item.id, status, *search.keys(item, self.slots)) for n, item in numbered)
        self._db.run_many("INSERT INTO items VALUES (?, ?, ?, ?, ?)", rows)
        counts, numbers = self._count(items), self._numbers_of(items)
        self._analysis.save_rows(len(self.ids), counts, numbers)
        self._db.set_state(additions=new_version())
        self.attach([item.id for item in items], counts, numbers, status == "offered")
        self.public[-len(items) :] = status != "private"
        self.rowids.extend(range(first, first + len(items)))
        self._seen = dict(self._db.state)

    def _replace(self, items: Sequence[Item]) -> None:
        """Change items in the file. Memory follows with `_rebuild`."""
        if not items:
            return
        numbered = [(self.rowids[self.row(item)], item) for item in items]
        self._db.run_many("UPDATE fields SET json = ? WHERE item = ?", ((encoded(item), n) for n, item in numbered))
        rows = ((*search.keys(item, self.slots), n) for n, item in numbered)
        self._db.run_many("UPDATE items SET title_key = ?, search_key = ? WHERE number = ?", rows)
        self._analysis.replace_rows(self.rows(items), self._count(items), self._numbers_of(items))

    def _count(self, items: Sequence[Item]) -> csr_array:
        self.word_recommendations()
        self._db.on_rollback(self._forget)
        self._analysis.drop_stray_stems()
        counts = self.vocabulary.count(items)
        self._analysis.save_terms()
        return counts

    def _rebuild(self, **state: Any) -> None:
        self._db.on_rollback(self._forget)
        self._db.set_state(corrections=self._db.state["corrections"] + 1, **state)
        self._catch_up()

    # Following the file

    def word_recommendations(self) -> None:
        """Lists that callers still hold must be explained before the catalogue changes or closes."""
        with self._db.standing_still():
            for profile in list(self.profiles):
                with suppress(RelprofError):  # its items may have gone with a rollback
                    profile._word_recommendations()

    def _forget(self) -> None:
        self._seen = None

    def _look_again(self) -> None:
        with self._db.lock:
            if not self._db.depth:
                with self._db.reading():
                    pass

    def _catch_up(self) -> None:
        state, seen = self._db.state, self._seen
        if seen is not None and all(state[name] == seen[name] for name in ("corrections", "additions", "offers")):
            return
        self.word_recommendations()
        self._seen = None  # until it is whole again
        if seen is None or seen["corrections"] != state["corrections"]:
            self._start_over()
        self._analysis.load_terms()
        last = self.rowids[-1] if self.rowids else -1
        found = self._db.run("SELECT number, id FROM items WHERE number > ? ORDER BY number", last)
        for counts, numbers in self._analysis.rows_from(len(self.ids)):
            rowids, ids = zip(*found.fetchmany(counts.shape[0]), strict=True)
            self.rowids.extend(rowids)
            self.attach(ids, counts, numbers, True)
        hidden = dict(self._db.run("SELECT id, status FROM items WHERE status != 'offered'"))
        self.offered, self.public = np.ones((2, len(self.ids)), bool)
        self.offered[self.rows(hidden)] = False
        self.public[self.rows(item for item, status in hidden.items() if status == "private")] = False
        self._seen = dict(state)

    def _start_over(self) -> None:
        state = self._db.state
        super().__init__(slots=json.loads(state["slots"]) or None, language=state["language"])
        self.corrections = state["corrections"]
        self.rowids = array("i")  # by row: the item's number in the file, which never changes
        self._analysis = Analysis(self._db, self.vocabulary)
        self.items = self._lazy = LazyItems(self._db, self.ids, self.slots)  # type: ignore[assignment]
