"""A small model-written catalogue and a few made-up readers, for the demo, the docs and the tests."""

import csv
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relprof.data.catalog import Catalog

CATALOG = Path(__file__).with_name("catalog.csv")
RATINGS = Path(__file__).with_name("ratings.csv")


def catalog() -> "Catalog":
    """The sample books, as a new `Catalog`.

    Example:
        >>> import relprof
        >>> relprof.sample.catalog()["62"].title
        'Treasure Island'
    """
    from relprof.data.catalog import Catalog

    return Catalog.read(CATALOG)


def ratings() -> dict[str, list[tuple[str, int]]]:
    """Each made-up reader's (item id, rating) pairs, oldest first, on a scale of 1 to 5.

    Example:
        >>> import relprof
        >>> relprof.sample.ratings()["sea-stories"][:2]
        [('57', 4), ('45', 2)]
    """
    readers: dict[str, list[tuple[str, int]]] = {}
    with RATINGS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            readers.setdefault(row["user_id"], []).append((row["item_id"], int(row["rating"])))
    return readers
