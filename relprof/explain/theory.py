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
    """One of the reader's own facts that a clause draws on, such as `followed_author(jane_austen)`.

    Attributes:
        text: The fact in Prolog.
        name: Its title, name or word, as people write it.
        degree: How strongly it holds.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate("3", 5)
        >>> change = profile.add_rule("likes(B) :- author(B, A), favourite_author(A).")
        >>> [(fact.text, fact.name) for fact in profile.theory[0].facts]
        [('favourite_author(jane_austen)', 'Jane Austen')]
    """

    text: str
    name: str  # the title, name or word, as people write it
    degree: float


@dataclass(frozen=True, repr=False)
class Rule(BareRule):
    """A clause of a reader's theory, with its weight and its evidence. `str()` gives its Prolog text.

    Attributes:
        clause: The parsed `relprof.logic.Clause`.
        head: The clause's head, a `Literal`.
        body: Its conditions, as a tuple.
        english: The clause as a sentence.
        origin: "starter" for a starting clause, "learned" for one found in this reader's ratings, "reader" for one
            that they wrote, and "exception" for a fact about a single item.
        weight: What it adds to a score, negative for `dislikes` and `skips`.
        right: The ratings that it covers and agrees with, each a `Cited`.
        wrong: Those that it covers and does not agree with.
        record: How it fares on the ratings, in words: `31% of your books, and 4% of the catalogue`.
        facts: The reader's facts that it draws on, the strongest first.
        share: The share of the rated items that it covers.
        catalogue_share: The share of the catalogue that it covers.
        curve: What multiplies its weight: 1 for "once", its support for "sum", log(1 + support / unit) for "log".
        unit: The scale of the "log" curve.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many({"72": 5, "68": 5})
        >>> change = profile.add_rule("likes(B) :- tag(B, pirates).", weight=2)
        >>> rule = profile.theory[0]
        >>> rule, rule.weight, rule.origin
        (likes(B) :- tag(B, pirates)., 2.0, 'reader')
        >>> sorted(cited.item.title for cited in rule.right)
        ['Captain Blood', 'The Coral Island']
    """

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
        """Either "likes", if it bears on how much an item would be enjoyed, or "picks", if it only orders lists."""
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
    """A sequence of `Rule`s: the reader's own, then those on what they pick up, then those on what they enjoy.

    `str()` gives Prolog text, with each rule's weight, English and record as comments.

    Attributes:
        rules: The rules, as a tuple.
        base: The score of an item of which no rule holds.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate_many(relprof.sample.ratings()["sea-stories"])
        >>> change = profile.add_rule("dislikes(B) :- tag(B, horror).", weight=2)
        >>> print(profile.theory)
        %% Your own rules
        <BLANKLINE>
        % -2.00 ...
        dislikes(B) :- tag(B, horror).
        ...
    """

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
