"""A reader's theory: clauses with their weights, English readings and records."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from relprof.explain.display import Displayed, lines
from relprof.explain.wording import Cited, titles
from relprof.logic import terms


@dataclass(frozen=True, repr=False)
class Rule:
    """A clause of a theory. `right` and `wrong` are the rated items that it covers; `str()` is its Prolog text."""

    clause: terms.Clause
    english: str
    origin: Literal["learned", "starter", "reader", "exception"] = "learned"
    weight: float | None = None
    right: tuple[Cited, ...] = ()
    wrong: tuple[Cited, ...] = ()

    @property
    def head(self) -> terms.Literal:
        return self.clause.head

    @property
    def body(self) -> tuple[terms.Goal, ...]:
        return self.clause.body

    @property
    def record(self) -> str:
        """`right on 31 of 35: Mort, Eric and 29 more`."""
        covered = len(self.right) + len(self.wrong)
        examples = f": {titles(self.right, 2)}" if self.right else ""
        return f"right on {len(self.right)} of {covered}{examples}" if covered else ""

    def __str__(self) -> str:
        return str(self.clause)

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        return {
            "clause": str(self),
            "english": self.english,
            "origin": self.origin,
            "weight": self.weight,
            "right": [book.to_dict() for book in self.right],
            "wrong": [book.to_dict() for book in self.wrong],
        }


@dataclass(frozen=True, repr=False)
class Theory(Displayed):
    """The rules, strongest first, and then the facts. `str()` is a commented program that parses back to them."""

    rules: tuple[Rule, ...] = ()
    base: float | None = None  # the score of an item on which no weighted rule fires

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __len__(self) -> int:
        return len(self.rules)

    def __getitem__(self, position: int) -> Rule:
        return self.rules[position]

    def __str__(self) -> str:
        text = [] if self.base is None else [f"% Base rate {self.base:+.2f}. A like is a total above 0.", ""]
        for rule in self.rules:
            weight = "" if rule.weight is None else f"{rule.weight:+.2f}  "
            if rule.body:
                text += [f"% {weight}{rule.english}", *([f"% {rule.record}"] if rule.record else []), str(rule), ""]
            else:
                text.append(f"{rule}  % {rule.english}")
        return lines(*text).strip() if self.rules else "% No rules yet."

    def to_dict(self) -> dict[str, Any]:
        return {"base": self.base, "rules": [rule.to_dict() for rule in self.rules]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        records = [
            {"weight": rule.weight, "english": rule.english, "clause": str(rule), "origin": rule.origin}
            | {"right": len(rule.right), "wrong": len(rule.wrong), "examples": titles(rule.right)}
            for rule in self.rules
        ]
        return "Theory" if self.base is None else f"Theory, with a base rate of {self.base:+.2f}", records
