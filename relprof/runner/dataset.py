"""A catalogue and its users, as the plain data that tasks are made of."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from heapq import nsmallest
from itertools import chain

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.scale import as_stars
from relprof.errors import check_count
from relprof.store import SavedProfile, Store, settings
from relprof.store.records import Key


class Dataset(ABC):
    store: Store | None = None
    notes: Sequence[str] = ()  # what a user should know of how the ratings were read
    sizes: dict[Key, int]  # each profile's number of ratings and events, by reader and category

    @property
    @abstractmethod
    def catalog(self) -> Catalog: ...

    @abstractmethod
    def everyone(self) -> Community: ...

    @abstractmethod
    def load(self, key: Key) -> SavedProfile | None:
        """None if the profile has been deleted since."""

    def profiles(self, keys: Sequence[Key] | None = None) -> Iterator[SavedProfile]:
        return filter(None, map(self.load, self.sizes if keys is None else keys))

    def community(self, given: Community | bool | int | None) -> Community | None:
        """With True the readers are each other's community, and with a number only so many of them are."""
        if isinstance(given, Community | bool | None):
            return (self.everyone() if given is True else given) or None
        check_count("community, unless it is True, False or a Community,", given)
        names = {key.reader for key in self.sizes}
        drawn = set(nsmallest(given, names, key=lambda name: sha256(name.encode(errors="replace")).digest()))
        rows = _community_rows(self.profiles([key for key in self.sizes if key.reader in drawn]))
        catalog = self.catalog
        return Community(row for row in rows if catalog.public[catalog.row(row[1])]) or None


def _community_rows(profiles: Iterator[SavedProfile]) -> Iterator[tuple[str, str, float]]:
    for saved in profiles:
        scale = settings.scale_of(saved.settings)
        yield from ((saved.reader, each.item, as_stars(each.value, scale.low, scale.high)) for each in saved.feedback)


def name_of(profile: SavedProfile | Key) -> str:
    return f"{profile.reader} ({profile.category})" if profile.category else profile.reader


def restricted_to(saved: SavedProfile, catalog: Catalog) -> SavedProfile:
    """The profile without the items that a store gained after its catalogue was sent to the workers."""
    record = saved.record
    named = chain(record.ratings, (event.item for event in record.events), *record.lists.values())
    if not (new := {item for item in named if item not in catalog}):
        return saved
    ratings = {item: rating for item, rating in record.ratings.items() if item not in new}
    lists = {name: type(items)(item for item in items if item not in new) for name, items in record.lists.items()}
    events = tuple(event for event in record.events if event.item not in new)
    return replace(saved, record=replace(record, ratings=ratings, events=events, **lists), model=None, version=None)
