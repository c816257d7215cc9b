"""A reader's theory: clauses with their weights, English readings and records."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

from relprof.explain.display import Displayed, lines
from relprof.explain.wording import Cited, listing, titles
from relprof.logic.rules import BareRule, Rules

Origin = Literal["learned", "starter", "reader", "exception"]
Curve = Literal["once", "sum", "log"]

ENJOYING, PICKING = ("likes", "dislikes"), ("picks", "skips")
QUESTIONS = {"likes": "What you enjoy", "picks": "What you pick up"}


class Fact(NamedTuple):
    """One of the reader's own facts that a clause draws on, such as `followed_author(jane_austen)`."""

    text: str
    name: str  # the title, name or word, as people write it
    degree: float


@dataclass(frozen=True, repr=False)
class Rule(BareRule):
    """A clause of a theory. `right` and `wrong` are the rated items that it covers; `str()` is its Prolog text."""

    english: str
    origin: Origin = "learned"
    weight: float | None = None
    right: tuple[Cited, ...] = ()
    wrong: tuple[Cited, ...] = ()
    record: str = ""  # `31% of your books, and 4% of the catalogue: Mort, Eric and 29 more`
    facts: tuple[Fact, ...] = ()  # the strongest first
    share: float | None = None  # of the rated items that it covers
    catalogue_share: float | None = None
    curve: Curve = "once"  # with `unit`, how its proofs count: see relations/program.py
    unit: float = 1.0

    @property
    def question(self) -> str:
        """A key of `QUESTIONS`."""
        return "picks" if self.head.predicate in PICKING else "likes"

    def strongest_facts(self, most: int = 5) -> str:
        names = [fact.name if fact.degree == 1 else f"{fact.name} {fact.degree:.2f}" for fact in self.facts]
        return f"draws on {listing(names, most)}" if names else ""

    def __str__(self) -> str:
        return str(self.clause)

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        plain = ("english", "origin", "weight", "question", "record", "share", "catalogue_share", "curve", "unit")
        return {
            "clause": str(self),
            **{name: getattr(self, name) for name in plain},
            "right": [book.to_dict() for book in self.right],
            "wrong": [book.to_dict() for book in self.wrong],
            "facts": [fact._asdict() for fact in self.facts],
        }


@dataclass(frozen=True, repr=False)
class Theory(Rules[Rule], Displayed):
    """The reader's own rules, and then the learned ones by question. `str()` is a program that parses back to them."""

    base: float | None = None  # the score of an item of which no rule holds

    def sections(self) -> Iterator[tuple[str, list[Rule]]]:
        for title, rules in groupby(self.rules, _section):
            yield title, list(rules)

    @property
    def legend(self) -> str:
        """How to read the weights and the records."""
        return (
            f"An item starts at {self.base:+.2f}, and above 0 is a like. A rule adds its weight, which for a graded "
            "one is multiplied by the strength of its proofs. Lists are ordered by all the rules. A record counts the "
            "items of yours that the rule holds of, each judged without itself as evidence."
        )

    def __str__(self) -> str:
        text = []
        for title, rules in self.sections():
            text += [f"%% {title}", ""]
            for rule in rules:
                notes = f"{rule.weight:+.2f}  {rule.english}", rule.record, rule.strongest_facts()
                text += [*(f"% {note}" for note in notes if note), str(rule), ""]
        return lines(*text, f"% {self.legend}") if self.rules else "% No rules yet."

    def to_dict(self) -> dict[str, Any]:
        return {"base": self.base, "rules": [rule.to_dict() for rule in self.rules]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        records = [
            {"weight": rule.weight, "english": rule.english, "clause": str(rule), "origin": rule.origin}
            | {"right": len(rule.right), "wrong": len(rule.wrong), "examples": titles(rule.right)}
            for rule in self.rules
        ]
        return "Theory" if self.base is None else f"Theory, with a base rate of {self.base:+.2f}", records


def _section(rule: Rule) -> str:
    return "Your own rules" if rule.origin == "reader" else QUESTIONS[rule.question]
