"""Weighted clauses over a reader's facts. An item's score is a base plus what each clause adds, and nothing else."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from relprof.data.index import Floats, Rows
from relprof.explain.theory import ENJOYING, Curve, Origin
from relprof.logic.terms import Clause
from relprof.relations import evaluator
from relprof.relations.facts import Facts
from relprof.relations.language import Language
from relprof.relations.query import Query, query

OUTRANKS = 100.0  # the least weight of a rule that must prevail over all that is learned


@dataclass(frozen=True)
class Weighted:
    """A clause adds its weight `once` if it has a proof, or times its support (`sum`), or times
    log(1 + support / unit) (`log`), so that the tenth proof counts for less than the first.
    """

    clause: Clause
    weight: float  # negative for `dislikes` and `skips`
    origin: Origin = "learned"
    curve: Curve = "once"
    unit: float = 1.0

    @property
    def is_about_enjoying(self) -> bool:
        return self.clause.head.predicate in ENJOYING

    @property
    def is_outright(self) -> bool:
        return self.origin == "reader" and abs(self.weight) >= OUTRANKS


@dataclass(frozen=True)
class Program:
    facts: Facts
    base: float = 0.0
    clauses: tuple[Weighted, ...] = ()
    is_exact: bool = False  # whether any one clause makes a like

    @property
    def language(self) -> Language:
        return Language.of(self.facts.catalog, self.facts.history.scale)

    def query(self, weighted: Weighted) -> Query:
        return query(self.language, weighted.clause)

    def extended(self, clauses: tuple[Weighted, ...]) -> Self:
        return replace(self, clauses=(*self.clauses, *clauses))

    def strength(self, weighted: Weighted, rows: Rows) -> Floats:
        """What the clause's weight is multiplied by."""
        if weighted.curve == "once":
            return 1.0 * evaluator.holds(self.facts, self.query(weighted), rows)
        support = evaluator.support(self.facts, self.query(weighted), rows)
        return np.log1p(support / weighted.unit) if weighted.curve == "log" else support

    def scores(self, rows: Rows) -> Floats:
        return sum((each.weight * self.strength(each, rows) for each in self.clauses), np.full(len(rows), self.base))
