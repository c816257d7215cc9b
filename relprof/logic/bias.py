"""A language bias: which predicates a clause may use, and how. Popper's `bias.pl` and Aleph's modes both give one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from relprof.errors import InputError, check_count
from relprof.logic import engine
from relprof.logic.source import Knowledge, Source
from relprof.logic.terms import Wire, compound, to_wire

DIRECTIONS = ("in", "out", "constant", "any")

_COMMENT = re.compile(r"""('(?:[^'\\\n]|\\.)*+'|"[^"\n]*+")|%\*.*?\*%|/\*.*?\*/|%[^\n]*""", re.DOTALL)
_STATEMENT = re.compile(r"""(?:'(?:[^'\\\n]|\\.)*+'|"[^"\n]*+"|\.\.|[^.])++(?:\.|\Z)""")
_ONLY_CLINGO = re.compile(r"^\s*:[-~]|[#{@]|!=|<=|\.\.|\bnot\s")
_ONE_OF_A_TYPE = re.compile(r":-clause\((\w+)\),#count\{(\w+):(?:clause_)?var_type\(\1,\2,([a-z]\w*)\)\}!=1\.")
_ALEPH = re.compile(r"\bmode[hb]?\s*\(")


@dataclass(frozen=True)
class Mode:
    """One way in which a clause may use a predicate.

    Args:
        predicate: Its name.
        directions: For each argument: "in" if it must be bound already, "out" if it may be a new variable,
            "constant", or "any".
        types: For each argument, the name of its type. The type "any" fits all.

    Example:
        >>> from relprof.logic import Mode
        >>> Mode("has_car", ["in", "out"], ["train", "car"]).types
        ('train', 'car')
    """

    predicate: str
    directions: Sequence[str]
    types: Sequence[str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "directions", tuple(self.directions))
        object.__setattr__(self, "types", tuple(self.types))
        if len(self.directions) != len(self.types) or set(self.directions) - set(DIRECTIONS):
            raise InputError(f"Each argument of {self.predicate} needs a type and one of {', '.join(DIRECTIONS)}.")

    @property
    def wire(self) -> Wire:
        return compound("mode", self.predicate, list(map(compound, self.directions, self.types)))


@dataclass(frozen=True)
class Bias:
    """A language bias: the literals that a learned clause may have.

    Args:
        heads: The modes of the predicates to learn.
        bodies: The modes of the predicates that their clauses may use.
        single: Types of which a clause has no variable but the head's.
        max_body: The most literals in a body.
        max_vars: The most variables in a clause.
        recursion: Whether a clause may call its own predicate.
        invention: Whether new predicates may be invented.
        skipped: How many statements of the file were left out, since only an answer set solver could follow them.

    Example:
        >>> from relprof.logic import Bias
        >>> bias = Bias.read("head_pred(east, 1). body_pred(has_car, 2). max_body(3).")
        >>> [mode.predicate for mode in bias.bodies], bias.max_body
        (['has_car'], 3)
    """

    heads: Sequence[Mode]
    bodies: Sequence[Mode]
    single: Sequence[str] = ()
    max_body: int | None = None
    max_vars: int | None = None
    recursion: bool = False
    invention: bool = False
    skipped: int = 0

    def __post_init__(self) -> None:
        for name in ("heads", "bodies", "single"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        for name in ("max_body", "max_vars"):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name), 1)

    @classmethod
    def read(cls, given: Knowledge) -> Bias:
        """Read Popper's declarations or Aleph's.

        Args:
            given: Their text, or the `Path` of a file.
        """
        source = Source.of(given)
        bias = cls.declared_in(source)
        if bias is None:
            raise InputError(f"{source.name} allows no literal: it has no body_pred/2 and no modeb/2.")
        return bias

    @classmethod
    def declared_in(cls, source: Source) -> Bias | None:
        return cls.of_aleph(source) or cls.of_popper(source)

    @classmethod
    def of_aleph(cls, source: Source) -> Bias | None:
        return cls._asked("aleph", source) if _ALEPH.search(source.text) else None

    @classmethod
    def of_popper(cls, source: Source) -> Bias | None:
        """The file is written for clingo. Its facts and plain rules are also Prolog, but for the comma in `(a,)`."""
        single: list[str] = []
        skipped = 0

        def in_prolog(statement: re.Match[str]) -> str:
            nonlocal skipped
            if found := _ONE_OF_A_TYPE.fullmatch("".join(statement[0].split())):
                single.append(found[3])
            elif _ONLY_CLINGO.search(statement[0]) or (":-" in statement[0] and _head(statement[0]) not in needed):
                skipped += 1
            else:
                return re.sub(r",(\s*\))", r"\1", statement[0]) + " "
            return _line_ends(statement[0])

        text = _COMMENT.sub(lambda found: found[1] or _line_ends(found[0]), source.text)
        rules = [each for each in _STATEMENT.findall(text) if ":-" in each]
        needed = {"head_pred", "body_pred", "type", "direction"}
        for _ in rules:
            needed |= {name for rule in rules if _head(rule) in needed for name in re.findall(r"\w+", rule)}
        plain = Source(_STATEMENT.sub(in_prolog, text), source.name)
        return cls._asked("popper", plain, single=single, skipped=skipped)

    @classmethod
    def _asked(cls, system: str, source: Source, **known: Any) -> Bias | None:
        with source.naming_errors():
            heads, bodies, others = engine.ask("io/bias", compound(system, source.text))
        return (
            cls([Mode(*each) for each in heads], [Mode(*each) for each in bodies], **dict(others) | known)
            if bodies
            else None
        )

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> Bias:
        modes: dict[str, Any] = {side: [Mode(**each) for each in plain[side]] for side in ("heads", "bodies")}
        return cls(**plain | modes)

    @property
    def wire(self) -> Wire:
        heads, bodies = (to_wire([mode.wire for mode in side]) for side in (self.heads, self.bodies))
        return compound("bias", heads, bodies, self.single, self.max_body or "none", self.max_vars or "none")


def _head(rule: str) -> str:
    return re.split(r"\W", rule.strip(), maxsplit=1)[0]


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")
