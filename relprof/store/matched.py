"""A file's ratings, each tied to an item of a catalogue. A store imports them, and demo and evaluate use them as is."""

from array import array
from collections import Counter
from collections.abc import Iterator, Set
from math import nan
from typing import Any

from relprof.data.catalog import Catalog
from relprof.data.items import Item
from relprof.formats import ItemRef, RatingTable, read_ratings
from relprof.formats.scales import Range
from relprof.store.matching import Matcher

Rated = tuple[str, str, float, float | None]  # reader, item id, rating, seconds since 1970


class MatchedRatings:
    """Reads the whole table at once, into 24 bytes a row, so that a bad row stops everything before anything changes.

    After `match`, iterating gives (reader, item id, rating, time) in the file's order.
    """

    def __init__(self, table: RatingTable) -> None:
        self.table = table
        self.matched = Counter[str]()  # rows, by how their item was found
        self.unmatched = 0  # rows
        self.new_items: list[Item] = []
        self.doubtful: list[str] = []  # titles of the new items that resemble something in the catalogue
        self._ids: list[str] = []
        self._who, self._what, self._ratings, self._times = array("I"), array("I"), array("d"), array("d")
        raters: dict[tuple[str, Range], int] = {}
        refs: dict[ItemRef, int] = {}
        for _, reader, ref, rating, time, scale in table:
            self._who.append(raters.setdefault((reader, scale), len(raters)))
            self._what.append(refs.setdefault(ref, len(refs)))
            self._ratings.append(nan if rating is None else rating)
            self._times.append(nan if time is None else time)
        self._raters, self._refs = list(raters), list(refs)
        self.readers = list(dict.fromkeys(reader for reader, _ in raters))
        self.scales = list(dict.fromkeys(scale for _, scale in raters))  # several only if a column gives each row's
        self.scale = self.scales[0] if self.scales else table.scale

    def __len__(self) -> int:
        """The rows, read-but-unrated ones included."""
        return len(self._who)

    def match(self, catalog: Catalog, private: Set[str]) -> None:
        """Find each row's item. The caller must then add `new_items` to the catalogue."""
        by_title_alone = "authors" not in self.table.columns or "authors" not in catalog.slots
        listed = set(catalog.ids) - private
        sought = [ref if ref.id in listed else _with_title(ref) for ref in self._refs]
        matcher = Matcher(catalog, sought, private, by_title_alone)
        rows_of = Counter(self._what)
        for number, ref in enumerate(self._refs):
            if match := matcher.find(sought[number]):
                self.matched[match.how] += rows_of[number]
                self._ids.append(match.id)
                continue
            item_id, is_new = matcher.private_id(ref)
            self._ids.append(item_id)
            self.unmatched += rows_of[number]
            if is_new:
                fields = {name: getattr(ref, name) for name in ("title", "authors", "isbn", "goodreads_id", "year")}
                self.new_items.append(Item(item_id, **{name: value for name, value in fields.items() if value}))
                if matcher.is_doubtful(ref):
                    self.doubtful.append(self.new_items[-1].title)

    def __iter__(self) -> Iterator[Rated]:
        return self.ratings()

    def ratings(self, scale: Range | None = None) -> Iterator[Rated]:
        """The rated rows: all of them, or those on one scale."""
        readers, ids = [reader if scale in (None, own) else None for reader, own in self._raters], self._ids
        for who, what, rating, time in zip(self._who, self._what, self._ratings, self._times, strict=True):
            if rating == rating and (reader := readers[who]) is not None:
                yield reader, ids[what], rating, time if time == time else None

    def unrated(self) -> list[tuple[str, str]]:
        """(reader, item id) for what was read but not rated."""
        rows = zip(self._who, self._what, self._ratings, strict=True)
        return [(self._raters[who][0], self._ids[what]) for who, what, rating in rows if rating != rating]


def _with_title(ref: ItemRef) -> ItemRef:
    """A column named `book` or `item` may hold titles as well as ids."""
    if ref.id and not ref.title and (" " in ref.id or ref.id.isalpha()):
        return ref._replace(id=None, title=ref.id)
    return ref


def match_ratings(catalog: Catalog, source: Any, **options: Any) -> MatchedRatings:
    """Read ratings against a catalogue in memory. Books that it lacks are added to it, and are never recommended.

    `source` and `options` are those of `relprof.formats.read_ratings`.
    """
    ratings = MatchedRatings(source if isinstance(source, RatingTable) else read_ratings(source, **options))
    ratings.match(catalog, {item for item, offered in zip(catalog.ids, catalog.offered, strict=True) if not offered})
    if ratings.new_items:
        catalog.add(ratings.new_items, offered=False)
    return ratings
