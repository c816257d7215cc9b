"""Clause weights: least squares on the ratings, each weight held near what such a clause usually has."""

from typing import Any, NamedTuple

import numpy as np

from relprof.data.index import Floats

_NOISE = 0.6  # the variance of a rating around the best that a theory could say
_LOOSE = 2.0  # the firmness of a prior that the ratings have overturned
_BASE_FIRMNESS = 1.0


class Prior(NamedTuple):
    """`firmness` is how many ratings the usual weight is worth.

    A few tastes are far stronger than usual, so evidence beyond `doubt`, in log odds, frees a weight from its prior.
    """

    weight: Any
    firmness: Any
    doubt: Any


class Fit(NamedTuple):
    base: float
    weights: Floats
    residuals: Floats


def fit(fires: Floats, targets: Floats, importance: Floats, prior: Prior) -> Fit:
    """`fires` has a row of zeros and ones for each clause, and `prior` an array in each field."""
    design, usual = np.ones((len(fires) + 1, len(targets))), np.zeros(len(fires) + 1)
    design[:-1], usual[:-1] = fires, prior.weight
    weighted = design * importance
    gram, pull = weighted @ design.T, weighted @ (targets - usual @ design)
    gram[-1, -1] += _BASE_FIRMNESS
    diagonal = gram.reshape(-1)[: -1 : len(gram) + 1]  # a view, without the base
    spread = diagonal - gram[:-1, -1] ** 2 / gram[-1, -1]
    diagonal += prior.firmness
    shifts = np.linalg.solve(gram, pull)

    firmness = _firmness(shifts[:-1] * (spread + prior.firmness), spread, prior)
    if (firmness < 0.9 * prior.firmness).any():
        diagonal += firmness - prior.firmness
        shifts = np.linalg.solve(gram, pull)
    weights = usual + shifts
    return Fit(float(weights[-1]), weights[:-1], targets - weights @ design)


def trial(fires: Floats, residuals: Floats, importance: Floats, prior: Prior) -> tuple[Floats, Floats]:
    """The weight that each clause would get beside the others, and its worth: the squared error it should save.

    `residuals` has a row for each clause: what the others leave unexplained.
    """
    share = fires @ importance / importance.sum()
    spread = importance.sum() * share * (1 - share)
    evidence = ((fires - share[:, None]) * residuals) @ importance - prior.weight * spread
    weights = prior.weight + evidence / (spread + _firmness(evidence, spread, prior))
    # The factor favours a clause that picks out a third of the items over one that halves them: opposite clauses
    # would both end up at the middle.
    return weights, weights**2 * spread * (1 - share)


def separation(kept: Floats, dropped: Floats, targets: Floats, importance: Floats) -> float:
    """The evidence, in log odds, that the kept items have higher targets than the dropped ones."""
    sizes = kept @ importance, dropped @ importance
    if not min(sizes):
        return 0.0
    gap = float((kept / sizes[0] - dropped / sizes[1]) @ (targets * importance))
    return float(max(gap, 0) ** 2 / (2 * _NOISE * (1 / sizes[0] + 1 / sizes[1])))


def _firmness(evidence: Floats, spread: Floats, prior: Prior) -> Floats:
    odds = evidence**2 / (2 * _NOISE * (spread + _LOOSE)) - prior.doubt
    freed = 1 / (1 + np.exp(-odds))
    return 1 / (freed / (spread + _LOOSE) + (1 - freed) / (spread + prior.firmness)) - spread
