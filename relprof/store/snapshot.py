"""The Community of a store: everyone's ratings as they were at the last refresh, packed into one row a reader."""

import json
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from relprof.data.community import Community
from relprof.data.index import Floats
from relprof.data.scale import as_stars
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database, new_version
from relprof.store.records import Records

Rated = tuple[NDArray[np.int32], Floats]  # public items by their numbers in the file, and their ratings

_MOST_LAG = 0.05  # of the snapshot's size: so many changed ratings bring on a refresh
_LEAST_SHARE = 0.01  # of the outsiders' ratings: with fewer, readers add little, and each change costs a reload


class Snapshot:
    """Its methods run within the caller's transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._loaded: tuple[object, Community] | None = None

    @property
    def version(self) -> tuple[int, int | None]:
        """It changes whenever the community does. The second part is None while that is the outsiders alone."""
        state = self._db.state
        has_readers = state["snapshot_size"] >= _LEAST_SHARE * state["outsiders_size"]
        return state["outsiders"], state["snapshot"] if has_readers else None

    def community(self, catalog: StoredCatalog) -> Community:
        # A Community remembers the catalogue's rows, which may differ once that has been loaded afresh.
        basis = self.version, catalog.vocabulary
        if self._loaded is None or self._loaded[0] != basis:
            self._loaded = None  # frees the old one first
            self._loaded = basis, self._load(catalog)
        return self._loaded[1]

    def _load(self, catalog: StoredCatalog) -> Community:
        rows = self._db.run(
            "SELECT reader, items, stars FROM snapshot WHERE ? NOT NULL ORDER BY 1", self.version[1]
        ).fetchall()
        outsiders = self._db.run("SELECT source, person, items, stars FROM outsiders ORDER BY source, person")
        rows += [(f"{source}\0{person}", *packed) for source, person, *packed in outsiders]  # unlike any reader's name
        readers, items, stars = zip(*rows, strict=True) if rows else ((), (), ())
        who = np.repeat(np.arange(len(readers), dtype=np.int32), [len(blob) // 4 for blob in items])
        numbers = np.frombuffer(b"".join(items), "<i4")
        is_rated = np.bincount(numbers) > 0
        ids = [catalog.ids[row] for row in np.array(catalog.rowids).searchsorted(np.flatnonzero(is_rated)).tolist()]
        what = (np.cumsum(is_rated, dtype=np.int32) - 1)[numbers]
        return Community.from_arrays(readers, ids, who, what, np.frombuffer(b"".join(stars), "<f4"))

    def count_changes(self, changes: int) -> None:
        """Count changed ratings, and refresh once there are enough of them."""
        self._db.set_state(snapshot_lag=self._db.state["snapshot_lag"] + changes)
        if self._db.state["snapshot_lag"] > _MOST_LAG * self._db.state["snapshot_size"]:
            self.refresh()

    def refresh(self, also: Collection[str] = (), known: Mapping[int, Rated] | None = None) -> None:
        """Pack the ratings of the readers who have changed, and of these too. `known` spares reading some profiles."""
        readers = dict.fromkeys([*self._db.column("SELECT reader FROM profiles WHERE NOT in_snapshot"), *also])
        if readers:
            self._replace(((reader, self._pack(reader, known or {})) for reader in readers), snapshot_lag=0)
            self._db.run("UPDATE profiles SET in_snapshot = 1 WHERE NOT in_snapshot")

    def remove(self, reader: str, item: str) -> None:
        """Take out one rating at once, since a rating that is taken back must not linger."""
        number = self._db.value("SELECT number FROM items WHERE id = ?", item)
        for items, stars in self._db.run("SELECT items, stars FROM snapshot WHERE reader = ?", reader).fetchall():
            numbers = np.frombuffer(items, "<i4")
            if not (stays := numbers != number).all():
                self._replace([(reader, (numbers[stays], np.frombuffer(stars, "<f4")[stays]))])

    def renew(self, gained: Iterable[bytes], lost: Iterable[bytes], part: str = "snapshot", **state: int) -> None:
        """Have every process load the "snapshot" or the "outsiders" again. Each has packed items, one a rating."""
        more, fewer = (np.frombuffer(b"".join(blobs), "<i4") for blobs in (gained, lost))
        size = 1 + max(more.max(initial=0), fewer.max(initial=0))
        change = np.bincount(more, minlength=size) - np.bincount(fewer, minlength=size)
        changed = zip(np.flatnonzero(change).data, change[change != 0].data, strict=True)
        self._db.run_many("UPDATE items SET raters = raters + ?2 WHERE number = ?1", changed)
        total = self._db.state[f"{part}_size"] + len(more) - len(fewer)
        self._db.set_state(**{part: new_version(), f"{part}_size": total}, **state)

    def _pack(self, reader: str, known: Mapping[int, Rated]) -> Rated:
        """A reader's ratings of public items in all categories, oldest first, on a scale of 1 to 5."""
        parts = []
        sql = "SELECT number, settings FROM profiles WHERE reader = ? ORDER BY category DESC"
        for profile, settings in self._db.run(sql, reader).fetchall():
            numbers, values = known.get(profile) or self._rated(profile)
            parts.append((numbers, as_stars(values, *json.loads(settings)["scale"])))
        if len(parts) == 1:
            return parts[0]
        return _as_rated(pair for numbers, stars in parts for pair in zip(numbers.data, stars.data, strict=True))

    def _rated(self, profile: int) -> Rated:
        sql = "SELECT number, value FROM ratings JOIN items ON id = item WHERE profile = ? AND status != 'private'"
        return _as_rated(chain(self._events(profile), self._db.run(f"{sql} ORDER BY position", profile)))

    def _events(self, profile: int) -> list[tuple[int, float]]:
        """The public items on which an event counts, by number, each with the rating that it stands for."""
        sql = "SELECT id, number FROM events JOIN items ON id = item WHERE profile = ? AND status != 'private'"
        if not (numbers := dict(self._db.run(sql, profile))):
            return []
        records = Records(self._db)
        feedback = records.load(records.key(profile)).feedback
        return [(numbers[each.item], each.value) for each in feedback if each.item in numbers]

    def _replace(self, readers: Iterable[tuple[str, Rated]], **state: int) -> None:
        gained, lost = [], []
        for reader, (numbers, stars) in readers:
            lost += self._db.column("DELETE FROM snapshot WHERE reader = ? RETURNING items", reader)
            if len(numbers):
                gained.append(numbers.astype("<i4").tobytes())
                self._db.run("INSERT INTO snapshot VALUES (?, ?, ?)", reader, gained[-1], stars.astype("<f4").tobytes())
        self.renew(gained, lost, "snapshot", **state)


def _as_rated(pairs: Iterable[tuple[int, float]]) -> Rated:
    """Of two values for an item, the later counts."""
    values = dict(pairs)
    return np.fromiter(values, np.int32, len(values)), np.fromiter(values.values(), float, len(values))
