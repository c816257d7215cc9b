"""A clause's support for many items at once. It knows no predicate by name.

A proof is as strong as the product of its facts' degrees, and the support is the sum over all proofs. Tests hold this
evaluator to Prolog's prover.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from relprof.data.index import Flags, Floats, Rows
from relprof.data.sparse import is_many, nonzero, totals
from relprof.relations.extensions import ALL, Linear, Matrix, Sums
from relprof.relations.facts import Facts
from relprof.relations.joins import Joins, Table
from relprof.relations.plan import Part, Plan, Tree
from relprof.relations.query import Query

_CANCELLED = 1e-6  # what a subtraction leaves, as a share, is taken for rounding error, even in single precision
_MANY = 200  # items, from which it pays to rule most of them out before a join


class Unrated:
    """In place of rows, it asks for a value for every row, of which only the unrated items' need be right."""


def support(facts: Facts, query: Query, rows: Rows | Unrated) -> Floats:
    return _remembered(facts, query, rows, counts=True)


def holds(facts: Facts, query: Query, rows: Rows | Unrated) -> Flags:
    """Whether there is a proof, which can be much quicker to tell than the support."""
    return _remembered(facts, query, rows, counts=False) > 0


def proofs(facts: Facts, query: Query, rows: Rows, first_only: bool = False) -> Table:
    """Every proof for these items, or with `first_only` at least one for each that has any."""
    done, found = np.zeros(len(rows), bool), []
    start = Table.of({query.item: rows}, len(rows))
    for table in Joins(facts, query, len(rows)).proofs(start, query.steps, done if first_only else None):
        done[table.origins] = True
        found.append(table)
    if len(found) < 2:
        return found[0] if found else start.take(slice(0))
    columns = {name: np.concatenate([table.columns[name] for table in found]) for name in found[0].columns}
    return Table(np.concatenate([t.origins for t in found]), np.concatenate([t.degrees for t in found]), columns)


def by_row(
    facts: Facts,
    kept: dict[Any, Floats],
    key: Hashable,
    rows: Rows | Unrated,
    compute: Callable[[Rows | Unrated], Floats],
) -> Floats:
    """A list asks about the unrated items several times: for a clause's unit, for its scores and for its reasons.

    So once many are asked for, `compute` is given `Unrated`, and what it finds is kept.
    """
    if (known := kept.get(key)) is None:
        if not (isinstance(rows, Unrated) or (len(rows) > _MANY and facts.keeps_vectors and is_many(rows, facts.size))):
            return compute(rows)
        known = compute(Unrated())
        known[facts.history.rows] = np.nan
        kept[key] = known
    if isinstance(rows, Unrated):
        return known
    values = known[rows]
    if len(missing := np.isnan(values).nonzero()[0]):
        values[missing] = known[rows[missing]] = compute(rows[missing])
    return values


def _remembered(facts: Facts, query: Query, rows: Rows | Unrated, counts: bool) -> Floats:
    facts = facts.settled if query.is_settled and query.is_personal else facts

    def compute(asked: Rows | Unrated) -> Floats:
        rows = facts.stats.rows if isinstance(asked, Unrated) else asked
        return _product(Joins(facts, query, len(rows), unrated_only=rows is not asked), query.plan, rows, counts)

    return by_row(facts, facts.by_row, (query, counts), rows, compute) if counts or query.is_personal else compute(rows)


def _product(joins: Joins, plan: Plan, rows: Rows, counts: bool) -> Floats:
    """Unless it `counts`, it tells only which values are not 0."""
    if not plan:
        return np.ones(len(rows))
    values = _value(joins, plan[0], rows, counts)
    for part in plan[1:]:
        if not len(live := nonzero(values)):
            break
        values[live] *= _value(joins, part, rows[live], counts)
    return values


def _value(joins: Joins, part: Part, rows: Rows, counts: bool) -> Floats:
    if counts or part.is_personal:
        return _evaluated(joins, part, rows, counts)
    if part.truth is None:
        everything = joins.facts.stats.rows
        part.truth = _evaluated(Joins(joins.facts, joins.query, len(everything)), part, everything, counts) > 0
    return (part.truth if rows is joins.facts.stats.rows else part.truth[rows]).astype(float)


def _evaluated(joins: Joins, part: Part, rows: Rows, counts: bool) -> Floats:
    if part.denied:
        return (_product(joins, part.denied, rows, counts=False) == 0).astype(float)
    if part.whole and (len(rows) > 1 or not part.is_short):
        values = _product(joins, part.whole, rows, counts=True)
        if not (part.is_less_rated and joins.unrated_only):
            some = nonzero(less := _product(joins, part.less, rows, counts=True))
            left = values[some] - less[some]
            values[some] = left * (abs(left) > _CANCELLED * abs(values[some]))
        return values
    summed = partial(_sums, joins, part.tree)
    if part.tree and (sums := joins.facts.remembered(part, summed) if joins.facts.keeps_vectors else summed()):
        return sums(ALL).copy() if rows is joins.facts.stats.rows else sums(rows)
    return _joined(joins, part, rows, counts)


def _joined(joins: Joins, part: Part, rows: Rows, counts: bool) -> Floats:
    item, facts = joins.query.item, joins.facts
    if part.start and len(rows) > _MANY:
        values = np.zeros(facts.size)
        for table in joins.proofs(Table.of({part.start: facts.history.rows}, len(facts.history)), part.steps):
            np.add.at(values, table.columns[item], table.degrees)
        return values if rows is facts.stats.rows else values[rows]
    relaxed = _sums(joins, part.relaxed) if len(rows) > _MANY else None
    possible = nonzero(relaxed(rows)) if relaxed else np.arange(len(rows))
    start, values = Table.of({item: rows[possible]}, len(possible)), np.zeros(len(rows))
    if counts:
        for table in joins.proofs(start, part.steps):
            values[possible] += totals(table.origins, table.degrees, len(possible))
    else:
        values[possible] = joins.exist(start, part.steps)
    return values


def _sums(joins: Joins, tree: Tree | None) -> Sums | None:
    """The support of a tree, as a function of its root's values. None if it cannot be summed."""
    if tree is None:
        return None
    factors = []
    for link, branch in tree.branches:
        pairs, is_forward, below = joins.extension(link), link.args[0] == tree.variable, _sums(joins, branch)
        if below and is_forward and isinstance(pairs, Linear):
            factors.append(pairs.sums(below(ALL)))
        elif below and isinstance(pairs, Matrix):
            factors.append(pairs.reverse_sums(below(ALL)).__getitem__)
        else:
            return None
    return joins.product(tree.variable, tree.own, factors)
