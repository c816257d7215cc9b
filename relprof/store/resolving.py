"""The one item that someone means by an id or a title."""

from contextlib import suppress

from relprof.data.items import Item
from relprof.data.works import work
from relprof.errors import NotFoundError
from relprof.store import search
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database


def _goes_by(item: Item, text: str) -> bool:
    """Whether text is an item's title, with or without its subtitle."""
    names = work(item.fields.get("title", "")).names
    return work(text).names in (names, names[:1])


def resolve(db: Database, catalog: StoredCatalog, text: str, reader: str | None) -> Item:
    def by_id(item: str) -> Item | None:
        with suppress(NotFoundError):
            return catalog.items[catalog.row_for(reader, item)]
        return None

    if text.startswith(search.BY_ID) and (named := by_id(text.removeprefix(search.BY_ID))):
        return named
    if named := by_id(text):
        alike = (catalog[item] for item in search.starting(db, reader, text) if item != named.id)
        found = [named, *(item for item in alike if _goes_by(item, text))]
    else:
        found = [catalog[item] for item in search.candidates(db, reader, text)]
    if len(found) > 1:
        raise search.ambiguous(text, found)
    if named or (found and search.is_meant(text, found[0], catalog.slots)):
        return found[0]
    close = " or ".join(map(search.label, found or (catalog[item] for item in search.similar(db, reader, text))))
    raise NotFoundError(f"No item has the id or title {text!r}.{f' Did you mean {close}?' * bool(close)}")
