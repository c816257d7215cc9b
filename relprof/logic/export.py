"""A theory as a program that plain SWI-Prolog loads without a warning. prolog/io/exporter.pl writes it."""

from collections.abc import Iterable

from relprof.logic import engine
from relprof.logic.terms import Clause, Literal, Wire, compound, quote


def program(
    clauses: Iterable[Clause],
    *,
    concepts: Iterable[tuple[str, int]] = (),
    excluded: Iterable[Literal] = (),
    background: Iterable[Literal | Clause] = (),
    external: Iterable[tuple[str, int]] = (),
) -> str:
    """The text of a program with the same verdicts as the prover.

    `clauses` are read under Object Identity, which is spelled out, and do not hold of the ground atoms `excluded`.
    `background` holds ground facts and plain Prolog rules. Every predicate mentioned is declared, `concepts` too,
    except the `external` ones, which another file defines. A name that Prolog has for itself, such as `length/2`, gets
    the prefix `w_`.
    """
    parts = (_indicators(concepts), list(clauses), list(excluded), list(background), _indicators(external))
    return engine.ask("io/exporter", compound("program", *parts))


def _indicators(predicates: Iterable[tuple[str, int]]) -> list[Wire]:
    return [Wire(f"/({quote(name)},{int(arity)})") for name, arity in predicates]
