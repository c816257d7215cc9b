"""What a reader picks up: the weights of the `picks` and `skips` clauses, and clauses of the reader's own.

The next item is taken to be drawn from the catalogue by a softmax of the clauses' sum. Weights are fitted to predict a
reader's latest likes from their earlier ratings, under a generalized cross-entropy (Zhang and Sabuncu 2018), which
spends no effort on the picks that nothing could have foreseen.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.data.sparse import largest, nonzero, totals
from relprof.explain.theory import PICKING
from relprof.learners.weighted.initial_theory import InitialClause
from relprof.learners.weighted.search import Search
from relprof.relations import evaluator
from relprof.relations.facts import Facts
from relprof.relations.language import Language
from relprof.relations.program import Program, Weighted
from relprof.relations.query import Query, query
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
    "initial_share": 0.7,
    "shortlist": 150,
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
    return facts.remembered("unrated sample", lambda: sample[facts.of(Facts.rated)[sample] == 0])


def with_units(facts: Facts, initial_clauses: Sequence[InitialClause], is_graded: bool) -> list[Weighted]:
    """The initial clauses as clauses whose units fit these facts."""
    language = Language.of(facts.catalog, facts.history.scale)

    def graded(initial_clause: InitialClause) -> Weighted:
        asked = query(language, initial_clause.clause)
        usual = _mean_support(facts.settled if asked.is_settled else facts, asked)
        return initial_clause.weighted("log", unit=float(f"{initial_clause.saturation * usual:.2g}") or 1.0)

    return [graded(each) if is_graded and each.saturation else each.weighted("once") for each in initial_clauses]


def _mean_support(facts: Facts, asked: Query) -> float:
    rows = unrated_sample(facts)
    return facts.remembered(("mean", asked), lambda: evaluator.support(facts, asked, rows).sum() / max(len(rows), 1))


def _strengths(facts: Facts, clauses: Sequence[Weighted], rows: Rows) -> Floats:
    """With their signs, a row for each clause."""
    program = Program(facts)
    return np.array([each.sign * program.strength(each, rows) for each in clauses]).reshape(-1, len(rows))


def _thinned(scores: Floats) -> tuple[Rows, Floats]:
    """The positions of the best items and of a sample of the rest, and how many items each stands for."""
    best = largest(scores - scores.min(), _STRONGEST)
    rest = np.delete(np.arange(len(scores)), best)
    sampled = rest[:: -(-len(rest) // _OTHERS) or 1]
    return np.concatenate([best, sampled]), np.repeat([1, len(rest) / max(len(sampled), 1)], [len(best), len(sampled)])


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


def choices(
    facts: Facts, history: History, initial_clauses: Sequence[InitialClause], is_graded: bool, own: Sequence[Weighted]
) -> Choices | None:
    """A history's later likes, as the facts of its earlier ratings would have seen them.

    The last column is for the sum of the `own` clauses, which must not have seen those likes.
    """
    chosen = history.rows[(cut := len(facts.history)) :][history.liked[cut:]]
    if not len(chosen) or not len(unrated_sample(facts)) or not facts.confidence.any():
        return None
    clauses, unrated = with_units(facts, initial_clauses, is_graded), unrated_sample(facts)
    rows = np.concatenate([chosen, unrated])
    columns = np.vstack([_strengths(facts, clauses, rows), Program(facts, 0, tuple(own)).scores(rows)]).T
    taken, left = np.split(columns, [len(chosen)])
    kept, counts = _thinned(left @ [*(each.weight for each in initial_clauses), 1])
    return Choices(taken.copy(), left[kept], counts * len(facts.catalog) / len(unrated))


class Found(NamedTuple):
    clauses: list[Weighted]
    conditions: set[Condition]


def own_clauses(
    facts: Facts, theory: Sequence[Weighted], forms: Sequence[Form], favoured: set[Condition], most: int
) -> Found:
    """Greedily, the conditions that the reader's items meet more, or less, than the theory so far expects."""
    history, confidence, unrated, found = facts.history, _independent(facts), unrated_sample(facts), Found([], set())
    if most <= 0 or np.count_nonzero(history.liked) < _FEWEST or not len(unrated):
        return found
    kept, counts = _thinned(scores := Program(facts, 0, tuple(theory)).scores(unrated))
    total, size, scores = confidence.sum(), len(history), TUNED["temper"] * scores[kept]
    moments = np.zeros((4, size + len(counts)))
    moments[0, :size], moments[1:3, size:], moments[3, :size] = confidence, total * counts / counts.sum(), total / size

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

    conditions = Conditions.of(facts, forms, np.concatenate([history.rows, unrated[kept]]), _CUTS)
    alone = abs(evidence(conditions.sums(moments)))
    is_name = np.array([form.hole is not None and not form.is_numeric for form in forms], bool)[conditions.form_numbers]
    is_kept = ~is_name
    is_kept[largest(alone * is_name, int(TUNED["shortlist"]))] = is_kept[conditions.columns(favoured)] = True
    conditions = conditions.only(nonzero(is_kept))
    # With many ratings even weak evidence is worth a clause, since its weight will be small and about right.
    discount = float(np.interp(np.log(size), np.log([8, 64]), [1, TUNED["discount"]]))
    search = Search(conditions, TUNED["price"], discount, favoured)
    while len(found.clauses) < most:
        chances = counts * np.exp(scores - scores.max())
        moments[1, size:] = total * chances / chances.sum()
        if (candidate := search.best(moments, evidence)) is None:
            break
        search.accept(candidate)
        shift = float(log_odds_ratio(*(moments[:2] @ candidate.covered)))
        found.conditions.update(conditions[column] for column, _ in candidate.conditions)
        found.clauses.append(Weighted(search.clause(candidate, PICKING), TUNED["step"] * shift))
        scores += shift * candidate.covered[size:]
    return found


def _independent(facts: Facts) -> Floats:
    """Ten items by one creator say less about a subject than ten by ten."""
    if not (slot := facts.catalog.creator_slot):
        return facts.confidence
    owners, names, degrees = facts.rated_terms(slot)
    _, names = np.unique(names, return_inverse=True)
    by_name = totals(names, degrees * facts.confidence[owners], 0)
    return facts.confidence / np.sqrt(totals(owners, degrees * by_name[names], len(facts.history)).clip(1))
