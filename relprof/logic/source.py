"""Prolog text for prolog/io/reader.pl, and the messages for what is wrong with it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from relprof.errors import InputError
from relprof.logic.engine import Refusal, ask
from relprof.logic.grammar import ClauseError, parse_clauses
from relprof.logic.terms import Clause, Literal, compound, from_wire

MAX_BYTES = 100_000_000
MAX_NESTING = 500  # Prolog's reader recurses in C, and far deeper brackets would crash the process

_ENDED = re.compile(r"\.$|\*/$|(^|\.\s*)%")
_NOT_CODE = re.compile(r"""\b0'\\?.|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|%[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_AS_ROUND = bytes.maketrans(b"[]{}", b"()()")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))
_PROBLEMS = {
    "unsafe": "{} is not allowed: a rule may only compute, with goals that are written out in it.",
    "endless": "{} has no end of answers, or takes too long to find them.",
    "unbound": "{} leaves a variable without a value. Quote a name that starts with a capital.",
    "error": "Prolog raised the error {}.",
    "open_term": "a compound term in a theory cannot hold variables, and one in {} does.",
    "recursive": "{} would depend on itself through a concept that uses it.",
    "not_ground": "an example cannot hold variables, and {} does. Quote a name that starts with a capital.",
    "not_a_fact": "{} is not a fact or a rule.",
    "too_large": "this clause is too large, too deeply nested, or has too many alternatives. {}",
}


@dataclass(frozen=True)
class Source:
    """Prolog text, and what to call it in a message."""

    text: str
    name: str = "the text"

    def __post_init__(self) -> None:
        if len(self.text) > MAX_NESTING and _nesting(self.text) > MAX_NESTING:
            raise InputError(f"{self.name} has brackets nested more than {MAX_NESTING} deep, or never closed.")

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Source:
        file = Path(path)
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes.")
        try:
            return cls(file.read_text(encoding="utf-8-sig"), str(file))
        except UnicodeDecodeError:
            raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None

    @classmethod
    def of(cls, given: Knowledge) -> Source:
        if isinstance(given, Source):
            return given
        if isinstance(given, PathLike):
            return cls.read(given)
        if isinstance(given, str):
            return cls(_with_full_stop(given))
        return cls("\n".join(f"{each}." if isinstance(each, Literal) else _with_full_stop(str(each)) for each in given))

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        """Turns Prolog's refusal of this text into a message with the line."""
        try:
            yield
        except Refusal as refusal:
            match refusal.detail:
                case {"at": [line, dict(problem)]}:
                    raise InputError(f"{self.name}, line {line}: {worded(problem)}") from None
                case {"recursive": [name]}:
                    raise InputError(f"{self.name}: {_PROBLEMS['recursive'].format(name)}") from None
            raise


Knowledge: TypeAlias = str | PathLike[str] | Source | Iterable[str | Literal | Clause]
"""Prolog text, the `Path` of a file of it, or facts and rules one by one."""


def worded(problem: dict[str, list[str]]) -> str:
    """What Prolog found wrong with a clause."""
    [(kind, [term])] = problem.items()
    return f"syntax error: {term.replace('_', ' ')}." if kind == "syntax" else _PROBLEMS[kind].format(term).strip()


def read_clauses(text: str) -> list[Clause]:
    """As `grammar.parse_clauses`, but a constant may also be a list or another compound term."""
    try:
        return parse_clauses(text)
    except ClauseError as error:
        if not re.search(r"compound terms|Lists are|hyphen|'\{'", error.problem):
            raise
    source = Source.of(text)
    with source.naming_errors():
        return list(from_wire(ask("bridge/learner", compound("read_clauses", source.text))))


def _nesting(text: str) -> int:
    """How deep the brackets go, to within one."""
    code = _NOT_CODE.sub("", text) if any(mark in text for mark in ("'", '"', "%", "/*")) else text
    brackets = code.encode(errors="replace").translate(_AS_ROUND, _NOT_BRACKETS).replace(b"()", b"")
    return max(accumulate(1 if bracket == ord("(") else -1 for bracket in brackets), default=0)


def _with_full_stop(text: str) -> str:
    """The last full stop may be left out of a single line, as in `learn("f(a)")`."""
    line = text.strip()
    return f"{line} ." if line and "\n" not in line and not _ENDED.search(line) else text
