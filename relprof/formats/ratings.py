"""Read ratings: one plain record per row, from a table, a log of events or a site's export."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relprof.errors import InputError, suggest
from relprof.formats.books import BOOK_COLUMNS, BookCells, Cells, ItemRef
from relprof.formats.categorical import Categorical, Encoder, Value
from relprof.formats.cells import BadCell, check_size, clean, is_missing, parse_id, shown
from relprof.formats.columns import (
    ITEM_COLUMNS,
    RATING_COLUMNS,
    check_choices,
    has_any,
    key,
    listing,
    locate,
)
from relprof.formats.scales import (
    FIVE_STARS,
    Range,
    infer_scale,
    may_be_ratings,
    parse_scale,
    parse_score,
    scale_text,
)
from relprof.formats.sites import Status, known_keys, status
from relprof.formats.sources import open_table
from relprof.formats.table import ABSENT, Progress, Table, TableReader
from relprof.formats.times import AmbiguousDate, DateParser

NAMING = ("item", "title", "isbn", "goodreads_id")
_NO_EVENT = 0


class RatingRow(NamedTuple):
    line: int
    reader: str
    item: ItemRef
    rating: float | None  # None for a book that was read but not rated
    time: float | None  # seconds since 1970
    scale: Range
    event: str = ""  # what happened, if the row is no rating


class RatingColumns(NamedTuple):
    """Rows by column."""

    lines: NDArray[np.int64]
    readers: Categorical[str]
    items: Categorical[ItemRef]
    scores: Categorical[Any]  # each rating, or None, with its scale
    times: NDArray[np.float64]  # NaN for none
    events: Categorical[str]

    def take(self, rows: Any) -> "RatingColumns":
        columns: tuple[Any, ...] = self
        return RatingColumns(*(column[rows] for column in columns))

    def rows(self) -> Iterator[RatingRow]:
        for line, reader, item, (rating, scale), time, event in zip(
            self.lines.tolist(), self.readers, self.items, self.scores, self.times.tolist(), self.events, strict=True
        ):
            yield RatingRow(line, reader, item, rating, time if time == time else None, scale, event)


class _Scanned(NamedTuple):
    """Some rows whose ratings are still as written, and what is wrong with them."""

    rows: RatingColumns
    shelves: Categorical[Status]
    errors: Mapping[int, Exception]  # by row
    unrated_errors: Mapping[int, Exception]  # which count only if the row has no rating
    time_errors: dict[int, Exception]
    faults: dict[int, object]  # by line, of the rows that are not among these


class RatingTable(TableReader):
    """The ratings of one source.

    `scale_origin` is "option", "format", "column" (each row gives its own), "data", "events" for a log that
    names each row's event, or "likes" for one that does not, whose every row gets the top of the scale and the same
    event. Rows that were neither rated nor read are not among the ratings.
    After a pass, `unread` counts them, and `wanted` holds those on a shelf such as to-read.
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
        event: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        site = table.site
        check_choices(chosen, list(RATING_COLUMNS))
        places = locate(table.name, table.header, site.columns if site and site.columns else RATING_COLUMNS, chosen)
        for unused in ("id", "annotation", "tags", *(("rating", "scale", "event") if likes or event else ())):
            places.pop(unused, None)
        if "row_id" in places and places.keys().isdisjoint(NAMING):
            places["item"] = places.pop("row_id")
        if "item" in places and places["item"] == places.get("title"):  # the film "21" is not the item 21
            del places["item"]
        super().__init__(table, places, skip_bad)
        self.progress = progress or self.progress
        self._book = BookCells(places, site)
        self._user = user
        self._dates = DateParser(lambda: self._column(*places["time"]), dates)
        self.unread = 0
        self._kept: list[_Scanned] = []  # what was read to find the scale, which the first pass need not read again
        self._other_readers: Sequence[str] = ()  # the source's readers, if the one who was asked for is not among them
        self.wanted: list[RatingRow] = []
        self._check_columns()
        self._only_event = event or ("like" if likes else "purchase")
        if places.keys().isdisjoint(("rating", "event")) and not (likes or event):
            self._check_no_ratings()
        self.scale, self.scale_origin = self._find_scale(scale)

    def _check_columns(self) -> None:
        has = listing(self._table.header)
        if self._places.keys().isdisjoint(NAMING):
            raise InputError(
                f"{self.name} has no column that names the item: no item id, ISBN or title. {has} "
                "Pick a column of titles with --column title=NAME, or one of ids with --column item=NAME."
            )
        if "user" not in self._places and self._user is None:
            if self.is_site_export:
                raise InputError(
                    f"{self.name} is {self.format}, which does not name its reader. Say whose it is with --user NAME."
                )
            raise InputError(
                f"{self.name} has no column of readers. {has} "
                "Say whose ratings these are with --user NAME, or pick the column with --column user=NAME."
            )

    def _check_no_ratings(self) -> None:
        """Ratings under a name that we do not know must not all turn into likes."""
        keys = set(map(key, self._table.header))
        if "user" not in self._places and not self.is_site_export and has_any(keys, ITEM_COLUMNS["annotation"][:3]):
            raise InputError(
                f"{self.name} has descriptions, and no readers or ratings. Import it as items, "
                "or take every row as a like with --likes."
            )
        for place, name in enumerate(self._table.header):
            if place not in self._used and may_be_ratings(key(name), islice(self._column(place), 1000)):
                raise InputError(
                    f"{self.name} has no column named 'rating', but {name!r} may hold ratings. "
                    f"Use it with --column rating={name!r}, or take every row as a like with --likes."
                )
        if self.is_site_export:
            raise InputError(
                f"{self.name} is {self.format} without ratings. Import the file that has them, "
                "or take each item that was read or seen as a like with --likes."
            )

    def _find_scale(self, given: Range | None) -> tuple[Range, str]:
        if "rating" not in self._places:
            return given or FIVE_STARS, "events" if "event" in self._places else "likes"
        if given:
            return given, "option"
        if "scale" in self._places:
            return FIVE_STARS, "column"
        if (site := self._table.site) and site.scale:
            return site.scale, "format"
        self._kept = list(self._scan(spellings := Counter[tuple[str, ...]]()))
        return infer_scale(self.name, {cell: rows for (cell,), rows in spellings.items()}, self._first_line_of), "data"

    def _first_line_of(self, rating: str) -> str:
        place = self._places["rating"][0]
        rows = ((line, cells) for line, cells in self._table.read({place}) if not isinstance(cells, BadCell))
        return f"{self._table.unit} {next(line for line, cells in rows if cells[place] == rating)}"

    def _column(self, *places: int) -> Iterator[str]:
        rows = self._table.read(set(places))
        return (cells[place] for _, cells in rows if not isinstance(cells, BadCell) for place in places)

    def __iter__(self) -> Iterator[RatingRow]:
        return (row for batch in self._batches() for row in batch.rows())

    def by_column(self) -> RatingColumns:
        """All the rows in one pass, at 32 bytes each. Values are numbered in order of arrival."""

        def joined(parts: Sequence[Any]) -> Any:
            if isinstance(parts[0], Categorical):
                return Categorical(np.concatenate([part.codes for part in parts]), parts[0].values).compact()
            return np.concatenate(parts)

        return RatingColumns._make(map(joined, zip(*self._batches(), strict=True)))

    def _batches(self) -> Iterator[RatingColumns]:
        """The second half of a pass, which needs the scale."""
        self.unread, self.wanted, self.skipped = 0, [], []
        scores = self._encoder(self._rating, "rating", "scale")
        kept, self._kept = self._kept, []
        for rows, shelves, errors, unrated_errors, time_errors, faults in kept or self._scan():
            if kept:
                self.progress("Reading", int(rows.lines.max(initial=0)), self._table.length)
            score = scores.recode(rows.scores)
            is_unrated = score.where(lambda value: value[0] is None or self.scale_origin == "likes")
            is_listed = is_unrated & shelves.where(lambda shelf: shelf != "read")
            unrated_errors = {row: error for row, error in unrated_errors.items() if is_unrated[row]}
            # Of a row's errors, the last one here is named.
            errors = {**time_errors, **unrated_errors, **scores.errors(score), **errors}
            for line, cause in sorted((faults | {int(rows.lines[row]): errors[row] for row in errors}).items()):
                if isinstance(cause, AmbiguousDate):
                    raise InputError(f"{self.where(line)}: {cause}.")
                self.reject(line, cause)
            is_good = np.ones(len(rows.lines), bool)
            is_good[list(errors)] = False
            rows.events.codes[~is_unrated] = _NO_EVENT
            rows = rows._replace(scores=score)
            wanted = rows.take(is_good & is_listed & shelves.where(lambda shelf: shelf == "wanted"))
            self.wanted += (row._replace(rating=None, event="") for row in wanted.rows())
            self.unread += int((is_good & is_listed).sum())
            yield rows.take(is_good & ~is_listed)
        self.progress("Finishing", 0, None)
        if self._other_readers:
            column, hint = self.columns["user"], suggest(str(self._user), self._other_readers)
            raise InputError(f"{self.name} has no ratings by {self._user!r} in its column {column!r}.{hint}")

    def _scan(self, spellings: Counter[tuple[str, ...]] | None = None) -> Iterator[_Scanned]:
        """The first half of a pass. It counts in `spellings` the rating cells of all readers."""
        readers = self._encoder(self._reader, "user")
        items = self._encoder(self._item, "item", "row_id", *BOOK_COLUMNS)
        written = self._encoder(lambda cells: tuple(cells.values()), "rating", "scale")
        events = self._encoder(self._event, "event")
        statuses = self._encoder(self._status, "read", "shelf")
        events.code("")  # so that it is _NO_EVENT
        is_found = self._user is None
        for lines, columns, faults in self._column_batches():
            who, score = readers.encode(columns, len(lines)), written.encode(columns, len(lines))
            if spellings is not None:
                spellings.update(score.tally())
            if self._user is not None:
                is_own = who.where(self._user.__eq__)
                is_found, is_taken = is_found or bool(is_own.any()), is_own | (who.codes < 0)
                who, score, lines = who[is_taken], score[is_taken], list(compress(lines, is_taken.data))
                columns = {place: list(compress(cells, is_taken.data)) for place, cells in columns.items()}
            what, event = items.encode(columns, len(lines)), events.encode(columns, len(lines))
            times, time_errors = self._times(columns, len(lines))
            rows = RatingColumns(np.array(lines, np.int64), who, what, score, times, event)
            errors = items.errors(what) | self._cut_short(columns) | readers.errors(who)
            shelves = statuses.encode(columns, len(lines))
            yield _Scanned(rows, shelves, errors, events.errors(event), time_errors, faults)
        self._other_readers = [] if is_found else readers.parsed

    def _encoder(self, parse: Callable[[Mapping[int, str]], Value], *names: str) -> Encoder[Value]:
        """For a function that reads only the named columns."""
        return Encoder(sorted({place for name in names for place in self._places.get(name, ())}), parse)

    def _times(self, columns: Mapping[int, list[str]], size: int) -> tuple[NDArray[np.float64], dict[int, Exception]]:
        """Each row's first time, and by row the errors."""
        times, errors, rows = np.full(size, np.nan), dict[int, Exception](), np.arange(size)
        for place in self._places.get("time", ()):
            cells = columns[place] if len(rows) == size else [columns[place][row] for row in rows]
            times[rows], faults = self._dates.read(cells)
            errors |= {int(rows[row]): error for row, error in faults.items()}
            rows = np.setdiff1d(np.flatnonzero(np.isnan(times)), list(errors))
        return times, errors

    def _cut_short(self, columns: Mapping[int, list[str]]) -> dict[int, BadCell]:
        ratings = columns[self._places["rating"][0]] if self._short and "rating" in self._places else ()
        return {row: BadCell("it ends before the rating") for row, cell in enumerate(ratings) if cell is ABSENT}

    def _reader(self, cells: Cells) -> str:
        reader = parse_id(self._book.cell(cells, "user")) if "user" in self._places else self._user
        if not reader:
            raise BadCell(f"the reader (column {self.columns['user']!r}) is empty")
        return reader

    def _item(self, cells: Mapping[int, str]) -> ItemRef:
        check_size(cells.values())
        item_id, row_id = (parse_id(self._book.cell(cells, name)) or None for name in ("item", "row_id"))
        if item_id and self._places.keys().isdisjoint(BOOK_COLUMNS):
            return ItemRef(item_id)
        ref = self._book.ref(cells)
        if item_id or ref.title or ref.goodreads_id:
            return ref._replace(id=item_id, weak_id=ref.weak_id or row_id)  # a bare `id` may only number the rows
        if isbn := parse_id(self._book.cell(cells, "isbn")):
            # Even a faulty ISBN may be a catalogue's id, but junk such as "3" must not be taken for one.
            return ref._replace(id=isbn if len(isbn) >= 9 else f"isbn:{ref.isbn or isbn}")
        raise BadCell("it names no item: its id, ISBN and title are empty")

    def _rating(self, cells: Cells) -> tuple[float | None, Range]:
        if self.scale_origin == "likes":
            return self.scale[1], self.scale
        low, high = scale = self._own_scale(cells) if self.scale_origin == "column" else self.scale
        score = parse_score(cell := self._book.cell(cells, "rating"))
        if score is None or (score.value == 0 < low and score.out_of is None):
            return None, scale
        if not low <= score.value <= high or score.out_of not in (None, high):
            raise BadCell(f"the rating {shown(cell)} is outside the scale {scale_text(scale)}")
        return score.value, scale

    def _event(self, cells: Cells) -> str:
        if self._places.keys().isdisjoint(("rating", "event")):
            return self._only_event
        if any(map(str.isalnum, event := clean(self._book.cell(cells, "event")))) and not is_missing(event):
            return event
        if "rating" not in self._places:
            raise BadCell(f"the event (column {self.columns['event']!r}) is empty")
        return ""

    def _own_scale(self, cells: Cells) -> Range:
        cell = clean(self._book.cell(cells, "scale"))
        try:
            return parse_scale(cell)
        except InputError:
            raise BadCell(f"the scale {shown(cell)} does not read like 1-5") from None

    def _status(self, cells: Cells) -> Status:
        if not (self.is_site_export or "shelf" in self._places):
            return "read"
        if any(not is_missing(cells[place].strip("[] ")) for place in self._places.get("read", ())):
            return "read"
        return status(set(map(key, self._book.cell(cells, "shelf").split(","))), self._table.site)


