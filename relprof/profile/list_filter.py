"""From scores to a list that a person would want: no second editions, each series in order, and some variety."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.index import Flags, Floats
from relprof.data.items import Item
from relprof.data.linkage import overlaps
from relprof.data.stats import catalog_stats
from relprof.data.text import name_key
from relprof.data.works import Work, work

PAGE = 10  # places that are varied together, so that a shorter list is always the start of a longer one
PER_AUTHOR, BY_NEW_AUTHORS = 2, 3  # on a page
_REMEMBERED = 10_000  # books
_creator_key = lru_cache(maxsize=50_000)(name_key)


def best_first(scores: Floats, allowed: Flags) -> Iterator[int]:
    """The allowed rows by falling score, ties by row. It sorts only as many as are read."""
    rows, size = np.flatnonzero(allowed), 64
    while len(rows):
        left, size = scores[rows], min(size, len(rows))
        cut = np.partition(left, -size)[-size]
        best = np.concatenate([(left > cut).nonzero()[0], (left == cut).nonzero()[0][:size]])[:size]
        yield from rows[best[np.argsort(-left[best], kind="stable")]].tolist()
        rows, size = np.delete(rows, best), 4 * size


class _Book(NamedTuple):
    creators: tuple[str, ...]
    work: Work

    @property
    def series(self) -> list[tuple[str, str]]:
        """Two authors may give their series one name."""
        return list(product(self.creators[:1] or ("",), (place.series for place in self.work.places)))


def _creators(catalog: Catalog, slot: str, row: int) -> tuple[str, ...]:
    return tuple(map(_creator_key, catalog.items[row].values(slot)))


def _book(catalog: Catalog, creators: Callable[[int], tuple[str, ...]], row: int) -> _Book:
    return _Book(creators(row), work(catalog.items[row].title))


class _WorksByCreator:
    """Some books by creator. A title is read only once a book by the same creator is asked about."""

    def __init__(self, book: Callable[[int], _Book]) -> None:
        self._book = book
        self.rows: dict[str, list[int]] = defaultdict(list)

    def add(self, row: int, creators: tuple[str, ...]) -> None:
        for creator in creators or ("",):
            self.rows[creator].append(row)

    def furthest(self, book: _Book, series: str) -> float:
        """How far they go into a series."""
        places = (place for each in self._works(book.creators or ("",)) for place in each.places)
        return max((place.last for place in places if place.series == series), default=0)

    def overlaps(self, book: _Book) -> bool:
        """Whether the book is another edition of one here, a set with one in it, or a part of one."""
        return any(overlaps(book.work, each) for each in self._works(book.creators))

    def _works(self, creators: tuple[str, ...]) -> Iterator[Work]:
        return (self._book(row).work for creator in creators for row in self.rows.get(creator, ()))


class ConsumedItems:
    """The books that a reader has had already."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.rows = catalog, list[int]()
        self._creators = partial(_creators, catalog, catalog.creator_slot or "authors")
        self.book = lru_cache(_REMEMBERED)(partial(_book, catalog, self._creators))
        self.works = _WorksByCreator(self.book)

    def add(self, rows: Iterable[int]) -> None:
        for row in rows:
            self.rows.append(row)
            self.works.add(row, self._creators(row))

    def holds(self, row: int) -> bool:
        return self.works.overlaps(self.book(row))

    def by_new_authors(self) -> Flags:
        if not (slot := self.catalog.creator_slot):
            return np.ones(len(self.catalog), bool)
        names = catalog_stats(self.catalog).matrix(slot)
        return names @ np.bincount(names[self.rows].indices, minlength=names.shape[1]) == 0

    def unread_before(self, row: int) -> Iterator[int]:
        """The numbered books of its series that come before this one, less those that the reader has read past."""
        book = self.book(row)
        if book.work.places and "series" in self.catalog.slots:
            series, number, _ = book.work.places[0]
            stats = catalog_stats(self.catalog)
            symbol = stats.symbol(name_key(next(iter(self.catalog.items[row].series), "")))
            furthest = self.works.furthest(book, series)
            furthest *= furthest < number
            for other in stats.holders("series", symbol) if symbol is not None and number > furthest + 1 else ():
                creators, (_, _, places, *_) = self.book(other)
                numbers = [each.first for each in places if each.series == series and each.first == each.last]
                is_theirs = not book.creators or not set(creators).isdisjoint(book.creators)
                if is_theirs and any(furthest < each < number and each.is_integer() for each in numbers):
                    yield other


