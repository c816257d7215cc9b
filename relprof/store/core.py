"""A store's connection, and the writes that imports are built on."""

import json
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import Any, Self, Unpack

from relprof import formats
from relprof.data.catalog import Given, Slots
from relprof.data.items import ItemId
from relprof.data.scale import Scale
from relprof.errors import InputError, check_count
from relprof.store import bulk, owners, settings
from relprof.store.catalog import Existing, ItemCounts, StoredCatalog
from relprof.store.database import Database, to_json
from relprof.store.profile import StoredProfile
from relprof.store.records import Key, Records, as_key
from relprof.store.snapshot import Snapshot
from relprof.store.upgrade import finish_upgrade


class StoreCore:
    """The part of `Store` that `importing.py` needs."""

    def __init__(
        self, path: str | PathLike[str], *, create: bool = True, timeout: float = 120, cache: int = 128
    ) -> None:
        if not isinstance(path, str | PathLike) or not str(path).strip() or "\0" in str(path):
            raise InputError(f"A store needs the path of a file, not {path!r}.")
        check_count("cache", cache)
        self.path = Path(path).expanduser()
        self._db = Database(self.path, create, timeout)
        self._records = Records(self._db)
        self._snapshot = Snapshot(self._db)
        self._catalog: StoredCatalog | None = None
        self._active: OrderedDict[Key, StoredProfile] = OrderedDict()
        self._active_on: object = None
        self._most_active = cache
        try:
            finish_upgrade(self._db)
        except BaseException:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store at {self.path}>"

    def close(self) -> None:
        """Close the file. The end of a `with` block does so too."""
        with self._db.lock:
            try:
                if self._catalog is not None:
                    self._catalog.explain_pending()
            finally:
                self._active.clear()
                self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """A `with` block whose changes are saved together or not at all. Other writers wait meanwhile."""
        return self._db.writing()

    def reading(self) -> AbstractContextManager[None]:
        """A `with` block that sees the store as it was at its start, whatever other processes write."""
        return self._db.reading()

    @property
    def catalog(self) -> StoredCatalog:
        """The items, as a `StoredCatalog`. It is loaded when it is first wanted."""
        with self._db.reading():
            if self._catalog is None:
                self._catalog = StoredCatalog(self._db)
            return self._catalog

    def add_items(
        self,
        items: Iterable[Given],
        slots: Slots | None = None,
        *,
        owner: ItemId | None = None,
        existing: Existing = "update",
    ) -> ItemCounts:
        """Add items, all or none. Returns `ItemCounts`.

        Args:
            items: An iterable of `Item`s or dicts. It is read a batch at a time.
            slots: The fields to learn from, as for `Catalog`. The store gains any that it lacks.
            owner: A reader, to whom the items are then private.
            existing: What to do with a known id. "update" replaces the item, unless the new one is plainly another.
                "correct" replaces it regardless, "keep" leaves it, and "refuse" raises an error.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> store.add_items([{"id": "w1", "title": "The Watsons", "authors": ["Jane Austen"]}]).added
            1
            >>> store.close()
        """
        with self._db.writing():
            catalog = self.catalog
            if slots := slots or getattr(items, "slots", None):
                catalog.declare(formats.slot_kinds(slots))
            if owner is not None:
                reader = as_key(owner).reader
                if not self._records.of_reader(reader):
                    self._records.touch(Key(reader))
                own = (owners.as_own(self._db, catalog, reader, catalog.normalized(given)) for given in items)
                return catalog.add_private(((reader, item) for item in own), existing)
            private = (~catalog.public).sum()
            counts = catalog.put(items, "offered", existing)
            if (~catalog.public).sum() < private:  # their ratings now belong in the community
                self._snapshot.refresh()
            return counts

    @property
    def defaults(self) -> settings.Settings:
        """The settings that `configure` sets, as JSON data."""
        with self._db.reading():
            return self._records.defaults()

    @property
    def strengths(self) -> dict[str, float]:
        """How much each kind of event counts, for the readers who chose no strengths of their own."""
        return settings.strengths_of(self.defaults)

    def configure(self, **choices: Unpack[settings.Choices]) -> None:
        """Set the `scale` and `like_from` of new readers, and the other settings of all who chose none.

        Args:
            **choices: Any of `learner`, `scale`, `like_from`, `half_life` and `strengths`, as for `Profile`.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> store.configure(learner="rocchio", scale=(1, 10))
            >>> print(store.profile("me").scale)
            1 to 10
            >>> store.close()
        """
        with self._db.writing():
            chosen = settings.chosen(self.defaults, choices)
            if self.defaults | chosen != self.defaults:
                self._db.set_state(defaults=to_json(json.loads(self._db.state["defaults"]) | chosen))
                self._db.run("DELETE FROM models")
                self._db.run("UPDATE profiles SET in_snapshot = 0 WHERE number IN (SELECT profile FROM events)")
                self._snapshot.refresh()

    def add_ratings(
        self,
        rows: Iterable[Sequence[Any]],
        scale: Scale | tuple[float, float] | None = None,
        category: str | None = None,
    ) -> bulk.RatingCounts:
        """Add many ratings, all or none. Nothing is learned until a profile is asked. Returns `RatingCounts`.

        Args:
            rows: (reader, item id, rating) or (reader, item id, rating, time). A rating of None is the event "like".
            scale: The lowest and the highest rating. By default each reader's own scale is meant.
            category: The category whose profiles get them, in place of the main ones.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> store.add_ratings([("ann", "62", 9), ("bo", "3", 4, "2024-03-31")], scale=(1, 10)).added
            2
            >>> store.close()
        """
        with self._db.writing():
            given = scale if isinstance(scale, Scale | None) else Scale(*scale)
            return bulk.merge_ratings(self._db, self.catalog, bulk.as_arrays(self.catalog, rows), given, category)

    def add_events(self, rows: Iterable[Sequence[Any]], category: str | None = None) -> bulk.RatingCounts:
        """Add many events, as `add_ratings` adds ratings.

        Args:
            rows: (reader, item id, event) or (reader, item id, event, time).
            category: The category whose profiles get them, in place of the main ones.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> store.add_events([("ann", "62", "view"), ("ann", "62", "purchase")]).added
            2
            >>> store.close()
        """
        with self._db.writing():
            counts = bulk.add_events(self._db, self.catalog, rows, category)
            self._snapshot.refresh()
            return counts

    def add_read(self, rows: Iterable[Sequence[Any]], category: str | None = None) -> int:
        """Mark items as read but not rated. Returns how many were not marked before.

        Args:
            rows: (reader, item id) pairs.
            category: The category whose profiles get them, in place of the main ones.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> store.add_read([("ann", "62"), ("ann", "3")])
            2
            >>> store.close()
        """
        with self._db.writing():
            return bulk.add_read(self._db, self.catalog, rows, category)
