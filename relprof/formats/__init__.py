"""Files in and out. Everything here yields plain records and knows nothing of catalogues or profiles."""

from relprof.formats.cells import parse_isbn, split_names
from relprof.formats.items import ItemTable, read_items, slot_kinds

__all__ = ["ItemTable", "parse_isbn", "read_items", "slot_kinds", "split_names"]
