"""Find the catalogue's item that a row of someone's file means. A doubtful match is left to the reader."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import compress, count
from typing import NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.items import Item
from relprof.data.linkage import DOUBTFUL, SAME, Link, blocking_keys, compare, link
from relprof.formats import ItemRef
from relprof.store import owners
from relprof.store.identity import as_ref, titles_agree

_FIELDS = ("title", "authors", "isbn", "goodreads_id", "year")


class Match(NamedTuple):
    id: str
    how: str  # "id", "Goodreads id", "ISBN", "title and author" or "title"


class _Blocks:
    """Items by their blocking keys. `by_title_alone` allows a title to match where there are no authors to compare."""

    def __init__(self, by_title_alone: bool) -> None:
        self._by_title_alone = by_title_alone
        self._items: dict[str, list[ItemRef]] = defaultdict(list)

    def add(self, known: ItemRef, keys: Iterable[str]) -> None:
        for key in keys:
            self._items[key].append(known)

    def link(self, ref: ItemRef) -> Link:
        candidates = (each for key in sorted(blocking_keys(ref)) for each in self._items.get(key, ()))
        return link(ref, candidates, by_title_alone=self._by_title_alone)


class Matcher:
    """Matches a known set of references to public items, so one pass need keep only those that they could mean."""

    def __init__(self, catalog: Catalog, refs: Collection[ItemRef], by_title_alone: bool) -> None:
        self._catalog, self._known = catalog, _Blocks(by_title_alone)
        self._listed = set(compress(catalog.ids, catalog.public))
        if wanted := {key for ref in refs if not self._by_id(ref) for key in blocking_keys(ref)}:
            for known in map(as_ref, compress(catalog, catalog.public)):
                self._known.add(known, wanted & blocking_keys(known))

    def find(self, ref: ItemRef) -> Match | None:
        if by_id := self._by_id(ref):
            return Match(by_id, "id")
        verdict, found = self.link(ref)
        return Match(str(found[0].id), _how(ref, found[0])) if verdict is SAME else None

    def link(self, ref: ItemRef) -> Link:
        """For a reference whose id has not decided. That id and its author under another title may be a translation."""
        found = self._known.link(ref)
        if not found.records and ref.id in self._listed and ref.authors:
            known = self._ref(ref.id)
            if known.authors and compare(ref._replace(title=known.title), known) is SAME:
                return Link(DOUBTFUL, (known,))
        return found

    def _by_id(self, ref: ItemRef) -> str | None:
        """An id from some other catalogue gives itself away by its title."""
        if ref.id in self._listed and (not ref.title or titles_agree(self._ref(ref.id).title, ref.title)):
            return ref.id
        weak = owners.given_id(ref.id) if ref.id and ref.id.startswith(owners.PREFIX) else ref.weak_id
        return weak if weak in self._listed and compare(self._ref(weak), ref, by_title_alone=True) is SAME else None

    def _ref(self, item: str) -> ItemRef:
        return as_ref(self._catalog[item])


def _how(ref: ItemRef, known: ItemRef) -> str:
    if ref.goodreads_id and ref.goodreads_id == known.goodreads_id:
        return "Goodreads id"
    if ref.isbn and ref.isbn == known.isbn:
        return "ISBN"
    return "title and author" if ref.authors and known.authors else "title"


class OwnItems:
    """One reader's private items, which grow by the references that no public item matches."""

    def __init__(self, catalog: Catalog, reader: str, ids: Iterable[str], by_title_alone: bool) -> None:
        self._catalog, self._reader, self._known = catalog, reader, _Blocks(by_title_alone)
        self._by_given_id: dict[str, ItemRef] = {}
        self._by_fields: dict[ItemRef, str] = {}
        for item_id in ids:
            self._learn(catalog[item_id])

    def find(self, ref: ItemRef) -> str | None:
        if ref.id:
            known = self._by_given_id.get(owners.given_id(ref.id))
            if known is None or titles_agree(known.title, ref.title):
                return known and known.id  # a new one keeps its own id, so that a catalogue can bring it later
        if same := self._by_fields.get(ref._replace(id=None, weak_id=None)):
            return same
        verdict, found = self._known.link(ref)
        return found[0].id if verdict is SAME else None

    def add(self, ref: ItemRef) -> Item:
        given = ref.id and owners.given_id(ref.id)
        if not given or given in self._by_given_id:  # a remake has the derived id of its original
            ids = (f"{ref.derived_id()}{f'-{number}' * (number > 1)}" for number in count(1))
            given = next(each for each in ids if each not in self._by_given_id)
        fields = {name: value for name in _FIELDS if (value := getattr(ref, name))}
        item = Item(owners.new_id(self._catalog, self._reader, Item(given, **fields)), **fields)
        self._learn(item)
        return item

    def _learn(self, item: Item) -> None:
        known = self._by_given_id[owners.given_id(item.id)] = as_ref(item)
        self._by_fields.setdefault(known._replace(id=None), item.id)
        self._known.add(known, blocking_keys(known))
