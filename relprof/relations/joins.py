"""Proofs of any clause for many items at once, as a table with a column for each variable.

The table grows by one literal at a time, the most selective first, and in pieces of bounded size.
"""

import operator
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from relprof.data.index import Flags, Floats, Rows
from relprof.data.sparse import spans
from relprof.errors import InputError
from relprof.logic.terms import COMPARISONS, Argument, AtLeast, Goal, Interval, Literal, Var, variables_in
from relprof.relations.extensions import Matrix, Pairs, Sums, Values
from relprof.relations.facts import Facts
from relprof.relations.query import Query, lookups

_PIECE = 300_000  # rows that a step should give
_MOST_WORK = 3_000  # rows made for each item judged, on average
_TESTS = dict(
    zip(COMPARISONS, (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne), strict=True)
)


class TooHard(InputError):
    """A clause has too many proofs to try."""


class Table(NamedTuple):
    """`origins` says which row of the starting table each one comes from."""

    origins: Rows
    degrees: Floats
    columns: dict[Argument, Values]

    @classmethod
    def of(cls, columns: dict[Argument, Values], size: int) -> "Table":
        return cls(np.arange(size), np.ones(size), columns)

    def take(self, rows: Rows | Flags | slice) -> "Table":
        return Table(self.origins[rows], self.degrees[rows], {name: each[rows] for name, each in self.columns.items()})

    def joined(self, parents: Rows, variable: Argument, values: Values, degrees: Floats) -> "Table":
        origins, old, columns = self.take(parents)
        return Table(origins, old * degrees, columns | {variable: values})


