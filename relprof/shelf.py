"""From a ranking to a list that a person would want: no second editions, series in order, a cap on authors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.index import Flags
from relprof.data.items import Item
from relprof.data.text import name_key
from relprof.data.works import Work, work
from relprof.explain.explanation import Explanation, Part
from relprof.learners.base import Model, Ranking

_creator_key = lru_cache(maxsize=50_000)(name_key)


class Pick(NamedTuple):
    row: int
    score: float
    instead_of: int | None = None  # the other book of its series that earned this place


def explain_pick(model: Model, pick: Pick) -> Explanation:
    """The model's explanation, with one more part if the item's place in the list is not the one that it scored."""
    explanation = model.explain_rank(pick.row)
    if pick.instead_of is None and abs(pick.score - explanation.score) < 1e-4:
        return explanation
    moved = Part("rest", pick.score - explanation.score, "Considered after the items above it")
    if pick.instead_of is not None:
        earner = model.catalog.items[pick.instead_of].short_title
        moved = Part("series", moved.value, f"Takes the place of {earner}, to keep the series in order")
    return replace(explanation, score=pick.score, parts=(*explanation.parts, moved))


class Shelf:
    """The books that a reader has had already, by author."""

    def __init__(self, catalog: Catalog, rows: Iterable[int] = ()) -> None:
        self.catalog = catalog
        self.size = 0
        self._creators = next((s for s, kind in catalog.slots.items() if kind == "names" and s != "series"), "authors")
        self._works: dict[str, list[Work]] = defaultdict(list)
        self.add(rows)

    def add(self, rows: Iterable[int]) -> None:
        for item in map(self.catalog.items.__getitem__, rows):
            for creator in self._creators_of(item):
                self._works[creator].append(work(item.title))
            self.size += 1

    def holds(self, item: Item) -> bool:
        """Whether the item is another edition of a book here, a set with one in it, or a part of a set here."""
        return any(work(item.title).overlaps(other) for other in self._by_same_creator(item))

    def picks(
        self, ranking: Ranking, allowed: Flags, where: Callable[[Item], bool] | None, per_author: int | None
    ) -> Iterator[Pick]:
        """Follow a ranking. A series earns its places with any of its books, and fills them in reading order."""
        listed, taken, counts = Shelf(self.catalog), set[int](), Counter[str]()
        displaced: dict[int, int] = {}

        def is_open(row: int) -> bool:
            if not allowed[row] or row in taken:
                return False
            item = self.catalog.items[row]
            capped = per_author is not None and any(counts[name] >= per_author for name in self._creators_of(item))
            return not (capped or (where and not where(item)) or self.holds(item) or listed.holds(item))

        for earner, score in ranking:
            # A book that was moved up leaves its own place to the one that it displaced.
            wanted = displaced.pop(earner, earner)
            if not is_open(wanted):
                continue
            row = next(filter(is_open, self._unread_before(wanted)), wanted)
            yield Pick(row, score, None if row == earner else earner)
            if row != wanted:
                displaced[row] = wanted
            taken.add(row)
            listed.add([row])
            counts.update(self._creators_of(self.catalog.items[row]))

    def _creators_of(self, item: Item) -> list[str]:
        return [_creator_key(name) for name in item.values(self._creators)]

    def _by_same_creator(self, item: Item) -> Iterator[Work]:
        return (each for creator in self._creators_of(item) for each in self._works.get(creator, ()))

    def _unread_before(self, row: int) -> list[int]:
        """The numbered books of a series after the furthest one read and before this one, in order."""
        item = self.catalog.items[row]
        places = work(item.title).places
        if not places or places[0].first <= 1 or "series" not in self.catalog.slots:
            return []
        series, number, _ = places[0]
        read = (p.last for each in self._by_same_creator(item) for p in each.places if p.series == series)
        furthest = max(read, default=0)
        column = self.catalog.vocabulary.column("series", name_key(item.series[0]))
        if column is None or number <= furthest + 1:
            return []
        creators = set(self._creators_of(item))
        others = ((other, self.catalog.items[other]) for other in self.catalog.index.holders(column).tolist())
        numbered = sorted(
            (place.first, other)
            for other, book in others
            for place in work(book.title).places
            if place.series == series and furthest < place.first == place.last < number and place.first.is_integer()
            if not creators or creators.intersection(self._creators_of(book))
        )
        return [other for _, other in numbered]
