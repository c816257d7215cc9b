"""Analysed text in the file: the vocabulary in pieces, and the term counts and numbers in blocks of rows."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np
from scipy.sparse import csr_array, vstack

from relprof.data.catalog import Catalog
from relprof.data.index import Floats, Rows
from relprof.data.items import Item
from relprof.data.vocabulary import Vocabulary
from relprof.formats.fields import NUMERIC
from relprof.store.database import Database, to_json

BLOCK = 20_000  # rows at most

_TYPES = "<i4", "<i4", "<u2", "<f8"  # of a block's lengths, columns, counts and numbers


class Analysis:
    """Keeps one vocabulary in step with the file, and reads and writes the rows that are numbered by it."""

    def __init__(self, db: Database, vocabulary: Vocabulary) -> None:
        self._db, self._vocabulary = db, vocabulary
        self._number_slots = [slot for slot, kind in vocabulary.slots.items() if kind in NUMERIC]
        self._last_piece = self._terms = self._stems = 0  # how much of the vocabulary is in the file
        self._private: set[int] = set()  # the columns that are private there

    def load_terms(self) -> None:
        self._drop_stray_stems()
        found = self._db.run("SELECT * FROM vocabulary WHERE number > ? ORDER BY number", self._last_piece)
        vocabulary = self._vocabulary
        for self._last_piece, slots, *lists in found:
            terms, labels, words, stems, published = map(json.loads, lists)
            if "" in labels:
                vocabulary.private.update(column for column, label in enumerate(labels, len(vocabulary)) if not label)
                labels = [label or term for label, term in zip(labels, terms, strict=True)]
            vocabulary.extend(slots, terms, labels)
            vocabulary.analyzer.stems.update(zip(words, stems, strict=True))
            for column, label in published:
                vocabulary.publish(column, label)
        self._mark()

    def count(self, items: Sequence[Item], public: bool) -> csr_array:
        """Analyse items, and save the terms that are new. How private items spell them is not saved."""
        vocabulary, known = self._vocabulary, self._vocabulary.analyzer.stems
        self._drop_stray_stems()
        counts = vocabulary.count(items, public)
        if not public:
            self._drop_stray_stems()
        stems = dict(reversed(list(islice(reversed(known.items()), len(known) - self._stems))))
        published = sorted(self._private - vocabulary.private)
        if stems or published or len(vocabulary) > self._terms:
            self._write_piece(range(self._terms, len(vocabulary)), stems, published)
        self._mark()
        return counts

    def _drop_stray_stems(self) -> None:
        """Words from readers' vetoes, rules and private items are stemmed too, but are not the catalogue's."""
        stems = self._vocabulary.analyzer.stems
        while len(stems) > self._stems:
            stems.popitem()

    def _mark(self) -> None:
        self._terms, self._stems = len(self._vocabulary), len(self._vocabulary.analyzer.stems)
        self._private = set(self._vocabulary.private)

    def _write_piece(self, columns: Sequence[int], stems: dict[str, str], published: Sequence[int] = ()) -> None:
        vocabulary = self._vocabulary
        slots = bytes(vocabulary.slot_names.index(vocabulary.slot(column)) for column in columns)
        terms = [vocabulary.terms[column] for column in columns]
        labels = ["" if column in vocabulary.private else vocabulary.labels[column] for column in columns]
        relabelled = [(column, vocabulary.labels[column]) for column in published]
        lists = map(to_json, (terms, labels, list(stems), list(stems.values()), relabelled))
        sql = "INSERT INTO vocabulary VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING number"
        self._last_piece = self._db.value(sql, slots, *lists)

    def clear(self) -> None:
        self._db.run("DELETE FROM vocabulary")
        self._db.run("DELETE FROM blocks")

    def rows_from(self, first_row: int) -> Iterator[tuple[csr_array, Floats]]:
        """The saved rows from this one on. The small blocks of items that came one by one are joined."""
        found = self._db.run("SELECT * FROM blocks WHERE first_row >= ? ORDER BY first_row", first_row)
        for _, blocks in groupby(found, key=lambda block: block[0] // BLOCK):
            yield self._decoded([block[1:] for block in blocks])

    def save_rows(self, first_row: int, counts: csr_array, numbers: Floats) -> None:
        parts = np.diff(counts.indptr), counts.indices, np.minimum(counts.data, np.iinfo(np.uint16).max), numbers
        blobs = (part.astype(kind).tobytes() for part, kind in zip(parts, _TYPES, strict=True))
        self._db.run("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?, ?)", first_row, *blobs)

    def replace_rows(self, rows: Rows, counts: csr_array, numbers: Floats) -> None:
        """Rewrite each block that holds any of these rows, once."""
        starts = np.array(self._db.column("SELECT first_row FROM blocks ORDER BY first_row"))
        homes = starts[starts.searchsorted(rows, "right") - 1]
        for start in np.unique(homes).tolist():
            found = self._db.run("SELECT lengths, columns, counts, numbers FROM blocks WHERE first_row = ?", start)
            (old, old_numbers), here = self._decoded(found.fetchall()), np.flatnonzero(homes == start)
            order = np.arange(old.shape[0])
            order[rows[here] - start] = len(order) + np.arange(len(here))
            old_numbers[rows[here] - start] = numbers[here]
            self.save_rows(start, vstack([old, counts[here]], format="csr")[order], old_numbers)

    def keep_only(self, catalog: Catalog, rows: Rows) -> None:
        """Write the file anew with these rows, and with no term or word that only the others had."""
        self._drop_stray_stems()
        chunks = [(start, rows[start : start + BLOCK]) for start in range(0, len(rows), BLOCK)]
        used = np.zeros(len(self._vocabulary), bool)
        for _, chunk in chunks:
            used[catalog.index.counts[chunk].indices] = True
        columns, renumbered = np.flatnonzero(used).tolist(), np.cumsum(used) - 1
        terms = {self._vocabulary.terms[column] for column in columns}
        self.clear()
        self._write_piece(
            columns, {word: stem for word, stem in self._vocabulary.analyzer.stems.items() if stem in terms}
        )
        for start, chunk in chunks:
            old, numbers = catalog.index.counts[chunk], [catalog.numbers(slot)[chunk] for slot in self._number_slots]
            counts = csr_array((old.data, renumbered[old.indices], old.indptr), shape=old.shape)
            self.save_rows(start, counts, np.array(numbers).T)

    def _decoded(self, blocks: Sequence[Sequence[bytes]]) -> tuple[csr_array, Floats]:
        """Blocks end to end. One that is older than some number slots lacks their columns, which are the last."""
        joined = (b"".join(part) for part in zip(*blocks, strict=True))
        lengths, columns, counts, values = (np.frombuffer(*part) for part in zip(joined, _TYPES, strict=True))
        ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        sizes, widths = np.array([(len(block[0]) // 4, len(block[3]) // len(block[0]) // 2) for block in blocks]).T
        numbers = np.full((len(lengths), len(self._number_slots)), np.nan)
        numbers[np.arange(numbers.shape[1]) < np.repeat(widths, sizes)[:, None]] = values
        return csr_array((counts, columns, ends), shape=(len(lengths), len(self._vocabulary))), numbers
