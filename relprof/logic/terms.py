"""Function-free clauses as frozen Python objects, with their two spellings.

`str()` gives Prolog text for people, which `grammar` parses back to an equal object. `to_wire` and `from_wire`
give and take the ground form that prolog/ interprets, in which no name can be mistaken for a goal:

    clause(Head, [Literal, ...])
    lit(Name, [Argument, ...])    not([Literal, ...])    at_least(K, v(N), [Literal, ...])
    atom    number    v(N)    range(Low, High)    term(Text)     (an open end is the atom ninf or inf)
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from numbers import Integral, Real
from typing import Any, Self, TypeAlias

from relprof.errors import InputError

COMPARISONS = ("<", "=<", ">", ">=", "=", "\\=")

_OPEN_ENDS = {"ninf": -math.inf, "inf": math.inf}
_WORD = re.compile(r"[^\W\d_]\w*")
_NEEDS_ESCAPE = re.compile(r"['\\\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Var:
    """A variable.

    Args:
        name: As Prolog writes it. Each occurrence of `Var("_")` is a variable of its own.

    Example:
        >>> from relprof.logic import Literal, Var
        >>> print(Literal("author", (Var("B"), "B")))
        author(B, 'B')
    """

    name: str

    def __str__(self) -> str:
        return self.name


ANONYMOUS = Var("_")


@dataclass(frozen=True)
class Interval:
    """A range of numbers, with both ends included.

    Args:
        low: The least, by default minus infinity.
        high: The greatest, by default infinity.

    Example:
        >>> from relprof.logic import Interval
        >>> 2 in Interval(2), str(Interval(2))
        (True, 'range(2, inf)')
    """

    low: float = -math.inf
    high: float = math.inf

    def __contains__(self, number: float) -> bool:
        return self.low <= number <= self.high

    def __str__(self) -> str:
        return f"range({', '.join(str(end) if math.isinf(end) else _number(end) for end in (self.low, self.high))})"


@dataclass(frozen=True)
class Term:
    """A list, a string or a compound term. To a clause it is a constant.

    Args:
        text: The term as SWI-Prolog writes it.

    Example:
        >>> from relprof.logic import Literal, Term
        >>> print(Literal("total", (Term("[1, 2]"), 3)))
        total([1, 2], 3)
    """

    text: str

    def __str__(self) -> str:
        return self.text


Argument: TypeAlias = str | int | float | Var | Interval | Term  # a str is an atom


@dataclass(frozen=True)
class _Goal:
    position: tuple[int, int] | None = field(default=None, kw_only=True, compare=False, repr=False)
    """The line and column where it was written, if it was parsed."""


@dataclass(frozen=True)
class Literal(_Goal):
    """A predicate applied to arguments, or a comparison such as `N >= 2`.

    Args:
        predicate: Its name, or the comparison's operator.
        args: Each is a `str` for an atom, a number, a `Var`, an `Interval` or a `Term`.
        position: The line and column where it was written, if it was parsed.

    Example:
        >>> from relprof.logic import Literal
        >>> print(Literal("year", ("Emma", 1815)))
        year('Emma', 1815)
    """

    predicate: str
    args: tuple[Argument, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "args", tuple(self.args))

    @property
    def is_comparison(self) -> bool:
        return self.predicate in COMPARISONS and len(self.args) == 2

    def substitute(self, values: Mapping[Var, Argument]) -> Self:
        return replace(self, args=tuple(values.get(arg, arg) if isinstance(arg, Var) else arg for arg in self.args))

    def __str__(self) -> str:
        args = [_argument(arg) for arg in self.args]
        if self.is_comparison:
            return f" {self.predicate} ".join(args)
        name = quote(self.predicate) if self.predicate in ("at_least", "not") else atom(self.predicate)
        return f"{name}({', '.join(args)})" if args else name


@dataclass(frozen=True)
class Not(_Goal):
    """Holds when the conjunction of `literals` does not."""

    literals: tuple[Goal, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "literals", tuple(self.literals))

    def substitute(self, values: Mapping[Var, Argument]) -> Self:
        return replace(self, literals=tuple(goal.substitute(values) for goal in self.literals))

    def __str__(self) -> str:
        return f"\\+ {_conjunction(self.literals)}"


@dataclass(frozen=True)
class AtLeast(_Goal):
    """Holds when `count` or more different values of `variable` satisfy the conjunction of `literals`."""

    count: int
    variable: Var
    literals: tuple[Goal, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "literals", tuple(self.literals))

    def substitute(self, values: Mapping[Var, Argument]) -> Self:
        """The counted variable can be renamed, but takes no value."""
        renamed = values.get(self.variable)
        variable = renamed if isinstance(renamed, Var) else self.variable
        inner = {**values, self.variable: variable}
        return replace(self, variable=variable, literals=tuple(goal.substitute(inner) for goal in self.literals))

    def __str__(self) -> str:
        return f"at_least({self.count}, {self.variable}, {_conjunction(self.literals)})"


Goal: TypeAlias = Literal | Not | AtLeast


@dataclass(frozen=True, eq=False)
class Clause:
    """A rule or a fact. Clauses that differ only in the names of their variables are equal.

    Args:
        head: The literal that it concludes.
        body: Its conditions: literals, negations and counts. A fact has none.

    Example:
        >>> from relprof.logic import Clause, Literal, Var, parse_clause
        >>> clause = Clause(Literal("bird", (Var("X"),)), (Literal("wings", (Var("X"),)),))
        >>> clause == parse_clause("bird(A) :- wings(A).")
        True
    """

    head: Literal
    body: tuple[Goal, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", tuple(self.body))

    @cached_property
    def wire(self) -> Wire:
        seen: list[Var] = []
        return Wire(f"clause({_write(self.head, seen)},{_write(self.body, seen)})")

    @property
    def variables(self) -> list[Var]:
        """In order of first appearance: `v(N)` in this clause's wire form is `variables[N]`."""
        seen: list[Var] = []
        _write((self.head, *self.body), seen)
        return seen

    def substitute(self, values: Mapping[Var, Argument]) -> Clause:
        return Clause(self.head.substitute(values), tuple(goal.substitute(values) for goal in self.body))

    def without_singletons(self) -> Clause:
        """The same clause, with `_` for each variable that occurs once."""
        uses = Counter(occurrences(self.head, *self.body))
        return self.substitute({variable: ANONYMOUS for variable, count in uses.items() if count == 1})

    def __eq__(self, other: object) -> bool:
        return self.wire == other.wire if isinstance(other, Clause) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.wire)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return f"{self.head} :- {', '.join(map(str, self.body))}." if self.body else f"{self.head}."


