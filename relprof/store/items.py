"""Items' fields in the file. They are read when they are wanted."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from relprof.data.catalog import unknown_id
from relprof.data.items import Item
from relprof.errors import InputError
from relprof.store.database import Database
from relprof.store.search_index import index, keys

MAX_ITEM_CHARS = 10_000_000

_CACHED = 20_000
_PAGE = 1_000


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"{value!r} is a {type(value).__name__}")


_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain).encode


def encoded(item: Item) -> str:
    try:
        text = _to_json(item.fields)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"A store keeps only text, numbers and lists, and in item {item.id!r}, {error}.") from None
    if len(text) > MAX_ITEM_CHARS:
        raise InputError(f"Item {item.id!r} is over the limit of {MAX_ITEM_CHARS:,} characters.")
    return text


class LazyItems(Sequence[Item]):
    """A catalogue's items by row. The latest few thousand to be used stay in memory."""

    def __init__(self, db: Database, ids: Sequence[str], slots: Mapping[str, str]) -> None:
        self._db, self._ids, self._slots = db, ids, slots
        self._tuples = {"authors", *slots}
        self._cached = lru_cache(_CACHED)(self.fetch)

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, row: Any) -> Any:
        found = self._ids[row]
        return self._cached(found) if isinstance(found, str) else list(map(self._cached, found))

    def __iter__(self) -> Iterator[Item]:
        last = -1
        while True:
            with self._db.reading():
                page = self._db.run(
                    "SELECT number, id, json FROM items JOIN fields ON item = number WHERE number > ? "
                    "ORDER BY number LIMIT ?",
                    last,
                    _PAGE,
                ).fetchall()
            if not page:
                return
            last = page[-1][0]
            yield from (self.decoded(item_id, text) for _, item_id, text in page)

    def fetch(self, item_id: str) -> Item:
        with self._db.reading():
            text = self._db.value("SELECT json FROM items JOIN fields ON item = number WHERE id = ?", item_id)
        if text is None:
            raise unknown_id(item_id)
        return self.decoded(item_id, text)

    def insert(self, items: Mapping[int, Item], status: str) -> None:
        """Here and in `update`, items come by their numbers in the file."""
        self._db.run_many("INSERT INTO fields VALUES (?, ?)", ((n, encoded(item)) for n, item in items.items()))
        rows = ((n, item.id, status, *keys(item, self._slots)) for n, item in items.items())
        self._db.run_many("INSERT INTO items (number, id, status, title_key, search_key) VALUES (?, ?, ?, ?, ?)", rows)
        index(self._db, items)

    def update(self, items: Mapping[int, Item]) -> None:
        self._db.run_many("REPLACE INTO fields VALUES (?, ?)", ((n, encoded(item)) for n, item in items.items()))
        rows = ((*keys(item, self._slots), n) for n, item in items.items())
        self._db.run_many("UPDATE items SET title_key = ?, search_key = ? WHERE number = ?", rows)
        index(self._db, items)

    def differs(self, item: Item) -> bool:
        """Whether the file has other fields under its id."""
        text, old = encoded(item), self.fetch(item.id)
        return text != encoded(old) and self.decoded(item.id, text) != old

    def decoded(self, item_id: str, text: str) -> Item:
        fields = json.loads(text)
        for name in self._tuples.intersection(fields):
            if isinstance(fields[name], list):
                fields[name] = tuple(fields[name])
        return Item(item_id, **fields)
