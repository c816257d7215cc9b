"""Which column holds what: the usual names, and the headers of the sites' exports."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from relprof.errors import InputError, suggest

Aliases = Mapping[str, Sequence[str]]


def key(name: str) -> str:
    """A column's name without its case, spaces and punctuation: `User-ID`, `userId` and `user_id` are one name."""
    return re.sub(r"[\W_]+", "", name).casefold()


def _aliases(**names: str) -> dict[str, list[str]]:
    return {ours: theirs.split() for ours, theirs in names.items()}


_ITEM_IDS = "item_id book_id movie_id product_id article_id paper_id doc_id document_id sku asin"
_BOOK = _aliases(
    title="title book_title movie_title product_title item_title product_name book_name item_name",
    authors="authors author book_author book_authors author_name author_names author(s) creator creators writer",
    isbn="isbn13 isbn isbn10",
    goodreads_id="goodreads_id goodreads_book_id",
    year="year original_publication_year publication_year year_of_publication year_published publication_date",
    series="series series_name",
    series_index="series_index series_number",
)
# The first name that a file has wins.
ITEM_COLUMNS = _BOOK | _aliases(
    id=f"id {_ITEM_IDS} item goodreads_id goodreads_book_id isbn isbn13 isbn10",
    title=" ".join(_BOOK["title"]) + " name",
    annotation="annotation description book_description abstract plot synopsis summary overview blurb body text "
    "comments",
    tags="tags genres genre categories category subjects keywords shelves",
)
RATING_COLUMNS = _BOOK | _aliases(
    user="user_id user reader_id reader username customer_id customer member_id member reviewer_id patron_id",
    item=f"{_ITEM_IDS} item book movie product",
    row_id="id",
    scale="scale",
    rating="rating my_rating book_rating user_rating star_rating stars score overall liked like",
    time="time timestamp rated_at date_rated date_read date datetime created_at purchased_at purchase_date order_date",
)


@dataclass(frozen=True)
class Site:
    """A site or program whose export is known by its header."""

    name: str
    marks: str  # columns that other files lack; people delete columns, so any two will do
    columns: Aliases = field(default_factory=dict)
    scale: tuple[float, float] = (1, 5)
    never: str = "id item_id"  # columns that show a file to be someone's own table


# Of each name in MERGED, every column that a file has is read.
MERGED = ("isbn", "year", "time", "read")

GOODREADS = Site(
    "Goodreads",
    "my_rating exclusive_shelf author_l-f additional_authors bookshelves bookshelves_with_positions owned_copies",
    _aliases(
        goodreads_id="book_id",
        title="title",
        authors="author author_l-f",
        isbn="isbn13 isbn",
        year="original_publication_year year_published",
        tags="bookshelves",
        rating="my_rating",
        time="date_read date_added",
        shelf="exclusive_shelf",
        read="date_read",
    ),
)
STORYGRAPH = Site(
    "StoryGraph",
    "isbn/uid read_status last_date_read dates_read moods pace content_warnings",
    _aliases(
        title="title",
        authors="authors author",
        isbn="isbn/uid isbn",
        tags="tags",
        rating="star_rating",
        time="last_date_read date_added",
        shelf="read_status",
        read="last_date_read",
    ),
    scale=(0.25, 5),
)
LIBRARYTHING = Site(
    "LibraryThing",
    "primary_author secondary_author primary_author_role sort_character entry_date isbns lc_classification",
    _aliases(
        site_id="book_id",
        title="title",
        authors="primary_author",
        isbn="isbn",
        year="date",
        tags="tags",
        rating="rating",
        time="date_read entry_date",
        shelf="collections",
        read="date_read",
    ),
    scale=(0.5, 5),
)
CALIBRE = Site(
    "Calibre",
    "author_sort title_sort uuid identifiers library_name pubdate series_index",
    _aliases(
        site_id="uuid id",
        title="title",
        authors="authors",
        annotation="comments",
        isbn="isbn",
        identifiers="identifiers",
        year="pubdate",
        series="series",
        series_index="series_index",
        tags="tags",
        rating="rating",
        time="timestamp",
    ),
    scale=(0.5, 5),
    never="item_id book_id description annotation abstract plot",
)
SITES = (GOODREADS, STORYGRAPH, LIBRARYTHING, CALIBRE)


def has_any(keys: set[str], names: Iterable[str]) -> bool:
    return not keys.isdisjoint(map(key, names))


def recognise(header: Iterable[str]) -> Site | None:
    """The site that wrote a file with this header, if any."""
    keys = set(map(key, header))
    if has_any(keys, RATING_COLUMNS["user"]):
        return None  # an export is one person's
    for site in SITES:
        if len(keys & set(map(key, site.marks.split()))) >= 2 and not has_any(keys, site.never.split()):
            return site
    if {"bookid", "myrating", "title"} <= keys:
        return GOODREADS
    return None


def known_keys(*more: Iterable[str]) -> frozenset[str]:
    """Every column name that means something, by which a header is told from the rows above it."""
    groups = [
        names for table in (ITEM_COLUMNS, RATING_COLUMNS, *(s.columns for s in SITES)) for names in table.values()
    ]
    return frozenset(key(name) for names in (*groups, *more) for name in names)


def check_choices(chosen: Iterable[str], ours: Sequence[str]) -> None:
    for name in chosen:
        if name not in ours:
            raise InputError(f"relprof reads no column as {name!r}.{suggest(name, ours)} It reads {', '.join(ours)}.")


def locate(file: str, header: Sequence[str], aliases: Aliases, chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """Where each of our columns is in a header, best first. `chosen` holds the user's own choices."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(header):
        places.setdefault(key(name), []).append(place)

    def place_of(name: str) -> int:
        found = places[key(name)]
        if len(found) > 1:
            found = [place for place in found if header[place] == name] if name in chosen.values() else found
        if len(found) != 1:
            raise InputError(f"{file} has more than one column named {name!r}. Rename or remove all but one.")
        return found[0]

    located = {}
    for ours, theirs in chosen.items():
        if key(theirs) not in places:
            raise InputError(f"{file} has no column {theirs!r}.{suggest(theirs, header)} {listing(header)}")
        located[ours] = [place_of(theirs)]
    for ours, names in aliases.items():
        present = [name for name in names if key(name) in places]
        if present and ours not in located:
            located[ours] = [place_of(name) for name in (present if ours in MERGED else present[:1])]
    return located


def listing(header: Sequence[str]) -> str:
    """A sentence that shows a header, for an error message."""
    names = [repr(name[:40]) for name in header if name]
    if not names:
        return "It has no columns."
    return f"Its columns are {', '.join(names[:30])}{' and more' if len(names) > 30 else ''}."
