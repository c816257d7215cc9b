"""The columns that say which book a row is about. Catalogues and rating files share them."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from relprof.formats.cells import (
    clean,
    is_missing,
    one_line,
    parse_id,
    parse_isbn,
    parse_whole,
    parse_year,
    split_names,
)
from relprof.formats.markup import plain_text
from relprof.formats.sites import Site
from relprof.formats.titles import article_first, split_year

BOOK_COLUMNS = (
    "title",
    "subtitle",
    "authors",
    "isbn",
    "goodreads_id",
    "year",
    "series",
    "series_index",
    "identifiers",
    "site_id",
)

Cells = Sequence[str] | Mapping[int, str]  # of one row, by place

_ISBN = re.compile(r"(?<![\w-])[\d-]{9,16}[\dXx](?![\w-])")  # one of several in a cell


class ItemRef(NamedTuple):
    """All that a row says about which item it means.

    Args:
        id: A catalogue's own id.
        title: The title as written.
        authors: The creators' names.
        isbn: An ISBN of thirteen digits.
        goodreads_id: Goodreads' number for the book.
        year: The year of publication.
        weak_id: What may be the catalogue's id. It is believed only if the rest agrees.

    Example:
        >>> from relprof.formats import read_ratings
        >>> [row] = read_ratings([{"title": "Emma", "author": "Austen, Jane", "rating": 5}], user="me")
        >>> row.item.title, row.item.authors
        ('Emma', ('Jane Austen',))
    """

    id: str | None = None  # a catalogue's own id
    title: str = ""
    authors: tuple[str, ...] = ()
    isbn: str | None = None  # thirteen digits
    goodreads_id: str | None = None
    year: int | None = None
    weak_id: str | None = None  # may be the catalogue's id: believe it only if the rest agrees

    def derived_id(self) -> str:
        """An id for the item if no catalogue has it: the same every time, and unlike any catalogue's own ids."""
        if self.goodreads_id:
            return f"goodreads:{self.goodreads_id}"
        if self.isbn:
            return f"isbn:{self.isbn}"
        remake = (str(self.year),) if self.year else ()  # beside an author, a year may only date the edition
        words = "\n".join((self.title, *(self.authors[:1] or remake))).casefold()
        return f"title:{hashlib.sha256(words.encode(errors='replace')).hexdigest()[:12]}"


class BookCells:
    """Reads the identifying cells of a row, in the manner of the site that wrote it."""

    def __init__(self, places: Mapping[str, list[int]], site: Site | None) -> None:
        self.places = places
        self.site = site

    def cell(self, cells: Cells, name: str) -> str:
        return cells[self.places[name][0]] if name in self.places else ""

    def title(self, cells: Cells) -> str:
        title = " ".join(plain_text(clean(self.cell(cells, "title"))).split())
        if "authors" not in self.places:  # an author's yearly volumes have nothing else to tell them apart
            undated, year = split_year(title)
            title = undated if year and year == self.year(cells) else title
        title = article_first(title)
        if title and "subtitle" in self.places and (subtitle := one_line(self.cell(cells, "subtitle"))):
            title = f"{title}: {subtitle}"
        series = "series" in self.places and one_line(self.cell(cells, "series"))
        if not title or not series or is_missing(series) or f"({series}" in title:
            return title
        number = clean(self.cell(cells, "series_index")).replace(",", ".")
        if re.fullmatch(r"\d+(\.\d+)?", number):
            return f"{title} ({series}, #{float(number):g})"
        if found := re.fullmatch(r"(.*[^, ]),? ?(#\d+(?:\.\d+)?)", series):
            return f"{title} ({found[1]}, {found[2]})"
        return f"{title} ({series}, #1)"

    def authors(self, cells: Cells) -> tuple[str, ...]:
        cell = self.cell(cells, "authors")
        if self.site and cell.strip() == "Unknown":
            return ()
        return split_names(cell, joint=self.site.joint if self.site else None)

    def isbn(self, cells: Cells) -> str | None:
        for place in self.places.get("isbn", ()):
            for text in (cells[place], *_ISBN.findall(cells[place])):
                if isbn := parse_isbn(text):
                    return isbn
        return parse_isbn(written) if (written := self._identifier(cells, "isbn")) else None

    def goodreads_id(self, cells: Cells) -> str | None:
        number = parse_whole(self.cell(cells, "goodreads_id") or self._identifier(cells, "goodreads"))
        return str(number) if number else None

    def year(self, cells: Cells) -> int | None:
        years = (parse_year(cells[place]) for place in self.places.get("year", ()))
        return next(filter(None, years), None) or split_year(self.cell(cells, "title").strip())[1]

    def site_id(self, cells: Cells) -> str | None:
        """The id that a site gave the row, under the site's name so that it cannot be taken for a catalogue's."""
        own = parse_id(self.cell(cells, "site_id"))
        return f"{self.site.name.lower()}:{own}" if own and self.site else None

    def ref(self, cells: Cells) -> ItemRef:
        return ItemRef(
            title=self.title(cells),
            authors=self.authors(cells),
            isbn=self.isbn(cells),
            goodreads_id=self.goodreads_id(cells),
            year=self.year(cells),
            weak_id=self.site_id(cells),
        )

    def _identifier(self, cells: Cells, scheme: str) -> str:
        """One of Calibre's identifiers, which read `isbn:123,goodreads:45`."""
        found = "identifiers" in self.places and re.search(rf"\b{scheme}:([^,\s]+)", self.cell(cells, "identifiers"))
        return found[1] if found else ""
