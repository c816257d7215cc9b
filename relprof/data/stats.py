"""What the catalogue as a whole says: its terms as sparse matrices, and which of them are worth naming."""

import re
import threading
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, proxy

import numpy as np
from scipy.sparse import csc_array, csr_array

from relprof.data.catalog import Catalog
from relprof.data.index import Flags, Floats, Rows
from relprof.data.items import split_title
from relprof.data.sparse import GrowingMatrix, largest, nonzero, scaled, strongest_in_rows, totals, unit_rows
from relprof.data.works import work

WORDS = ""  # in place of a slot's name: all slots of text, taken together

# Stop words for tags: shelves that say how someone keeps a book, and nothing about the book.
_STOP_TAG = re.compile(
    r"(?:^|_)(?:(?:re|un)?reads?|reading|tbr|own(?:ed)?|buy|bought|have|wish(?:list)?|borrowed|library|shelf|shelfari"
    r"|bookshelf|kindle|nook|calibre|e_?books?|audio(?:_?books?)?|audible|paperback|hardcover|signed|arcs?|netgalley"
    r"|fav(?:ou?rite|e)?s?|default|dnf|finish|(?:un)?finished|abandoned|maybe|reviewed|stars?(?=$)|my|20[0-9][0-9]"
    r"|watch(?:ed|list))(?:_|$)|^(?:books?|series|novels?|other|general|english)$"
)
_MAY_BE_SET = re.compile(r"(?i)box|collection|omnibus|trilogy|quartet|bundle|\d ?[-–] ?#?\d")  # quicker than `work`
_TOO_COMMON = 0.5  # of the catalogue
_SMALL_CATALOGUE = 50  # items; in fewer, a common term may well be a taste
_SAMPLE = 20_000  # items that stand for a larger catalogue
_DOUBLE_PRECISION = 200_000  # items, above which single precision saves a third of the memory
_BLOCK = 20_000  # rows weighed at a time, which bounds the temporary arrays
_PROFILE_WORDS, _WORDS_A_PROFILE = 1_024, 256
_KEPT_PAIRS = 10_000_000  # of terms within items, up to which it pays to count them once for all readers
_SYNONYMS = 0.5  # the cosine between two terms' sets of items

T = TypeVar("T")


