"""Which of a catalogue's items each clause covers, without sending the catalogue to Prolog.

A clause cannot tell apart two items that agree on the few columns that it mentions. So the index sorts the items that
could match into such groups, and Prolog judges one item of each, on those columns' facts alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relprof.data.catalog import Catalog
from relprof.data.index import Flags, Rows
from relprof.logic import facts
from relprof.logic.learner import Learner
from relprof.logic.terms import Clause, Literal, literals_in


class _Groups(NamedTuple):
    columns: list[int]  # those that the clause mentions
    rows: Rows  # the items that have every word that it requires
    numbers: NDArray[np.intp]  # each one's group
    members: list[int]  # one row of each group


class Coverage:
    """Keeps up with a learner's clauses and with a growing catalogue. Only a new clause costs anything."""

    def __init__(self, catalog: Catalog, learner: Learner) -> None:
        self._catalog, self._learner = catalog, learner
        self._covered: dict[Clause, Rows] = {}
        self._clauses: Sequence[Clause] | None = None
        self._size = len(catalog)

    def by_clause(self) -> dict[Clause, Rows]:
        """The rows that each clause covers, ascending."""
        clauses = self._learner.clauses
        if self._size != len(self._catalog):
            self._covered, self._clauses, self._size = {}, None, len(self._catalog)
        if clauses is not self._clauses:
            known = self._covered | self._judged([clause for clause in clauses if clause not in self._covered])
            self._covered, self._clauses = {clause: known[clause] for clause in clauses}, clauses
        return self._covered

    def _judged(self, clauses: list[Clause]) -> dict[Clause, Rows]:
        catalog = self._catalog
        grouped = {clause: _groups(catalog, clause) for clause in clauses}
        cases = [
            facts.example(catalog, row, facts.describe(catalog, row, groups.columns))
            for groups in grouped.values()
            for row in groups.members
        ]
        replies = iter(self._learner.covering(cases) if cases else ())
        return {
            clause: groups.rows[np.array([clause in next(replies) for _ in groups.members], bool)[groups.numbers]]
            for clause, groups in grouped.items()
        }


def among(covered: Rows, rows: Rows) -> Flags:
    """Which of the rows are in an ascending array."""
    return covered.take(covered.searchsorted(rows), mode="clip") == rows if len(covered) else np.zeros(len(rows), bool)


def _groups(catalog: Catalog, clause: Clause) -> _Groups:
    index, size = catalog.index, len(catalog)
    required = facts.terms_in(goal for goal in clause.body if isinstance(goal, Literal))
    possible = np.ones(size, bool)
    holds: dict[int, Flags] = {}
    for term in facts.terms_in(clause.body):
        columns = facts.columns_of(catalog, term)
        table = np.zeros((len(columns), size), bool)
        for column, flags in zip(columns, table, strict=True):
            flags[index.holders(column)] = True
            holds[column] = flags
        if term in required:
            possible &= table.any(axis=0)
    rows = np.flatnonzero(possible)
    counted = any(literal.predicate == facts.OCC for literal in literals_in(*clause.body))
    keys, room = np.zeros(len(rows), np.int64), 1
    for column, flags in holds.items():
        digits, base = flags[rows].astype(np.int64), 2
        if counted and len(holders := rows[digits > 0]):
            digits[digits > 0] = index.counts[holders, np.full(len(holders), column)]
            base = int(digits.max()) + 1
        if room * base >= 1 << 62:
            keys, room = np.unique(keys, return_inverse=True)[1], len(rows)
        keys, room = keys * base + digits, room * base
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return _Groups(list(holds), rows, numbers, rows[firsts].tolist())
