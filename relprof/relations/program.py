"""Weighted clauses over a reader's facts. An item's score is a base plus what each clause adds, and nothing else."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple, Self

import numpy as np

from relprof.data.index import Floats, Rows
from relprof.explain.theory import ENJOYING, Curve, Origin
from relprof.logic.terms import Clause
from relprof.relations import evaluator
from relprof.relations.evaluator import Unrated
from relprof.relations.facts import Facts
from relprof.relations.language import SIGNS, Language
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
    def sign(self) -> int:
        return SIGNS[self.clause.head.predicate]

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
    _kept: dict[str, Floats] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def language(self) -> Language:
        return Language.of(self.facts.catalog, self.facts.history.scale)

    def query(self, weighted: Weighted) -> Query:
        return query(self.language, weighted.clause)

    def extended(self, clauses: tuple[Weighted, ...]) -> Self:
        return replace(self, clauses=(*self.clauses, *clauses))

    def strength(self, weighted: Weighted, rows: Rows) -> Floats:
        """What the clause's weight is multiplied by."""
        return _strength(self.facts, self.query(weighted), weighted, rows)

    def scores(self, rows: Rows) -> Floats:
        return evaluator.by_row(self.facts, self._kept, "scores", rows, self._scores)

    def _scores(self, rows: Rows | Unrated) -> Floats:
        """Half of the `picks` clauses stand still from one rating to the next, so their sum is kept."""
        scores = self._sum([each for each in self.addends if not each.stands_still], rows)
        if still := [each for each in self.addends if each.stands_still]:
            settled, key = self.facts.settled, tuple(each.clauses for each in still)
            scores += evaluator.by_row(settled, settled.by_row, key, rows, partial(self._sum, still))
        return scores + self.base

    def _sum(self, addends: list["Addend"], rows: Rows | Unrated) -> Floats:
        total = np.zeros(self.facts.size if isinstance(rows, Unrated) else len(rows))
        for addend in addends:
            total += addend.values(rows)
        return total

    @cached_property
    def addends(self) -> list["Addend"]:
        groups = defaultdict(list)
        for number, each in enumerate(self.clauses):
            asked = self.query(each)
            linear_in = asked.linear_in if each.curve == "sum" else None
            groups[(each.is_about_enjoying, linear_in[0]) if linear_in else number].append((each, asked))
        return [Addend.of(self.facts, *zip(*group, strict=True)) for group in groups.values()]


class Addend(NamedTuple):
    """What one clause adds to a score, or several that differ only in their last literal.

    Those are proved as one, in which that literal's degree is the weighted sum of theirs. So `similar_to` takes one
    pass over the catalogue for the liked and the disliked items together.
    """

    clauses: tuple[Weighted, ...]
    facts: Facts
    query: Query

    @classmethod
    def of(cls, facts: Facts, clauses: tuple[Weighted, ...], queries: tuple[Query, ...]) -> "Addend":
        if len(clauses) == 1:
            return cls(clauses, facts, queries[0])
        sources = [each.linear_in[1] for each in queries if each.linear_in]
        weights = [each.weight for each in clauses]

        def mixed(facts: Facts) -> Floats:
            vectors: list[Any] = [source(facts) for source in sources]
            return reduce(np.add, map(np.multiply, weights, vectors))

        return cls(
            clauses, facts.remembered((*queries, *weights), lambda: facts.assuming(sources[0], mixed)), queries[0]
        )

    @property
    def stands_still(self) -> bool:
        """The weights of `likes` and `dislikes` follow every rating."""
        return self.query.is_settled and not self.clauses[0].is_about_enjoying

    def values(self, rows: Rows | Unrated) -> Floats:
        first, *others = self.clauses
        strength = _strength(self.facts, self.query, first, rows)
        return strength if others else first.weight * strength


def _strength(facts: Facts, asked: Query, weighted: Weighted, rows: Rows | Unrated) -> Floats:
    if weighted.curve == "once":
        return evaluator.holds(facts, asked, rows).astype(float)
    support = evaluator.support(facts, asked, rows)
    return np.log1p(support / weighted.unit) if weighted.curve == "log" else support
