"""The dataset of a store, or of a catalogue and ratings."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.data.events import Strengths
from relprof.errors import InputError, NotFoundError
from relprof.runner.dataset import Dataset
from relprof.runner.ratings import InMemoryDataset, as_table
from relprof.store import SavedProfile, Store
from relprof.store.records import Key


def open_dataset(
    source: Any,
    ratings: Any,
    scale: Sequence[float] | str | None,
    like_from: float | None,
    strengths: Strengths | None = None,
) -> Dataset:
    """`source` is a Store, or a catalogue for `ratings`."""
    if isinstance(source, Store):
        if not (ratings is None and scale is None and like_from is None and strengths is None):
            raise InputError("A store has its own ratings and scales. To use others, pass store.catalog.")
        return _StoredDataset(source)
    if ratings is None:
        raise InputError("Give a catalogue and its ratings, or a store: relprof.open('books.db').")
    table = as_table(ratings, scale)
    return InMemoryDataset(source if isinstance(source, Catalog) else Catalog(source), table, like_from, strengths)


class _StoredDataset(Dataset):
    """Its catalogue is loaded on first use, so that workers can start meanwhile."""

    store: Store

    def __init__(self, store: Store) -> None:
        self.store, self.sizes = store, {}
        has_events = store.count_events() > 0
        for user in store.readers():
            if has_events or user.categories:
                self.sizes |= {Key(user.name, each.category): len(each.feedback) for each in self._of(user.name)}
            else:
                self.sizes[Key(user.name)] = user.ratings

    @property
    def catalog(self) -> Catalog:
        return self.store.catalog

    def everyone(self) -> Community:
        return self.store.community

    def load(self, key: Key) -> SavedProfile | None:
        return next((each for each in self._of(key.reader) if each.category == key.category), None)

    def _of(self, user: str) -> list[SavedProfile]:
        with suppress(NotFoundError):  # erased meanwhile
            return list(self.store.saved_profiles(user))
        return []