def literals_in(*goals: Goal) -> Iterator[Literal]:
    """Every plain literal of the goals, those inside negations and counts included."""
    for goal in goals:
        if isinstance(goal, Literal):
            yield goal
        else:
            yield from literals_in(*goal.literals)


def variables_in(*terms: Goal | Argument) -> list[Var]:
    """The named variables, in order of first appearance."""
    return [variable for variable in dict.fromkeys(occurrences(*terms)) if variable != ANONYMOUS]


def occurrences(*terms: Goal | Argument) -> Iterator[Var]:
    for term in terms:
        if isinstance(term, Var):
            yield term
        elif isinstance(term, Literal):
            yield from (arg for arg in term.args if isinstance(arg, Var))
        elif isinstance(term, Not | AtLeast):
            yield from occurrences(*([term.variable] if isinstance(term, AtLeast) else []), *term.literals)


def starts_variable(name: str) -> bool:
    """Whether Prolog reads this bare word as a variable."""
    return name[0] == "_" or name[0].isupper() or name[0].istitle()


def quote(text: str) -> str:
    """Any text as a quoted atom."""
    return "'" + _NEEDS_ESCAPE.sub(_escape, text) + "'"


@lru_cache(maxsize=10_000)
def atom(text: str) -> str:
    """Any text as an atom, quoted only where Prolog needs it."""
    return text if _WORD.fullmatch(text) and text.isidentifier() and not starts_variable(text) else quote(text)


