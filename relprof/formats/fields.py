"""What an item's other columns hold, judged from their names and their cells."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from relprof.formats.cells import (
    BadCell,
    ListCell,
    clean,
    is_missing,
    parse_number,
    parse_yes_or_no,
    shown,
    split_names,
)
from relprof.formats.table import Table

YES_OR_NO = "yes-or-no"
NUMERIC: dict[str, Callable[[str], Any]] = {YES_OR_NO: parse_yes_or_no, "number": parse_number}

_SAMPLE = 2_000  # rows that a kind is judged from
_FEW = 20  # cells; so few may all differ by chance
_MOST = 0.9  # of a column's cells
_PROSE = 4  # words, from which a cell is no label


def _named(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|_)(?:{words.replace(' ', '|')})s?(?:_\d+)?$")


_PERSONAL = re.compile(
    r"(?:my|your)_\w+|(?:private|personal)_notes?|review|review_text|spoiler|read_count|read_status|owned_copies"
    r"|(?:last_)?dates?_read|exclusive_shelf|bookshelves\w*|recommended_(?:for|by)|original_purchase_\w+"
)
_PERSONAL_OF_BOOKS = re.compile(rf"{_PERSONAL.pattern}|notes?|shelf|read|date_added")
_PUBLIC = _named("publisher binding page page_count language runtime_min")  # of one person's export
_IDS = _named(r"id uuid guid sku code key ean upc gtin mpn asin isbn\d* issn doi barcode zip phone index unnamed")
_DATES = _named("date time timestamp at created updated modified")
_RATINGS = re.compile(r"rating|stars|liked?")
_MAKERS = _named(
    "brand manufacturer maker vendor seller supplier publisher studio designer artist author director writer "
    "composer producer actor cast narrator translator illustrator editor"
)
_URL = re.compile(r"(?i)(?:[a-z]+://|www\.|/)\S+|\S+@\S+\.\w+|\S+\.(?:jpe?g|png|gif|webp|svg|pdf|html?)")
_DATE = re.compile(r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d? [A-Za-z]{3,9} \d{4})(?:[T ].*)?")
_LONG_CODE = re.compile(r"0\d+|\d{12,}")


class Field(NamedTuple):
    """A column beside the usual ones."""

    place: int
    kind: str
    why_kept: str = ""  # why nothing should be learned from it, such as "URLs"

    def value(self, cells: Sequence[str]) -> Any:
        """What an item keeps of it when it is no slot. Text stays as it was written."""
        cell = cells[self.place]
        if isinstance(cell, ListCell):
            return cell.parts or None
        return NUMERIC[self.kind](cell) if self.kind in NUMERIC else clean(cell) or None


def field_name(column: str) -> str:
    """`In Stock?` and `inStock` are both `in_stock`."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", column)).strip("_").lower()


def other_fields(table: Table, used: Collection[int], taken: Collection[str], are_books: bool) -> dict[str, Field]:
    """The columns that are not `used`, under names that are not `taken`. One reader's notes and habits are left out."""
    is_export = bool(table.site and table.site.columns)
    personal = _PERSONAL_OF_BOOKS if are_books else _PERSONAL
    places: dict[str, int] = {}
    for place, name in enumerate(map(field_name, table.header)):
        if name and place not in used and not personal.fullmatch(name) and (not is_export or _PUBLIC.search(name)):
            names = (name, *(f"{name}_{n}" for n in range(2, len(table.header) + 2)))
            places[next(each for each in names if each not in taken and each not in places)] = place
    if not places:
        return {}
    sample = [cells for _, cells in islice(_good_rows(table, places.values()), _SAMPLE)]
    fields = {name: Field(place, *infer_kind(name, [row[place] for row in sample])) for name, place in places.items()}
    fields |= _non_numeric(table, {name: field for name, field in fields.items() if field.kind in NUMERIC})
    return {
        name: field._replace(why_kept="not learned from an export") if is_export else field
        for name, field in fields.items()
    }


def infer_kind(name: str, column: Sequence[str]) -> tuple[str, str]:
    """A column's kind, and if nothing should be learned from it, why."""
    cells = [
        cell
        for cell in (each if isinstance(each, ListCell) else clean(each) for each in column)
        if not is_missing(cell)
    ]

    def mostly(test: Callable[[str], Any]) -> bool:
        return sum(bool(test(cell)) for cell in cells) >= _MOST * len(cells)

    if not cells:
        return "text", "empty"
    if any(isinstance(cell, ListCell) for cell in cells):
        is_links = mostly(lambda cell: all(map(_URL.fullmatch, split_names(cell, "tags"))))
        why = "ids" if _IDS.search(name) else "URLs" * is_links
        return "names" if _MAKERS.search(name) else "tags", why
    if mostly(_URL.fullmatch):
        return "text", "URLs"
    if (
        mostly(_DATE.fullmatch)
        or name.startswith("date_")
        or (_DATES.search(name) and mostly(re.compile(r"\d{8}").match))
    ):
        return "text", "dates"
    if _IDS.search(name):
        return "text", "ids"
    if mostly(str.isdecimal) and any(map(_LONG_CODE.fullmatch, cells)):
        return "text", "codes"
    for kind, parse in NUMERIC.items():
        if mostly(partial(_parses, parse)) and (kind != YES_OR_NO or _is_two_valued(cells)):
            return kind, "may be one reader's ratings" if _RATINGS.fullmatch(name) else ""
    if _MAKERS.search(name):
        return "names", ""
    labels = [label for cell in cells for label in split_names(cell, "tags")]
    words = sum(len(label.split()) for label in labels) / max(len(labels), 1)
    is_varied = len(set(labels)) > _MOST * len(labels)
    if words >= _PROSE or (is_varied and len(cells) >= _FEW and words >= 2):
        return "text", ""
    if is_varied and (len(cells) >= _FEW or mostly(re.compile(r"\S*\d\S*").fullmatch)):
        return "text", "codes"
    return "tags", ""


def _is_two_valued(cells: Iterable[str]) -> bool:
    """A count is often 0 or 1, but not always."""
    digits = {cell for cell in cells if cell.isdecimal()}
    return digits in (set(), {"0", "1"})


def _parses(parse: Callable[[str], Any], cell: str) -> bool:
    try:
        parse(cell)
    except BadCell:
        return False
    return True


def _non_numeric(table: Table, numeric: Mapping[str, Field]) -> dict[str, Field]:
    """Those in which some cell of the whole file does not fit. They are kept as text, so that it is not lost."""
    found: dict[str, Field] = {}
    for line, cells in _good_rows(table, (field.place for field in numeric.values())) if numeric else ():
        for name, field in numeric.items():
            if name not in found and not _parses(NUMERIC[field.kind], cells[field.place]):
                why = f"{table.unit} {line} has {shown(cells[field.place])}, which is no {field.kind}"
                found[name] = Field(field.place, "text", why)
    return found


def _good_rows(table: Table, places: Iterable[int]) -> Iterable[tuple[int, Sequence[str]]]:
    return ((line, cells) for line, cells in table.read(set(places)) if not isinstance(cells, BadCell))
