"""A catalogue whose every change is saved."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain, compress, groupby, islice
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relprof import formats
from relprof.data.background import Text
from relprof.data.background import read as read_background
from relprof.data.catalog import Catalog, Given, Slots
from relprof.data.items import Item, ItemId
from relprof.data.text import Analyzer
from relprof.data.vocabulary import Vocabulary
from relprof.errors import InputError
from relprof.formats.items import USUAL_SLOTS
from relprof.store import owners
from relprof.store.analysis import BLOCK, Analysis
from relprof.store.database import new_version, to_json
from relprof.store.identity import IdTakenError, is_correction, taken, titles_agree
from relprof.store.replica import CatalogReplica

Status = Literal["offered", "withdrawn", "private"]
Existing = Literal["update", "correct", "keep", "refuse"]  # "update" corrects, unless it is plainly another item

_MOST_SLOTS = 255


class ItemCounts(NamedTuple):
    """What became of the items that were added to a store.

    Attributes:
        added, corrected, unchanged: How many of each.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> store.add_items([{"id": "1", "title": "Emma"}])
        ItemCounts(added=1, corrected=0, unchanged=0)
        >>> store.close()
    """

    added: int = 0
    corrected: int = 0
    unchanged: int = 0


class StoredCatalog(CatalogReplica):
    """A store's `Catalog`. Every change to it is saved, and it follows those that other processes make.

    It holds every reader's private items too. Pickled, it becomes a plain catalogue that needs no file.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> store.catalog.set_language("german")
        >>> store.catalog.add({"id": "1", "title": "Der Zauberberg"})
        >>> store.catalog.withdraw("1")
        >>> store.catalog.status("1"), store.catalog.lists("1")
        ('withdrawn', True)
        >>> store.close()
    """

    def add(self, items: Given | Iterable[Given], offered: bool = True, *, private: bool = False) -> None:
        if private:
            raise InputError("In a store, a private item is some reader's. Use store.add_items(items, owner=READER).")
        self.put(items, "offered" if offered else "withdrawn", existing="refuse")

    def add_private(self, brought: Iterable[tuple[str, Item]], existing: Existing = "keep") -> ItemCounts:
        """Give readers items, whose ids come from `owners.new_id`."""
        with self._db.writing():
            pairs = list(brought)
            owners.claim(self._db, ((reader, item.id) for reader, item in pairs))
            bare = {item.id: item for _, item in pairs if owners.is_bare(item)}  # several readers may bring one
            return self.put(
                [*(item for _, item in pairs if not owners.is_bare(item)), *bare.values()], "private", existing
            )

    def correct(self, given: Given) -> None:
        with self._db.writing():
            item = self.normalized(given)
            if (status := self.status(item)) == "private" and owners.is_bare(self[item.id]):
                raise InputError(f"Only ratings name the item {item.id!r}, so there is nothing to correct. Add it.")
            self.put(item, status, "correct")

    def withdraw(self, item: ItemId) -> None:
        self.set_status([item], "withdrawn")

    def offer(self, item: ItemId) -> None:
        self.set_status([item], "offered")

    def status(self, item: ItemId | Item) -> Status:
        """Whether an item is "offered", "withdrawn", or "private" to a reader.

        Args:
            item: An id or an `Item` of the catalogue.
        """
        with self._db.reading():
            return self._db.value("SELECT status FROM items WHERE number = ?", self.rowids[self.row(item)])

    def set_status(self, items: Iterable[ItemId | Item], status: Literal["offered", "withdrawn"]) -> list[str]:
        """Gives their ids. A private item that is offered loses its reader's name, and one withdrawn stays private."""
        with self._db.writing():
            ids = [self.ids[row] for row in self.rows(items)]
            if status == "offered":
                published = {item: self._publish(item) for item in dict.fromkeys(ids) if not self.lists(item)}
                ids = [published.get(item, item) for item in ids]
            sql = "UPDATE items SET status = ?1 WHERE id = ?2 AND status NOT IN (?1, 'private')"
            if self._db.run_many(sql, ((status, item) for item in ids)):
                self._db.set_state(offers=new_version())
                self._catch_up()
            return ids

    def _publish(self, private: str) -> str:
        item, given = self[private], owners.given_id(private)
        if self.lists(given):
            raise InputError(f"The catalogue's {self[given].title!r} has the id {given!r}. Add this under another id.")
        self.add(Item(given, **item.fields))
        return given

    def put(
        self, items: Given | Iterable[Given], status: Status = "offered", existing: Existing = "update"
    ) -> ItemCounts:
        """Take any number of items, all or none. `status` is for the new ones, and `existing` for known ids."""
        stream: Iterator[Given] = iter([items] if isinstance(items, (Item, Mapping)) else items)
        met: set[str] = set()
        added = corrected = 0
        with self._db.writing():
            if self._db.state["slots"] == "{}" and (first := next(stream, None)) is not None:
                self.declare(_first_slots(items))
                stream = chain([first], stream)
            may_adopt = status != "private" and not self.public.all()
            while batch := [self.normalized(given) for given in islice(stream, BLOCK)]:
                if status != "private":
                    self._vacate([item.id for item in batch if not self.lists(item.id)])
                for item in batch:
                    if item.id in met or (existing == "refuse" and item.id in self.row_by_id):
                        raise InputError(f"Two items have the id {item.id!r}.")
                    met.add(item.id)
                new = [item for item in batch if item.id not in self.row_by_id]
                known = [item for item in batch if item.id in self.row_by_id and existing != "keep"]
                changed = list(filter(self._lazy.differs, known))
                for item in changed if existing == "update" else ():
                    if not is_correction(old := self._lazy.fetch(item.id), item):
                        raise IdTakenError("The " + taken(old, item, 'existing="correct"'))
                self._append(new, status)
                self._replace(changed)
                added, corrected = added + len(new), corrected + len(changed)
            if corrected:
                self._rebuild()
            if added and may_adopt:
                self._adopt_same_ids(met)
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

    def set_background(self, background: Text) -> None:
        source = read_background(background)
        with self._db.reading():  # other writers need not wait for the check
            derived, seen = self.derive(source), self._seen
        with self._db.writing():
            if source.text != self.knowledge.text:
                derived = derived if seen == self._seen else self.derive(source)
                self._db.run("DELETE FROM background")
                self._db.run("INSERT INTO background VALUES (?)", source.text)
                self._rebuild()
                self.keep_background(source.text, derived)

    def set_language(self, language: str | None) -> None:
        """Choose the language of the stemmer and the stop words. The store must have no items yet.

        Args:
            language: Such as "german", or None to keep every word whole.
        """
        with self._db.writing():
            if Analyzer(language).language != (old := self._db.state["language"]):
                if self.ids:
                    raise InputError(f"This store's text is analysed as {old}. Use a new store for {language}.")
                self._rebuild(language=language)

    def analyse_again(self) -> None:
        """Make the index and the search words anew from the items' fields."""
        with self._db.writing():
            analysis = Analysis(self._db, Vocabulary(self.slots, Analyzer(self._db.state["language"])))
            analysis.clear()
            items, start = iter(self.items), 0
            for public, run in groupby(self.public.tolist()):
                part = map(self.normalized, islice(items, len(list(run))))
                while batch := list(islice(part, BLOCK)):
                    self._write_fields(batch)
                    analysis.save_rows(start, analysis.count(batch, public), self.number_matrix(batch))
                    start += len(batch)
            self._rebuild()

    # Private items

    def drop_unowned(self) -> int:
        """Remove the private items that are no reader's any more, with their terms. Gives their number."""
        with self._db.writing():
            unowned = (
                "FROM items WHERE status != 'offered' AND status = 'private' AND id NOT IN (SELECT item FROM owners)"
            )
            if gone := self._db.column(f"SELECT number {unowned}"):
                self._analysis.keep_only(self, np.flatnonzero(~np.isin(self.rowids, gone)))
                self._db.run_many("DELETE FROM fields WHERE item = ?", zip(gone))
                self._db.run(f"DELETE {unowned}")
                self._rebuild()
            return len(gone)

    def _vacate(self, ids: Sequence[str]) -> None:
        """Free these ids for public items."""
        if reserved := next((item for item in ids if item.startswith(owners.PREFIX)), None):
            raise InputError(f"The id {reserved!r} starts with {owners.PREFIX!r}, which marks readers' own items.")
        if used := {item: owners.is_bare(self._lazy.fetch(item)) for item in ids if item in self.row_by_id}:
            owners.reassign_ids(self._db, used)
            self._rebuild()

    def _adopt_same_ids(self, ids: Set[str]) -> None:
        """These public items take the place of the private ones that had the same id and title in readers' files."""
        alike = {}
        for own in compress(self.ids, ~self.public):
            given = owners.given_id(own)
            if given in ids and titles_agree(*(self[each].fields.get("title", "") for each in (own, given))):
                alike[own] = given
        self.adopt(alike)

    def adopt(self, ids: Mapping[str, str]) -> None:
        """Pass the ratings of private items to public ones, and drop the private ones."""
        with self._db.writing():
            owners.move(self._db, {claim: ids[claim[1]] for claim in owners.claims(self._db, ids)})
            self.drop_unowned()

    # Writing items

    def _append(self, items: Sequence[Item], status: Status) -> None:
        if not items:
            return
        first = self.rowids[-1] + 1 if self.rowids else 0
        self._lazy.insert(dict(enumerate(items, first)), status)
        public = status != "private"
        counts, numbers = self._count(items, public), self.number_matrix(items)
        self._analysis.save_rows(len(self.ids), counts, numbers)
        self._db.set_state(additions=new_version())
        self.attach([item.id for item in items], counts, numbers, np.full(len(items), public), status == "offered")
        self.rowids.extend(range(first, first + len(items)))
        self._seen = dict(self._db.state)

    def _replace(self, items: Sequence[Item]) -> None:
        """Change items in the file. Memory follows with `_rebuild`."""
        self._write_fields(items)
        for public in (True, False):
            if part := [item for item in items if self.lists(item.id) == public]:
                self._analysis.replace_rows(self.rows(part), self._count(part, public), self.number_matrix(part))

    def _write_fields(self, items: Sequence[Item]) -> None:
        self._lazy.update({self.rowids[self.row(item)]: item for item in items})

    def _count(self, items: Sequence[Item], public: bool) -> csr_array:
        self.explain_pending()
        self._db.on_rollback(self._forget)
        self._spellings.cache_clear()
        return self._analysis.count(items, public)

    def _rebuild(self, **state: Any) -> None:
        self._db.on_rollback(self._forget)
        self._db.set_state(corrections=self._db.state["corrections"] + 1, **state)
        self._catch_up()


def _first_slots(items: Given | Iterable[Given]) -> dict[str, str]:
    """The usual slots, and what a list's other fields suggest. One item, or a stream, tells too little."""
    if isinstance(items, formats.ItemTable):
        return items.slots
    inferred: dict[str, str] = {}
    if isinstance(items, Sequence) and len(items) > 1:
        with suppress(InputError):  # what is wrong with an item is said when it is added
            records = [given.to_dict() if isinstance(given, Item) else given for given in items]
            inferred = {slot: kind for slot, kind in formats.read_items(records).slots.items() if slot in records[0]}
    return Catalog(slots=USUAL_SLOTS | inferred).slots
