"""A clause's support for many items at once. It knows no predicate by name.

A proof is as strong as the product of its facts' degrees, and the support is the sum over all proofs. Tests hold this
evaluator to Prolog's prover.
"""

from collections.abc import Sequence

import numpy as np

from relprof.data.index import Flags, Floats, Rows
from relprof.data.sparse import totals
from relprof.logic.terms import Argument, Goal, Literal, Not
from relprof.relations.extensions import Linear, Matrix
from relprof.relations.facts import Facts
from relprof.relations.joins import Joins, Table
from relprof.relations.query import Plan, Query, lookups

_CANCELLED = 1e-9  # what a subtraction leaves, as a share, is taken for rounding error


def support(facts: Facts, query: Query, rows: Rows) -> Floats:
    return _Evaluation(facts, query, len(rows), counts=True).product(query.plan, rows)


def holds(facts: Facts, query: Query, rows: Rows) -> Flags:
    """Whether there is a proof, which can be much quicker to tell than the support."""
    if query.is_personal:
        return _Evaluation(facts, query, len(rows), counts=False).product(query.plan, rows) > 0
    if query.truth is None:
        query.truth = _Evaluation(facts, query, facts.size, counts=False).product(query.plan, np.arange(facts.size)) > 0
    return query.truth[rows]


def proofs(facts: Facts, query: Query, rows: Rows, first_only: bool = False) -> Table:
    """Every proof for these items, or with `first_only` at least one for each that has any."""
    done, found = np.zeros(len(rows), bool), []
    start = Table.of({query.item: rows}, len(rows))
    for table in Joins(facts, query, len(rows)).proofs(start, query.goals, done if first_only else None):
        done[table.origins] = True
        found.append(table)
    if len(found) < 2:
        return found[0] if found else start.take(slice(0))
    columns = {name: np.concatenate([table.columns[name] for table in found]) for name in found[0].columns}
    return Table(np.concatenate([t.origins for t in found]), np.concatenate([t.degrees for t in found]), columns)


class _Evaluation(Joins):
    def __init__(self, facts: Facts, query: Query, size: int, counts: bool) -> None:
        super().__init__(facts, query, size)
        self._counts_proofs = counts

    def product(self, plan: Plan, rows: Rows) -> Floats:
        values, live = np.ones(len(rows)), np.arange(len(rows))
        found: Floats
        for part in plan:
            if not len(live):
                break
            if part.less is not None:
                exact = _Evaluation(self.facts, self.query, len(rows), counts=True)
                total = exact.product(self.query.planned(part.goals), rows[live])
                found = total - exact.product(part.less, rows[live])
                found *= found > _CANCELLED * total
            elif part.is_tree and self._is_summable(part.goals, self.query.item):
                found = self._sum(part.goals, self.query.item, rows[live])
            else:
                found = self._joined(part.goals, rows[live])
            values[live] *= found
            live = live[found > 0]
        return values

    def _is_summable(self, goals: Sequence[Goal], variable: Argument) -> bool:
        return all(
            isinstance(self.extension(link), Linear if link.args[0] == variable else Matrix)
            and self._is_summable(rest, other)
            for link, other, rest in _branches(goals, variable)
        )

    def _sum(self, goals: Sequence[Goal], variable: Argument, values: Rows) -> Floats:
        """For each value of a variable, the support of the tree that hangs from it."""
        sums = self.weights(goals, variable, values)
        for link, other, rest in _branches(goals, variable):
            pairs, below = self.extension(link), self._sum(rest, other, self.domain(other))
            sums *= pairs.sums(values, below) if link.args[0] == variable else pairs.reverse_sums(below)[values]
        return sums

    def _joined(self, goals: Sequence[Goal], rows: Rows) -> Floats:
        start = Table.of({self.query.item: rows}, len(rows))
        match goals:
            case (Not(inner),):
                denied = _Evaluation(self.facts, self.query, len(rows), counts=False)
                return 1.0 * (denied.product(self.query.planned(inner), rows) == 0)
        if not self._counts_proofs:
            return 1.0 * self.exist(start, goals)
        sums = (totals(table.origins, table.degrees, len(rows)) for table in self.proofs(start, goals))
        return sum(sums, np.zeros(len(rows)))


def _branches(goals: Sequence[Goal], variable: Argument) -> list[tuple[Literal, Argument, list[Goal]]]:
    """Each link from a variable, the variable that it leads to, and the goals that are left."""
    links = [goal for goal in lookups(goals) if len(goal.args) == 2 and variable in goal.args]
    rest = [goal for goal in goals if goal not in links]
    return [(link, link.args[link.args[0] == variable], rest) for link in links]
