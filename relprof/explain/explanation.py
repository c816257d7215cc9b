"""Why an item got its score, what counts against it, and what would change the verdict."""

from dataclasses import dataclass
from typing import Any

from relprof.data.items import Item
from relprof.explain.display import Displayed, lines, signed
from relprof.explain.theory import Rule
from relprof.explain.wording import Cited, titles


@dataclass(frozen=True)
class Part:
    """One addend of a score."""

    kind: str  # "base", "rule", "term", "name", "series", "book", "crowd", "order" or "rest"
    value: float
    text: str
    clause: str | None = None  # the rule that fired, as Prolog text
    proof: tuple[str, ...] = ()  # its body, with the values that made it true
    books: tuple[Cited, ...] = ()
    words: tuple[str, ...] = ()  # the words, names and tags that matched, as this item writes them

    def __str__(self) -> str:
        detail = [self.clause] if self.clause else []
        detail += [f"as {', '.join(self.proof)}"] if self.proof else []
        return lines(f"{signed(self.value):>7}  {self.text}", *(" " * 11 + line for line in detail))

    def to_dict(self) -> dict[str, Any]:
        lists = {"proof": list(self.proof), "books": [b.to_dict() for b in self.books], "words": list(self.words)}
        return {"kind": self.kind, "value": float(self.value), "text": self.text, "clause": self.clause} | lists


def _records(parts: tuple[Part, ...]) -> list[dict[str, Any]]:
    return [
        {"value": float(part.value), "kind": part.kind, "text": part.text, "clause": part.clause}
        | {"proof": ", ".join(part.proof), "books": titles(part.books), "words": ", ".join(part.words)}
        for part in parts
    ]


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """`reason` is one sentence for the reader. The values of `parts` add up to `score`."""

    item: Item
    score: float
    liked: bool
    reason: str
    parts: tuple[Part, ...] = ()

    @property
    def books(self) -> tuple[Cited, ...]:
        return tuple(dict.fromkeys(book for part in self.parts for book in part.books))

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for part in self.parts for word in part.words))

    def __str__(self) -> str:
        verdict = "a like" if self.liked else "not a like"
        if self.liked != (self.score > 0):
            verdict = f"its place in a list. Taken alone, it is {verdict}"
        total = f"{signed(self.score):>7}  in all: {verdict}"
        return "\n".join([lines(self.reason), *map(str, self.parts), total])

    def to_dict(self) -> dict[str, Any]:
        verdict = {"score": float(self.score), "liked": bool(self.liked), "reason": self.reason}
        return {"id": self.item.id, "title": self.item.title} | verdict | {"parts": [p.to_dict() for p in self.parts]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return f"{self.item.title} ({self.score:+.2f}). {self.reason}", _records(self.parts)


@dataclass(frozen=True)
class Miss:
    """A rule in an item's favour that nearly fires, and what the item lacks for it."""

    rule: Rule
    literals: tuple[str, ...]
    english: str

    def to_dict(self) -> dict[str, Any]:
        return {"clause": str(self.rule), "missing": list(self.literals), "english": self.english}


@dataclass(frozen=True, repr=False)
class WhyNot(Displayed):
    item: Item
    reason: str
    against: tuple[Part, ...] = ()
    nearest: Miss | None = None

    def __str__(self) -> str:
        miss = [f"Nearest rule missed: {self.nearest.rule}", f"  {self.nearest.english}"] if self.nearest else []
        return "\n".join([lines(self.reason), *map(str, self.against), *map(lines, miss)])

    def to_dict(self) -> dict[str, Any]:
        found = {"against": [p.to_dict() for p in self.against], "nearest": self.nearest and self.nearest.to_dict()}
        return {"id": self.item.id, "title": self.item.title, "reason": self.reason} | found

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return " ".join([self.reason, *([self.nearest.english] if self.nearest else [])]), _records(self.against)


@dataclass(frozen=True, repr=False)
class Counterfactual(Displayed):
    """The ratings without which a verdict flips. `remove` is empty if the search found none within its bounds."""

    item: Item
    liked: bool  # the verdict today
    reason: str
    remove: tuple[Cited, ...] = ()

    def __str__(self) -> str:
        return lines(self.reason)

    def to_dict(self) -> dict[str, Any]:
        found = {"liked": self.liked, "reason": self.reason, "remove": self.table()[1]}
        return {"id": self.item.id, "title": self.item.title} | found

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return self.reason, [book.to_dict() for book in self.remove]
