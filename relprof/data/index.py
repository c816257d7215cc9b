"""The catalogue as one sparse matrix of term counts that grows a row at a time."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from relprof.data.vocabulary import Vocabulary

Rows = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

_BLOCK = 20_000  # rows weighed at a time, which bounds the temporary arrays
_SETTLED_BITS = 6
_MOST_POSTED = 30_000_000  # entries, above which postings would take too much memory
_MOST_OCCURRENCES = np.iinfo(np.uint16).max


@dataclass(frozen=True)
class Weighting:
    """How counts become vectors.

    tf: the count itself, 1 + its logarithm, or its share of the slot's highest count.
    idf: none, log(N / n), or 1 + log((1 + N) / (1 + n)), which is never zero.
    unit: what is scaled to length 1: nothing, each slot, or the whole item.
    """

    tf: Literal["raw", "log", "max"] = "log"
    idf: Literal["none", "plain", "smooth"] = "smooth"
    unit: Literal["none", "slot", "item"] = "slot"


class Buffer:
    """An array with room to spare, so that appending does not copy it."""

    def __init__(self, values: NDArray[Any], size: int | None = None) -> None:
        self._room, self.values = values, values[:size]

    def append(self, more: NDArray[Any]) -> None:
        size, needed = len(self.values), len(self.values) + len(more)
        if needed > len(self._room):
            self._room = np.empty(needed + needed // 4, self.values.dtype)
            self._room[:size] = self.values
        self._room[size:needed] = more
        self.values = self._room[:needed]

    def __reduce__(self) -> tuple[Any, ...]:
        return Buffer, (self.values,)


def rounded_down(size: int, bits: int = _SETTLED_BITS) -> int:
    """A number with just its leading bits, which changes seldom as the size grows."""
    dropped = max(0, size.bit_length() - bits)
    return size >> dropped << dropped


class Index:
    """Row n holds the counts of the catalogue's nth item, over all slots' columns.

    Statistics of the whole catalogue come from its `settled` rows: the public ones, less at most the newest 3%. So
    adding an item seldom changes another's vector, and two catalogues with the same public items always agree.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._ends = Buffer(np.zeros(1, np.int32))
        self._columns = Buffer(np.zeros(0, np.int32))
        self._counts = Buffer(np.zeros(0, np.uint16))
        self._public, self._public_count = Buffer(np.zeros(0, bool)), 0
        self._forget()

    def _forget(self) -> None:
        self._frequency: NDArray[np.intp] | None = None
        self._postings: csc_array | None = None
        self._weights: dict[Weighting, Buffer] = {}
        self._views: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_frequency": None, "_postings": None, "_weights": {}, "_views": {}}

    def __len__(self) -> int:
        return len(self._ends.values) - 1

    @property
    def settled(self) -> int:
        """How many rows the statistics come from."""
        return rounded_down(self._public_count)

    @property
    def settled_rows(self) -> Rows:
        return np.flatnonzero(self.public)[: self.settled]

    @property
    def public(self) -> Flags:
        return self._public.values

    def append(self, counts: csr_array, public: Flags) -> None:
        start, settled = len(self), self.settled
        self._public.append(public)
        self._public_count += int(public.sum())
        self._columns.append(counts.indices)
        self._counts.append(np.minimum(counts.data, _MOST_OCCURRENCES))
        self._ends.append(counts.indptr[1:] + self._ends.values[-1])
        self._views = {}
        if self.settled != settled:
            self._forget()
        for weighting, weights in self._weights.items():
            weights.append(self._weigh(weighting, start, len(self)))

    def replace(self, row: int, counts: csr_array) -> None:
        """Put a one-row matrix in the place of a row."""
        ends = self._ends.values.copy()
        start, stop = ends[row : row + 2]
        ends[row + 1 :] += counts.nnz - (stop - start)

        def spliced(old: Buffer, new: NDArray[Any]) -> Buffer:
            return Buffer(np.concatenate([old.values[:start], new.astype(old.values.dtype), old.values[stop:]]))

        self._columns = spliced(self._columns, counts.indices)
        self._counts = spliced(self._counts, np.minimum(counts.data, _MOST_OCCURRENCES))
        self._ends = Buffer(ends)
        self._forget()

    def row(self, row: int) -> tuple[NDArray[np.int32], NDArray[np.uint16]]:
        """One item's columns, ascending, and their counts."""
        start, stop = self._ends.values[row : row + 2]
        return self._columns.values[start:stop], self._counts.values[start:stop]

    @property
    def counts(self) -> csr_array:
        return self._matrix("counts", self._counts)

    @property
    def slot_numbers(self) -> NDArray[np.uint8]:
        """For each column, its slot's position in the catalogue's slots."""
        if "slots" not in self._views:
            self._views["slots"] = self.vocabulary.slot_numbers
        return self._views["slots"]

    @property
    def frequency(self) -> NDArray[np.intp]:
        """For each column, how many settled items hold it."""
        if self._frequency is None:
            rows, frequency = self.settled_rows, np.zeros(len(self.vocabulary), np.intp)
            for start in range(0, len(rows), _BLOCK):
                frequency += np.bincount(self.counts[rows[start : start + _BLOCK]].indices, minlength=len(frequency))
            self._frequency = frequency
        if new := len(self.vocabulary) - len(self._frequency):
            self._frequency = np.pad(self._frequency, (0, new))
        return self._frequency

    def idf(self, kind: str = "smooth") -> Floats:
        if kind not in self._views:
            total, holders = max(self.settled, 1), np.maximum(self.frequency, 1)
            idf = np.log(total / holders) if kind == "plain" else 1 + np.log((1 + total) / (1 + holders))
            self._views[kind] = np.ones_like(idf) if kind == "none" else idf
        return self._views[kind]

    def vectors(self, weighting: Weighting) -> csr_array:
        """Every item's vector. They are float32: multiply by float32, or scipy converts the whole matrix."""
        if weighting not in self._weights:
            ends, weights = self._ends.values, np.empty(len(self._counts.values), np.float32)
            for start in range(0, len(self), _BLOCK):
                stop = min(start + _BLOCK, len(self))
                weights[ends[start] : ends[stop]] = self._weigh(weighting, start, stop)
            self._weights[weighting] = Buffer(weights)
        return self._matrix(weighting, self._weights[weighting])

    def holders(self, column: int) -> Rows:
        """The rows that hold a column, private ones too, ascending."""
        ends, columns = self._ends.values, self._columns.values
        posted = rounded_down(len(self)) if len(columns) <= _MOST_POSTED else 0  # the rest are scanned
        if self._postings is None or self._postings.shape[0] != posted:
            parts = np.ones(ends[posted], bool), columns[: ends[posted]], ends[: posted + 1]
            self._postings = csr_array(parts, shape=(posted, len(self.vocabulary))).tocsc()
        bounds = self._postings.indptr[column : column + 2]
        old = self._postings.indices[bounds[0] : bounds[-1]] if len(bounds) else columns[:0]
        positions = np.flatnonzero(columns[ends[posted] :] == column) + ends[posted]
        return np.concatenate([old, ends[posted:].searchsorted(positions, "right") + posted - 1])

    def _matrix(self, key: object, values: Buffer) -> csr_array:
        if key not in self._views:
            parts = values.values, self._columns.values, self._ends.values
            self._views[key] = csr_array(parts, shape=(len(self), len(self.vocabulary)))
        return self._views[key]

    def _weigh(self, weighting: Weighting, start: int, stop: int) -> Floats:
        ends = self._ends.values[start : stop + 1]
        columns, counts = self._columns.values[ends[0] : ends[-1]], self._counts.values[ends[0] : ends[-1]]
        slots = len(self.vocabulary.slots)
        item = np.repeat(np.arange(stop - start), np.diff(ends))
        slot = item * slots + self.slot_numbers[columns]
        weights = counts.astype(float)
        if weighting.tf == "log":
            weights = 1 + np.log(weights)
        elif weighting.tf == "max":
            highest = np.zeros((stop - start) * slots)
            np.maximum.at(highest, slot, weights)
            weights /= highest[slot]
        weights *= self.idf(weighting.idf)[columns]
        if weighting.unit != "none":
            part = slot if weighting.unit == "slot" else item
            lengths = np.sqrt(np.bincount(part, weights * weights))
            weights /= np.where(lengths > 0, lengths, 1)[part]
        return weights
