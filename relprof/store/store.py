"""The store's public face."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from relprof.data.community import Community
from relprof.data.items import Item, ItemId, as_id
from relprof.errors import check_count
from relprof.store import archive, importing, outsiders, owners
from relprof.store.core import StoreCore
from relprof.store.database import StoreError, page
from relprof.store.doubtful import DoubtfulMatches, forget_unused
from relprof.store.profile import StoredProfile
from relprof.store.records import Key, Reader, SavedProfile, Totals, as_key
from relprof.store.reports import ItemReport, RatingReport
from relprof.store.resolving import resolve
from relprof.store.search import Search

_PAGE = 200  # profiles read at a time


class Store(StoreCore):
    """A catalogue and its readers in one SQLite file, which threads and processes may share.

    A writer waits up to `timeout` seconds for another process. The `cache` latest profiles stay learned in memory.
    """

    def opener(self) -> Callable[[], "Store"]:
        """Opens this store again with the same settings. It can be pickled for another process."""
        return partial(Store, self.path.resolve(), create=False, timeout=self._db.timeout, cache=self._most_active)

    def totals(self) -> Totals:
        with self._db.reading():
            return self._records.totals()

    def count_events(self) -> int:
        with self._db.reading():
            return self._db.value("SELECT count(*) FROM events")

    # Items

    def import_items(self, source: Any, **options: Any) -> ItemReport:
        """Add or correct the items of a file or DataFrame. docs/files.md has the options."""
        return importing.import_items(self, source, **options)

    def search(
        self,
        query: str = "",
        limit: int = 20,
        offset: int = 0,
        *,
        offered_only: bool = False,
        reader: ItemId | None = None,
    ) -> list[Item]:
        """Items by their titles and names, even if cut short or misspelt, likeliest first. With no query, all in order.

        Here, as in `resolve` and `suggest`, a private item is found only for its `reader`.
        """
        check_count("limit", limit)
        with self._db.reading():
            return self._items(Search(self._db, query, _name(reader), offered_only).page(*page(limit, offset)))

    def item(self, item: ItemId, reader: ItemId | None = None) -> Item:
        """The item with this id, if it is public or the reader's own."""
        with self._db.reading():
            return self.catalog.items[self.catalog.row_for(_name(reader), item)]

    def resolve(self, item: ItemId, reader: ItemId | None = None) -> Item:
        """The only item with this id or title, or else the only one with all these words. `id:17` is never a title."""
        with self._db.reading():
            return resolve(self._db, self.catalog, as_id(item), _name(reader))

    def suggest(self, title: str, count: int = 3, *, reader: ItemId | None = None) -> list[Item]:
        """The items that come closest to a title, even if one of its words is wrong."""
        check_count("count", count)
        with self._db.reading():
            return self._items(Search(self._db, title, _name(reader)).nearest(int(count)))

    def _items(self, ids: Iterable[str]) -> list[Item]:
        return list(map(self.catalog.__getitem__, ids))

    # Readers

    def profile(self, reader: ItemId, category: str | None = None, *, must_exist: bool = False) -> StoredProfile:
        """A reader's main profile, or that of a category. A new one enters the file with its first change."""
        key = as_key(reader, category)
        with self._db.reading():
            if must_exist:
                self._records.numbers(*key)
            if self._active_on != (footing := (self._snapshot.version, self.catalog.vocabulary)):
                self._active.clear()  # their models would keep the old index or community in memory
                self._active_on = footing
            profile = self._active.pop(key, None) or StoredProfile(self._db, self.catalog, self._snapshot, key)
            profile._catch_up()
            self._active[key] = profile
            while len(self._active) > self._most_active:
                self._active.popitem(last=False)
            return profile

    def readers(self, limit: int | None = None, offset: int = 0, *, containing: str = "") -> list[Reader]:
        """The readers by name."""
        with self._db.reading():
            return self._records.readers(containing, *page(limit, offset))

    def delete_reader(self, reader: ItemId, category: str | None = None) -> None:
        """Erase a reader, or one category of theirs, with the private items that no other profile of theirs has."""
        name = as_key(reader, category).reader
        with self._db.writing():
            self._records.delete(self._records.numbers(name, category))
            self._snapshot.refresh(also=[name])
            owners.release(self._db, [(name, item) for item in owners.unused(self._db, name)])
            forget_unused(self._db, name)
            self.catalog.drop_unowned()
            self._db.after_commit(self._db.rewrite)
            for key in [key for key in self._active if key.reader == name]:
                del self._active[key]

    # Many ratings

    def import_ratings(self, source: Any, **options: Any) -> RatingReport:
        """Add the ratings or events of a file or DataFrame. docs/files.md has the options."""
        return importing.import_ratings(self, source, **options)

    def doubtful(self, reader: ItemId) -> DoubtfulMatches:
        """The reader's imported items that may be in the catalogue, to `confirm` or `reject`."""
        return DoubtfulMatches(self._db, self.catalog, as_key(reader).reader)

    def saved_profiles(self, reader: ItemId | None = None) -> Iterator[SavedProfile]:
        """Every profile with its ratings, or one reader's, by reader and category. They are read a few at a time."""
        if reader is not None:
            with self._db.reading():
                saved = [self._records.load(self._records.key(n)) for n in self._records.numbers(as_id(reader))]
            yield from saved
            return
        last = Key("", "")
        sql = "SELECT reader, category FROM profiles WHERE (reader, category) > (?, ?) ORDER BY 1, 2 LIMIT ?"
        while True:
            with self._db.reading():
                saved = [self._records.load(Key(*key)) for key in self._db.run(sql, *last, _PAGE).fetchall()]
            if not saved:
                return
            last = Key(saved[-1].reader, saved[-1].category)
            yield from saved

    def keep_models(self, learned: Iterable[tuple[str, str, int | None, Any]]) -> None:
        """Save models that were learned elsewhere, as (reader, category, version, model). Outdated ones are left."""
        with self._db.writing():
            for reader, category, version, model in learned:
                number, present = self._records.find(Key(reader, category))
                if number is not None and version == present:
                    self._records.set_model(number, model)

    @property
    def community(self) -> Community:
        """Everyone's ratings as of the last refresh, brought to a scale of 1 to 5."""
        with self._db.reading():
            return self._snapshot.community(self.catalog)

    def import_community(self, source: Any, name: str, **options: Any) -> outsiders.OutsiderCounts:
        """Add ratings to the community alone, in place of any under that `name`. Nobody in them becomes a reader."""
        return importing.import_community(self, source, name, **options)

    def remove_community(self, name: str) -> None:
        with self._db.writing():
            outsiders.replace(self._db, self.catalog, name, ())

    def refresh_community(self) -> None:
        with self._db.writing():
            self._snapshot.refresh()

    # The file

    def export(self, path: str | PathLike[str], reader: ItemId | None = None) -> archive.Contents:
        """Write everything, or one reader's profiles with their items, to a JSON Lines file."""
        with self._db.reading():
            return archive.export(self._db, self.catalog, Path(path).expanduser(), _name(reader))

    def restore(self, path: str | PathLike[str], *, replace: bool = False) -> archive.Contents:
        """Read an export in, whole or not at all. A profile that differs from the store's needs `replace`."""
        with self._db.writing():
            added = archive.Restoration(self._db, self.catalog, Path(path).expanduser(), replace).run()
            if added.profiles:
                self._snapshot.refresh()
            return added

    def check(self) -> None:
        """Read the whole file, and raise StoreError if any of it is damaged."""
        with self._db.reading():
            if (fault := self._db.value("PRAGMA quick_check(1)")) != "ok":
                raise StoreError(f"{self.path} is damaged: {fault.splitlines()[-1]}. Go back to a backup or an export.")

    def compact(self) -> None:
        """Write the file anew, without its free space."""
        with self._db.writing():
            self._db.after_commit(self._db.rewrite)


def _name(reader: ItemId | None) -> str | None:
    return None if reader is None else as_key(reader).reader
