"""The words, names and tags that two items really have in common, as the first of them writes them."""

from collections.abc import Iterable, Sequence

import numpy as np

from relprof.data.stats import WORDS, CatalogStats
from relprof.data.text import name_key
from relprof.relations.kernels import Features

MOST_WORDS = 3


def shared_terms(stats: CatalogStats, features: Sequence[Features], row: int, other: int) -> list[str]:
    """Those that add most to their similarity."""
    found = []
    for (matrix, *_), weights, slot in features:
        if slot is not None:
            ours, theirs = (slice(*matrix.indptr[each : each + 2]) for each in (row, other))
            symbols, here, there = np.intersect1d(matrix.indices[ours], matrix.indices[theirs], True, True)
            pulls = (
                matrix.data[ours][here]
                * matrix.data[theirs][there]
                * (weights if isinstance(weights, float) else weights[symbols])
            )
            telling = np.flatnonzero(pulls * stats.topics(slot)[symbols])
            found += [(-pulls[n], slot, int(symbols[n])) for n in telling.tolist()]
    return distinct(in_both(stats, slot, symbol, row, other) for _, slot, symbol in sorted(found)[: 2 * MOST_WORDS])


def distinct(words: Iterable[str | None]) -> list[str]:
    """The first few, less plurals and other spellings of earlier ones."""
    found: dict[str, str] = {}
    for word in filter(None, words):
        if found.setdefault(_singular(word), word) and len(found) == MOST_WORDS:
            break
    return list(found.values())


def in_both(stats: CatalogStats, slot: str, symbol: int, row: int, other: int) -> str | None:
    """`animation` and `animal` share only a stem."""
    ours, theirs = (spelling(stats, slot, stats.term(symbol), each) for each in (row, other))
    return ours if ours and theirs and (slot != WORDS or _singular(ours) == _singular(theirs)) else None


def spelling(stats: CatalogStats, slot: str, term: str, row: int) -> str | None:
    held = stats.catalog.index.row(row)[0].tolist()
    column = next((column for column in stats.columns(slot, term) if column in held), None)
    return None if column is None else stats.catalog.vocabulary.written(stats.catalog.items[row], column)


def _singular(word: str) -> str:
    return name_key(word).replace("_", "").removesuffix("s")
