"""The numbering of terms. One column stands for one stem or name in one slot."""

from array import array
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from operator import eq

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relprof.data.items import Item
from relprof.data.text import Analyzer, name_key
from relprof.formats.fields import NUMERIC


class _Memo(dict[str, tuple[int, ...]]):
    """The columns of each piece of text. A hit costs no Python call, which is what makes analysis quick."""

    def __init__(self, find: Callable[[str], tuple[int, ...]]) -> None:
        self._find = find

    def __missing__(self, piece: str) -> tuple[int, ...]:
        self[piece] = columns = self._find(piece)
        return columns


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
        with_terms = {slot: kind for slot, kind in self.slots.items() if kind not in NUMERIC}
        memos = [(slot, kind == "text", self._memo(slot, public).__getitem__) for slot, kind in with_terms.items()]
        columns: list[int] = []
        ends = [0]
        for item in items:
            for slot, is_text, find in memos:
                value = item.values(slot)
                columns += chain.from_iterable(map(find, value.split() if is_text else value))
            ends.append(len(columns))
        parts = np.ones(len(columns), np.int32), np.array(columns, np.int32), np.array(ends, np.int32)
        counts = csr_array(parts, shape=(len(items), len(self)))
        counts.sum_duplicates()
        return counts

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

    def _memo(self, slot: str, public: bool) -> _Memo:
        number, columns = self.slot_names.index(slot), self._columns[slot]
        new, met = set[int](), Counter[str]()

        def enter(term: str, written: str) -> int:
            if (column := columns.get(term)) is None:
                new.add(column := len(self))
                self.extend([number], [term], [written])
                if not public:
                    self.private.add(column)
            elif public and column in self.private:
                new.add(column)
                self.publish(column, written)
            return column

        def of_word(word: str) -> int:
            column = enter(self.analyzer.stem(word), word)
            met[word] += 1
            if column in new and met[word] > met[self.labels[column]]:
                self.labels[column] = word  # a stem goes by its commonest form: "murder", not "murderously"
            return column

        if self.slots[slot] == "text":
            return _Memo(lambda piece: tuple([of_word(word.lower()) for word in self.analyzer.words(piece)]))
        return _Memo(lambda name: (enter(name_key(name), name),))
