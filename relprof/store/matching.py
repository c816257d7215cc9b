"""Find the catalogue's item that a row of someone's file means. A doubtful match is not made."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import compress
from typing import NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.items import Item
from relprof.formats import ItemRef
from relprof.store import owners
from relprof.store.identity import as_ref, authors_differ, same_volume, share_an_author, titles_agree, work_key

Clue = tuple[str, str]


class Match(NamedTuple):
    id: str
    how: str  # "id", "Goodreads id", "ISBN", "title and author" or "title"


def _clues(ref: ItemRef) -> Iterator[Clue]:
    if ref.goodreads_id:
        yield "Goodreads id", ref.goodreads_id
    if ref.isbn:
        yield "ISBN", ref.isbn
    if ref.title:
        yield "title", work_key(ref.title)


class _Clues:
    """Items by their clues. `by_title_alone` allows a title to match where there are no authors to compare."""

    def __init__(self, by_title_alone: bool) -> None:
        self._by_title_alone = by_title_alone
        self.items: dict[Clue, list[ItemRef]] = defaultdict(list)

    def add(self, known: ItemRef, clues: Iterable[Clue]) -> None:
        for clue in clues:
            self.items[clue].append(known)

    def candidates(self, ref: ItemRef) -> Iterator[tuple[str, list[ItemRef]]]:
        for clue in _clues(ref):
            how, found = clue[0], self.items.get(clue, [])
            if how == "ISBN":  # publishers do reuse them
                found = [each for each in found if titles_agree(each.title, ref.title) or not authors_differ(each, ref)]
            elif how == "title":
                found = [each for each in found if same_volume(each.title, ref.title)]
                if self._by_title_alone:
                    found = [each for each in found if not authors_differ(each, ref) and not _years_differ(each, ref)]
                else:
                    found = [each for each in found if share_an_author(each.authors, ref.authors)]
                    how = "title and author"
            yield how, found


class Matcher:
    """Matches a known set of references to public items, so one pass need keep only those that they could mean."""

    def __init__(self, catalog: Catalog, refs: Collection[ItemRef], by_title_alone: bool) -> None:
        self._catalog, self._known = catalog, _Clues(by_title_alone)
        self._listed = set(compress(catalog.ids, catalog.public))
        if wanted := {clue for ref in refs if not self._by_id(ref) for clue in _clues(ref)}:
            for known in map(as_ref, compress(catalog, catalog.public)):
                self._known.add(known, wanted.intersection(_clues(known)))

    def find(self, ref: ItemRef) -> Match | None:
        if by_id := self._by_id(ref):
            return Match(by_id, "id")
        for how, fitting in self._known.candidates(ref):
            if only := _the_one(ref, fitting):
                return Match(only, how)
        return None

    def is_doubtful(self, ref: ItemRef) -> bool:
        """Whether the catalogue has something like a reference that was not matched."""
        return ref.id in self._listed or any(clue in self._known.items for clue in _clues(ref))

    def _by_id(self, ref: ItemRef) -> str | None:
        for item_id in (ref.id and owners.given_id(ref.id), ref.weak_id if ref.title else None):
            if item_id and item_id in self._listed and self._agrees(item_id, ref, weak=item_id != ref.id):
                return item_id
        return None

    def _agrees(self, item_id: str, ref: ItemRef, weak: bool) -> bool:
        """An id from some other catalogue gives itself away by its title."""
        if not ref.title:
            return not weak
        known = as_ref(self._catalog[item_id])
        if weak:
            return work_key(known.title) == work_key(ref.title) and not authors_differ(known, ref)
        return titles_agree(known.title, ref.title)


class OwnItems:
    """One reader's private items, which grow by the references that no public item matches."""

    def __init__(self, catalog: Catalog, reader: str, ids: Iterable[str], by_title_alone: bool) -> None:
        self._catalog, self._reader, self._known = catalog, reader, _Clues(by_title_alone)
        self._by_given_id: dict[str, ItemRef] = {}
        for item_id in ids:
            self._learn(catalog[item_id])

    def find(self, ref: ItemRef) -> str | None:
        given = ref.id and owners.given_id(ref.id)
        if given and (known := self._by_given_id.get(given)) and titles_agree(known.title, ref.title):
            return known.id
        if given and given not in self._by_given_id:
            return None  # it keeps its own id, so that a catalogue can bring it later
        alike = (each for _, found in self._known.candidates(ref) for each in found)
        known = self._by_given_id.get(ref.derived_id()) or next(alike, None)
        return known and known.id

    def add(self, ref: ItemRef) -> Item:
        given = ref.id if ref.id and owners.given_id(ref.id) not in self._by_given_id else ref.derived_id()
        names = ("title", "authors", "isbn", "goodreads_id", "year")
        fields = {name: value for name in names if (value := getattr(ref, name))}
        item = Item(owners.new_id(self._catalog, self._reader, Item(given, **fields)), **fields)
        self._learn(item)
        return item

    def _learn(self, item: Item) -> None:
        known = self._by_given_id[owners.given_id(item.id)] = as_ref(item)
        self._known.add(known, _clues(known))


def _years_differ(one: ItemRef, other: ItemRef) -> bool:
    return bool(one.year and other.year) and one.year != other.year


def _the_one(ref: ItemRef, found: list[ItemRef]) -> str | None:
    """The only candidate, or the only one left once the whole title or the year must be the same too."""
    for left in (
        found,
        [each for each in found if each.title == ref.title],
        [each for each in found if ref.year and each.year == ref.year],
    ):
        if len(left) == 1:
            return left[0].id
    return None
