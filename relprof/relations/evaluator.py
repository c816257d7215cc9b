"""A clause's support for many items at once. It knows no predicate by name.

A proof is as strong as the product of its facts' degrees, and the support is the sum over all proofs. Tests hold this
evaluator to Prolog's prover.
"""

from collections.abc import Sequence

import numpy as np

from relprof.data.index import Flags, Floats, Rows
from relprof.data.sparse import totals
from relprof.logic.terms import Argument, Goal, Not
from relprof.relations.extensions import Linear, Matrix, Sums
from relprof.relations.facts import Facts
from relprof.relations.joins import Joins, Table
from relprof.relations.query import Part, Plan, Query, lookups

_CANCELLED = 1e-9  # what a subtraction leaves, as a share, is taken for rounding error
_MANY = 200  # items, from which it pays to rule most of them out before a join


def support(facts: Facts, query: Query, rows: Rows) -> Floats:
    return _product(Joins(facts, query, len(rows)), query.plan, rows, counts=True)


def holds(facts: Facts, query: Query, rows: Rows) -> Flags:
    """Whether there is a proof, which can be much quicker to tell than the support."""
    return _product(Joins(facts, query, len(rows)), query.plan, rows, counts=False) > 0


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


def _product(joins: Joins, plan: Plan, rows: Rows, counts: bool) -> Floats:
    """Unless it `counts`, it tells only which values are above 0."""
    values, live = np.ones(len(rows)), np.arange(len(rows))
    for part in plan:
        found: Floats | Flags
        if counts or part.is_personal:
            found = _value(joins, part, rows[live], counts)
        else:
            if part.truth is None:
                everything = np.arange(joins.facts.size)
                part.truth = _value(Joins(joins.facts, joins.query, len(everything)), part, everything, counts) > 0
            found = part.truth[rows[live]]
        values[live] *= found
        if not len(live := live[found > 0]):
            break
    return values


def _value(joins: Joins, part: Part, rows: Rows, counts: bool) -> Floats:
    query = joins.query
    if part.whole and part.less:
        total, less = (_product(joins, plan, rows, counts=True) for plan in (part.whole, part.less))
        return np.where(total - less > _CANCELLED * total, total - less, 0)
    if part.is_tree and (sums := _tree(joins, part)):
        return sums(rows)
    match part.goals:
        case (Not(inner),):
            return 1.0 * (_product(joins, query.planned(inner), rows, counts=False) == 0)
    relaxed = _tree(joins, part.relaxed) if part.relaxed and len(rows) > _MANY else None
    possible = np.flatnonzero(relaxed(rows)) if relaxed else np.arange(len(rows))
    start, values = Table.of({query.item: rows[possible]}, len(possible)), np.zeros(len(rows))
    if counts:
        for table in joins.proofs(start, part.goals):
            values[possible] += totals(table.origins, table.degrees, len(possible))
    else:
        values[possible] = joins.exist(start, part.goals)
    return values


def _tree(joins: Joins, part: Part) -> Sums | None:
    return joins.facts.remembered(part, lambda: _sums(joins, part.goals, joins.query.item))


def _sums(joins: Joins, goals: Sequence[Goal], variable: Argument) -> Sums | None:
    """The support of the tree that hangs from a variable, as a function of its values. None if it cannot be summed."""
    links = [goal for goal in lookups(goals) if len(goal.args) == 2 and variable in goal.args]
    rest, factors = [goal for goal in goals if goal not in links], joins.factors(goals, variable)
    for link in links:
        pairs, is_forward = joins.extension(link), link.args[0] == variable
        below = _sums(joins, rest, other := link.args[is_forward])
        if below and is_forward and isinstance(pairs, Linear):
            factors.append(pairs.sums(below(joins.domain(other))))
        elif below and isinstance(pairs, Matrix):
            factors.append(pairs.reverse_sums(below(joins.domain(other))).__getitem__)
        else:
            return None
    return joins.product(factors)
