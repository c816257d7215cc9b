"""Why an item got its score, what counts against it, and what would change the verdict."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from relprof.data.items import Item
from relprof.explain.display import Displayed, lines, signed
from relprof.explain.theory import QUESTIONS, Rule
from relprof.explain.wording import Cited, titles


@dataclass(frozen=True)
class Part:
    """One addend of a score.

    Attributes:
        kind: "base", "rule" or "wish" (from `like` or `about`), and from a numeric learner "term" or "rest".
        value: What it adds.
        text: Why, in English.
        clause: The rule that holds, as Prolog text.
        proof: Its body, with the values that made it true.
        books: The reader's ratings that it cites.
        words: The words, names and tags that matched, as this item writes them.
        question: "likes", or "picks" if it only orders lists and says nothing of how much the item would be enjoyed.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many({"1": 5, "62": 1})
        >>> [part.words for part in profile.explain("3").parts if "same_author" in (part.clause or "")]
        [('Jane Austen',)]
    """

    kind: str
    value: float
    text: str
    clause: str | None = None
    proof: tuple[str, ...] = ()
    books: tuple[Cited, ...] = ()
    words: tuple[str, ...] = ()
    question: str = "likes"

    def __str__(self) -> str:
        detail = [self.clause] if self.clause else []
        detail += [f"as {', '.join(self.proof)}"] if self.proof else []
        return lines(f"{signed(self.value):>7}  {self.text}", *(" " * 11 + line for line in detail))

    def to_dict(self) -> dict[str, Any]:
        lists = {"proof": list(self.proof), "books": [b.to_dict() for b in self.books], "words": list(self.words)}
        about = {"kind": self.kind, "question": self.question, "value": float(self.value)}
        return about | {"text": self.text, "clause": self.clause} | lists


class LazyParts(Sequence[Part]):
    """Stands for a tuple of parts, which are worded when first read. Most lists show only their reasons."""

    def __init__(self, word: Callable[[], Iterable[Part]]) -> None:
        self._parts: Callable[[], Iterable[Part]] | tuple[Part, ...] = word
        self.lock: Callable[[], AbstractContextManager[Any]] = nullcontext  # held while they are worded

    def _worded(self) -> tuple[Part, ...]:
        if callable(parts := self._parts):
            with self.lock():
                self._parts = parts = tuple(parts())
            self.lock = nullcontext
        return parts

    def __getitem__(self, index: Any) -> Any:
        return self._worded()[index]

    def __len__(self) -> int:
        return len(self._worded())

    def __add__(self, others: tuple[Part, ...]) -> tuple[Part, ...]:
        return (*self, *others)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | LazyParts) and self._worded() == tuple(other)

    def __hash__(self) -> int:
        return hash(self._worded())

    def __repr__(self) -> str:
        return repr(self._worded())

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._worded(),)


def _records(parts: Sequence[Part]) -> list[dict[str, Any]]:
    return [
        {"value": float(part.value), "kind": part.kind, "text": part.text, "clause": part.clause}
        | {"proof": ", ".join(part.proof), "books": titles(part.books), "words": ", ".join(part.words)}
        for part in parts
    ]


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """Why an item has its score.

    Attributes:
        item: The `Item`.
        score: In a list, the score that orders the list. From `explain`, how much the reader would enjoy the item.
        liked: The verdict.
        reason: One sentence for the reader.
        parts: A sequence of `Part`s, whose values add up to `score`. In a list they are worded when first read.
        list_parts: From `explain`, what else decides the item's place in a list.
        expected_rating: On the reader's scale, from the learners that predict one.
        expected: That in words, such as "about 4.2 stars".
        place: From `explain`, its place in the reader's list, if it is among the first hundred.
        standing: That as a sentence.
        books: The ratings that its parts cite.
        words: The words, names and tags that its parts matched.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many({"1": 5, "62": 1})
        >>> explanation = profile.explain("3")
        >>> explanation.liked, "Jane Austen" in explanation.reason
        (True, True)
    """

    item: Item
    score: float
    liked: bool
    reason: str
    parts: Sequence[Part] = ()
    list_parts: tuple[Part, ...] = ()
    expected_rating: float | None = None
    expected: str = ""
    place: int | None = None
    standing: str = ""

    @property
    def verdict(self) -> str:
        return ", ".join(filter(None, [self.expected, "a like" if self.liked else "not a like"]))

    def sections(self) -> Iterator[tuple[str, list[Part], float, str]]:
        """For each question: its title, its parts, their total with all before them, and what that total means."""
        total, parts = 0.0, [*self.parts, *self.list_parts]
        parts = [replace(part, text="As said above") if self.reason[:-1] == part.text else part for part in parts]
        for question, meaning in (("likes", self.verdict), ("picks", "the score that orders your list")):
            if (some := [part for part in parts if part.question == question]) or question == "likes":
                total += sum(part.value for part in some)
                yield QUESTIONS[question], some, total, f"in all: {meaning}"

    @property
    def books(self) -> tuple[Cited, ...]:
        return tuple(dict.fromkeys(book for part in self.parts for book in part.books))

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for part in self.parts for word in part.words))

    def __str__(self) -> str:
        text = [lines(*filter(None, [self.reason, self.standing]))]
        for title, parts, total, meaning in self.sections():
            text += [title, *map(str, parts), f"{signed(total):>7}  {meaning}"]
        return "\n".join(text)

    def to_dict(self) -> dict[str, Any]:
        verdict = {"score": float(self.score), "liked": bool(self.liked), "reason": self.reason}
        more = {name: getattr(self, name) for name in ("expected_rating", "expected", "place", "standing")}
        parts = {name: [part.to_dict() for part in getattr(self, name)] for name in ("parts", "list_parts")}
        return {"id": self.item.id, "title": self.item.title} | verdict | more | parts

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return f"{self.item.title}: {self.verdict}. {self.reason}", _records(self.parts)


@dataclass(frozen=True)
class Miss:
    """A rule in an item's favour that nearly holds of it.

    Attributes:
        rule: The `Rule`.
        literals: Those that the item fails, as Prolog text.
        english: What it lacks, as a sentence.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many({"1": 5, "62": 1})
        >>> miss = profile.why_not("63").nearest
        >>> miss.rule.head.predicate in ("likes", "picks"), len(miss.literals) > 0
        (True, True)
    """

    rule: Rule
    literals: tuple[str, ...]
    english: str

    def to_dict(self) -> dict[str, Any]:
        return {"clause": str(self.rule), "missing": list(self.literals), "english": self.english}


@dataclass(frozen=True, repr=False)
class WhyNot(Displayed):
    """Why an item is not high on a reader's list.

    Attributes:
        item: The `Item`.
        reason: Where it stands, and what keeps it there.
        against: The `Part`s that lower its score, the heaviest first.
        nearest: The rule in its favour that it comes closest to, as a `Miss`.
        place: Its place in the list, if it is among the first hundred.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many({"1": 5, "62": 1})
        >>> profile.why_not("62").reason
        'You have rated it already: 1 star.'
    """

    item: Item
    reason: str
    against: tuple[Part, ...] = ()
    nearest: Miss | None = None
    place: int | None = None

    def __str__(self) -> str:
        miss = [f"Nearest rule missed: {self.nearest.rule}", f"  {self.nearest.english}"] if self.nearest else []
        return "\n".join([lines(self.reason), *map(str, self.against), *map(lines, miss)])

    def to_dict(self) -> dict[str, Any]:
        found = {"against": [p.to_dict() for p in self.against], "nearest": self.nearest and self.nearest.to_dict()}
        return {"id": self.item.id, "title": self.item.title, "reason": self.reason, "place": self.place} | found

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return " ".join([self.reason, *([self.nearest.english] if self.nearest else [])]), _records(self.against)


@dataclass(frozen=True, repr=False)
class Counterfactual(Displayed):
    """The least change that flips a verdict.

    Attributes:
        item: The `Item`.
        liked: The verdict today.
        reason: The change as a sentence.
        remove: Ratings to take back.
        undo: The reader's edits to undo, each as its text.
        ban: Rules to ban.
        add: A rule to add.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many({"1": 5, "62": 1})
        >>> change = profile.veto(author="Jane Austen")
        >>> profile.what_would_change("3").undo
        ('Jane Austen',)
    """

    item: Item
    liked: bool
    reason: str
    remove: tuple[Cited, ...] = ()
    undo: tuple[str, ...] = ()
    ban: tuple[str, ...] = ()
    add: str | None = None

    def __str__(self) -> str:
        return lines(self.reason)

    def to_dict(self) -> dict[str, Any]:
        found = {"liked": self.liked, "reason": self.reason, "remove": self.table()[1]}
        found |= {"undo": list(self.undo), "ban": list(self.ban), "add": self.add}
        return {"id": self.item.id, "title": self.item.title} | found

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return self.reason, [book.to_dict() for book in self.remove]
