"""Small pieces of English that every learner's sentences are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from relprof.data.catalog import Catalog
from relprof.data.events import Implicit, deed
from relprof.data.history import Feedback, History
from relprof.data.items import Item


@dataclass(frozen=True)
class Cited:
    """One of the reader's own ratings or events, given as evidence.

    Attributes:
        item: The `Item`.
        rating: Its rating, or None for an event.
        wording: Such as "4 stars", or "you bought it".
        event: The kind of event, or None for a rating.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate("62", 5)
        >>> change = profile.add_rule("likes(B) :- tag(B, pirates).")
        >>> [(cited.item.title, cited.wording) for cited in profile.theory[0].right]
        [('Treasure Island', '5 stars')]
    """

    item: Item
    rating: float | None  # None for an event
    wording: str  # "4 stars", or "you bought it"
    event: str | None = None

    def told(self, what: str) -> str:
        """`gave Mort 4 stars`, or `bought Mort`."""
        return deed(self.event, what) if self.event else f"gave {what} {self.wording}"

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.item.id, "title": self.item.title, "rating": self.rating, "event": self.event}


def cite(history: History, positions: Iterable[int]) -> tuple[Cited, ...]:
    """The ratings at these positions of a history."""

    def cited(item: Item, given: Feedback) -> Cited:
        if isinstance(given, Implicit):
            return Cited(item, None, f"you {deed(given.kind, 'it')}", given.kind)
        return Cited(item, given.value, history.scale.describe(given.value))

    return tuple(cited(history.catalog.items[history.rows[n]], history.ratings[n]) for n in positions)


def listing(names: Sequence[str], most: int = 3, last: str = "and") -> str:
    """`A, B and C`, or `A, B, C and 4 more`."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most} more"]
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def titles(books: Sequence[Cited], most: int = 3) -> str:
    return listing([book.item.short_title for book in books], most)


def quoted(words: Sequence[str], most: int = 3) -> str:
    return listing([f"“{word}”" for word in words[:most]], most)


def you_gave(books: Sequence[Cited], most: int = 2) -> str:
    """`you gave Mort and Small Gods 5 stars`, or `you bought Mort and looked at Eric`, of the first few books."""
    groups = [list(group) for _, group in groupby(books[:most], key=lambda book: book.wording)]
    first, *rest = [group[0].told(titles(group, most)) for group in groups] or [""]
    return " and ".join([f"you {first}", *(each.removeprefix("gave " * first.startswith("gave ")) for each in rest)])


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


def people(catalog: Catalog) -> str:
    return "readers" if "authors" in catalog.slots else "people"


def wish_list(item_noun: str) -> str:
    return "your to-read list" if item_noun == "book" else "your wish list"


def no_history(catalog: Catalog) -> str:
    return "You have rated nothing yet" if noun(catalog) == "book" else "Nothing is known of your taste yet"


def variety_phrase(catalog: Catalog) -> str:
    """What lists do beside going by score."""
    ways = ["keep each series in order"] * ("series" in catalog.shown_slots)
    if slot := catalog.creator_slot:
        ways.append(f"vary their {slot.replace('_', ' ').removesuffix('s')}s")
    return listing(ways) or "are varied"


def term_phrase(history: History, slot: str, word: str) -> str:
    """`By Jane Austen`, `Tagged “romance”` or `“ball” in the title`."""
    match history.catalog.slots[slot]:
        case "text":
            return f"“{word}” in the {slot}"
        case "tags":
            return f"Tagged “{word}”" if slot == "tags" else f"Has “{word}” among its {slot}"
    return {"authors": f"By {word}", "series": f"In the series {word}"}.get(slot, f"Has {word} among its {slot}")