class CatalogStats:
    """Statistics of a catalogue at one size, each worked out when first needed. They come from its settled rows.

    A *symbol* is a stem or a name's key, whichever slot holds it, as an atom is in Prolog. Its number is that of the
    first column that has it. Names that only the background has come after all columns.
    """

    def __init__(self, catalog: Catalog, earlier: "CatalogStats | None" = None) -> None:
        self.catalog: Catalog = proxy(catalog)
        self.edition, self.size, self.vocabulary_size = catalog.edition, len(catalog), len(catalog.vocabulary)
        self._known: dict[Hashable, Any] = {}
        # While the edition lasts, added items change nothing in the rows of the others.
        lasting = earlier if earlier and earlier.edition == self.edition else None
        self._matrices: dict[str, GrowingMatrix] = lasting._matrices if lasting else {}
        self._lock: Any = lasting._lock if lasting else threading.Lock()
        self._creator_profiles: tuple[Rows, csr_array, Rows] | None = lasting._creator_profiles if lasting else None
        self._volumes: Floats = lasting._volumes if lasting else np.zeros(0)
        self._numbers: dict[str, int] = lasting._numbers if lasting else {}
        known = lasting.symbols if lasting else np.zeros(0, np.int32)
        new = enumerate(catalog.vocabulary.terms[len(known) : self.vocabulary_size], len(known))
        self.symbols: Rows = np.concatenate(
            [known, np.array([self._numbers.setdefault(t, n) for n, t in new], np.int32)]
        )
        atoms = dict.fromkeys(value for rows in catalog.derived.rows.values() for row in rows for value in row)
        self._more_terms = [str(atom) for atom in atoms if str(atom) not in self._numbers and isinstance(atom, str)]
        self._more_numbers = {term: number for number, term in enumerate(self._more_terms, self.vocabulary_size)}
        self.shape = self.size, self.vocabulary_size + len(self._more_terms)

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something that depends on the catalogue alone, and that all its readers share."""
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def symbol(self, term: str) -> int | None:
        number = self._numbers.get(term, self.vocabulary_size)  # later statistics add to the same table
        return number if number < self.vocabulary_size else self._more_numbers.get(term)

    def term(self, symbol: int) -> str:
        more = symbol - self.vocabulary_size
        return self.catalog.vocabulary.terms[symbol] if more < 0 else self._more_terms[more]

    def row(self, item: str) -> int | None:
        return self._rows.get(item)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {item: row for row, item in enumerate(self.catalog.ids[: self.size])}

    def home(self, term: str) -> str | None:
        """The slot in which public items have a name, if any."""
        symbol, slots = self.symbol(term), self.catalog.name_slots
        return next((slot for slot in slots if symbol is not None and self.frequency(slot)[symbol]), None)

    def columns(self, slot: str, term: str) -> list[int]:
        vocabulary = self.catalog.vocabulary
        found = vocabulary.word_columns(term) if slot == WORDS else [vocabulary.column(slot, term)]
        return [column for column in found if column is not None and column < self.vocabulary_size]

    def label(self, slot: str | None, term: str) -> str:
        """A term as most items write it, or as the background does."""
        if slot is None and (slot := self.home(term)) is None:
            return self.catalog.derived.spellings.get(term, term.replace("_", " "))
        commonest = max(self.columns(slot, term), key=self.catalog.index.frequency.__getitem__, default=None)
        return term if commonest is None else self.catalog.vocabulary.labels[commonest]

    # Matrices

    @cached_property
    def rows(self) -> Rows:
        return np.arange(self.size)

    @cached_property
    def sample(self) -> Rows:
        """The rows that stand for the catalogue when a reader's items are set against it."""
        rows = self.catalog.index.settled_rows
        return rows[:: -(-len(rows) // _SAMPLE) or 1]

    def frequency(self, slot: str) -> Floats:
        """By symbol, how many items have it in a slot."""
        counts = self.catalog.index.frequency[: self.vocabulary_size]
        return self.remembered(
            ("frequency", slot), lambda: totals(self.symbols, counts * self._is_in(slot), self.shape[1])
        )

    def matrix(self, slot: str) -> csr_array:
        """Items by symbols, each row of length 1. Words and tags are weighed by tf-idf, and names alike."""

        def grown() -> csr_array:
            with self._lock:
                if slot not in self._matrices:
                    self._matrices[slot] = GrowingMatrix(self._dtype, room=int(1.1 * self.frequency(slot).sum()))
                rows = self._matrices[slot]
                for start in range(len(rows), self.size, _BLOCK):
                    rows.append(self._weighed(slot, start, min(start + _BLOCK, self.size)))
                return rows.first(*self.shape)

        return self.remembered(("matrix", slot), grown)

    @property
    def _dtype(self) -> type:
        return np.float32 if self.catalog.index.settled > _DOUBLE_PRECISION else np.float64

    def holders(self, slot: str, symbol: int) -> list[int]:
        """The rows that have a name, ascending."""
        by_symbol = self.remembered(("by symbol", slot), lambda: self.matrix(slot).tocsc())
        return by_symbol.indices[by_symbol.indptr[symbol] : by_symbol.indptr[symbol + 1]].tolist()

    def sampled(self, slot: str) -> csc_array:
        """The sample's rows of a matrix, by column."""
        return self.remembered(("sampled", slot), lambda: self.matrix(slot)[self.sample].astype(float).tocsc())

    def most_terms(self, slot: str) -> int:
        """That one item has."""
        return self.remembered(("most", slot), lambda: int(np.diff(self.matrix(slot).indptr).max(initial=0)))

    def gram(self, slot: str, symbols: Rows) -> Callable[[Floats], Floats]:
        """How to multiply by the Gram matrix of some symbols' columns in the sample."""
        sampled = self.sampled(slot)
        if sampled.nnz * self.most_terms(slot) <= _KEPT_PAIRS:
            pairs = self.remembered(("pairs", slot), lambda: sampled.T @ sampled)
            return pairs[symbols][:, symbols].toarray().dot
        terms = (items := sampled[:, symbols]).T
        return lambda weights: terms @ (items @ weights)

    @cached_property
    def creator_profiles(self) -> tuple[list[csr_array], Rows]:
        """What each item's creators write about: items by creators, creators by common words, and those words."""
        assert self.catalog.creator_slot
        names = self.matrix(self.catalog.creator_slot)
        if self._creator_profiles is None:
            rows, frequency, profiles = (
                self.catalog.index.settled_rows,
                self.frequency(WORDS),
                GrowingMatrix(self._dtype),
            )
            creators = nonzero(self.frequency(self.catalog.creator_slot))
            words = largest(frequency * (frequency > 1), _PROFILE_WORDS)
            works = scaled(names, np.bincount(rows, minlength=self.size).astype(names.dtype))[:, creators].T.tocsr()
            works.eliminate_zeros()
            for start in range(0, len(creators), _BLOCK):
                block = (works[start : start + _BLOCK] @ self.matrix(WORDS))[:, words]
                profiles.append(unit_rows(strongest_in_rows(block, _WORDS_A_PROFILE)))
            self._creator_profiles = creators, profiles.first(len(creators), len(words)), words
        creators, of_creators, words = self._creator_profiles
        return [names[:, creators], of_creators], words

    @property
    def volumes(self) -> Floats:
        """By row: an item's whole number in its first series, 0 for a set of several items, and otherwise NaN."""
        if len(self._volumes) < self.shape[0]:
            new = islice(self.catalog.titles(len(self._volumes)), self.shape[0] - len(self._volumes))
            self._volumes = np.concatenate([self._volumes, np.fromiter(map(_volume, new), float)])
        return self._volumes

    def _is_in(self, slot: str) -> Flags:
        """By column."""
        fits = [name == slot or (slot == WORDS and kind == "text") for name, kind in self.catalog.slots.items()]
        return self.remembered(
            ("in", slot), lambda: np.array(fits)[self.catalog.index.slot_numbers[: self.vocabulary_size]]
        )

    def _weighed(self, slot: str, start: int, stop: int) -> csr_array:
        counts = self.catalog.index.counts[start:stop]
        kept = self._is_in(slot)[counts.indices]
        ends = np.concatenate([[0], kept.cumsum()])[counts.indptr].astype(np.int32)
        parts = counts.data[kept].astype(float), self.symbols[counts.indices[kept]], ends
        matrix = csr_array(parts, shape=(stop - start, self.shape[1]))
        matrix.sum_duplicates()
        matrix.data = 1 + np.log(matrix.data)
        if self.catalog.slots.get(slot) != "names":
            holders = self.frequency(slot)[matrix.indices].clip(1, max(self.catalog.index.settled, 1))
            matrix.data *= 1 + np.log((1 + self.catalog.index.settled) / (1 + holders))
        return unit_rows(matrix)

    # Which terms are worth naming

    def stop_terms(self, slot: str) -> Flags:
        """By symbol, the terms that say nothing of an item: shelves such as `to-read`, and what most items have."""

        def find() -> Flags:
            kind, terms = self.catalog.slots.get(slot, "text"), self.catalog.vocabulary.terms
            found = self.frequency(slot) > max(_TOO_COMMON * self.catalog.index.settled, _SMALL_CATALOGUE)
            columns = np.flatnonzero(self._is_in(slot)).tolist() if kind == "tags" else []
            found[self.symbols[[column for column in columns if _STOP_TAG.search(terms[column])]]] = True
            return found & (kind != "names")

        return self.remembered(("stop", slot), find)

    def is_stop_column(self, column: int) -> bool:
        slot = self.catalog.vocabulary.slot(column)
        return bool(self.stop_terms(WORDS if self.catalog.slots[slot] == "text" else slot)[self.symbols[column]])

    def topics(self, slot: str) -> Flags:
        """By symbol, the terms that a taste could be about: no stop terms, and of words no fillers or first names."""

        def find() -> Flags:
            return ~self.stop_terms(slot) & (slot != WORDS or self._recurs() & ~self._first_names())

        return self.remembered(("topics", slot), find)

    def synonyms(self, slot: str, symbol: int) -> Rows:
        """The symbols that mark much the same items as this one, itself included."""

        def find() -> Rows:
            ends = (sampled := self.sampled(slot)).indptr
            holders = self.sample[sampled.indices[ends[symbol] : ends[symbol + 1]]]
            shared = np.bincount(self.matrix(slot)[holders].indices, minlength=1)
            near = (shared > _SYNONYMS**2 * len(holders)).nonzero()[0]  # no other can be one
            return np.array(
                sorted({symbol, *near[are_synonyms(shared[near], ends[near + 1] - ends[near], len(holders))]})
            )

        return self.remembered(("synonyms", slot, symbol), find)

    def _recurs(self) -> Flags:
        """Whether a word tends to recur where it occurs, as `vampire` does and `however` does not."""
        counts = self.catalog.index.counts[self.sample]
        is_word = self._is_in(WORDS)[counts.indices]
        symbols, counts = self.symbols[counts.indices[is_word]], counts.data[is_word]
        holders = np.bincount(symbols, minlength=self.shape[1])
        repeats = np.bincount(symbols[counts > 1], minlength=self.shape[1]) / np.maximum(holders, 1)
        excess = repeats - 1.5 * holders / max(len(self.sample), 1)  # a common word recurs by chance alone
        usual = excess[(holders >= 20) & (repeats > 0)]
        return (holders < 20) | (len(usual) < 200 or excess >= 1.25 * np.median(usual))

    def _first_names(self) -> Flags:
        """The words that the names of the catalogue's people begin with."""
        vocabulary, found = self.catalog.vocabulary, np.zeros(self.shape[1], bool)
        people = (slot for slot, kind in self.catalog.slots.items() if kind == "names" and slot != "series")
        names = (
            vocabulary.terms[symbol] for slot in people for symbol in np.flatnonzero(self.frequency(slot)).tolist()
        )
        stems = (vocabulary.analyzer.stems.get(name.partition("_")[0], "") for name in names if "_" in name)
        found[[symbol for symbol in map(self.symbol, set(stems)) if symbol is not None]] = True
        return found


def _volume(title: str) -> float:
    if _MAY_BE_SET.search(title) and work(title).is_set:
        return 0
    return next((each.first for each in split_title(title)[1][:1] if each.first % 1 == 0 and each.first), np.nan)


def are_synonyms(shared: Any, size: Any, other_size: Any) -> Any:
    """Whether two sets of items are much the same, given their sizes and how many they share."""
    return shared > _SYNONYMS * np.sqrt(size * other_size)


_known: WeakKeyDictionary[Catalog, CatalogStats] = WeakKeyDictionary()


def catalog_stats(catalog: Catalog) -> CatalogStats:
    stats = _known.get(catalog)
    if stats is None or (stats.edition, stats.size, stats.vocabulary_size) != (
        catalog.edition,
        len(catalog),
        len(catalog.vocabulary),
    ):
        stats = _known[catalog] = CatalogStats(catalog, stats)
    return stats
