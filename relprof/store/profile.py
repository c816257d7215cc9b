"""A Profile whose every change is saved before it is confirmed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Unpack

from relprof.data.community import Community
from relprof.errors import InputError
from relprof.explain.change import Change
from relprof.learners.base import Learner
from relprof.profile import Profile
from relprof.profile.core import ProfileState, Record
from relprof.store import journal, settings
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database
from relprof.store.profile_storage import SETTINGS, FileStorage, PreviewStorage
from relprof.store.records import Key, Records, among_others
from relprof.store.snapshot import Snapshot


class StoredProfile(Profile):
    """A store's `Profile`. Each change is saved, and each call first takes in what other processes have saved.

    Pickled, it becomes a plain profile that needs no file.

    Example:
        >>> import relprof
        >>> with relprof.open("books.db") as store:
        ...     report = store.import_items(relprof.sample.CATALOG)
        ...     profile = store.profile("me")
        ...     with profile.transaction():
        ...         changes = profile.rate("62", 5), profile.rate("3", 2)
        ...     print(store.totals().ratings)
        2
    """

    catalog: StoredCatalog

    def __init__(self, db: Database, catalog: StoredCatalog, snapshot: Snapshot, key: Key) -> None:
        self._db, self._snapshot, self._key = db, snapshot, key
        self.catalog, (self.user, self.category) = catalog, key
        self._file = FileStorage(db, catalog, snapshot, key, self)
        ProfileState(self).attach(self._file, Record({}))
        self._file.catch_up()

    def __setattr__(self, name: str, value: Any) -> None:
        if name in SETTINGS:
            raise InputError(f"To change a stored profile's {name}, call configure({name}=...), which saves it.")
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._file.reading():
            return object.__new__, (Profile,), self.__getstate__() | {"community": self.community}

    @property
    def community(self) -> Community | None:  # type: ignore[override]
        """The store's snapshot of everyone's ratings, if it holds anyone else's."""
        with self._db.reading():
            return among_others(self._snapshot.community(self.catalog), self._key.reader)

    @property
    def version(self) -> int | None:
        """A number that changes whenever the profile does. It is None until the first change."""
        with self._file.reading():
            return self._file.version

    @property
    def rating_times(self) -> Mapping[str, datetime | None]:
        """When each rating was given, by its item's id. An imported rating may have no time."""
        with self._file.reading():
            return {item: rating.time for item, rating in ProfileState(self).record.ratings.items()}

    def configure(self, **choices: Unpack[settings.Choices]) -> Change:
        """Choose settings, and save them. A new scale converts no rating, so the ratings must fit it.

        Args:
            **choices: Any of `learner`, `scale`, `like_from`, `half_life` and `strengths`, as for `Profile`.

        Example:
            >>> import relprof
            >>> with relprof.open("books.db") as store:
            ...     print(store.profile("me").configure(learner="rocchio", scale=(1, 10)))
            Chose learner rocchio, scale 1 to 10, likes above the midpoint.
        """
        return self._file.configure(choices)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A `with` block whose ratings and edits are learned first, and then saved together or not at all."""
        with self._file.writing():
            yield

    def history(self, limit: int | None = None, offset: int = 0) -> journal.Journal:
        """What the reader did and what it changed in the theory, latest first, as a `Journal`.

        Args:
            limit, offset: How many entries to give, and how many to skip first.

        Example:
            >>> import relprof
            >>> with relprof.open("books.db") as store:
            ...     report = store.import_items(relprof.sample.CATALOG)
            ...     change = store.profile("me").rate("62", 5)
            ...     print(store.profile("me").history(1)[0].change.summary)
            Rated Treasure Island: 5 stars.
        """
        with self._db.reading():
            return journal.read(self._db, Records(self._db).find(self._key)[0], limit, offset)

    def preview(self, learner: str | Learner) -> Profile:
        """The profile as it is now, under another learner. Nothing done to it is saved.

        Args:
            learner: A learner's name, or a configured one.

        Example:
            >>> import relprof
            >>> with relprof.open("books.db") as store:
            ...     report = store.import_items(relprof.sample.CATALOG)
            ...     report = store.import_ratings(relprof.sample.RATINGS)
            ...     print(store.profile("sea-stories").preview("rocchio"))
            <Profile of 36 ratings, learner rocchio>
        """
        with self._file.reading():
            other = Profile(self.catalog, learner, community=self.community, user=self.user)
            other.scale, other.half_life, other.strengths = self.scale, self.half_life, self.strengths
            storage = PreviewStorage(self._db, self.catalog, self._key, other)
            ProfileState(other).attach(storage, ProfileState(self).record)
            return other
