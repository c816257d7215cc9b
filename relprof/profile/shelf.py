"""From a ranking to a list that a person would want: no second editions, series in order, a cap on authors."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from operator import itemgetter
from typing import NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.index import Flags
from relprof.data.items import Item
from relprof.data.text import name_key
from relprof.data.works import Work, work
from relprof.explain.explanation import Explanation, Part
from relprof.learners.base import Model, Ranking

_PAGE = 10  # picks put in order at a time, so that a shorter list is always the start of a longer one
_REMEMBERED = 10_000  # books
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
        moved = Part("order", moved.value, f"Takes the place of {earner}, to keep the series in order")
    return replace(explanation, score=pick.score, parts=(*explanation.parts, moved))


class _Book(NamedTuple):
    creators: tuple[str, ...]
    work: Work


class _Pile:
    """Some books, by creator."""

    def __init__(self) -> None:
        self.works: dict[str, list[Work]] = defaultdict(list)
        self._sets: dict[str, list[Work]] = defaultdict(list)
        self._titles: dict[str, set[str]] = defaultdict(set)

    def add(self, book: _Book) -> None:
        for creator in book.creators:
            self.works[creator].append(book.work)
            self._titles[creator] |= book.work.contents
            if book.work.is_set:
                self._sets[creator].append(book.work)

    def overlaps(self, book: _Book) -> bool:
        """Whether the book is another edition of one here, a set with one in it, or a part of a set here."""
        for creator in book.creators:
            if creator in self.works and (
                not book.work.contents.isdisjoint(self._titles[creator])
                or (book.work.is_set and any(map(book.work.holds, self.works[creator])))
                or (creator in self._sets and any(each.holds(book.work) for each in self._sets[creator]))
            ):
                return True
        return False


class Shelf:
    """The books that a reader has had already."""

    def __init__(self, catalog: Catalog, rows: Iterable[int] = ()) -> None:
        self.catalog, self.size = catalog, 0
        self._slot = catalog.creator_slot or "authors"
        self._had = _Pile()
        self._furthest: dict[tuple[str, str], float] = {}  # by creator and series
        self._books: dict[int, _Book] = {}
        self._series: dict[tuple[str, int], list[tuple[float, int]]] = {}
        self.add(rows)

    def add(self, rows: Iterable[int]) -> None:
        for book in map(self._book, rows):
            self._had.add(book)
            for creator, place in product(book.creators or ("",), book.work.places):
                self._furthest[creator, place.series] = max(place.last, self._furthest.get((creator, place.series), 0))
            self.size += 1

    def holds(self, row: int) -> bool:
        return self._had.overlaps(self._book(row))

    def picks(
        self, ranking: Ranking, allowed: Flags, where: Callable[[Item], bool] | None, per_author: int | None
    ) -> Iterator[Pick]:
        """Follow a ranking. A series earns its places with any of its books, and fills them in reading order."""
        earned = self._earned(ranking, allowed, where, per_author)
        while page := list(islice(earned, _PAGE)):
            # Books that the reader skipped are not moved up as the next one is, but they do come in order.
            slots = defaultdict(list)
            for slot, pick in enumerate(page):
                for place in self._book(pick.row).work.places[:1]:
                    slots[place.series].append((slot, place.first, pick.row))
            for books in slots.values():
                for (slot, _, held), (_, _, row) in zip(books, sorted(books, key=itemgetter(1)), strict=True):
                    earner = held if (moved := page[slot].instead_of) is None else moved
                    page[slot] = Pick(row, page[slot].score, None if row == earner else earner)
            yield from page

    def _earned(
        self, ranking: Ranking, allowed: Flags, where: Callable[[Item], bool] | None, per_author: int | None
    ) -> Iterator[Pick]:
        listed, taken = _Pile(), set[int]()
        displaced: dict[int, int] = {}

        def is_open(row: int) -> bool:
            if row in taken or not allowed[row]:
                return False
            book = self._book(row)
            if per_author and any(len(listed.works.get(creator, ())) >= per_author for creator in book.creators):
                return False
            return not (
                self._had.overlaps(book) or listed.overlaps(book) or (where and not where(self.catalog.items[row]))
            )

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
            listed.add(self._book(row))

    def _book(self, row: int) -> _Book:
        if row not in self._books:
            if len(self._books) > _REMEMBERED:
                self._books, self._series = {}, {}
            item = self.catalog.items[row]
            self._books[row] = _Book(tuple(map(_creator_key, item.values(self._slot))), work(item.title))
        return self._books[row]

    def _unread_before(self, row: int) -> list[int]:
        """The numbered books of a series after the furthest one read and before this one, in order."""
        creators, book = self._book(row)
        if not book.places or "series" not in self.catalog.slots:
            return []
        series, number, _ = book.places[0]
        furthest = max(self._furthest.get((creator, series), 0) for creator in creators or ("",))
        if number <= furthest + 1:
            return []
        earlier = (other for place, other in self._in_order(series, row) if furthest < place < number)
        return [other for other in earlier if not creators or not set(creators).isdisjoint(self._book(other).creators)]

    def _in_order(self, series: str, member: int) -> list[tuple[float, int]]:
        key = series, len(self.catalog)
        if key not in self._series:
            column = self.catalog.vocabulary.column("series", name_key(self.catalog.items[member].series[0]))
            rows = [] if column is None else self.catalog.index.holders(column).tolist()
            places = [(place, row) for row in rows for place in self._book(row).work.places if place.series == series]
            self._series[key] = sorted(
                (p.first, row) for p, row in places if p.first == p.last and p.first.is_integer()
            )
        return self._series[key]
