"""One SQLite file with a catalogue, its readers and all that they have said. docs/store.md is its manual."""

from relprof.store.archive import Contents, is_export
from relprof.store.bulk import RatingCounts
from relprof.store.catalog import ItemCounts, StoredCatalog
from relprof.store.database import BusyError, StoreError
from relprof.store.doubtful import DoubtfulMatch, DoubtfulMatches
from relprof.store.journal import Entry, Journal
from relprof.store.lookup import AmbiguousError
from relprof.store.profile import StoredProfile
from relprof.store.records import Reader, SavedProfile, Totals
from relprof.store.reports import ItemReport, RatingReport
from relprof.store.store import Store

open = Store

__all__ = [
    "AmbiguousError",
    "BusyError",
    "Contents",
    "DoubtfulMatch",
    "DoubtfulMatches",
    "Entry",
    "ItemCounts",
    "ItemReport",
    "Journal",
    "RatingCounts",
    "RatingReport",
    "Reader",
    "SavedProfile",
    "Store",
    "StoreError",
    "StoredCatalog",
    "StoredProfile",
    "Totals",
    "is_export",
    "open",
]
