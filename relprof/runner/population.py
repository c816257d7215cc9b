"""A catalogue and its readers, from a store or from ratings, as the plain data that tasks are made of."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from relprof.data.catalog import Catalog
from relprof.data.community import Community
from relprof.errors import InputError
from relprof.runner.ratings import Ratings
from relprof.store import SavedProfile, Store


@dataclass(frozen=True)
class Population:
    catalog: Catalog
    community: Community | None
    size: int  # how many profiles
    profiles: Callable[[], Iterator[SavedProfile]]  # by name, made one at a time
    store: Store | None = None
    remarks: Sequence[str] = ()  # what was left out of the ratings


def population(
    source: Any,
    ratings: Any = None,
    scale: Sequence[float] | str | None = None,
    like_from: float | None = None,
    community: Community | bool = True,
) -> Population:
    """`source` is a Store, or a catalogue for `ratings`. With `community=True` the readers are each other's."""
    if not isinstance(community, Community | bool | None):
        raise InputError(f"community must be True, False or a Community, not a {type(community).__name__}.")
    if isinstance(source, Store):
        if not (ratings is None and scale is None and like_from is None):
            raise InputError("A store has its own ratings and scales. To use others, pass store.catalog.")
        size = sum(1 + len(reader.categories) for reader in source.readers())
        others = source.community if community is True else community or None
        return Population(source.catalog, others, size, source.saved_profiles, source)
    if ratings is None:
        raise InputError("Give a catalogue and its ratings, or a store: relprof.open('books.db').")
    catalog = source if isinstance(source, Catalog) else Catalog(source)
    table = Ratings(catalog, ratings, scale, like_from)
    others = table.community() if community is True else community or None
    return Population(table.catalog, others, len(table.scales), table.profiles, remarks=table.remarks)


def check_output(path: str | PathLike[str], suffixes: Collection[str], *inputs: Any) -> Path:
    """Find out before the work, not after it, that a result cannot be written or would replace its own input."""
    target = Path(path).expanduser().resolve()
    if Path(path).suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell which format to write {path} in. End its name in {', '.join(suffixes)}.")
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is {'a folder' if target.is_dir() else 'not a plain file'}.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is read-only.")
    for given in inputs:
        source = given.path if isinstance(given, Store) else given
        if isinstance(source, str | PathLike) and Path(source).expanduser().resolve() == target:
            raise InputError(f"Cannot write {path}: it is one of the inputs.")
    return target


def name_of(saved: SavedProfile) -> str:
    return f"{saved.reader} ({saved.category})" if saved.category else saved.reader


def within(saved: SavedProfile, catalog: Catalog) -> SavedProfile:
    """The profile without the items that a store gained after its catalogue was sent to the workers."""
    record = saved.record
    if not (new := {item for item in chain(record.ratings, record.read) if item not in catalog}):
        return saved
    ratings = {item: rating for item, rating in record.ratings.items() if item not in new}
    return replace(saved, record=replace(record, ratings=ratings, read=record.read - new), model=None, version=None)
