"""Read ratings: one plain record per row, from a table, a log of events or a site's export."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from relprof.errors import InputError, suggest
from relprof.formats.books import BOOK_COLUMNS, BookCells, ItemRef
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
from relprof.formats.table import ABSENT, Reading, Table
from relprof.formats.times import AmbiguousDate, Clock

NAMING = ("item", "title", "isbn", "goodreads_id")


class RatingRow(NamedTuple):
    line: int
    reader: str
    item: ItemRef
    rating: float | None  # None for a book that was read but not rated
    time: float | None  # seconds since 1970
    scale: Range
    event: str = ""  # what happened, if the row is no rating


class RatingTable(Reading):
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
        self._book = BookCells(places, site)
        self._user = user
        self._clock = Clock(lambda: self._column(*places["time"]), dates)
        self.unread = 0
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
        return infer_scale(self.name, self._column(*self._places["rating"]), self._first_line_of), "data"

    def _first_line_of(self, rating: str) -> str:
        place = self._places["rating"][0]
        rows = ((line, cells) for line, cells in self._table.read({place}) if not isinstance(cells, BadCell))
        return f"{self._table.unit} {next(line for line, cells in rows if cells[place] == rating)}"

    def _column(self, *places: int) -> Iterator[str]:
        rows = self._table.read(set(places))
        return (cells[place] for _, cells in rows if not isinstance(cells, BadCell) for place in places)

    def __iter__(self) -> Iterator[RatingRow]:
        self.unread, self.wanted = 0, []
        # Readers, items and ratings repeat, so each distinct spelling is parsed once.
        reader_of = self._remembered(["user"], self._reader)
        item_of = self._remembered(["item", "row_id", *BOOK_COLUMNS], self._item)
        rating_of = self._remembered(["rating", "scale"], self._rating)
        event_of = self._remembered(["event"], self._event)
        time_places, seconds = self._places.get("time", ()), self._clock.seconds
        only, others, found = self._user, set(), False
        shelved = self.is_site_export or "shelf" in self._places
        for line, cells in self._rows():
            try:
                reader = reader_of(cells)
                if only is not None and reader != only:
                    others.add(reader)
                    continue
                found = True
                if cells[-1] is ABSENT and self._book.cell(cells, "rating") is ABSENT:
                    raise BadCell("it ends before the rating")
                item, (rating, scale) = item_of(cells), rating_of(cells)
                event = event_of(cells) if (is_unrated := rating is None or self.scale_origin == "likes") else ""
                is_in_doubt = shelved and is_unrated
                state = self._status(cells) if is_in_doubt else "read"
                time = None
                for place in time_places:
                    if (time := seconds(cells[place])) is not None:
                        break
                row = RatingRow(line, reader, item, rating, time, scale, event)
            except BadCell as cause:
                self.reject(line, cause)
            except AmbiguousDate as cause:
                raise InputError(f"{self.where(line)}: {cause}.") from None
            else:
                if state == "read":
                    yield row
                    continue
                self.unread += 1
                if state == "wanted":
                    self.wanted.append(row._replace(rating=None, event=""))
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
        check_size(cells)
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

    def _event(self, cells: Sequence[str]) -> str:
        if self.scale_origin == "likes":
            return self._only_event
        if any(map(str.isalnum, event := clean(self._book.cell(cells, "event")))) and not is_missing(event):
            return event
        if self.scale_origin == "events":
            raise BadCell(f"the event (column {self.columns['event']!r}) is empty")
        return ""

    def _own_scale(self, cells: Sequence[str]) -> Range:
        cell = clean(self._book.cell(cells, "scale"))
        try:
            return parse_scale(cell)
        except InputError:
            raise BadCell(f"the scale {shown(cell)} does not read like 1-5") from None

    def _status(self, cells: Sequence[str]) -> Status:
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
) -> RatingTable:
    """Open ratings: a path, any DataFrame, or an iterable of dicts.

    `user` says whose they are or, if the source has a column of readers, whose to take. `columns` maps our names (user,
    item, rating, event, time, title, authors, isbn) to the source's. `likes` takes every row as a like, and `event` as
    that event. `dates` is "dmy", "mdy" or "ymd".
    With `skip_bad`, bad rows are listed in `skipped` instead of raising.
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
        table, chosen, user, None if scale is None else parse_scale(scale), likes, dates, skip_bad, event
    )
