"""The one item that someone means by an id or a title."""

from collections.abc import Sequence
from contextlib import suppress

from relprof.data.items import Item
from relprof.data.linkage import SAME, compare
from relprof.errors import InputError, NotFoundError
from relprof.formats import ItemRef
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database
from relprof.store.identity import as_ref
from relprof.store.search import BY_ID, VISIBLE, Search
from relprof.store.search_index import keys, title_key, words_of

_LISTED, _SUGGESTED = 10, 3


class AmbiguousError(InputError):
    """A title that fits several items.

    Attributes:
        candidates: The first few of those items.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> counts = store.add_items([{"id": "1", "title": "Poems"}, {"id": "2", "title": "Poems"}])
        >>> try:
        ...     store.resolve("poems")
        ... except relprof.store.AmbiguousError as error:
        ...     print([item.id for item in error.candidates])
        ['1', '2']
        >>> store.close()
    """

    def __init__(self, message: str, candidates: Sequence[Item] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


def label(item: Item) -> str:
    return f"{item.title}{f', by {item.authors[0]}' if item.authors else ''} (id {item.id})"


def resolve(db: Database, catalog: StoredCatalog, text: str, reader: str | None) -> Item:
    def by_id(item: str) -> Item | None:
        with suppress(NotFoundError):
            return catalog.items[catalog.row_for(reader, item)]
        return None

    def has_the_words(item: Item) -> bool:
        return set(search.words) <= set(words_of(keys(item, catalog.slots)[1]))

    if text.startswith(BY_ID) and (named := by_id(text.removeprefix(BY_ID))):
        return named
    search = Search(db, text, reader)
    sql = f"SELECT id FROM items WHERE title_key = ? AND {VISIBLE} ORDER BY number"
    titled = [catalog[item] for item in db.column(sql, title_key(text), reader)]
    if named := by_id(text):
        return _only(text, [named, *(item for item in titled if item.id != named.id and item.fields.get("title"))])
    if same := [item for item in titled if compare(ItemRef(title=text), as_ref(item), by_title_alone=True) is SAME]:
        return _only(text, list(filter(has_the_words, same)) or same)
    if found := [catalog[item] for item in search.as_spelt(_LISTED + 1)]:
        named_in_full = [item for item in found if set(words_of(item.bare_title)) <= set(words_of(text))]
        item = _only(text, list(filter(has_the_words, named_in_full)) or found)
        # A mistyped id, or an author's first name, is not safe to act on.
        if has_the_words(item) and not text.isdigit() and not set(search.words).isdisjoint(words_of(item.bare_title)):
            return item
    close = " or ".join(map(label, found or map(catalog.__getitem__, search.nearest(_SUGGESTED))))
    raise NotFoundError(f"No item has the id or title {text!r}.{f' Did you mean {close}?' * bool(close)}")


def _only(text: str, found: Sequence[Item]) -> Item:
    if len(found) == 1:
        return found[0]
    listed = [f"  {label(item)}" for item in found[:_LISTED]] + ["  and more"] * (len(found) > _LISTED)
    advice = f"{text!r} could be any of these. Give its id, as in {BY_ID}{found[0].id}"
    raise AmbiguousError("\n".join([advice, *listed]), found[:_LISTED])