def _escape(found: re.Match[str]) -> str:
    return "\\" + found[0] if found[0] in "'\\" else f"\\x{ord(found[0]):x}\\"


def _number(value: Any) -> str:
    if isinstance(value, Integral):
        return str(int(value))
    if not math.isfinite(value):
        raise InputError(f"{value} is not a number that a clause or a fact can hold.")
    digits, e, exponent = repr(float(value)).partition("e")
    return f"{digits}{'' if '.' in digits else '.0'}{e}{exponent}"


def _argument(arg: Argument) -> str:
    if isinstance(arg, str):
        return atom(arg)
    return str(arg) if isinstance(arg, Var | Interval | Term) else _number(arg)


def _conjunction(goals: tuple[Goal, ...]) -> str:
    text = ", ".join(map(str, goals))
    return text if len(goals) == 1 else f"({text})"


class Wire(str):
    """Text that already is a ground Prolog term, and that `to_wire` therefore passes through."""

    __slots__ = ()


def to_wire(value: Any) -> Wire:
    """A clause, goal or argument, or a list or tuple of them, as a ground term. A bool is `true` or `false`."""
    return Wire(_write(value, []))


def compound(name: str, *args: Any) -> Wire:
    """The term `name(args...)`, for a request: `compound("learn", 7, clause, ["a", 1.5])`."""
    seen: list[Var] = []
    return Wire(f"{quote(name)}({','.join([_write(arg, seen) for arg in args])})" if args else quote(name))


def _write(value: Any, seen: list[Var]) -> str:
    match value:
        case Wire():
            return value
        case str():
            return quote(value)
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case list() | tuple():
            return f"[{','.join([_write(each, seen) for each in value])}]"
        case Var():
            if value == ANONYMOUS or value not in seen:
                seen.append(value)
                return f"v({len(seen) - 1})"
            return f"v({seen.index(value)})"
        case Literal():
            return f"lit({quote(value.predicate)},{_write(value.args, seen)})"
        case Clause():
            return value.wire
        case Not():
            return f"not({_write(value.literals, seen)})"
        case AtLeast():
            return f"at_least({value.count},{_write(value.variable, seen)},{_write(value.literals, seen)})"
        case Interval():
            return f"range({_write_end(value.low)},{_write_end(value.high)})"
        case Term():
            return f"term({quote(value.text)})"
        case Real():
            return _number(value)
    raise TypeError(f"A {type(value).__name__} has no Prolog form: {value!r}")


def _write_end(end: float) -> str:
    return ("inf" if end > 0 else "ninf") if math.isinf(end) else _number(end)


def numbered_variable(number: int) -> Var:
    """A, B, ... Z, A1, B1, ..."""
    lap, letter = divmod(number, 26)
    return Var(f"{chr(ord('A') + letter)}{lap or ''}")


def from_wire(reply: Any) -> Any:
    """The objects in a reply, where `f(X, Y)` is `{"f": [X, Y]}`. Other compounds stay dicts, their parts converted."""
    if isinstance(reply, list):
        return [from_wire(each) for each in reply]
    if not isinstance(reply, dict):
        return reply
    match reply:
        case {"v": [int(number)]}:
            return numbered_variable(number)
        case {"lit": [name, args]}:
            return Literal(name, from_wire(args))
        case {"range": [low, high]}:
            return Interval(_OPEN_ENDS.get(low, low), _OPEN_ENDS.get(high, high))
        case {"term": [str(text)]}:
            return Term(text)
        case {"not": [goals]}:
            return Not(from_wire(goals))
        case {"at_least": [count, variable, goals]}:
            return AtLeast(count, from_wire(variable), from_wire(goals))
        case {"clause": [head, body]}:
            return Clause(from_wire(head), from_wire(body))
    return {name: from_wire(part) for name, part in reply.items()}
