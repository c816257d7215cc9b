"""What the catalogue as a whole says about its terms and its authors."""

import re
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary, proxy

import numpy as np
from numpy.typing import NDArray

from relprof.data.catalog import Catalog
from relprof.data.index import Flags, Rows, Weighting
from relprof.data.sparse import locate, spans

# Stop words for tags: shelves that say how someone keeps a book, and nothing about the book.
_CHORE = re.compile(
    r"(?:^|_)(?:(?:re|un)?reads?|reading|tbr|own(?:ed)?|buy|bought|have|wish(?:list)?|borrowed|library|shelf|shelfari"
    r"|bookshelf|kindle|nook|calibre|e_?books?|audio(?:_?books?)?|audible|paperback|hardcover|signed|arcs?|netgalley"
    r"|fav(?:ou?rite|e)?s?|default|dnf|finish|(?:un)?finished|abandoned|maybe|reviewed|stars?(?=$)|my|20[0-9][0-9]|watch(?:ed|list))(?:_|$)"
    r"|^(?:books?|series|novels?|other|general|english)$"
)
_TOO_COMMON = 0.5  # of the catalogue
_SMALL_CATALOGUE = 50  # items; in fewer, a common term may well be a taste
_THEME_WORDS, _THEME_TAGS = 1024, 256
_THEME_ITEMS = 100  # of one author
THEME_LENGTH = 1024  # themes hold whole numbers, so their products are exact in any order


class Traits:
    """Statistics of one edition of a catalogue, each worked out when first needed."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog: Catalog = proxy(catalog)
        self.edition = catalog.edition, len(catalog.slots)
        self.kinds = list(catalog.slots.values())
        self.name_slots = [number for number, kind in enumerate(self.kinds) if kind == "names"]
        slot = catalog.creator_slot
        self.creators = None if slot is None else catalog.vocabulary.slot_names.index(slot)
        self.names = lru_cache(maxsize=20_000)(self._names_of)
        self._subjects, self._columns = _Subjects(catalog), len(catalog.vocabulary)
        self._theme = lru_cache(maxsize=8_192)(self._theme_of)

    @property
    def subjects(self) -> "_Subjects":
        if self._columns != len(self.catalog.vocabulary):  # a known word may have come into another slot
            self._columns = len(self.catalog.vocabulary)
            self._subjects.clear()
        return self._subjects

    def is_chore(self, column: int) -> bool:
        """Whether a term says nothing about an item: a shelf such as `to-read`, or a word or tag that most have."""
        return not self.subjects[column]

    def _names_of(self, row: int) -> dict[int, tuple[int, ...]]:
        """An item's columns in each slot of names, by the slot's number."""
        columns = self.catalog.index.row(row)[0]
        slots = self.catalog.index.slot_numbers[columns]
        return {slot: tuple(columns[slots == slot].tolist()) for slot in self.name_slots}

    def is_topical(self, column: int) -> bool:
        """Whether a word tends to recur where it occurs, as `vampire` does and `however` does not."""
        return column >= len(self._topical) or bool(self._topical[column])

    @cached_property
    def _topical(self) -> Flags:
        index = self.catalog.index
        counts = index.counts[: min(index.settled, 50_000)]
        holders = np.bincount(counts.indices, minlength=counts.shape[1])
        repeats = np.bincount(counts.indices[counts.data > 1], minlength=counts.shape[1]) / np.maximum(holders, 1)
        excess = repeats - 1.5 * holders / counts.shape[0]  # a common word recurs by chance alone
        usual = excess[(holders >= 20) & (repeats > 0)]
        return (holders < 20) | (len(usual) < 200 or excess >= 1.25 * np.median(usual))

    @cached_property
    def theme_columns(self) -> tuple[Rows, Rows]:
        """The commonest words of the longest text, and the commonest tags."""
        index, slots = self.catalog.index, self.catalog.index.slot_numbers
        sizes = np.bincount(slots, index.frequency, len(self.kinds))

        def commonest(kind: str, most: int) -> Rows:
            slot = np.argmax(sizes * [each == kind for each in self.kinds]) if kind in self.kinds else -1
            columns = np.flatnonzero((slots == slot) & (index.frequency > 1) & (self.creators is not None))
            return np.sort(columns[np.argsort(-index.frequency[columns], kind="stable")[:most]])

        return commonest("text", _THEME_WORDS), commonest("tags", _THEME_TAGS)

    def theme(self, row: int) -> NDArray[np.float32]:
        """What the item's authors write about, over `theme_columns`. Each of the two parts has `THEME_LENGTH`."""
        return self._theme(() if self.creators is None else self.names(row)[self.creators])

    def _theme_of(self, creators: tuple[int, ...]) -> NDArray[np.float32]:
        index = self.catalog.index
        works = np.concatenate([np.zeros(0, np.intp), *(index.holders(c)[:_THEME_ITEMS] for c in creators)])
        works = works[works < index.settled]
        vectors = index.vectors(Weighting())
        entries = spans(vectors.indptr[works], vectors.indptr[works + 1])[0]
        parts = []
        for columns in self.theme_columns:
            places, known = locate(columns, vectors.indices[entries])
            part = np.bincount(places[known], vectors.data[entries][known], len(columns))
            parts.append(part * (THEME_LENGTH / (np.sqrt(part @ part) or 1)))
        return np.concatenate(parts).round().astype(np.float32)


class _Subjects(dict[int, tuple[int, ...]]):
    """For each column, all its term's columns, ascending: a word is one subject in every slot. A chore has none."""

    def __init__(self, catalog: Catalog) -> None:
        self._vocabulary, index = catalog.vocabulary, catalog.index
        self._common = set(
            np.flatnonzero(index.frequency > max(_TOO_COMMON * index.settled, _SMALL_CATALOGUE)).tolist()
        )

    def __missing__(self, column: int) -> tuple[int, ...]:
        kind, term = self._vocabulary.slots[self._vocabulary.slot(column)], self._vocabulary.terms[column]
        same = sorted(self._vocabulary.word_columns(term)) if kind == "text" else [int(column)]
        is_chore = (kind != "names" and not self._common.isdisjoint(same)) or (kind == "tags" and _CHORE.search(term))
        self[column] = found = () if is_chore else tuple(same)
        return found


_known: WeakKeyDictionary[Catalog, Traits] = WeakKeyDictionary()


def traits(catalog: Catalog) -> Traits:
    if catalog not in _known or _known[catalog].edition != (catalog.edition, len(catalog.slots)):
        _known[catalog] = Traits(catalog)
    return _known[catalog]
