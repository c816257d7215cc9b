"""What a reader picks up: the weights of the `picks` and `skips` clauses, and clauses of the reader's own.

The next item is taken to be drawn from the catalogue by a softmax of the clauses' sum. Weights are fitted to predict a
reader's latest likes from their earlier ratings, under a generalized cross-entropy (Zhang and Sabuncu 2018), which
spends no effort on the picks that nothing could have foreseen.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.explain.theory import PICKING
from relprof.learners.weighted.initial_theory import Starter
from relprof.learners.weighted.search import Search
from relprof.relations import evaluator
from relprof.relations.facts import Facts
from relprof.relations.language import Language
from relprof.relations.program import Program, Weighted
from relprof.relations.query import query
from relprof.relations.refinements import Condition, Conditions, Form

# benchmarks/tuning.py chose these.
TUNED = {
    "focus": 0.45,
    "precision": 30.0,
    "price": 1.0,
    "discount": 0.25,
    "temper": 0.6,
    "smoothing": 4.0,
    "step": 0.7,
    "lift": 1.3,
    "starters": 0.7,
}
KNOWN = 0.8  # of a history, from which the rest is predicted
_LIKELY = 1 / 300  # the chance of a pick that counts as one in the fit
_STRONGEST, _OTHERS = 500, 1_500  # items that stand for the catalogue
_CUTS, _FEWEST = 10, 3
_WORTH_SKIPPING = 0.04  # of the catalogue


class Choices(NamedTuple):
    """Clauses' signed strengths, a row for each item: those that the reader chose, and a sample of those on offer."""

    chosen: Floats
    offered: Floats
    counts: Floats  # how many items each one on offer stands for


def unrated_sample(facts: Facts) -> Rows:
    sample = facts.stats.sample
    return sample[facts.of(Facts.rated)[sample] == 0]


def with_units(facts: Facts, starters: Sequence[Starter], is_graded: bool, rows: Rows) -> list[Weighted]:
    """The starters as clauses whose units fit these facts."""
    return [
        _graded(facts, each, rows)[0] if is_graded and each.saturation else each.weighted("once") for each in starters
    ]


def _graded(facts: Facts, starter: Starter, rows: Rows) -> tuple[Weighted, Floats]:
    support = evaluator.support(facts, query(Language.of(facts.catalog, facts.history.scale), starter.clause), rows)
    unit = float(f"{starter.saturation * support.sum() / max(len(rows), 1):.2g}") or 1.0
    return replace(starter.weighted("log"), unit=unit), np.log1p(support / unit)


def strengths(facts: Facts, starters: Sequence[Starter], is_graded: bool, rows: Rows) -> Floats:
    """With their signs, a column for each starter."""
    found = np.zeros((len(rows), len(starters)))
    for column, each in zip(found.T, starters, strict=True):
        is_curved = is_graded and each.saturation
        column += each.sign * (
            _graded(facts, each, rows)[1] if is_curved else Program(facts).strength(each.weighted("once"), rows)
        )
    return found


