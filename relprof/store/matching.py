"""Find the catalogue's item that a row of someone's file means. A doubtful match is not made."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from difflib import SequenceMatcher
from typing import NamedTuple

from relprof.data.catalog import Catalog
from relprof.data.items import Item, split_title
from relprof.formats import ItemRef, parse_isbn
from relprof.store.search import folded, title_key

# Endings that tell an edition, not a work. Other subtitles count: "Mistborn: Secret History" is not "Mistborn".
_EDITION = re.compile(
    r"(: an? (novel|memoir|thriller|mystery)|\([^()\d]{0,60}(classics|edition|paperback|hardcover)\))$", re.IGNORECASE
)
_ALIKE = 0.8
_COMPARED_CHARS = 200

Clue = tuple[str, str]


class Match(NamedTuple):
    id: str
    how: str  # "id", "Goodreads id", "ISBN", "title and author" or "title"


def work_key(title: str) -> str:
    """A title without its series, edition, article, case, accents and punctuation."""
    bare = _EDITION.sub("", split_title(title)[0]).strip() or title
    return title_key(bare.replace("&", " and ").replace("+", " plus ").replace("#", " sharp "))


def titles_agree(one: str, other: str) -> bool:
    """Loosely: enough to trust an id, never enough for a match by itself. A missing title contradicts nothing."""
    if one == other or not one or not other:
        return True
    short, long = sorted((work_key(title)[:_COMPARED_CHARS] for title in (one, other)), key=len)
    return f"{long} ".startswith(f"{short} ") or SequenceMatcher(None, short, long).ratio() >= _ALIKE


def share_an_author(one: Iterable[str], other: Iterable[str]) -> bool:
    return not set(map(_name_key, one)).isdisjoint(map(_name_key, other))


def _name_key(name: str) -> str:
    return folded(name).replace(" ", "")  # "J. K. Rowling" is "JK Rowling"


def as_ref(item: Item) -> ItemRef:
    fields = item.fields
    isbn, goodreads_id = (str(fields.get(name) or "") for name in ("isbn", "goodreads_id"))
    return ItemRef(
        item.id,
        fields.get("title") or "",
        item.authors,
        (isbn and (isbn if len(isbn) == 13 and isbn.isdecimal() else parse_isbn(isbn))) or None,
        goodreads_id or None,
        fields.get("year"),
    )


def _clues(ref: ItemRef) -> Iterator[Clue]:
    if ref.goodreads_id:
        yield "Goodreads id", ref.goodreads_id
    if ref.isbn:
        yield "ISBN", ref.isbn
    if ref.title:
        yield "title", work_key(ref.title)


class Matcher:
    """Matches a known set of references, so one pass over the catalogue need keep only the items that they could mean.

    `private` holds the ids of items that came from readers' own files. `by_title_alone` allows a unique title to match
    where there are no authors to compare.
    """

    def __init__(self, catalog: Catalog, refs: Collection[ItemRef], private: Set[str], by_title_alone: bool) -> None:
        self._catalog, self._private, self._by_title_alone = catalog, private, by_title_alone
        self._public_items: dict[Clue, list[ItemRef]] = defaultdict(list)
        self._private_items: dict[Clue, list[ItemRef]] = defaultdict(list)
        self._listed = set(catalog.ids) - private
        self._made: dict[str, ItemRef] = {}  # the private items that are yet to be added
        if wanted := {clue for ref in refs if not self._by_id(ref) for clue in _clues(ref)}:
            for known in map(as_ref, catalog):
                found = self._private_items if known.id in private else self._public_items
                for clue in wanted.intersection(_clues(known)):
                    found[clue].append(known)

    def find(self, ref: ItemRef) -> Match | None:
        """The catalogue's own item for this reference."""
        if by_id := self._by_id(ref):
            return Match(by_id, "id")
        for how, fitting in self._candidates(ref, self._public_items):
            if only := _the_one(ref, fitting):
                return Match(only, how)
        return None

    def is_doubtful(self, ref: ItemRef) -> bool:
        """Whether the catalogue has something like a reference that was not matched."""
        return ref.id in self._listed or any(clue in self._public_items for clue in _clues(ref))

    def private_id(self, ref: ItemRef) -> tuple[str, bool]:
        """The id of the private item for a reference that was not matched, and whether that item is yet to be made.

        A row's own id is kept if it is free, so that a catalogue imported later can fill the item in.
        """
        if ref.id and not self._has(ref.id):
            item_id = ref.id
        elif ref.id and ref.id not in self._listed and self._agrees(ref.id, ref):
            return ref.id, False
        else:
            item_id = ref.derived_id()
            alike = (each.id for _, found in self._candidates(ref, self._private_items) for each in found)
            if known := item_id if self._has(item_id) else next(alike, None):
                return known, False
        self._made[item_id] = ref
        for clue in _clues(ref):
            self._private_items[clue].append(ref._replace(id=item_id))
        return item_id, True

    def _has(self, item_id: str) -> bool:
        return item_id in self._listed or item_id in self._private or item_id in self._made

    def _by_id(self, ref: ItemRef) -> str | None:
        for item_id in (ref.id, ref.weak_id if ref.title else None):
            if item_id and item_id in self._listed and self._agrees(item_id, ref, weak=item_id != ref.id):
                return item_id
        return None

    def _agrees(self, item_id: str, ref: ItemRef, weak: bool = False) -> bool:
        """An id from some other catalogue gives itself away by its title."""
        if not ref.title:
            return True
        known = self._made.get(item_id) or as_ref(self._catalog[item_id])
        if weak:
            return work_key(known.title) == work_key(ref.title) and not _authors_differ(known, ref)
        return titles_agree(known.title, ref.title)

    def _candidates(self, ref: ItemRef, items: dict[Clue, list[ItemRef]]) -> Iterator[tuple[str, list[ItemRef]]]:
        for clue in _clues(ref):
            how, found = clue[0], items.get(clue, [])
            if how == "ISBN":  # publishers do reuse them
                found = [
                    each for each in found if titles_agree(each.title, ref.title) or not _authors_differ(each, ref)
                ]
            elif how == "title":
                found = [each for each in found if _same_volume(each.title, ref.title)]
                if self._by_title_alone:
                    found = [each for each in found if not _authors_differ(each, ref) and not _years_differ(each, ref)]
                else:
                    found = [each for each in found if share_an_author(each.authors, ref.authors)]
                    how = "title and author"
            yield how, found


def _authors_differ(one: ItemRef, other: ItemRef) -> bool:
    return bool(one.authors and other.authors) and not share_an_author(one.authors, other.authors)


def _years_differ(one: ItemRef, other: ItemRef) -> bool:
    return bool(one.year and other.year) and one.year != other.year


def _same_volume(one: str, other: str) -> bool:
    """Of two titles with one work key. The volumes of a series may share a title and differ only in their numbers."""
    (title, places), (_, other_places) = split_title(one), split_title(other)
    if places and other_places:
        return not {place[1:] for place in places}.isdisjoint(place[1:] for place in other_places)
    return not any(
        place[1:] != (1, 1) and work_key(place.series) == work_key(title) for place in places or other_places
    )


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
