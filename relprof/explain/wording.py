"""Small pieces of English that every learner's sentences are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from relprof.data.catalog import Catalog
from relprof.data.history import History
from relprof.data.items import Item


@dataclass(frozen=True)
class Cited:
    """One of the reader's own ratings, given as evidence."""

    item: Item
    rating: float
    wording: str  # "4 stars"

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.item.id, "title": self.item.title, "rating": self.rating}


def cite(history: History, positions: Iterable[int]) -> tuple[Cited, ...]:
    """The ratings at these positions of a history."""
    found = ((history.catalog.items[history.rows[n]], history.ratings[n].value) for n in positions)
    return tuple(Cited(item, value, history.scale.describe(value)) for item, value in found)


def listing(names: Sequence[str], most: int = 3, last: str = "and") -> str:
    """`A, B and C`, or `A, B, C and 4 more`."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most} more"]
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def titles(books: Sequence[Cited], most: int = 3) -> str:
    return listing([book.item.short_title for book in books], most)


def quoted(words: Sequence[str], most: int = 3) -> str:
    return listing([f"“{word}”" for word in words[:most]], most)


def you_gave(books: Sequence[Cited], most: int = 2) -> str:
    """`you gave Mort and Small Gods 5 stars`, of the first few books."""
    groups = groupby(books[:most], key=lambda book: book.wording)
    return "you gave " + " and ".join(f"{titles(list(group), most)} {wording}" for wording, group in groups)


def with_ratings(books: Sequence[Cited]) -> str:
    """`Mort (5 stars) and Eric (3 stars)`."""
    return listing([f"{book.item.short_title} ({book.wording})" for book in books], len(books))


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def noun(catalog: Catalog) -> str:
    return "book" if "authors" in catalog.slots else "item"


def term_phrase(history: History, slot: str, word: str) -> str:
    """`By Jane Austen`, `Tagged “romance”` or `“ball” in the title`."""
    match history.catalog.slots[slot]:
        case "text":
            return f"“{word}” in the {slot}"
        case "tags":
            return f"Tagged “{word}”" if slot == "tags" else f"Has “{word}” among its {slot}"
    return {"authors": f"By {word}", "series": f"In the series {word}"}.get(slot, f"Has {word} among its {slot}")
