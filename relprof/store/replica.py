"""A store's catalogue in memory, which follows the changes that any process makes."""

import json
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any
from weakref import WeakSet

import numpy as np

from relprof.data.catalog import Catalog, unknown_id
from relprof.data.items import Item, ItemId, as_id
from relprof.errors import RelprofError
from relprof.profile import Profile
from relprof.profile.core import ProfileState
from relprof.store import owners
from relprof.store.analysis import BLOCK, Analysis
from relprof.store.database import Database
from relprof.store.items import LazyItems


class CatalogReplica(Catalog):
    """Pickled, it becomes a plain Catalog that needs no file."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._seen: dict[str, Any] | None = None  # the state of the file that memory reflects
        self.profiles: WeakSet[Profile] = WeakSet()
        self._reader: str | None = None
        self._spellings = lru_cache(self._own_spellings)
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

    @property
    def background(self) -> str:
        self._look_again()
        return self.knowledge.text

    def titles(self, start: int = 0) -> Iterator[str]:
        """SQLite picks them out of the items several times as fast as Python decodes those."""
        sql = "SELECT item, json_extract(json, '$.title') FROM fields WHERE item BETWEEN ? AND ?"
        for first in range(start, len(self.ids), BLOCK):
            numbers, ids = self.rowids[first : first + BLOCK], self.ids[first : first + BLOCK]
            with self._db.reading():
                titles = dict(self._db.run(sql, numbers[0], numbers[-1]))
            yield from (titles.get(number) or item for number, item in zip(numbers, ids, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        with self._db.reading():
            plain = {name: getattr(self, name) for name in vars(Catalog())}
            return object.__new__, (Catalog,), plain | {"items": list(self.items)}

    # What a reader sees

    @contextmanager
    def seen_by(self, reader: str) -> Iterator[None]:
        """Within it, and the caller's transaction, no id leads to another reader's private item."""
        before, self._reader = self._reader, reader
        try:
            if self.vocabulary.private:
                self.vocabulary.respell(self._spellings(reader))
            yield
        finally:
            self._reader = before

    def row(self, item: ItemId | Item) -> int:
        return super().row(item) if self._reader is None else self.row_for(self._reader, item)

    def row_for(self, reader: str | None, item: ItemId | Item) -> int:
        """The row of a public item, or of the reader's own, which also goes by the id that it had in their file."""
        key = item.id if isinstance(item, Item) else as_id(item)
        if self.lists(key):
            return self.row_by_id[key]
        if reader is not None and (own := owners.own_id(self._db, reader, key)) in self.row_by_id:
            return self.row_by_id[own]
        raise unknown_id(key)

    def lists(self, item: str) -> bool:
        """Whether the catalogue has a public item with this id, on offer or not.

        Args:
            item: The id.
        """
        return item in self.row_by_id and bool(self.public[self.row_by_id[item]])

    def _own_spellings(self, reader: str) -> dict[int, str]:
        rows = [self.row_by_id[item] for item in owners.owned(self._db, reader) if item in self.row_by_id]
        return self.spellings(np.array(rows, np.intp))

    # Following the file

    def explain_pending(self) -> None:
        """Lists that callers still hold must be explained before the catalogue changes or closes."""
        with self._db.standing_still():
            for profile in list(self.profiles):
                with suppress(RelprofError):  # its items may have gone with a rollback
                    ProfileState(profile).explain_pending()

    def _forget(self) -> None:
        self._seen, self.knowledge = None, self.knowledge._replace(basis=None)

    def _look_again(self) -> None:
        with self._db.lock:
            if not self._db.depth:
                with self._db.reading():
                    pass

    def _catch_up(self) -> None:
        state, seen = self._db.state, self._seen
        if seen is not None and all(state[name] == seen[name] for name in ("corrections", "additions", "offers")):
            return
        self.explain_pending()
        self._seen = None  # until it is whole again
        if seen is None or seen["corrections"] != state["corrections"]:
            self._start_over()
        self._analysis.load_terms()
        self._spellings.cache_clear()
        last = self.rowids[-1] if self.rowids else -1
        found = self._db.run("SELECT number, id, status != 'private' FROM items WHERE number > ? ORDER BY number", last)
        for counts, numbers in self._analysis.rows_from(len(self.ids)):
            rowids, ids, public = zip(*found.fetchmany(counts.shape[0]), strict=True)
            self.rowids.extend(rowids)
            self.attach(ids, counts, numbers, np.array(public, bool), True)
        withdrawn = self._db.column("SELECT id FROM items WHERE status != 'offered' AND status = 'withdrawn'")
        self.offered = self.public.copy()
        self.offered[self.rows(withdrawn)] = False
        self._seen = dict(state)

    def _start_over(self) -> None:
        state, known = self._db.state, vars(self).get("knowledge")
        super().__init__(slots=json.loads(state["slots"]) or None, language=state["language"])
        self.corrections = state["corrections"]
        # What was derived may stay, since it says for itself what it was worked out from.
        self.knowledge = (known or self.knowledge)._replace(text=self._db.value("SELECT prolog FROM background") or "")
        self.rowids = array("i")  # by row: the item's number in the file, which never changes
        self._analysis = Analysis(self._db, self.vocabulary)
        self.items = self._lazy = LazyItems(self._db, self.ids, self.slots)  # type: ignore[assignment]
