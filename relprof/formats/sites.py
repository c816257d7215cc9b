"""The exports of sites and programs, each described as data."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from typing import Literal

from relprof.formats.columns import ITEM_COLUMNS, RATING_COLUMNS, Aliases, aliases, has_any, key

Status = Literal["read", "wanted", "listed"]

_READ_SHELVES = {"read", "alreadyread", "finished", "currentlyreading", "reading", "inprogress", "paused"}
_READ_SHELVES |= {"didnotfinish", "dnf", "abandoned", "unfinished", "stoppedreading"}
_WANTED_SHELVES = {"toread", "wanttoread", "tbr", "planned", "plantoread", "forlater", "wishlist", "watchlist"}


@dataclass(frozen=True)
class Site:
    """A site or program whose export is known by its header or, if it has none, by the shape of its lines."""

    name: str
    marks: str = ""  # columns that other files lack
    columns: Aliases = field(default_factory=dict)  # an export of many readers has the usual ones instead
    scale: tuple[float, float] | None = None
    needs: int = 2  # how many of the marks: not all, since people delete columns
    never: str = "id item_id"  # columns that show a file to be someone's own table
    joint: str | None = None  # between two names
    creators: str = "authors"  # the slot for those names
    unshelved: Status = "listed"  # a row with no rating, of which no date and no shelf says more
    raw: bool = False  # its TSV has no quoting, and is UTF-8 with some characters cut in half
    line: str = ""  # for a file without a header: a pattern whose groups are the columns
    flags: tuple[str, ...] = ()  # the tags for which the 0s and 1s in its last group stand


_GOODREADS = Site(
    "Goodreads",
    "my_rating exclusive_shelf author_l-f additional_authors bookshelves bookshelves_with_positions owned_copies",
    aliases(
        goodreads_id="book_id",
        title="title",
        authors="author author_l-f",
        isbn="isbn13 isbn",
        year="original_publication_year year_published",
        tags="bookshelves",
        rating="my_rating",
        time="date_read date_added",
        shelf="exclusive_shelf bookshelves",
        read="date_read",
    ),
    scale=(1, 5),
    joint="|",
)
_LETTERBOXD = Site(
    "Letterboxd",
    "letterboxd_uri",
    aliases(title="name", year="year", tags="tags", rating="rating", time="watched_date date"),
    scale=(0.5, 5),
    needs=1,
    unshelved="read",
)
_MOVIELENS_GENRES = (
    "|Action|Adventure|Animation|Children's|Comedy|Crime|Documentary|Drama|Fantasy|Film-Noir|Horror|Musical|Mystery|"
    "Romance|Sci-Fi|Thriller|War|Western"
)
SITES = (
    _GOODREADS,
    Site(
        "StoryGraph",
        "isbn/uid read_status last_date_read dates_read moods pace content_warnings",
        aliases(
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
        joint=",",
    ),
    Site(
        "LibraryThing",
        "primary_author secondary_author primary_author_role sort_character entry_date isbns lc_classification",
        aliases(
            site_id="book_id",
            title="title",
            authors="primary_author",
            isbn="isbn isbns",
            year="date",
            tags="tags",
            rating="rating",
            time="date_read entry_date",
            shelf="collections",
            read="date_read",
        ),
        scale=(0.5, 5),
        joint="|",
        unshelved="read",
        raw=True,
    ),
    Site(
        "Calibre",
        "author_sort title_sort uuid identifiers library_name pubdate series_index",
        aliases(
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
        joint=" & ",
    ),
    Site(
        "BookWyrm",
        "author_text remote_id goodreads_key openlibrary_key inventaire_id shelf_date review_cw",
        aliases(
            title="title",
            authors="author_text",
            goodreads_id="goodreads_key",
            isbn="isbn_13 isbn_10",
            rating="rating",
            time="finish_date stopped_date review_published shelf_date start_date",
            shelf="shelf shelf_name",
            read="finish_date stopped_date start_date",
        ),
        scale=(0.5, 5),
        joint=",",
    ),
    Site(
        "Openreads",
        "olid readings favourite book_format has_cover",
        aliases(
            title="title",
            subtitle="subtitle",
            authors="author",
            annotation="description",
            isbn="isbn",
            year="publication_year",
            tags="tags",
            rating="rating",
            time="readings finish_date date_added",
            shelf="status",
            read="finish_date",
            deleted="deleted",
        ),
        scale=(0.5, 5),
        needs=3,
        never="item_id",
    ),
    _LETTERBOXD,
    Site(
        "IMDb",
        "const your_rating title_type",
        aliases(
            id="const",
            item="const",
            title="title",
            authors="directors",
            year="year",
            tags="genres",
            rating="your_rating",
            time="date_rated created",
        ),
        scale=(1, 10),
        joint=",",
        creators="directors",
        unshelved="wanted",  # only a list, such as the watchlist, has unrated rows
    ),
    Site(
        "Zotero",
        "item_type abstract_note manual_tags automatic_tags",
        aliases(
            id="key",
            item="key",
            title="title",
            authors="author",
            annotation="abstract_note",
            isbn="isbn",
            year="publication_year",
            tags="manual_tags automatic_tags",
            time="date_added",
        ),
        joint=";",
        unshelved="read",
    ),
    replace(_GOODREADS, marks="book_id my_rating title", needs=3, never=""),
    replace(
        _LETTERBOXD, marks="date name year rating", needs=4, never="id item item_id movie_id isbn title author authors"
    ),
    Site("Book-Crossing", "user-id isbn book-rating", scale=(1, 10), needs=3, never=""),
    Site("MovieLens", line=r"(?P<user>\d+)\t(?P<item>\d+)\t(?P<rating>[1-5])\t(?P<time>\d{9,10})", scale=(1, 5)),
    Site("MovieLens", line=r"(?P<user>\d+)::(?P<item>\d+)::(?P<rating>[0-5](?:\.[05])?)::(?P<time>\d{9,10})"),
    Site("MovieLens", line=r"(?P<id>\d+)::(?P<title>(?:(?!::).)+)::(?P<genres>[^:]*)"),
    Site(
        "MovieLens",
        line=r"(?P<id>\d+)\|(?P<title>[^|]*)(?:\|[^|]*){3}(?P<genres>(?:\|[01]){19})",
        flags=tuple(_MOVIELENS_GENRES.split("|")),
    ),
)


def recognise(header: Iterable[str]) -> Site | None:
    """The site that wrote a file with this header, if any."""
    keys = set(map(key, header))
    has_readers = has_any(keys, RATING_COLUMNS["user"])
    for site in SITES:
        is_marked = len(keys.intersection(map(key, site.marks.split()))) >= site.needs
        if is_marked and not has_any(keys, site.never.split()) and not (has_readers and site.columns):
            return site
    return None


def status(shelves: Set[str], site: Site | None) -> Status:
    """What the keys of its shelves say of a row that has no rating."""
    if not _READ_SHELVES.isdisjoint(shelves):
        return "read"
    if not _WANTED_SHELVES.isdisjoint(shelves):
        return "wanted"
    return site.unshelved if site and site.columns else "read"


def known_keys(*more: Iterable[str]) -> frozenset[str]:
    """Every column name that means something, by which a header is told from the rows above it."""
    tables = ITEM_COLUMNS, RATING_COLUMNS, *(site.columns for site in SITES)
    groups = [names for table in tables for names in table.values()]
    return frozenset(key(name) for names in (*groups, *more) for name in names)