def thinned(scores: Floats) -> tuple[Rows, Floats]:
    """The positions of the best items and of a sample of the rest, and how many items each stands for."""
    order = np.argsort(-scores, kind="stable")
    rest = np.sort(order[_STRONGEST:])
    sampled = rest[:: -(-len(rest) // _OTHERS) or 1]
    counts = np.repeat([1, len(rest) / max(len(sampled), 1)], [len(order) - len(rest), len(sampled)])
    return np.concatenate([order[:_STRONGEST], sampled]), counts


def choices(
    history: History, starters: Sequence[Starter], is_graded: bool, cut: int, own: Sequence[Weighted]
) -> Choices | None:
    """The likes after a cut, as the ratings before it would have seen them.

    After a column for each starter comes one for the sum of the `own` clauses, which must not have seen those likes.
    """
    facts, chosen = Facts(history.part(np.arange(cut))), history.rows[cut:][history.liked[cut:]]
    offered = unrated_sample(facts)
    if not len(chosen) or not len(offered) or not facts.picked.any():
        return None
    rows = np.concatenate([chosen, offered])
    columns = np.column_stack([strengths(facts, starters, is_graded, rows), Program(facts, 0, tuple(own)).scores(rows)])
    taken, left = np.split(columns, [len(chosen)])
    kept, counts = thinned(left @ [*(starter.weight for starter in starters), 1])
    return Choices(taken, left[kept], counts * len(facts.catalog) / len(offered))


def fit(readers: Sequence[Choices], prior: Floats, precision: float, steps: int = 8) -> Floats:
    """Newton's method, with each pick reweighed by how well it is foreseen. No weight may change its sign."""
    weights = prior
    for _ in range(steps):
        gradient, curvature = precision * (prior - weights), precision * np.eye(len(prior))
        for chosen, offered, counts in readers:
            scores = offered @ weights
            chances = counts * np.exp(scores - scores.max())
            surprises = scores.max() + np.log(chances.sum()) - chosen @ weights
            trust, chances = (np.exp(-surprises.clip(0)) / _LIKELY) ** TUNED["focus"], chances / chances.sum()
            mean = chances @ offered
            gradient += trust @ (chosen - mean)
            curvature += trust.sum() * ((offered.T * chances) @ offered - np.outer(mean, mean))
        free = (weights > 0) | (gradient > 0)
        step = np.zeros(len(prior))
        step[free] = np.linalg.solve(curvature[free][:, free], gradient[free])
        weights = (weights + step.clip(-0.5, 0.5)).clip(0)
    return weights


class Found(NamedTuple):
    clauses: list[Weighted]
    conditions: set[Condition]


def own_clauses(
    facts: Facts,
    starters: Sequence[Starter],
    is_graded: bool,
    forms: Sequence[Form],
    favoured: set[Condition],
    most: int,
) -> Found:
    """Greedily, the conditions that the reader's items meet more, or less, than the theory so far expects."""
    history, picked, offered, found = facts.history, _independent(facts), unrated_sample(facts), Found([], set())
    if most <= 0 or np.count_nonzero(history.liked) < _FEWEST or not len(offered):
        return found
    scores = strengths(facts, starters, is_graded, offered) @ [each.weight for each in starters]
    (kept, counts), total, size = thinned(scores), picked.sum(), len(history)
    # With many ratings even weak evidence is worth a clause, since its weight will be small and about right.
    discount = float(np.interp(np.log(size), np.log([8, 64]), [1, TUNED["discount"]]))
    conditions = Conditions(facts, forms, np.concatenate([history.rows, offered[kept]]), _CUTS)
    search, scores = Search(conditions, TUNED["price"], discount, favoured), TUNED["temper"] * scores[kept]
    moments = np.zeros((size + len(kept), 4))
    moments[:size, 0], moments[size:, 2], moments[:size, 3] = picked, total * counts / counts.sum(), total / size

    def log_odds_ratio(observed: Floats, expected: Floats) -> Floats:
        odds = [(each + TUNED["smoothing"]) / (total - each + TUNED["smoothing"]) for each in (observed, expected)]
        return np.log(odds[0] / odds[1])

    def evidence(sums: Floats) -> Floats:
        observed, expected, usual, had = sums.clip(1e-6, total - 1e-6)
        nats = observed * np.log(observed / (expected + 0.3))
        nats += (total - observed) * np.log((total - observed + 0.3) / (total - expected))
        is_more = (observed > expected) & (np.minimum(observed, had) > TUNED["lift"] * usual) & (observed > 2)
        is_less = (
            (observed < expected)
            & (TUNED["lift"] * np.maximum(observed, had) < usual)
            & (usual > _WORTH_SKIPPING * total)
        )
        return nats.clip(0) * (is_more - 0.9 * is_less)  # of two that say the same, `picks` reads better

    while len(found.clauses) < most:
        chances = counts * np.exp(scores - scores.max())
        moments[size:, 1] = total * chances / chances.sum()
        if (candidate := search.best(moments, evidence)) is None:
            break
        search.accept(candidate)
        shift = float(log_odds_ratio(*(candidate.covered @ moments)[:2]))
        found.conditions.update(conditions[column] for column, _ in candidate.conditions)
        found.clauses.append(Weighted(search.clause(candidate, PICKING), TUNED["step"] * shift))
        scores += shift * candidate.covered[size:]
    return found


def _independent(facts: Facts) -> Floats:
    """Ten items by one creator say less about a subject than ten by ten."""
    if not (slot := facts.catalog.creator_slot):
        return facts.picked
    names = facts.stats.matrix(slot)[facts.history.rows]
    return facts.picked / np.sqrt((names @ (facts.picked @ names)).clip(1))
