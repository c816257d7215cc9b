"""A theory as a program that plain SWI-Prolog loads without a warning. prolog/io/exporter.pl writes it."""

from collections.abc import Iterable, Sequence, Set
from itertools import combinations

from relprof.logic import engine
from relprof.logic.terms import Clause, Literal, Wire, compound, numbered_variable, quote


def program(
    clauses: Iterable[Clause],
    *,
    concepts: Iterable[tuple[str, int]] = (),
    excluded: Iterable[Literal] = (),
    background: Iterable[Literal | Clause] = (),
    external: Iterable[tuple[str, int]] = (),
    identity: bool = True,
) -> str:
    """The text of a program with the same verdicts as the prover.

    `clauses` do not hold of the ground atoms `excluded`. With `identity` they are read under Object Identity.
    `background` holds ground facts and plain Prolog rules. Every predicate mentioned is declared, `concepts` too,
    except the `external` ones, which another file defines. A name that Prolog has for itself, such as `length/2`, gets
    the prefix `w_`.
    """
    parts = (_indicators(concepts), list(clauses), list(excluded), list(background), _indicators(external))
    return engine.ask("io/exporter", compound("program", *parts, identity))


def apart_from_exceptions(clauses: Sequence[Clause], concepts: Set[str]) -> list[Clause]:
    """Each recursive one of `concepts` under a name of its own, so that its exceptions do not spread by recursion."""
    names = {each.head.predicate for each in clauses if each.head.predicate in _affirmed(each)} & concepts

    def renamed(literal: Literal) -> Literal:
        return Literal(f"{literal.predicate}_by_clauses", literal.args) if literal.predicate in names else literal

    program = [
        Clause(renamed(each.head), tuple(renamed(goal) if isinstance(goal, Literal) else goal for goal in each.body))
        for each in clauses
    ]
    for name, arity in {each.head.predicate: len(each.head.args) for each in clauses}.items():
        if name in names:
            head = Literal(name, tuple(map(numbered_variable, range(arity))))
            program.append(
                Clause(head, (renamed(head), *(Literal("may_equal", two) for two in combinations(head.args, 2))))
            )
    return program


def _affirmed(clause: Clause) -> set[str]:
    return {goal.predicate for goal in clause.body if isinstance(goal, Literal)}


def _indicators(predicates: Iterable[tuple[str, int]]) -> list[Wire]:
    return [Wire(f"/({quote(name)},{int(arity)})") for name, arity in predicates]
