"""Which of a catalogue's items each clause covers, without sending the catalogue to Prolog.

A clause cannot tell apart two items that agree on the few words that it mentions. So the index sorts the items that
could match into such groups, and Prolog judges one item of each, on those words' facts alone.

A set of rows is an integer here, with a bit for each row.
"""

from collections.abc import Sequence

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.index import Flags, Rows
from relprof.logic import facts
from relprof.logic.learner import Learner
from relprof.logic.terms import Clause, Literal, Not, literals_in


def as_bits(rows: Rows, size: int) -> int:
    flags = np.zeros(size, bool)
    flags[rows] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def as_flags(bits: int, size: int) -> Flags:
    packed = np.frombuffer(bits.to_bytes((size + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(bool)


class Coverage:
    """Keeps up with a learner's clauses and with a growing catalogue. Only a new clause costs anything."""

    def __init__(self, catalog: Catalog, learner: Learner) -> None:
        self._catalog, self._learner = catalog, learner
        self._covered: dict[Clause, int] = {}
        self._clauses: Sequence[Clause] | None = None
        self._size = len(catalog)

    def by_clause(self) -> dict[Clause, int]:
        clauses = self._learner.clauses
        if self._size != len(self._catalog):
            self._covered, self._clauses, self._size = {}, None, len(self._catalog)
        if clauses is not self._clauses:
            known = self._covered | self._judged([clause for clause in clauses if clause not in self._covered])
            self._covered, self._clauses = {clause: known[clause] for clause in clauses}, clauses
        return self._covered

    def _judged(self, clauses: list[Clause]) -> dict[Clause, int]:
        groups = [(clause, group) for clause in clauses for group in _groups(self._catalog, clause)]
        cases = [facts.case(self._catalog, group.bit_length() - 1, [clause]) for clause, group in groups]
        covered = dict.fromkeys(clauses, 0)
        for (clause, group), covering in zip(groups, self._learner.covering(cases) if cases else (), strict=True):
            if clause in covering:
                covered[clause] |= group
        return covered


def _groups(catalog: Catalog, clause: Clause) -> list[int]:
    """The items that could match, in sets whose members look the same to the clause."""
    size, literals = len(catalog), list(literals_in(*clause.body))
    counted = any(literal.predicate == facts.OCC for literal in literals)
    placed = facts.terms_in(literal for literal in literals if len(literal.args) == 2)
    anywhere: dict[str | None, int] = {}
    distinctions = []
    for term in facts.terms_in(literals):
        holders = {column: catalog.index.holders(column) for column in facts.columns_of(catalog, term)}
        anywhere[term] = as_bits(np.concatenate(list(holders.values())), size)
        for column, rows in holders.items() if term in placed else ():
            counts = catalog.index.counts[rows, np.full(len(rows), column)] if counted and len(rows) else rows * 0
            distinctions += [as_bits(rows[counts == count], size) for count in np.unique(counts)]
    possible = (1 << size) - 1
    for goal in clause.body:
        match goal:
            case Literal():
                possible &= anywhere.get(facts.term_of(goal), possible)
            case Not((Literal(_, (_,)) as flag,)):
                possible &= ~anywhere.get(facts.term_of(flag), 0)
    groups = [possible] if possible else []
    for inside in (*anywhere.values(), *distinctions):
        groups = [part for group in groups for part in (group & inside, group & ~inside) if part]
    return groups
