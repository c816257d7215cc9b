"""Outsiders: people whose ratings join the community, though they are not readers of the store.

Each is one row, packed as the snapshot's are. A `source` names the data set that they came from.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import numpy as np

from relprof.data.scale import Scale
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database
from relprof.store.snapshot import Snapshot

_STARS = Scale(1, 5)


@dataclass(frozen=True)
class OutsiderCounts:
    people: int
    ratings: int

    def __str__(self) -> str:
        return (
            f"The community has {self.ratings:,} ratings by {self.people:,} people who are not readers of this store."
        )

    def to_dict(self) -> dict[str, int]:
        return asdict(self)


def replace(
    db: Database, catalog: StoredCatalog, source: str, rows: Iterable[tuple[str, str, float]]
) -> OutsiderCounts:
    """Rows are (person, item, stars from 1 to 5). Those of items that the catalogue lacks are left out."""
    numbers = {item: number for item, number in zip(catalog.ids, catalog.rowids, strict=True) if catalog.lists(item)}
    people = defaultdict[str, tuple["array[int]", "array[float]"]](lambda: (array("i"), array("f")))
    for person, item, stars in rows:
        if item in numbers:
            rated, given = people[person]
            rated.append(numbers[item])
            given.append(stars if 1 <= stars <= 5 else _STARS.checked(stars))
    new = {
        (person, np.asarray(rated, "<i4").tobytes(), np.asarray(given, "<f4").tobytes())
        for person, (rated, given) in people.items()
        if not _is_reader(db, person, rated)
    }
    old = set(db.run("SELECT person, items, stars FROM outsiders WHERE source = ?", source))
    if new != old:
        db.run("DELETE FROM outsiders WHERE source = ?", source)
        db.run_many("INSERT INTO outsiders VALUES (?, ?, ?, ?)", ((source, *row) for row in sorted(new)))
        Snapshot(db).renew((items for _, items, _ in new), (items for _, items, _ in old), "outsiders")
    return OutsiderCounts(len(new), sum(len(items) // 4 for _, items, _ in new))


def read(db: Database, catalog: StoredCatalog) -> Iterator[tuple[str, str, list[tuple[str, float]]]]:
    """Each one's source, name and ratings."""
    ids = dict(zip(catalog.rowids, catalog.ids, strict=True))
    for source, person, items, stars in db.run("SELECT * FROM outsiders ORDER BY source, person"):
        rated = map(ids.__getitem__, np.frombuffer(items, "<i4").tolist())
        yield source, person, list(zip(rated, np.frombuffer(stars, "<f4").tolist(), strict=True))


def _is_reader(db: Database, person: str, rated: "array[int]") -> bool:
    """Whether the store has them as a reader, whose own ratings would otherwise come back as a stranger's."""
    own = db.value("SELECT items FROM snapshot WHERE reader = ?", person)
    return own is not None and bool(np.isin(rated, np.frombuffer(own, "<i4")).mean() > 0.5)
