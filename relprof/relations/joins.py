"""Proofs of any clause for many items at once, as a table with a column for each variable.

The table grows by one literal at a time, the most selective first, and in pieces of bounded size.
"""

import operator
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from relprof.data.index import Flags, Floats, Rows
from relprof.data.sparse import nonzero, spans
from relprof.errors import InputError
from relprof.logic.terms import COMPARISONS, Argument, AtLeast, Interval, Literal, Var
from relprof.relations.extensions import ALL, Matrix, Sums, Values
from relprof.relations.facts import Facts
from relprof.relations.plan import Step, Steps, about
from relprof.relations.query import Query

_PIECE = 300_000  # rows that a step should give
_MOST_WORK = 3_000  # rows made for each item judged, on average
_NARROW = 2  # facts for each first argument, up to which a join is hardly more than a test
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

    def take(self, rows: Rows | slice) -> "Table":
        return Table(self.origins[rows], self.degrees[rows], {name: each[rows] for name, each in self.columns.items()})

    def where(self, flags: Flags) -> "Table":
        return self if len(rows := flags.nonzero()[0]) == len(flags) else self.take(rows)

    def joined(self, parents: Rows, variable: Argument, values: Values, degrees: Floats) -> "Table":
        origins, old, columns = self.take(parents)
        return Table(origins, old * degrees, columns | {variable: values})


class _Index(NamedTuple):
    """Facts in the order of a key."""

    keys: Values
    values: Values
    degrees: Floats

    @classmethod
    def of(cls, keys: Values, values: Values, degrees: Floats) -> "_Index":
        order = keys.argsort(kind="stable")
        return cls(keys[order], values[order], degrees[order])

    @property
    def fanout(self) -> float:
        """How many facts share the key of an average one."""
        return 1 + 2 * float((np.arange(len(self.keys)) - self.keys.searchsorted(self.keys)).sum()) / max(
            len(self.keys), 1
        )


