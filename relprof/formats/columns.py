"""Which column holds what, by the usual names."""

import re
from collections.abc import Iterable, Mapping, Sequence

from relprof.errors import InputError, suggest

Aliases = Mapping[str, Sequence[str]]


def key(name: str) -> str:
    """A column's name without its case, spaces and punctuation: `User-ID`, `userId` and `user_id` are one name."""
    return re.sub(r"[\W_]+", "", name).casefold()


def is_custom(name: str) -> bool:
    """Calibre marks the columns that its user added, so that `#comments` is not `comments`."""
    return name.startswith("#")


def aliases(**names: str) -> dict[str, list[str]]:
    return {ours: theirs.split() for ours, theirs in names.items()}


_ITEM_IDS = "item_id book_id movie_id product_id article_id paper_id doc_id document_id sku asin"
_BOOK = aliases(
    title="title book_title movie_title product_title item_title product_name book_name item_name",
    authors="authors author book_author book_authors author_name author_names author(s) creator creators writer "
    "author_text",
    isbn="isbn13 isbn isbn10",
    goodreads_id="goodreads_id goodreads_book_id",
    year="year original_publication_year publication_year year_of_publication year_published publication_date",
    series="series series_name",
    series_index="series_index series_number",
)
# The first name that a file has wins.
ITEM_COLUMNS = _BOOK | aliases(
    id=f"id {_ITEM_IDS} item goodreads_id goodreads_book_id isbn isbn13 isbn10",
    title=" ".join(_BOOK["title"]) + " name",
    annotation="annotation description book_description abstract plot synopsis summary overview blurb body text "
    "comments",
    tags="tags genres genre categories category subjects keywords shelves",
)
RATING_COLUMNS = _BOOK | aliases(
    user="user_id user reader_id reader username customer_id customer member_id member reviewer_id patron_id "
    "visitor_id client_id shopper_id",
    item=f"{_ITEM_IDS} item book movie product",
    row_id="id",
    scale="scale",
    event="event event_type event_name action action_type interaction interaction_type behavior behavior_type",
    shelf="shelf exclusive_shelf bookshelf read_status reading_status status",
    rating="rating my_rating your_rating book_rating user_rating star_rating stars score overall liked like",
    time="time timestamp rated_at date_rated date_read date datetime created_at purchased_at purchase_date order_date "
    "event_time event_timestamp event_date",
)


# Of each of these, every column that a file has is read.
MERGED = ("isbn", "year", "time", "read")


def has_any(keys: set[str], names: Iterable[str]) -> bool:
    return not keys.isdisjoint(map(key, names))


def check_choices(chosen: Iterable[str], ours: Sequence[str]) -> None:
    for name in chosen:
        if name not in ours:
            raise InputError(f"relprof reads no column as {name!r}.{suggest(name, ours)} It reads {', '.join(ours)}.")


def locate(
    file: str, header: Sequence[str], usual: Aliases, chosen: Mapping[str, str], merged: Sequence[str] = MERGED
) -> dict[str, list[int]]:
    """Where each of our columns is in a header, best first. `chosen` holds the user's own choices."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(header):
        places.setdefault(key(name), []).append(place)

    def place_of(name: str) -> int:
        found = places[key(name)]
        if len(found) > 1 and name in chosen.values():
            found = [place for place in found if header[place] == name]
        elif len(found) > 1:
            found = [place for place in found if not is_custom(header[place])]
        if len(found) != 1:
            raise InputError(f"{file} has more than one column named {name!r}. Rename or remove all but one.")
        return found[0]

    located = {}
    for ours, theirs in chosen.items():
        if key(theirs) not in places:
            raise InputError(f"{file} has no column {theirs!r}.{suggest(theirs, header)} {listing(header)}")
        located[ours] = [place_of(theirs)]
    for ours, names in usual.items():
        present = [name for name in names if key(name) in places]
        if present and ours not in located:
            located[ours] = [place_of(name) for name in (present if ours in merged else present[:1])]
    return located


def listing(header: Sequence[str]) -> str:
    """A sentence that shows a header, for an error message."""
    return f"Its columns are {names_of(header)}." if any(header) else "It has no columns."


def names_of(columns: Sequence[str]) -> str:
    names = [repr(name[:40]) for name in columns if name]
    return ", ".join(names[:50]) + " and more" * (len(names) > 50)