class Joins:
    def __init__(self, facts: Facts, query: Query, size: int = 1) -> None:
        self.facts, self.query = facts, query
        self._work_left = _MOST_WORK * max(size, 1_000)
        self._candidates: dict[tuple[Argument, int], Rows | None] = {}

    def extension(self, literal: Literal) -> Any:
        source = self.query.language[literal].source
        assert source
        return self.facts.of(source)

    def factors(self, goals: Sequence[Goal], variable: Argument) -> list[Sums]:
        """What each goal about just this variable makes of its values."""
        own = [goal for goal in goals if isinstance(goal, Literal) and variables_in(goal) == [variable]]
        tests: list[Sums] = [partial(self._tested, goal, variable) for goal in own if goal.is_comparison]
        return tests + [self.extension(goal).__getitem__ for goal in own if len(goal.args) == 1]

    @staticmethod
    def product(factors: Sequence[Sums]) -> Sums:
        return lambda values: reduce(np.multiply, [factor(values) for factor in factors] or [np.ones(len(values))])

    def _tested(self, test: Literal, variable: Argument, values: Values) -> Floats:
        return 1.0 * self._holds(test, {variable: values})

    def domain(self, variable: Argument) -> Rows:
        return np.arange(self.facts.stats.shape[self.query.kinds[variable] == "name"])

    def exist(self, table: Table, goals: Sequence[Goal]) -> Flags:
        """For each row, whether it has a proof. A row is not tried further once it has one."""
        done = np.zeros(len(table.origins), bool)
        for found in self.proofs(Table.of(table.columns, len(done)), goals, done):
            done[found.origins] = True
        return done

    def proofs(self, table: Table, goals: Sequence[Goal], done: Flags | None = None) -> Iterator[Table]:
        return self._solve(table, goals, list(goals), done)

    def _solve(self, table: Table, scope: Sequence[Goal], left: list[Goal], done: Flags | None) -> Iterator[Table]:
        while left and len(table.origins):  # a loop, since a clause may have a goal for each word of a book
            (_, fanout), place = min((self._cost(goal, table, scope, left), n) for n, goal in enumerate(left))
            goal, left = left[place], left[:place] + left[place + 1 :]
            pieces = min(len(table.origins), 1 + int(len(table.origins) * fanout) // _PIECE)
            if pieces == 1:
                table = self._step(table, goal, scope)
                continue
            for start in range(pieces):
                piece = table.take(slice(start, None, pieces))  # interleaved, so that early proofs spare later pieces
                piece = piece if done is None or not start else piece.take(~done[piece.origins])
                yield from self._solve(self._step(piece, goal, scope), scope, left, done)
            return
        yield from [table] if len(table.origins) else []

    def _cost(self, goal: Goal, table: Table, scope: Sequence[Goal], left: list[Goal]) -> tuple[float, float]:
        """Lowest for the goal to take next, and by how much it will multiply the rows."""
        unbound = set(variables_in(goal)).difference(table.columns)
        if not isinstance(goal, Literal):
            return (np.inf if lookups(left) else 1e18), 1
        if goal.is_comparison or len(goal.args) == 1:
            return (np.inf if unbound else -1), 1
        first, second = goal.args
        fanout = self.extension(goal).fanout
        if first not in unbound:
            return (fanout if unbound else 0), fanout
        if second in unbound:
            return np.inf, 1
        firsts, pairs = self._among(first, scope), self.extension(goal)
        if firsts is None and isinstance(pairs, Matrix):
            return pairs.reversed.fanout, pairs.reversed.fanout
        found = self.extension(goal).find(self.domain(first) if firsts is None else firsts)
        counts = np.unique(found.values, return_counts=True)[1]
        mean = float(counts @ counts / max(counts.sum(), 1))
        return mean, mean

    def _step(self, table: Table, goal: Goal, scope: Sequence[Goal]) -> Table:
        if isinstance(goal, AtLeast):
            return table.take(self._counts(table, goal) >= goal.count)
        if not isinstance(goal, Literal):
            return table.take(~self.exist(table, goal.literals))
        if goal.is_comparison:
            return table.take(self._holds(goal, table.columns))
        if len(goal.args) == 1:
            degrees = self.extension(goal)[table.columns[goal.args[0]]]
            return table._replace(degrees=table.degrees * degrees).take(degrees > 0)
        return self._join(table, self.extension(goal), goal.args[0], goal.args[1], scope)

    def _join(self, table: Table, pairs: Pairs, first: Argument, second: Argument, scope: Sequence[Goal]) -> Table:
        columns = table.columns
        if first not in columns and isinstance(pairs, Matrix) and self._among(first, scope) is None:
            pairs, first, second = pairs.reversed, second, first
        if first in columns:
            firsts, wanted = np.unique(columns[first], return_inverse=True)
            keys, values, degrees = pairs.find(
                firsts, columns[second] if second in columns else self._among(second, scope)
            )
            new = second
            if second in columns:
                seconds, numbers = np.unique(np.concatenate([columns[second], values]), return_inverse=True)
                wanted, keys = (
                    wanted * len(seconds) + numbers[: len(wanted)],
                    keys * len(seconds) + numbers[len(wanted) :],
                )
        else:
            firsts = self.domain(first) if (among := self._among(first, scope)) is None else among
            owners, keys, degrees = pairs.find(firsts, columns[second])
            new, values, wanted = first, firsts[owners], columns[second]
        order = keys.argsort(kind="stable")
        starts, stops = (keys[order].searchsorted(wanted, side) for side in ("left", "right"))
        self._work_left -= len(keys) + int((stops - starts).sum())
        if self._work_left < 0:
            raise TooHard("This rule takes too long to prove. Use fewer variables in it.")
        entries, parents = spans(starts, stops)
        return table.joined(parents, new, values[order[entries]], degrees[order[entries]])

    def _counts(self, table: Table, goal: AtLeast) -> Rows:
        found = list(self.proofs(Table.of(table.columns, len(table.origins)), goal.literals))
        if not found:
            return np.zeros(len(table.origins), np.intp)
        values, numbers = np.unique(
            np.concatenate([each.columns[goal.variable] for each in found]), return_inverse=True
        )
        pairs = np.sort(np.concatenate([each.origins for each in found]) * len(values) + numbers)
        return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // len(values), minlength=len(table.origins))

    def _among(self, variable: Argument, scope: Sequence[Goal]) -> Rows | None:
        """The values that a variable can have, if some goal limits it alone."""
        key = variable, id(scope)
        if key not in self._candidates:
            factors = self.factors(scope, variable) if self.query.kinds[variable] in ("item", "name") else []
            found = np.flatnonzero(self.product(factors)(self.domain(variable))) if factors else None
            self._candidates[key] = found
        return self._candidates[key]

    def _holds(self, test: Literal, columns: dict[Argument, Values]) -> Flags:
        """As in the prover, terms of different kinds are unequal, and only numbers have an order."""
        variables = [arg for arg in test.args if isinstance(arg, Var)]
        kind = self.query.kinds[variables[0]]

        def value(arg: Argument) -> Any:
            if isinstance(arg, Var):
                return columns[arg] if self.query.kinds[arg] == kind else np.nan
            if isinstance(arg, Interval) or isinstance(arg, str) == (kind == "number") or kind in ("text", "word"):
                return np.nan
            known = self.facts.value(kind, arg) if isinstance(arg, str) else arg
            return np.nan if known is None else known

        return _TESTS[test.predicate](*map(value, test.args)) & (kind == "number" or test.predicate in ("=", "\\="))
