"""Files in and out. Everything here yields plain records and knows nothing of catalogues or profiles."""

from relprof.files import replacing
from relprof.formats.books import ItemRef
from relprof.formats.cells import parse_isbn, split_names
from relprof.formats.items import ItemTable, read_items, slot_kinds
from relprof.formats.ratings import RatingRow, RatingTable, read_ratings
from relprof.formats.scales import parse_scale
from relprof.formats.table import BadRowError, Skipped
from relprof.formats.writers import write_table, write_text

__all__ = [
    "BadRowError",
    "ItemRef",
    "ItemTable",
    "RatingRow",
    "RatingTable",
    "Skipped",
    "parse_isbn",
    "parse_scale",
    "read_items",
    "read_ratings",
    "replacing",
    "slot_kinds",
    "split_names",
    "write_table",
    "write_text",
]
