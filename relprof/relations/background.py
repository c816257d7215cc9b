"""The relations of a catalogue's background knowledge: what their arguments hold, their facts and their English."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relprof.data.stats import CatalogStats
from relprof.relations.extensions import Extension, Matrix, Quantities

_PREPOSITIONS = ("of", "by", "with", "to", "in", "for", "on", "from", "at", "than", "under", "within", "as")


class Known(NamedTuple):
    name: str
    kinds: tuple[str, ...]
    english: str
    inverse: str
    extension: Extension


def known_relations(stats: CatalogStats) -> Iterator[Known]:
    """A relation that starts with a number is only a step for other rules."""
    derived = stats.catalog.derived
    for (name, _), rows in derived.rows.items():
        kinds = tuple(_kind(stats, column) for column in zip(*rows, strict=True))
        if kinds and kinds[0] != "number":
            english = derived.english.get(name) or _english(name, kinds)
            english += " {}" * (len(kinds) == 2 and "{}" not in english)
            inverse = "{} " + english.removesuffix(" {}") if english.endswith(" {}") else f"is linked by {name} to {{}}"
            inverse = "is one that " * (kinds[-1] == "item" and inverse.startswith("{}")) + inverse
            yield Known(name, kinds, english, inverse, _extension(stats, kinds, rows))


def _kind(stats: CatalogStats, column: Sequence[Any]) -> str:
    values, catalog = set(column), stats.catalog
    if not any(isinstance(value, str) for value in values):
        return "number"
    items = sum(isinstance(value, str) and stats.row(value) is not None for value in values)
    names = sum(len(values.intersection(catalog.vocabulary.columns(slot))) for slot in catalog.name_slots)
    return "item" if items > names and 4 * items >= len(values) else "name"


def _extension(stats: CatalogStats, kinds: Sequence[str], rows: Sequence[Sequence[Any]]) -> Extension:
    """Facts about items that the catalogue lacks are left out."""
    finders = [{"item": stats.row, "name": stats.symbol}.get(kind) for kind in kinds]
    columns = (
        map(find, map(str, column)) if find else column
        for find, column in zip(finders, zip(*rows, strict=True), strict=True)
    )
    values = np.array(list(map(list, columns)), float)
    values, sizes = values[:, ~np.isnan(values).any(axis=0)], [stats.shape[kind == "name"] for kind in kinds]
    firsts = values[0].astype(np.intp)
    if len(kinds) == 1:
        return 1.0 * (np.bincount(firsts, minlength=sizes[0]) > 0)
    if kinds[1] == "number":
        return Quantities(firsts, values[1], sizes[0])
    return Matrix(csr_array((np.ones(len(firsts)), (firsts, values[1].astype(np.intp))), shape=sizes))


def _english(name: str, kinds: Sequence[str]) -> str:
    """From the name alone: `fits`, `is part of`, `has the kind`."""
    words = ["is", "a", "kind", "of"] if name in ("isa", "is_a") else name.split("_")
    text, is_verb = " ".join(words), words[0].endswith("s") and not words[0].endswith(("ss", "us"))
    if kinds[-1] == "number" and not is_verb:
        return f"has {text} {{}}"
    if len(kinds) == 1 or words[-1] in _PREPOSITIONS:
        return text if is_verb else f"is {text}"
    return text if is_verb or words[0].endswith("ed") else f"has the {text}"
