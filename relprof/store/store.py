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
from relprof.store.lookup import resolve
from relprof.store.profile import StoredProfile
from relprof.store.records import Key, Reader, SavedProfile, Totals, as_key
from relprof.store.reports import ItemReport, RatingReport
from relprof.store.search import Search

_PAGE = 200  # profiles read at a time


class Store(StoreCore):
    """A catalogue and its readers in one SQLite file, which threads and processes may share.

    Args:
        path: The file.
        create: Whether to make it if it is not there. Otherwise that is an error.
        timeout: How many seconds a writer waits for another process.
        cache: How many of the latest profiles stay learned in memory.

    Example:
        >>> import relprof
        >>> with relprof.open("books.db") as store:
        ...     report = store.import_items(relprof.sample.CATALOG)
        ...     change = store.profile("me").rate("62", 5)
        >>> with relprof.open("books.db") as store:
        ...     print(dict(store.profile("me").ratings))
        {'62': 5.0}
    """

    def opener(self) -> Callable[[], "Store"]:
        """A function that opens this store again with the same settings. It can be pickled for another process."""
        return partial(Store, self.path.resolve(), create=False, timeout=self._db.timeout, cache=self._most_active)

    def totals(self) -> Totals:
        """The numbers of items, readers and ratings, as `Totals`."""
        with self._db.reading():
            return self._records.totals()

    def count_events(self) -> int:
        """The number of events of all readers."""
        with self._db.reading():
            return self._db.value("SELECT count(*) FROM events")

    # Items

    def import_items(self, source: Any, **options: Any) -> ItemReport:
        """Add a table's items, and correct those that the store has. Returns an `ItemReport`.

        Args:
            source: A path, a DataFrame, or an iterable of dicts.
            **options: Those of `relprof.formats.read_items`. Also `replace=True`, which lets a known id pass to a
                plainly different item, with its ratings.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> print(store.import_items([{"id": "1", "title": "Emma"}]))
            Learned from: title (text).
            Added 1 item.
            >>> store.close()
        """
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
        """Items by their titles and names, even if cut short or misspelt, likeliest first.

        Args:
            query: What was typed. Without it, all items come in order.
            limit, offset: How many to give, and how many to skip first.
            offered_only: Whether to leave out the items that cannot be recommended.
            reader: A reader, whose private items are then found too.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> store.search("tresure iland")[0].title
            'Treasure Island'
            >>> store.close()
        """
        check_count("limit", limit)
        with self._db.reading():
            return self._items(Search(self._db, query, _name(reader), offered_only).page(*page(limit, offset)))

    def item(self, item: ItemId, reader: ItemId | None = None) -> Item:
        """The `Item` with an id.

        Args:
            item: The id.
            reader: A reader, whose private items are then found too.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> store.item("3").title
            'Emma'
            >>> store.close()
        """
        with self._db.reading():
            return self.catalog.items[self.catalog.row_for(_name(reader), item)]

    def resolve(self, item: ItemId, reader: ItemId | None = None) -> Item:
        """The one `Item` that someone means. Raises `AmbiguousError` if several fit, and `NotFoundError` if none does.

        Args:
            item: An id, a title, or words of a title and its authors. `id:1984` is never taken for a title.
            reader: A reader, whose private items are then found too.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> store.resolve("treasure stevenson").id
            '62'
            >>> store.close()
        """
        with self._db.reading():
            return resolve(self._db, self.catalog, as_id(item), _name(reader))

    def suggest(self, title: str, count: int = 3, *, reader: ItemId | None = None) -> list[Item]:
        """The items that come closest to a title, even if one of its words is wrong.

        Args:
            title: What was typed.
            count: How many at most.
            reader: A reader, whose private items are then found too.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> store.suggest("treasure hunt island")[0].title
            'Treasure Island'
            >>> store.close()
        """
        check_count("count", count)
        with self._db.reading():
            return self._items(Search(self._db, title, _name(reader)).nearest(int(count)))

    def _items(self, ids: Iterable[str]) -> list[Item]:
        return list(map(self.catalog.__getitem__, ids))

    # Readers

    def profile(self, reader: ItemId, category: str | None = None, *, must_exist: bool = False) -> StoredProfile:
        """A reader's `StoredProfile`. A new one enters the file with its first change.

        Args:
            reader: The reader's name.
            category: A name such as "gifts", for a profile apart from their main one.
            must_exist: Whether an unknown profile is an error, which suggests other names.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> store.profile("sea-stories")
            <Profile of 36 ratings, learner default>
            >>> store.close()
        """
        key = as_key(reader, category)
        with self._db.reading():
            if must_exist:
                self._records.numbers(*key)
            if self._active_on != (basis := (self._snapshot.version, self.catalog.vocabulary)):
                self._active.clear()  # their models would keep the old index or community in memory
                self._active_on = basis
            profile = self._active.pop(key, None) or StoredProfile(self._db, self.catalog, self._snapshot, key)
            profile._file.catch_up()
            self._active[key] = profile
            while len(self._active) > self._most_active:
                self._active.popitem(last=False)
            return profile

    def readers(self, limit: int | None = None, offset: int = 0, *, containing: str = "") -> list[Reader]:
        """The `Reader`s, in order of name.

        Args:
            limit, offset: How many to give, and how many to skip first.
            containing: Text that their names must hold, in any case.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> [reader.name for reader in store.readers(containing="SEA")]
            ['sea-stories']
            >>> store.close()
        """
        with self._db.reading():
            return self._records.readers(containing, *page(limit, offset))

    def delete_reader(self, reader: ItemId, category: str | None = None) -> None:
        """Erase a reader, with their private items, and write the file anew so that no trace is left.

        Args:
            reader: The reader's name.
            category: Erase only this profile, and the private items that no other of theirs has.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> store.delete_reader("sea-stories")
            >>> store.readers(containing="sea")
            []
            >>> store.close()
        """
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
        """Add a table's ratings or events, all or none. Returns a `RatingReport`.

        Each row is matched to the catalogue. An item that it lacks becomes private to the row's reader.

        Args:
            source: A path, a DataFrame, or an iterable of dicts.
            **options: Those of `relprof.formats.read_ratings`. Also `category`, whose profiles get the rows, and
                `strengths` of events, which become the store's.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> rows = [{"title": "Emma", "author": "Austen, Jane", "rating": 5}]
            >>> store.import_ratings(rows, user="me").matched
            {'title and author': 1}
            >>> store.close()
        """
        return importing.import_ratings(self, source, **options)

    def doubtful(self, reader: ItemId) -> DoubtfulMatches:
        """A reader's imported items that may be in the catalogue, as `DoubtfulMatches` to confirm or reject.

        Args:
            reader: The reader's name.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> store.doubtful("sea-stories")
            No match is in doubt.
            >>> store.close()
        """
        return DoubtfulMatches(self._db, self.catalog, as_key(reader).reader)

    def saved_profiles(self, reader: ItemId | None = None) -> Iterator[SavedProfile]:
        """The profiles as `SavedProfile`s, in order of reader and category. They are read a few at a time.

        Args:
            reader: Give only this reader's.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> [(saved.reader, len(saved.ratings)) for saved in store.saved_profiles("sea-stories")]
            [('sea-stories', 36)]
            >>> store.close()
        """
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
        """Save models that were learned elsewhere, as by a batch's workers, so that the store need not learn them.

        Args:
            learned: (reader, category, version, model) rows, as a `SavedProfile` has them. A row is ignored if its
                profile has changed since that version.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> [saved] = store.saved_profiles("sea-stories")
            >>> store.keep_models([(saved.reader, saved.category, saved.version, saved.model)])
            >>> store.close()
        """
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
        """Add ratings to the community alone. Nobody in them becomes a reader.

        Args:
            source: A path, a DataFrame, or an iterable of dicts. Rows of items that the catalogue lacks are left out.
            name: A name for these ratings. They replace any that had it before.
            **options: Those of `relprof.formats.read_ratings`.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> rows = [{"user": "u1", "item": "62", "rating": 5}, {"user": "u2", "item": "3", "rating": 2}]
            >>> counts = store.import_community(rows, "survey")
            >>> store.community, store.readers()
            (<Community of 2 readers and 2 ratings>, [])
            >>> store.close()
        """
        return importing.import_community(self, source, name, **options)

    def remove_community(self, name: str) -> None:
        """Take out ratings that `import_community` added.

        Args:
            name: The name that they were imported under.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> counts = store.import_community(relprof.sample.RATINGS, "survey")
            >>> store.remove_community("survey")
            >>> len(store.community)
            0
            >>> store.close()
        """
        with self._db.writing():
            outsiders.replace(self._db, self.catalog, name, ())

    def refresh_community(self) -> None:
        """Bring the community up to date with every reader's latest ratings."""
        with self._db.writing():
            self._snapshot.refresh()

    # The file

    def export(self, path: str | PathLike[str], reader: ItemId | None = None) -> archive.Contents:
        """Write the store to a JSON Lines file. Returns its `Contents`.

        Args:
            path: The file.
            reader: Write only this reader's profiles, with the items in them.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> store.export("mine.jsonl", reader="sea-stories").ratings
            36
            >>> store.close()
        """
        with self._db.reading():
            return archive.export(self._db, self.catalog, Path(path).expanduser(), _name(reader))

    def restore(self, path: str | PathLike[str], *, replace: bool = False) -> archive.Contents:
        """Read an export in, whole or not at all. Returns the `Contents` that were added.

        Args:
            path: A file that `export` wrote.
            replace: Whether a profile that differs from the store's takes its place. Otherwise that is an error.

        Example:
            >>> import relprof
            >>> store = relprof.open("books.db")
            >>> report = store.import_items(relprof.sample.CATALOG)
            >>> report = store.import_ratings(relprof.sample.RATINGS)
            >>> written = store.export("all.jsonl")
            >>> with relprof.open("copy.db") as copy:
            ...     print(copy.restore("all.jsonl") == written)
            True
            >>> store.close()
        """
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