def read_ratings(
    source: Any,
    user: str | None = None,
    scale: str | Sequence[float] | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    skip_bad: bool = False,
    likes: bool = False,
    event: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> RatingTable:
    """Open a table of ratings or events.

    Iterating over it gives rows with a `line`, `reader`, `item` (an `ItemRef`), `rating`, `time`, `scale` and `event`.

    Args:
        source: A path, a DataFrame, or an iterable of dicts.
        user: Whose ratings they are or, if the source has a column of readers, whose to take.
        scale: The lowest and the highest rating, as `(1, 10)` or "1-10". By default it is inferred.
        columns: The source's names for ours: user, item, rating, event, time, title, authors, isbn and so on.
        skip_bad: Whether to list bad rows in the table's `skipped`, instead of stopping at the first.
        likes: Whether to take every row as a like.
        event: An event, such as "view", to take every row as.
        dates: "dmy", "mdy" or "ymd", for dates that could be read in two ways.
        encoding: The text's encoding. By default it is detected.
        sheet: The sheet of a workbook. By default it is the one whose header fits.
        progress: Called now and then with the stage, the lines done and their rough total, or None. It may raise an
            error to stop. A source whose scale must be inferred is read at once, and any other when it is used.

    Example:
        >>> from relprof.formats import read_ratings
        >>> table = read_ratings([{"user": "ann", "item": "62", "rating": "9/10"}])
        >>> table.scale, [(row.reader, row.item.id, row.rating) for row in table]
        ((1, 10.0), [('ann', '62', 9.0)])
    """
    if user is not None and not (user := str(user).strip()):
        raise InputError("The reader's name is empty.")
    ours = {key(alias): name for name, aliases in RATING_COLUMNS.items() for alias in aliases} | {"id": "item"}
    chosen = {ours.get(key(name), name): theirs for name, theirs in (columns or {}).items()}
    telling = {key(name) for name in (*RATING_COLUMNS["rating"], *RATING_COLUMNS["user"], "event", *chosen.values())}
    table = open_table(
        source, known_keys(chosen.values()), lambda header: not telling.isdisjoint(map(key, header)), encoding, sheet
    )
    return RatingTable(
        table, chosen, user, None if scale is None else parse_scale(scale), likes, dates, skip_bad, event, progress
    )
