"""Read ratings: one plain record per row, from a table, a purchase log or a site's export."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from relprof.errors import InputError, suggest
from relprof.formats.books import BOOK_COLUMNS, BookCells, ItemRef
from relprof.formats.cells import BadCell, is_missing, parse_id, shown
from relprof.formats.columns import CALIBRE, LIBRARYTHING, RATING_COLUMNS, key, known_keys, listing, locate, recognise
from relprof.formats.scales import FIVE_STARS, Range, Score, infer_scale, parse_scale, parse_score, scale_text
from relprof.formats.sources import open_table
from relprof.formats.table import ABSENT, Skipped, Table
from relprof.formats.times import AmbiguousDate, Clock

BOOK_CROSSING = {"userid", "isbn", "bookrating"}
OPENED_SHELVES = {"read", "currentlyreading", "reading", "didnotfinish", "dnf", "abandoned", "unfinished", "paused"}

_RATING_NAME = re.compile(r"rating|rated?$|stars?$|score|grade|vote|liked?$")
_AMOUNT_NAME = re.compile(r"quantity|qty|count|amount|price|cost|total|units|copies|average|avg|id$|^$|unnamed|index")


class RatingRow(NamedTuple):
    line: int
    reader: str
    item: ItemRef
    rating: float | None  # None for a book that was read but not rated
    time: float | None  # seconds since 1970
    scale: Range


class RatingTable:
    """The ratings of one source. Each pass over it reads the source again, a row at a time.

    `scale_origin` is "option", "format", "column" (each row gives its own), "data", or "likes" for a source without
    ratings, whose every row gets the top of the scale. After a pass, `skipped` lists the bad rows and `unread` counts
    the books that a site's export lists without their having been read.
    """

    def __init__(
        self,
        table: Table,
        chosen: Mapping[str, str],
        user: str | None,
        scale: Range | None,
        likes: bool,
        dates: str | None,
        skip_bad: bool,
    ) -> None:
        self._table = table
        self._site = None if chosen.keys() & {"user", "item"} else recognise(table.header)
        aliases = {**dict.fromkeys(RATING_COLUMNS, ()), **self._site.columns} if self._site else RATING_COLUMNS
        self._places = locate(table.name, table.header, aliases, chosen)
        for unused in ("annotation", "tags", *(("rating", "scale") if likes else ())):
            self._places.pop(unused, None)
        if "row_id" in self._places and not self._places.keys() & {"item", "title", "isbn", "goodreads_id"}:
            self._places["item"] = self._places.pop("row_id")
        self._book = BookCells(self._places, self._site)
        self._user = user
        self._skip_bad = skip_bad
        self._clock = Clock(lambda: self._column(*self._places["time"]), dates)
        self.name = table.name
        self.encoding = table.encoding
        self.format = self._site.name if self._site else table.format
        self.columns = {ours: table.header[places[0]] for ours, places in self._places.items()}
        self.skipped: list[Skipped] = []
        self.unread = 0
        self._check_columns()
        if "rating" not in self._places and not likes:
            self._check_no_ratings()
        self.scale, self.scale_origin = self._find_scale(scale)

    def where(self, line: int) -> str:
        return self._table.where(line)

    def reject(self, line: int, cause: object) -> None:
        """Treat a row as bad: list it as skipped if bad rows are skipped, else raise."""
        self._table.reject(line, cause, self.skipped if self._skip_bad else None)

    def _check_columns(self) -> None:
        has = listing(self._table.header)
        if not self._places.keys() & {"item", "title", "isbn", "goodreads_id"}:
            raise InputError(
                f"{self.name} has no column that names the item: no item id, ISBN or title. {has} "
                "Pick one with --column item=NAME."
            )
        if "user" not in self._places and self._user is None:
            if self._site:
                raise InputError(f"{self.name} is one reader's {self.format} export. Say whose with --user NAME.")
            raise InputError(
                f"{self.name} has no column of readers. {has} "
                "Say whose ratings these are with --user NAME, or pick the column with --column user=NAME."
            )

    def _check_no_ratings(self) -> None:
        """Ratings under a name that we do not know must not all turn into likes."""
        used = {place for places in self._places.values() for place in places}
        for place, name in enumerate(self._table.header):
            if place in used or _AMOUNT_NAME.search(key(name)):
                continue
            with suppress(BadCell):
                scores = {score.value for score in map(parse_score, islice(self._column(place), 1000)) if score}
                if scores and all(-10 <= score <= 10 for score in scores):
                    break
            if _RATING_NAME.search(key(name)):
                break
        else:
            if not self._site:
                return
            raise InputError(
                f"{self.name} is a {self.format} export without its rating column. --likes takes every row as a like."
            )
        raise InputError(
            f"{self.name} has no column named 'rating', but {name!r} may hold ratings. "
            f"Use it with --column rating={name!r}, or take every row as a like with --likes."
        )

    def _find_scale(self, given: Range | None) -> tuple[Range, str]:
        if "rating" not in self._places:
            return given or FIVE_STARS, "likes"
        if given:
            return given, "option"
        if "scale" in self._places:
            return FIVE_STARS, "column"
        if self._site:
            return self._site.scale, "format"
        if set(map(key, self._table.header)) >= BOOK_CROSSING:
            return (1, 10), "format"
        scores: Counter[Score] = Counter()
        for cell, count in Counter(self._column(*self._places["rating"])).items():
            with suppress(BadCell):  # named by its line when the rows are read
                if score := parse_score(cell):
                    scores[score] += count
        return infer_scale(self.name, scores), "data"

    def _column(self, *places: int) -> Iterator[str]:
        rows = self._table.read(set(places))
        return (cells[place] for _, cells in rows if not isinstance(cells, BadCell) for place in places)

    def __iter__(self) -> Iterator[RatingRow]:
        self.skipped, self.unread = [], 0
        # Readers, items and ratings repeat, so each distinct spelling is parsed once.
        reader_of = self._remembered(["user"], self._reader)
        item_of = self._remembered(["item", "row_id", *BOOK_COLUMNS], self._item)
        rating_of = self._remembered(["rating", "scale"], self._rating)
        time_places, seconds = self._places.get("time", ()), self._clock.seconds
        only, shelved, others, found = self._user, self._site is not None, set(), False
        for line, cells in self._table.read({place for places in self._places.values() for place in places}):
            try:
                if isinstance(cells, BadCell):
                    raise cells
                reader = reader_of(cells)
                if only is not None and reader != only:
                    others.add(reader)
                    continue
                found = True
                if cells[-1] is ABSENT and self._book.cell(cells, "rating") is ABSENT:
                    raise BadCell("it ends before the rating")
                rating, scale = rating_of(cells)
                if shelved and (rating is None or self.scale_origin == "likes") and not self._was_read(cells):
                    self.unread += 1
                    continue
                time = None
                for place in time_places:
                    if (time := seconds(cells[place])) is not None:
                        break
                row = RatingRow(line, reader, item_of(cells), rating, time, scale)
            except BadCell as cause:
                self.reject(line, cause)
            except AmbiguousDate as cause:
                raise InputError(f"{self.where(line)}: {cause}.") from None
            else:
                yield row
        if only is not None and others and not found:
            raise InputError(
                f"{self.name} has no ratings by {only!r} in its column {self.columns['user']!r}.{suggest(only, others)}"
            )

    def _remembered(self, names: list[str], parse: Callable[[Sequence[str]], Any]) -> Callable[[Sequence[str]], Any]:
        """`parse`, which reads only the named columns, with a memory of its results."""
        places = [place for name in names for place in self._places.get(name, ())]
        pick = itemgetter(*places) if places else lambda cells: None
        memory: dict[Any, Any] = {}

        def remembered(cells: Sequence[str]) -> Any:
            if (result := memory.get(spelling := pick(cells))) is None:
                if len(memory) >= 2**18:
                    memory.clear()
                result = memory[spelling] = parse(cells)
            return result

        return remembered

    def _reader(self, cells: Sequence[str]) -> str:
        reader = parse_id(self._book.cell(cells, "user")) if "user" in self._places else self._user
        if not reader:
            raise BadCell(f"the reader (column {self.columns['user']!r}) is empty")
        return reader

    def _item(self, cells: Sequence[str]) -> ItemRef:
        item_id = parse_id(self._book.cell(cells, "item")) or None
        if item_id and len(self._places.keys() & BOOK_COLUMNS) == 0:
            return ItemRef(item_id)
        ref = self._book.ref(cells)._replace(id=item_id)
        if not ref.weak_id:  # an `id` may number the rows; an ISBN, even a faulty one, may be a catalogue's id
            weak_id = parse_id(self._book.cell(cells, "row_id")) or None
            if not (self._site or ref.id or ref.title or ref.goodreads_id):
                return ref._replace(id=parse_id(self._book.cell(cells, "isbn")) or self._no_item())
            ref = ref._replace(weak_id=weak_id)
        if not (ref.id or ref.title or ref.isbn or ref.goodreads_id):
            self._no_item()
        return ref

    def _no_item(self) -> str:
        raise BadCell("it names no item: its id, ISBN and title are empty")

    def _rating(self, cells: Sequence[str]) -> tuple[float | None, Range]:
        if self.scale_origin == "likes":
            return self.scale[1], self.scale
        low, high = scale = self._own_scale(cells) if self.scale_origin == "column" else self.scale
        score = parse_score(cell := self._book.cell(cells, "rating"))
        if score is None or (score.value == 0 < low and score.out_of is None):
            return None, scale
        if not low <= score.value <= high or score.out_of not in (None, high):
            raise BadCell(f"the rating {shown(cell)} is outside the scale {scale_text(scale)}")
        return score.value, scale

    def _own_scale(self, cells: Sequence[str]) -> Range:
        cell = self._book.cell(cells, "scale")
        try:
            return parse_scale(cell)
        except InputError:
            raise BadCell(f"the scale {shown(cell)} does not read like 1-5") from None

    def _was_read(self, cells: Sequence[str]) -> bool:
        if any(not is_missing(cells[place].strip()) for place in self._places.get("read", ())):
            return True
        shelf = key(self._book.cell(cells, "shelf"))
        if self._site is LIBRARYTHING:
            return "wishlist" not in shelf and "toread" not in shelf
        return self._site is not CALIBRE and shelf in OPENED_SHELVES


def read_ratings(
    source: Any,
    user: str | None = None,
    scale: str | Sequence[float] | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    skip_bad: bool = False,
    likes: bool = False,
    dates: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> RatingTable:
    """Open ratings: a path, any DataFrame, or an iterable of dicts.

    `user` says whose they are or, if the source has a column of readers, whose to take. `columns` maps our names (user,
    item, rating, time, title, authors, isbn) to the source's. `likes` takes every row as a like. `dates` is "dmy",
    "mdy" or "ymd". With `skip_bad`, bad rows are listed in `skipped` instead of raising.
    """
    if user is not None and not (user := str(user).strip()):
        raise InputError("The reader's name is empty.")
    ours = {key(alias): name for name, aliases in RATING_COLUMNS.items() for alias in aliases} | {"id": "item"}
    chosen = {ours.get(key(name), name): theirs for name, theirs in (columns or {}).items()}
    telling = {key(name) for name in (*RATING_COLUMNS["rating"], *RATING_COLUMNS["user"], *chosen.values())}
    table = open_table(
        source, known_keys(chosen.values()), lambda header: not telling.isdisjoint(map(key, header)), encoding, sheet
    )
    return RatingTable(table, chosen, user, None if scale is None else parse_scale(scale), likes, dates, skip_bad)
