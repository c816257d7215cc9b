"""Labelled examples, and the descriptions that they may bring."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TypeAlias

from relprof.errors import InputError
from relprof.logic import engine
from relprof.logic.source import Knowledge, Source
from relprof.logic.terms import Interval, Literal, Term, Var, Wire, compound, from_wire, quote, to_wire


@dataclass(frozen=True)
class Description:
    """The ground facts that one example brings. The names of its objects need not be unique across examples.

    Attributes:
        wire: The facts as Prolog reads them, `[name-[[arg, ...], ...], ...]`, with each name once.
        facts: The facts as literals.

    Example:
        >>> from relprof.logic import Description
        >>> list(map(str, Description.of("has_car(t, c), long(c)").facts))
        ['has_car(t, c)', 'long(c)']
    """

    wire: str = "[]"

    @classmethod
    def of(cls, facts: Facts | None) -> Description:
        """Make a description.

        Args:
            facts: A conjunction as Prolog text, or the facts one by one. None gives an empty description.
        """
        if facts is None or isinstance(facts, Description):
            return facts or cls()
        if isinstance(facts, str):
            body = facts.strip().removesuffix(".")
            return _one(read_examples(f"facts :- {body}\n."), facts).description if body else cls()
        listed = list(map(ground_atom, facts))
        if any(isinstance(arg, Term) for fact in listed for arg in fact.args):  # only Prolog can read those
            return cls.of(", ".join(map(str, listed)))
        rows: dict[str, list[Sequence[object]]] = {}
        for fact in listed:
            rows.setdefault(fact.predicate, []).append(fact.args)
        return cls.from_rows(rows)

    @classmethod
    def from_rows(cls, rows: Mapping[str, Sequence[Sequence[object]]]) -> Description:
        """`{"dragon": [("b",), ("s", "w")], "occ": [("w", 2)]}`"""
        return cls(f"[{','.join(f'-({quote(name)},{to_wire(each)})' for name, each in rows.items())}]")

    @property
    def facts(self) -> list[Literal]:
        return from_wire(engine.ask("bridge/learner", compound("facts", Wire(self.wire)))) if self else []

    def __bool__(self) -> bool:
        return self.wire != "[]"


Facts: TypeAlias = Description | str | Iterable[Literal | str]
"""A description, a conjunction such as `"has_car(t, c), long(c)"`, or its facts one by one."""


@dataclass(frozen=True)
class Example:
    """A ground atom and its label.

    Args:
        atom: A `Literal` without variables, or its text.
        positive: Whether the atom is true.
        description: Facts of its own, in any form that `Description.of` takes. The background describes it too.

    Example:
        >>> from relprof.logic import Example
        >>> print(Example("east(t)", False, "has_car(t, c)"))
        neg(east(t)) :- has_car(t, c).
    """

    atom: Literal
    positive: bool = True
    description: Description = field(default_factory=Description)

    def __post_init__(self) -> None:
        object.__setattr__(self, "atom", ground_atom(self.atom))
        if self.positive not in (True, False):
            raise InputError(f"The label of {self.atom} must be True or False, not {self.positive!r}.")
        if not isinstance(self.description, Description):
            object.__setattr__(self, "description", Description.of(self.description))

    @property
    def wire(self) -> Wire:
        label = "positive" if self.positive else "negative"
        return Wire(f"example({label},{quote(self.atom.predicate)},{to_wire(self.atom.args)},{self.description.wire})")

    def __str__(self) -> str:
        """Text that `read_examples` reads back."""
        head, facts = f"{'pos' if self.positive else 'neg'}({self.atom})", self.description.facts
        return f"{head} :- {', '.join(map(str, facts))}." if facts else f"{head}."


Case: TypeAlias = Example | Literal | str
Examples: TypeAlias = str | PathLike[str] | Iterable[Case | tuple[Case, bool]]
"""Prolog text, the `Path` of a file of it, or examples and (atom, label) pairs one by one."""


def ground_atom(given: Literal | str) -> Literal:
    if isinstance(given, str):
        return _one(read_examples(given), given).atom
    if not isinstance(given, Literal):
        raise InputError(f"Expected an atom such as 'likes(b1)', not {given!r}.")
    if any(isinstance(arg, Var | Interval) for arg in given.args):
        raise InputError(f"An example or a fact cannot hold variables or ranges, and {given} does.")
    return given


def read_examples(given: Knowledge, positive: bool = True) -> list[Example]:
    """Read examples written as `pos(atom).`, `neg(atom).`, `not(atom).` or a bare atom.

    Each may have ground facts as its body, as in `likes(b1) :- slot_title(b1, t), prolog(t, w).`

    Args:
        given: Prolog text, or the `Path` of a file.
        positive: The label of a bare atom.

    Example:
        >>> from relprof.logic import read_examples
        >>> [example.positive for example in read_examples("east(t1). neg(east(t2)).")]
        [True, False]
    """
    return [example for _, example in numbered_examples(Source.of(given), positive) if example]


def numbered_examples(source: Source, positive: bool) -> list[tuple[int, Example | None]]:
    """Each example with the line that it ends on. A directive or a declaration, which is skipped, gives None."""
    with source.naming_errors():
        lines = engine.ask(
            "bridge/learner", compound("read_examples", source.text, "positive" if positive else "negative")
        )
    return [(line, None if read == "skipped" else _example(*read)) for line, read in lines]


def _example(label: str, name: str, args: list[object], description: str) -> Example:
    return Example(Literal(name, from_wire(args)), label == "positive", Description(description or "[]"))


def _one(examples: list[Example], text: str) -> Example:
    if len(examples) != 1:
        raise InputError(f"Expected one example, and found {len(examples)} in {text[:80]!r}.")
    return examples[0]


def as_example(given: Example | Literal | str, positive: bool = True, facts: Facts | None = None) -> Example:
    """An example from any of its spellings. A label or a description that `given` has itself comes first."""
    if isinstance(given, str):
        if positive not in (True, False):
            raise InputError(f"The label of {given} must be True or False, not {positive!r}.")
        given = _one(read_examples(given, positive), given)
    if not isinstance(given, Example):
        return Example(given, positive, Description.of(facts))
    return given if facts is None or given.description else Example(given.atom, given.positive, Description.of(facts))


def as_examples(given: Examples) -> list[Example]:
    listed = read_examples(given) if isinstance(given, str | PathLike) else given
    return [as_example(*each) if isinstance(each, tuple) else as_example(each) for each in listed]
