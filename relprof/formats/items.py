"""Read a catalogue: one plain dict per item."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from relprof.errors import InputError
from relprof.formats.books import BookCells
from relprof.formats.cells import BadCell, clean, is_missing, parse_id, plain_text, shown, split_names
from relprof.formats.columns import ITEM_COLUMNS, RATING_COLUMNS, key, known_keys, listing, locate, recognise
from relprof.formats.limits import MAX_CELL_CHARS
from relprof.formats.sources import open_table
from relprof.formats.table import ABSENT, Skipped, Table

Slots = Iterable[str] | Mapping[str, str]

KINDS = ("text", "names", "tags")
USUAL_SLOTS = {"title": "text", "authors": "names", "annotation": "text", "tags": "tags"}
TOTALS = ("total", "totals", "total:", "grand total", "sum")
DETAILS = ("isbn", "goodreads_id", "year")


def slot_kinds(slots: Slots) -> dict[str, str]:
    """Slots as a mapping of name to kind. In a list, the usual slots have their usual kinds and others are text."""
    if isinstance(slots, Mapping):
        kinds = dict(slots)
    else:
        kinds = {name: USUAL_SLOTS.get(name, "text") for name in ([slots] if isinstance(slots, str) else slots)}
    if not kinds:
        raise InputError("A catalogue needs at least one slot.")
    for name, kind in kinds.items():
        if not isinstance(name, str) or not name.strip() or name == "id":
            raise InputError(f"{name!r} cannot be the name of a slot.")
        if kind not in KINDS:
            raise InputError(f"The slot {name!r} has the kind {kind!r}. The kinds are 'text', 'names' and 'tags'.")
    if "description" in kinds and "annotation" not in kinds:
        return {"annotation" if name == "description" else name: kind for name, kind in kinds.items()}
    return kinds


class ItemTable:
    """The items of one source. Each pass over it reads the source again, a row at a time.

    An item is a dict of "id", every slot (a string for text, a tuple of strings otherwise), "title" if the source has
    titles, and whichever of "isbn" (thirteen digits), "goodreads_id" and "year" the row has.
    """

    def __init__(self, table: Table, slots: dict[str, str] | None, chosen: Mapping[str, str], skip_bad: bool) -> None:
        self._table = table
        self._site = None if "id" in chosen else recognise(table.header)
        aliases = {**dict.fromkeys(ITEM_COLUMNS, ()), **(self._site.columns if self._site else ITEM_COLUMNS)}
        for name in slots or ():
            aliases[name] = [name, *aliases.get(name, ())]
        wanted = {*ITEM_COLUMNS, "site_id", "identifiers", *(slots or ())} - (USUAL_SLOTS.keys() - {"title", "authors"})
        wanted |= (slots or USUAL_SLOTS).keys() | (chosen.keys() & USUAL_SLOTS.keys())
        self._places = locate(table.name, table.header, {k: v for k, v in aliases.items() if k in wanted}, chosen)
        self._book = BookCells(self._places, self._site)
        self._skip_bad = skip_bad
        self.name = table.name
        self.encoding = table.encoding
        self.format = self._site.name if self._site else table.format
        self.slots = slots or {name: kind for name, kind in USUAL_SLOTS.items() if name in self._places}
        self.columns = {ours: table.header[places[0]] for ours, places in self._places.items()}
        self.skipped: list[Skipped] = []
        self._check_columns()

    def _check_columns(self) -> None:
        has = listing(self._table.header)
        if "id" not in self._places and not self._site:
            raise InputError(f"{self.name} has no id column. {has} Pick one with --column id=NAME.")
        if not self.slots:
            raise InputError(
                f"{self.name} has no slot: no title, authors, description or tags. {has} Pick some with --slot."
            )
        for slot in self.slots:
            if slot not in self._places:
                raise InputError(f"{self.name} has no column for the slot {slot!r}. {has}")

    def __iter__(self) -> Iterator[dict[str, Any]]:
        self.skipped = []
        first_lines: dict[str, int] = {}
        wanted = {place for places in self._places.values() for place in places}
        for line, cells in self._table.read(wanted):
            try:
                if isinstance(cells, BadCell):
                    raise cells
                if max(map(len, cells)) > MAX_CELL_CHARS:
                    raise BadCell(f"a cell is over the limit of {MAX_CELL_CHARS:,} characters")
                if len(cells) > 1 and cells[1] is ABSENT:
                    raise BadCell(f"it has one cell, {shown(cells[0])}, and the header has {len(cells)}")
                item = self._item(cells)
                if item["id"].casefold() in TOTALS and not any(item[slot] for slot in self.slots):
                    raise BadCell("it is a row of totals, not an item")
                if (first := first_lines.setdefault(item["id"], line)) != line:
                    raise BadCell(f"duplicate id {item['id']!r}, first used on {self._table.unit} {first}")
            except BadCell as cause:
                self._table.reject(line, cause, self.skipped if self._skip_bad else None)
            else:
                yield item

    def _item(self, cells: Sequence[str]) -> dict[str, Any]:
        book = self._book
        item: dict[str, Any] = {"id": self._id(cells)}
        if "title" in self._places:
            item["title"] = book.title(cells)
        for detail in DETAILS:
            if (detail in self._places or "identifiers" in self._places) and (value := getattr(book, detail)(cells)):
                item[detail] = value
        for slot, kind in self.slots.items():
            if (slot, kind) == ("authors", "names"):
                item[slot] = book.authors(cells)
            elif kind != "text":
                item[slot] = split_names(book.cell(cells, slot), kind)
            elif slot != "title":
                text = plain_text(clean(book.cell(cells, slot)))
                item[slot] = (
                    "" if len(text) < 5 and is_missing(text) else text.replace("\r\n", "\n").replace("\r", "\n")
                )
        return item

    def _id(self, cells: Sequence[str]) -> str:
        if self._site:
            ref = self._book.ref(cells)
            if not ref.title:
                raise BadCell("the title is empty")
            return ref.weak_id or ref.derived_id()
        if not (item_id := parse_id(self._book.cell(cells, "id"))):
            raise BadCell(f"the id (column {self.columns['id']!r}) is empty")
        return item_id


def _may_list_items(header: Sequence[str]) -> bool:
    keys = set(map(key, header))
    has = {ours for ours, names in (RATING_COLUMNS | ITEM_COLUMNS).items() if not keys.isdisjoint(map(key, names))}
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
    """Open a catalogue: a path, any DataFrame, or an iterable of dicts.

    `slots` defaults to whichever of title, authors, annotation and tags the source has. `columns` maps our names to
    the source's, such as {"id": "Code"}. With `skip_bad`, bad rows are listed in `skipped` instead of raising.
    """
    kinds = None if slots is None else slot_kinds(slots)
    chosen = {"annotation" if ours == "description" else ours: theirs for ours, theirs in (columns or {}).items()}
    table = open_table(source, known_keys(kinds or (), chosen.values()), _may_list_items, encoding, sheet)
    return ItemTable(table, kinds, chosen, skip_bad)
