"""The numbering of terms. One column stands for one stem or name in one slot."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress, count, repeat, takewhile
from operator import eq
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relprof.data.items import Item
from relprof.data.text import Analyzer, name_key
from relprof.formats.fields import NUMERIC

_Ints = NDArray[np.intp]


class _SlotTerms(NamedTuple):
    """What some items hold in one slot."""

    terms: list[str]  # in order of arrival
    labels: list[str]
    rows: _Ints  # for each occurrence of a term, its item
    places: _Ints  # and its place in `terms`


def _factorized(groups: Iterable[Sequence[str]]) -> tuple[list[str], _Ints, _Ints]:
    """The distinct strings in order of arrival, and for each occurrence its group and its place among them."""
    numbers = defaultdict[str, int](count().__next__)  # numbering a string costs no Python call
    places: list[int] = []
    sizes = []
    for group in groups:
        places += map(numbers.__getitem__, group)
        sizes.append(len(group))
    return list(numbers), np.repeat(np.arange(len(sizes)), sizes), np.fromiter(places, np.intp, len(places))


def _labels(forms: Sequence[str], terms: _Ints, *precedence: _Ints) -> list[str]:
    """For each term, the form of it that sorts first. The last key of `precedence` decides first."""
    order = np.lexsort((*precedence, terms))
    return [forms[form] for form in order[np.diff(terms[order], prepend=-1) > 0].tolist()]


def _name_terms(values: Iterable[Sequence[str]]) -> _SlotTerms:
    names, rows, places = _factorized(values)
    keys, _, key_of = _factorized([list(map(name_key, names))])
    return _SlotTerms(keys, _labels(names, key_of), rows, key_of[places])


def _word_terms(texts: Iterable[str], analyzer: Analyzer) -> _SlotTerms:
    """Each distinct token is searched for words once, and each distinct word is stemmed once."""
    # Without the commonest marks there are far fewer distinct tokens.
    tokens, rows, token_at = _factorized(text.replace(",", " ").replace(".", " ").split() for text in texts)
    # The tokens' words, end to end. Place 0 is the empty word that stands before each token.
    (_, *words), _, found = _factorized([["", *map(str.lower, analyzer.words_by_line("\n".join(tokens)))]])
    ends = np.flatnonzero(np.append(found, 0) == 0) - np.arange(max(len(tokens), 1) + 1)  # of each token's words
    found = found[found > 0] - 1
    stems, _, stem_of = _factorized([list(map(analyzer.stem, words))])

    # Each occurrence of a token becomes its words.
    sizes = np.diff(ends)[token_at]
    positions = np.repeat(ends[1:][token_at] - sizes.cumsum(), sizes) + np.arange(sizes.sum())
    occurrences = found[positions]
    labels = _labels(words, stem_of, -np.bincount(occurrences))  # the commonest form: "murder", not "murderously"
    return _SlotTerms(stems, labels, np.repeat(rows, sizes), stem_of[occurrences])


@lru_cache(maxsize=64)
def _words(language: str | None, text: str) -> list[tuple[str, str]]:
    """An explanation looks up several words of one text."""
    return [(word, word.lower()) for word in Analyzer(language).words(text)]


@lru_cache(maxsize=64)
def _names(names: tuple[str, ...]) -> dict[str, str]:
    return {name_key(name): name for name in reversed(names)}


class Vocabulary:
    """Columns are numbered in order of arrival, and a number never changes."""

    def __init__(self, slots: Mapping[str, str], analyzer: Analyzer) -> None:
        self.slots = dict(slots)
        self.slot_names = tuple(slots)
        self.analyzer = analyzer
        self.terms: list[str] = []  # a stem, or a name's key
        self.labels: list[str] = []  # the term as people write it
        self.private: set[int] = set()  # the columns that no public item has had
        self._slot_numbers = array("B")
        self._columns: dict[str, dict[str, int]] = {slot: {} for slot in slots}
        self._word_columns = [self._columns[slot] for slot, kind in slots.items() if kind == "text"]

    def __len__(self) -> int:
        return len(self.terms)

    @property
    def slot_numbers(self) -> NDArray[np.uint8]:
        """For each column, its slot's position in `slot_names`."""
        return np.array(self._slot_numbers, np.uint8)

    def slot(self, column: int) -> str:
        return self.slot_names[self._slot_numbers[column]]

    def column(self, slot: str, term: str) -> int | None:
        return self._columns[slot].get(term)

    def word_columns(self, stem: str) -> list[int]:
        """A stem's columns, one for each text slot in which some item has it."""
        return [columns[stem] for columns in self._word_columns if stem in columns]

    def columns(self, slot: str) -> Mapping[str, int]:
        return self._columns[slot]

    def extend(self, slot_numbers: Sequence[int], terms: Sequence[str], labels: Sequence[str]) -> None:
        """Take on columns that were numbered elsewhere, as by a store."""
        by_number = list(self._columns.values())
        for column, (number, term) in enumerate(zip(slot_numbers, terms, strict=True), len(self)):
            by_number[number][term] = column
        self._slot_numbers.extend(slot_numbers)
        self.terms += terms
        self.labels += labels

    def count(self, items: Sequence[Item], public: bool = True) -> csr_array:
        """Analyse items into one row of term counts each, numbering the terms that are new."""
        found = {}
        for number, (slot, kind) in enumerate(self.slots.items()):
            if kind not in NUMERIC and any(values := [item.values(slot) for item in items]):
                found[number] = _word_terms(values, self.analyzer) if kind == "text" else _name_terms(values)
        self._enter(found, public)
        rows, columns = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
        for number, each in found.items():
            known = self._columns[self.slot_names[number]]
            rows.append(each.rows.astype(np.int32))
            columns.append(np.fromiter(map(known.__getitem__, each.terms), np.int32)[each.places])
        entries = np.concatenate(rows), np.concatenate(columns)
        return csr_array((np.ones(len(entries[0]), np.int32), entries), shape=(len(items), len(self)))

    def written(self, item: Item, column: int) -> str:
        """A term as this item spells it."""
        slot, term = self.slot(column), self.terms[column]
        if self.slots[slot] != "text":
            return _names(tuple(item.values(slot))).get(term, self.labels[column])
        stems, words = self.analyzer.stems, _words(self.analyzer.language, item.values(slot))
        if found := next((word for word, lower in words if stems.get(lower) == term), None):
            return found
        # A store saves no stems of private words. The word that starts most like the stem spares loading a stemmer.
        unknown = {word: sum(takewhile(bool, map(eq, lower, term))) for word, lower in words if lower not in stems}
        return max(filter(unknown.get, unknown), key=unknown.__getitem__, default=self.labels[column])

    def respell(self, labels: Mapping[int, str]) -> None:
        for column in self.private.intersection(labels):
            self.labels[column] = labels[column]

    def publish(self, column: int, label: str) -> None:
        self.private.discard(column)
        self.labels[column] = label

    def _enter(self, found: Mapping[int, _SlotTerms], public: bool) -> None:
        """Number the new terms item by item, so that the numbers do not depend on how many items come at once."""
        first_rows: list[int] = []
        new: list[list[Any]] = [[], [], []]  # slots' numbers, terms and labels
        for number, (terms, labels, rows, places) in found.items():
            known = self._columns[self.slot_names[number]]
            for term, label in zip(terms, labels, strict=True) if public and self.private else ():
                if known.get(term) in self.private:
                    self.publish(known[term], label)
            is_new = [term not in known for term in terms]
            first_rows += rows[np.maximum.accumulate(places).searchsorted(np.flatnonzero(is_new))].tolist()
            for part, more in zip(new, (repeat(number), terms, labels), strict=True):
                part.extend(compress(more, is_new))
        order = np.argsort(first_rows, kind="stable").tolist()
        if not public:
            self.private.update(range(len(self), len(self) + len(order)))
        self.extend(*([part[place] for place in order] for part in new))