@dataclass
class ListFilter:
    """Walks down the scores. With variety, a book that may not come yet waits, and keeps its own score."""

    consumed: ConsumedItems
    where: Callable[[Item], bool] | None = None
    per_author: int | None = None

    def __post_init__(self) -> None:
        self._listed, self._closed = _WorksByCreator(self.consumed.book), set[int]()
        self._page: list[int] = []

    def plain(self, order: Floats, allowed: Flags) -> Iterator[int]:
        return (self._take(row) for row in best_first(order, allowed) if self._is_open(row))

    def varied(self, order: Floats, tiers: Iterable[Flags]) -> Iterator[int]:
        """All of one tier comes before any of the next. A limit gives way only when nothing else is left in it."""
        is_new = self.consumed.by_new_authors()
        for allowed in tiers:
            anyone, newcomers = (
                _Queue(best_first(order, allowed)),
                _Queue(best_first(order, allowed & is_new)),
            )
            while True:
                self._page = self._page[: len(self._page) % PAGE]
                is_owed = BY_NEW_AUTHORS - is_new[self._page].sum() >= PAGE - len(self._page)
                wishes = [(newcomers, 0)] * bool(is_owed) + [(anyone, leeway) for leeway in (0, 1, 2)]
                found = (
                    row
                    for queue, leeway in wishes
                    for row in queue.open(self._is_open)
                    if self._fits(row, allowed, leeway)
                )
                if (row := next(found, None)) is None:
                    break
                self._page.append(row)
                yield self._take(row)

    def _fits(self, row: int, allowed: Flags, leeway: int) -> bool:
        book, page = self.consumed.book(row), list(map(self.consumed.book, self._page))
        authors = Counter(chain.from_iterable(each.creators for each in page))
        if leeway < 1 and any(authors[creator] >= PER_AUTHOR for creator in book.creators):
            return False
        if (
            leeway < 2
            and book.series
            and not set(book.series).isdisjoint(chain.from_iterable(each.series for each in page))
        ):
            return False
        return not any(allowed[other] and self._is_open(other) for other in self.consumed.unread_before(row))

    def _is_open(self, row: int) -> bool:
        if row in self._closed:
            return False
        book, most = self.consumed.book(row), self.per_author or np.inf
        is_full = any(len(self._listed.rows.get(creator, ())) >= most for creator in book.creators)
        if (
            is_full
            or self.consumed.holds(row)
            or self._listed.overlaps(book)
            or (self.where and not self.where(self.consumed.catalog.items[row]))
        ):
            self._closed.add(row)
        return row not in self._closed

    def leave_out(self, row: int) -> None:
        """An item, and its other editions."""
        self._take(row)

    def _take(self, row: int) -> int:
        self._closed.add(row)
        self._listed.add(row, self.consumed.book(row).creators)
        return row


class _Queue:
    """A ranking that can be read again from the top, less the rows that have closed."""

    def __init__(self, ranking: Iterator[int]) -> None:
        self._ranking, self._waiting = ranking, dict[int, None]()

    def open(self, is_open: Callable[[int], bool]) -> Iterator[int]:
        for row in chain(list(self._waiting), self._ranking):
            self._waiting[row] = None
            if is_open(row):
                yield row
            else:
                del self._waiting[row]
