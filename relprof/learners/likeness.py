"""How alike two items are: by their words, names and tags, and by what their authors write about."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relprof.data.catalog import Catalog
from relprof.data.index import Floats, Rows, Weighting
from relprof.data.sparse import locate, spans
from relprof.data.traits import THEME_LENGTH, traits
from relprof.learners.linear import Sample

WEIGHTING = Weighting("log", "smooth", "slot")
KEPT_PAIRS = 600  # up to so many rated items, the likeness of each pair is kept

# What it counts to have one slot in common entirely: a slot's name decides, or else its kind.
_SLOT_WEIGHTS = {"title": 0.22, "series": 0.8, "text": 0.35, "names": 0.3, "tags": 0.45}
_THEME_WEIGHTS = (0.45, 0.25)  # words, tags
_BLOCK = 128  # items compared at a time


def by_slot(catalog: Catalog, values: Mapping[str, float]) -> Floats:
    """One number for each slot, from a table of slots' names and kinds; 0 for those that it lacks."""
    return np.array([values.get(slot, values.get(kind, 0)) for slot, kind in catalog.slots.items()])


class Comparison(NamedTuple):
    """Some items against the rated ones, a row for each."""

    terms: Floats
    themes: Floats

    @property
    def total(self) -> Floats:
        return self.terms + self.themes


class Likeness:
    """Compares any item with a reader's rated ones. A pair gets the very same number however it is batched."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.traits = catalog, traits(catalog)
        self.sample = Sample()
        self.slot_weights = by_slot(catalog, _SLOT_WEIGHTS)
        self.pairs: Floats | None = np.zeros((0, 0))
        self._weighted = csr_array((0, 0), dtype=np.float32)
        self._column_weights = np.zeros(0, np.float32)
        self._words, tags = map(len, self.traits.theme_columns)
        self._theme_room = np.zeros((0, self._words + tags), np.float32)

    def __len__(self) -> int:
        return self.sample.size

    def extend(self, rows: Rows) -> Iterator[Comparison]:
        """Take on more rated items, and compare each with all of them."""
        known, index = len(self), self.catalog.index
        self.sample = sample = self.sample.extended(index, WEIGHTING, rows)
        self._column_weights = self.slot_weights.astype(np.float32)[index.slot_numbers[sample.columns]]
        values = sample.values * self._column_weights[sample.places]
        self._weighted = csr_array((values, sample.places, sample.ends), shape=(len(self), len(sample.columns)))
        if len(self) > len(self._theme_room):
            self._theme_room = np.resize(self._theme_room, (len(self) + len(self) // 4, self._theme_room.shape[1]))
        self._theme_room[known : len(self)] = self.themes(rows)
        old, self.pairs = self.pairs, np.empty((len(self), len(self))) if len(self) <= KEPT_PAIRS else None
        if self.pairs is not None:
            self.pairs[:known, :known] = old
        for start in range(0, len(rows), _BLOCK):
            for number, each in enumerate(map(Comparison, *self.compare(rows[start : start + _BLOCK])), known + start):
                if self.pairs is not None:
                    self.pairs[number, : number + 1] = self.pairs[: number + 1, number] = each.total[: number + 1]
                yield each

    def compare(self, rows: Rows) -> Comparison:
        vectors = self.catalog.index.vectors(WEIGHTING)
        entries, owners = spans(vectors.indptr[rows], vectors.indptr[rows + 1])
        places, shared = locate(self.sample.columns, vectors.indices[entries])
        items = np.zeros((len(self.sample.columns), len(rows)), np.float32)
        items[places[shared], owners[shared]] = vectors.data[entries[shared]]
        return Comparison((self._weighted @ items).T.astype(float), self.theme_products(self.themes(rows)))

    def themes(self, rows: Rows) -> NDArray[np.float32]:
        found = [self.traits.theme(row) for row in rows.tolist()]
        return np.array(found, np.float32).reshape(len(rows), self._theme_room.shape[1])

    def theme_products(self, themes: NDArray[np.float32]) -> Floats:
        rated, parts = self._theme_room[: len(self)], (slice(self._words), slice(self._words, None))
        words, tags = ((themes[:, part] @ rated[:, part].T).astype(float) for part in parts)
        return (_THEME_WEIGHTS[0] * words + _THEME_WEIGHTS[1] * tags) / THEME_LENGTH**2

    def term_weights(self, shares: Floats) -> Floats:
        """For each of the sample's columns, its weight in the rated items' sum, each taken at its share."""
        return self._weighted.T @ shares.astype(np.float32)

    def times(self, shares: Floats) -> Floats:
        """The matrix of all rated pairs times a vector, without making the matrix."""
        terms = self._weighted @ (self.term_weights(shares) / self._column_weights)
        theme = shares.astype(np.float32) @ self._theme_room[: len(self)]
        return terms + self.theme_products(theme[None])[0]

    def shared_words(self, row: int, position: int, most: int = 3) -> list[str]:
        """The telling words and tags that an item has in common with one rated item, as it writes them."""
        sample, vocabulary, item = self.sample, self.catalog.vocabulary, self.catalog.items[row]
        entries = slice(*sample.ends[position : position + 2])
        columns = sample.columns[sample.places[entries]]
        shared = columns[locate(self.catalog.index.row(row)[0], columns)[1]]
        rarest = shared[np.argsort(self.catalog.index.frequency[shared], kind="stable")].tolist()
        telling = [c for c in rarest if vocabulary.slots[vocabulary.slot(c)] != "names" and not self.traits.is_chore(c)]
        telling.sort(key=lambda column: not self.traits.is_topical(column))
        return list({word.casefold(): word for word in (vocabulary.written(item, c) for c in telling[:most])}.values())