class Joins:
    def __init__(self, facts: Facts, query: Query, size: int = 1, unrated_only: bool = False) -> None:
        self.facts, self.query = facts, query
        self.unrated_only = unrated_only  # whether what it finds of a rated item will be thrown away
        self._work_left = _MOST_WORK * max(size, 1_000)
        self._candidates: dict[tuple[Argument, int], Rows | None] = {}
        self._indexes: dict[tuple[int, int], _Index] = {}

    def extension(self, step: Step) -> Any:
        assert step.source
        return self.facts.of(step.source)

    def product(self, variable: Argument, steps: Steps, more: Sequence[Sums] = ()) -> Sums:
        """What some goals about just this variable make of its values, times some more factors."""
        factors = [self.extension(s).__getitem__ if s.source else partial(self._tested, s, variable) for s in steps]
        factors += more or [partial(self._ones, variable)] * (not steps)
        return lambda values: reduce(np.multiply, [factor(values) for factor in factors])

    def _tested(self, step: Step, variable: Argument, values: Rows | slice) -> Floats:
        values = self.domain(variable)[values] if isinstance(values, slice) else values
        return 1.0 * self._holds(step, {variable: values})

    def _ones(self, variable: Argument, values: Rows | slice) -> Floats:
        return np.ones(len(self.domain(variable)[values] if isinstance(values, slice) else values))

    def domain(self, variable: Argument) -> Rows:
        return np.arange(self.facts.stats.shape[self.query.kinds[variable] == "name"])

    def exist(self, table: Table, steps: Steps) -> Flags:
        """For each row, whether it has a proof. A row is not tried further once it has one."""
        done = np.zeros(len(table.origins), bool)
        for found in self.proofs(Table.of(table.columns, len(done)), steps, done):
            done[found.origins] = True
        return done

    def proofs(self, table: Table, steps: Steps, done: Flags | None = None) -> Iterator[Table]:
        return self._solve(table, steps, list(steps), done)

    def _solve(self, table: Table, scope: Steps, left: list[Step], done: Flags | None) -> Iterator[Table]:
        while left and len(table.origins):  # a loop, since a clause may have a goal for each word of a book
            place, fanout = self._next(table, scope, left)
            step, left = left[place], left[:place] + left[place + 1 :]
            pieces = min(len(table.origins), 1 + int(len(table.origins) * fanout) // _PIECE)
            if pieces == 1:
                table = self._step(table, step, scope)
                continue
            for start in range(pieces):
                piece = table.take(slice(start, None, pieces))  # interleaved, so that early proofs spare later pieces
                piece = piece if done is None or not start else piece.where(~done[piece.origins])
                yield from self._solve(self._step(piece, step, scope), scope, left, done)
            return
        yield from [table] if len(table.origins) else []

    def _next(self, table: Table, scope: Steps, left: list[Step]) -> tuple[int, float]:
        """Which goal to take, and by how much it will multiply the rows: a test, else a join, else a nested goal."""
        bound, joins = set(table.columns), []
        for place, step in enumerate(left):
            if len(step.args) == 2:
                joins += [] if bound.isdisjoint(step.variables) else [place]
            elif not step.inner and step.variables <= bound:
                return place, 1
        if not joins:
            return next(place for place, step in enumerate(left) if step.inner), 1
        # A join to the second argument is dearer to estimate, and is seldom better than one that adds no rows.
        forward = [(self.extension(left[n]).fanout, n) for n in joins if left[n].args[0] in bound]
        cost, place, fanout = min(
            ((fanout * (left[n].args[1] not in bound), n, fanout) for fanout, n in forward), default=(np.inf, 0, 1)
        )
        backward = [n for n in joins if left[n].args[0] not in bound] if cost > _NARROW else []
        by_name = [n for n in backward if self.query.kinds[left[n].args[1]] != "number"]  # many items share a number
        for n in by_name or backward:
            if (estimate := self._reverse_fanout(left[n], scope)) < cost:
                cost, place, fanout = estimate, n, estimate
        return place, fanout

    def _reverse_fanout(self, step: Step, scope: Steps) -> float:
        pairs = self.extension(step)
        if isinstance(pairs, Matrix) and self._among(step.args[0], scope) is None:
            return pairs.reversed.fanout
        return self._by_second(step, scope).fanout

    def _by_second(self, step: Step, scope: Steps) -> "_Index":
        """A relation's facts for the values that its first argument can have."""
        if (key := (id(step), id(scope))) not in self._indexes:
            firsts = self.domain(step.args[0]) if (among := self._among(step.args[0], scope)) is None else among
            owners, seconds, degrees = self.extension(step).find(firsts)
            self._spend(len(owners))
            self._indexes[key] = _Index.of(seconds, firsts[owners], degrees)
        return self._indexes[key]

    def _step(self, table: Table, step: Step, scope: Steps) -> Table:
        if isinstance(step.goal, AtLeast):
            return table.where(self._counts(table, step.inner, step.goal.variable) >= step.goal.count)
        if step.inner:
            return table.where(~self.exist(table, step.inner))
        if not step.source:
            return table.where(self._holds(step, table.columns))
        if len(step.args) == 1:
            degrees = self.extension(step)[table.columns[step.args[0]]]
            return Table(table.origins, table.degrees * degrees, table.columns).where(degrees != 0)
        return self._join(table, step, scope)

    def _join(self, table: Table, step: Step, scope: Steps) -> Table:
        columns, pairs, (first, second) = table.columns, self.extension(step), step.args
        if first not in columns:
            if not isinstance(pairs, Matrix) or self._among(first, scope) is not None:
                return self._matched(table, self._by_second(step, scope), columns[second], first)
            pairs, first, second = pairs.reversed, second, first
        if (pairs.is_stored or len(table.origins) == 1) and (second not in columns or pairs.fanout < _NARROW):
            parents, values, degrees = pairs.find(columns[first])
            self._spend(len(parents))
            joined = table.joined(parents, second, values, degrees)
            return joined.where(values == columns[second][parents]) if second in columns else joined
        firsts, wanted = np.unique(columns[first], return_inverse=True)
        keys, values, degrees = pairs.find(firsts, columns[second] if second in columns else self._among(second, scope))
        self._spend(len(keys))
        if second in columns:
            seconds, numbers = np.unique(np.concatenate([columns[second], values]), return_inverse=True)
            wanted, keys = wanted * len(seconds) + numbers[: len(wanted)], keys * len(seconds) + numbers[len(wanted) :]
        return self._matched(table, _Index.of(keys, values, degrees), wanted, second)

    def _matched(self, table: Table, index: "_Index", wanted: Values, new: Argument) -> Table:
        starts, stops = index.keys.searchsorted(wanted), index.keys.searchsorted(wanted, "right")
        self._spend(int((stops - starts).sum()))
        entries, parents = spans(starts, stops)
        return table.joined(parents, new, index.values[entries], index.degrees[entries])

    def _spend(self, rows: int) -> None:
        self._work_left -= rows
        if self._work_left < 0:
            raise TooHard("This rule takes too long to prove. Use fewer variables in it.")

    def _counts(self, table: Table, steps: Steps, counted: Argument) -> Rows:
        found = list(self.proofs(Table.of(table.columns, len(table.origins)), steps))
        if not found:
            return np.zeros(len(table.origins), np.intp)
        values, numbers = np.unique(np.concatenate([each.columns[counted] for each in found]), return_inverse=True)
        pairs = np.sort(np.concatenate([each.origins for each in found]) * len(values) + numbers)
        return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // len(values), minlength=len(table.origins))

    def _among(self, variable: Argument, scope: Steps) -> Rows | None:
        """The values that a variable can have, if some goal limits it alone."""
        key = variable, id(scope)
        if key not in self._candidates:
            steps = about(scope, variable) if self.query.kinds[variable] in ("item", "name") else ()
            self._candidates[key] = nonzero(self.product(variable, steps)(ALL)) if steps else None
        return self._candidates[key]

    def _holds(self, step: Step, columns: dict[Argument, Values]) -> Flags:
        """As in the prover, terms of different kinds are unequal, and only numbers have an order."""
        test = step.goal
        assert isinstance(test, Literal)
        kind = self.query.kinds[test.args[not isinstance(test.args[0], Var)]]

        def value(arg: Argument) -> Any:
            if isinstance(arg, Var):
                return columns[arg] if self.query.kinds[arg] == kind else np.nan
            if isinstance(arg, Interval) or isinstance(arg, str) == (kind == "number") or kind in ("text", "word"):
                return np.nan
            known = self.facts.value(kind, arg) if isinstance(arg, str) else arg
            return np.nan if known is None else known

        return _TESTS[test.predicate](*map(value, test.args)) & (kind == "number" or test.predicate in ("=", "\\="))
