"""Read a catalogue: one plain dict per item."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from relprof.errors import InputError
from relprof.formats.books import BOOK_COLUMNS, BookCells
from relprof.formats.cells import (
    BadCell,
    check_size,
    clean,
    is_missing,
    parse_id,
    shown,
    split_names,
)
from relprof.formats.columns import (
    ITEM_COLUMNS,
    MERGED,
    RATING_COLUMNS,
    check_choices,
    has_any,
    key,
    listing,
    locate,
)
from relprof.formats.fields import NUMERIC, YES_OR_NO, field_name, other_fields
from relprof.formats.markup import plain_text
from relprof.formats.sites import known_keys, recognise
from relprof.formats.sources import open_table
from relprof.formats.table import ABSENT, Table, TableReader

Slots = Iterable[str] | Mapping[str, str]

KINDS = ("text", "names", "tags", "number", YES_OR_NO)
USUAL_SLOTS = {"title": "text", "authors": "names", "annotation": "text", "tags": "tags"}
_KNOWN_KINDS = USUAL_SLOTS | {"year": "number"}
DETAILS = ("isbn", "goodreads_id", "year")
MOST_INFERRED = 40  # slots


def slot_kinds(slots: Slots) -> dict[str, str]:
    """Slots as a mapping of name to kind. In a list, `year` is a number and an unusual slot is text."""
    if isinstance(slots, Mapping):
        kinds = dict(slots)
    else:
        kinds = {name: _KNOWN_KINDS.get(name, "text") for name in ([slots] if isinstance(slots, str) else slots)}
    if not kinds:
        raise InputError("A catalogue needs at least one slot.")
    for name, kind in kinds.items():
        if not isinstance(name, str) or not name.strip() or name == "id":
            raise InputError(f"{name!r} cannot be the name of a slot.")
        if kind not in KINDS:
            raise InputError(f"The slot {name!r} has the kind {kind!r}. The kinds are {', '.join(KINDS)}.")
        if kind in NUMERIC and name in ("title", "authors", "series"):
            raise InputError(f"The slot {name!r} cannot hold a {kind}.")
    if "description" in kinds and "annotation" not in kinds:
        return {"annotation" if name == "description" else name: kind for name, kind in kinds.items()}
    return kinds


class ItemTable(TableReader):
    """The items of one source.

    An item is a dict of "id", every slot (a string for text, a tuple of strings for names or tags, else a number, a
    bool or None), and whichever of the `kept` fields the row has. An "isbn" has thirteen digits.
    """

    def __init__(self, table: Table, slots: dict[str, str] | None, chosen: Mapping[str, str], skip_bad: bool) -> None:
        site = table.site if table.site and table.site.columns else None
        self._creators = site.creators if site and "authors" not in {*(slots or ()), *chosen} else "authors"
        usual = {**site.columns, self._creators: site.columns.get("authors", ())} if site else ITEM_COLUMNS
        default = {self._creators if slot == "authors" else slot: kind for slot, kind in USUAL_SLOTS.items()}
        wanted = "id", "deleted", *BOOK_COLUMNS, *default, *(slots or ()), *chosen
        aliases = {name: usual.get(name, ()) for name in wanted}
        for name in slots or ():
            aliases[name] = [name, *aliases[name]]
        check_choices(chosen, [*ITEM_COLUMNS, *(slots or ())])
        merged = (*MERGED, "tags") if site and "tags" not in map(key, table.header) else MERGED
        places = locate(table.name, table.header, aliases, chosen, merged)
        for name in default.keys() - {"title", *(slots or default), *chosen}:  # its column may be another slot's
            if any(places.get(name) == places.get(slot) for slot in slots or ()):
                places.pop(name, None)
        used = {place for found in places.values() for place in found}
        self._others = other_fields(table, used, {*ITEM_COLUMNS, *places}, "authors" in places)
        super().__init__(table, places | {name: [field.place] for name, field in self._others.items()}, skip_bad)
        self.is_site_export &= "id" not in chosen
        self._book = BookCells(self._places, site)
        self._usual = {name: kind for name, kind in default.items() if name in self._places}
        self._is_inferred = slots is None
        self.slots = slots or self._usual | self._inferred_slots()
        if "year" in self.slots and "title" in self.columns:
            self.columns.setdefault("year", self.columns["title"])
        self._check_columns()

    def _inferred_slots(self) -> dict[str, str]:
        """The year of a book, or of an item with only the usual columns, is learned from only on request."""
        is_dated = "year" in self._places and "authors" not in self._places and not self.is_site_export
        found = [(name, field.kind) for name, field in self._others.items() if not field.why_kept]
        return dict(found[:MOST_INFERRED]) | ({"year": "number"} if is_dated and found else {})

    @property
    def kept(self) -> dict[str, str]:
        """The fields that items keep and nothing is learned from, each with the reason if it is not plain."""
        known = dict.fromkeys((name for name in (*self._usual, *DETAILS) if name in self._places), "")
        others = {name: field.why_kept * self._is_inferred for name, field in self._others.items()}
        return {name: why for name, why in (known | others).items() if name not in self.slots}

    def conform(self, slots: Mapping[str, str], kept: Container[str]) -> None:
        """Read columns as a catalogue has them already, whatever this file's own cells suggest."""
        for ours in [name for name in self._usual if self._is_inferred and name not in slots]:
            if (own := field_name(self.columns[ours])) in slots:  # `category`, where that is a slot of its own
                self._places[own], self.columns[own] = self._places[ours], self.columns[ours]
                del self._usual[ours], self.slots[ours]
                self.slots[own] = slots[own]
        for name in (*self._usual, *self._others, *["year"] * ("year" in self._places)):
            if name in slots and (self._is_inferred or name in self.kept):
                self.slots = self.slots | {name: slots[name]}
            elif name in kept and self._is_inferred:
                self.slots = {slot: kind for slot, kind in self.slots.items() if slot != name}

    def _check_columns(self) -> None:
        header = self._table.header
        has = listing(header)
        if self._is_inferred and not self._usual and has_any(set(map(key, header)), RATING_COLUMNS["user"]):
            raise InputError(f"{self.name} has readers, and nothing that describes an item. Import it as ratings.")
        if "id" not in self._places and not self.is_site_export:
            raise InputError(f"{self.name} has no id column. {has} Pick one with --column id=NAME.")
        if not self.slots:
            advice = " Pick some with --slot." * bool(self.left_out or self._others)
            raise InputError(f"{self.name} has no slot: no title, authors, description or tags. {has}{advice}")
        for slot in self.slots:
            if slot not in self.columns:
                raise InputError(f"{self.name} has no column for the slot {slot!r}. {has}")

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (item for _, item in self.numbered())

    def numbered(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each item with its line."""
        first_lines: dict[str, int] = {}
        self.skipped = []
        for line, cells in self._rows(self.reject):
            try:
                check_size(cells)
                if len(cells) > 1 and cells[1] is ABSENT:
                    raise BadCell(f"it has one cell, {shown(cells[0])}, and the header has {len(cells)}")
                item = self._item(cells)
                if (first := first_lines.setdefault(item["id"], line)) != line:
                    raise BadCell(f"duplicate id {item['id']!r}, first used on {self._table.unit} {first}")
            except BadCell as cause:
                self.reject(line, cause)
            else:
                yield line, item

    def _item(self, cells: Sequence[str]) -> dict[str, Any]:
        book = self._book
        item: dict[str, Any] = {"id": self._id(cells)}
        if "title" in self._places:
            item["title"] = book.title(cells)
        for detail in DETAILS:
            if value := getattr(book, detail)(cells):
                item[detail] = value
        for name, field in self._others.items():
            if name not in self.slots and (value := field.value(cells)) is not None:
                item[name] = value
        for slot, kind in (self._usual | self.slots).items():
            if (slot, kind) == (self._creators, "names"):
                item[slot] = book.authors(cells)
            elif kind in NUMERIC:
                item[slot] = self._number(cells, slot, kind)
            elif kind != "text":
                parts = [split_names(cells[place], kind) for place in self._places[slot]]
                item[slot] = tuple(dict.fromkeys(chain(*parts)))
            elif slot != "title":
                item[slot] = _text(book.cell(cells, slot))
        return item

    def _number(self, cells: Sequence[str], slot: str, kind: str) -> float | None:
        cell = self._book.cell(cells, slot)
        if slot == "year" and ((year := self._book.year(cells)) or self._is_inferred or any(map(str.isdecimal, cell))):
            return year  # it may come from a date, and some sites write a year of their own for "unknown"
        try:
            return NUMERIC[kind](cell)
        except BadCell as cause:
            raise BadCell(f"{cause} (column {self.columns[slot]!r})") from None

    def _id(self, cells: Sequence[str]) -> str:
        if "id" not in self._places:
            ref = self._book.ref(cells)
            if not ref.title:
                raise BadCell("the title is empty")
            return ref.weak_id or ref.derived_id()
        if not (item_id := parse_id(self._book.cell(cells, "id"))):
            raise BadCell(f"the id (column {self.columns['id']!r}) is empty")
        return item_id


def _text(cell: str) -> str:
    text = plain_text(clean(cell))
    return "" if is_missing(text) else text.replace("\r\n", "\n").replace("\r", "\n")


def _may_list_items(header: Sequence[str]) -> bool:
    keys = set(map(key, header))
    has = {ours for ours, names in (RATING_COLUMNS | ITEM_COLUMNS).items() if has_any(keys, names)}
    return "user" not in has and (recognise(header) is not None or ("id" in has and len(header) > 1))


def read_items(
    source: Any,
    slots: Slots | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    skip_bad: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
) -> ItemTable:
    """Open a table of items. Iterating over it gives a dict for each, with its `id`.

    Args:
        source: A path, a DataFrame, or an iterable of dicts.
        slots: The fields to learn from, as for `Catalog`. By default each column's kind is inferred.
        columns: The source's names for ours, such as `{"id": "Code"}`.
        skip_bad: Whether to list bad rows in the table's `skipped`, instead of stopping at the first.
        encoding: The text's encoding. By default it is detected.
        sheet: The sheet of a workbook. By default it is the one whose header fits.

    Example:
        >>> from relprof.formats import read_items
        >>> list(read_items([{"Code": "b1", "Name": "Emma"}], columns={"id": "Code"}))
        [{'id': 'b1', 'title': 'Emma'}]
    """
    kinds = None if slots is None else slot_kinds(slots)
    chosen = {"annotation" if ours == "description" else ours: theirs for ours, theirs in (columns or {}).items()}
    table = open_table(source, known_keys(kinds or (), chosen.values()), _may_list_items, encoding, sheet)
    return ItemTable(table, kinds, chosen, skip_bad)
