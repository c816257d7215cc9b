"""What a reader enjoys: the weights of the `likes` and `dislikes` clauses, and clauses of the reader's own.

The fit is a Gaussian process regression of the ratings (Rasmussen and Williams 2006). Each relation between items is a
kernel, and each rating's dual coefficient becomes the degree of its `liked` or `disliked` fact, so the clauses'
supports are exactly the regression's prediction. But no degree may cross to the other side.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.data.sparse import locate, solve
from relprof.explain.theory import ENJOYING
from relprof.learners.weighted.initial_theory import Similarity
from relprof.learners.weighted.search import Search
from relprof.logic.terms import Clause
from relprof.relations.facts import Facts, Source
from relprof.relations.kernels import Kernel
from relprof.relations.language import Language
from relprof.relations.refinements import Conditions, Form

# benchmarks/tuning.py chose these.
TUNED = {"price": 1.4, "own_variance": 1.0, "graded_variance": 0.16, "crisp_variance": 0.012, "contrast": 1.0}
_KEPT_PAIRS = 600  # up to so many ratings, the similarity of each pair is kept
_LEAST_DEGREE = 1e-3
_FEWEST_RIGHT = 3
_CUTS, _STEPS = 48, 40

Gram = Floats | Callable[[Floats], Floats]  # a matrix, or how to multiply by it
Variances = dict[Clause, float]


def kernels(facts: Facts, similarities: Sequence[Similarity]) -> list[tuple[float, Kernel]]:
    """Each with its weight."""
    language = Language.of(facts.catalog, facts.history.scale)
    links = [(weight, language[link]) for link, weight, _ in similarities]
    return [(weight, facts.of(link.source or _same_names(link.slot or ""))) for weight, link in links]


@cache
def _same_names(slot: str) -> Source:
    return partial(Facts.same_names, slot=slot)


class GramMatrix:
    """The similarity of each pair of rated items. It is kept from one history to the next, which has few new items."""

    def __init__(self) -> None:
        self._rows: Rows = np.zeros(0, np.intp)
        self._pairs: Floats = np.zeros((0, 0))

    def of(self, kernels: Sequence[tuple[float, Kernel]], rows: Rows) -> Gram:
        if len(rows) > _KEPT_PAIRS:  # a fixed number of passes over the items instead, so the cost grows linearly
            return lambda duals: sum((weight * kernel.among_rated(duals) for weight, kernel in kernels), 0 * duals)

        def block(firsts: Rows) -> Floats:
            blocks = (weight * kernel.block(firsts, rows) for weight, kernel in kernels)
            return sum(blocks, np.zeros((len(firsts), len(rows))))

        order = self._rows.argsort()
        places, is_old = locate(self._rows[order], rows)
        pairs = self._pairs.take(order[places], 0).take(order[places], 1) if is_old.any() else block(rows)
        if is_old.any() and not is_old.all():
            pairs[~is_old] = new = block(rows[~is_old])
            pairs[:, ~is_old] = new.T
        self._rows, self._pairs = rows, pairs
        return pairs


class Fit(NamedTuple):
    base: float
    weights: Floats
    degrees: Floats  # by position


def fit(history: History, gram: Gram, strengths: Floats, means: Floats, variances: Floats) -> Fit:
    """`strengths` has a row for each clause that is no kernel, and its weight's prior has a mean and a variance."""
    design = np.vstack([strengths, np.ones(len(history))])
    means, variances = np.append(means, 0), np.append(variances, 1)
    sides, targets = np.where(history.liked, 1.0, -1.0), history.targets - means @ design
    scale = np.sqrt(history.weights) * (history.grades["liked"] | history.grades["disliked"])
    times = _covariance(gram, design, variances)

    def regression(scale: Floats, guess: Floats | None = None) -> Floats:
        """Not by LAPACK, whose threads stall for milliseconds on a busy machine."""
        return solve(lambda scaled: scaled + scale * times(scale * scaled), scale * targets, _STEPS, guess)

    scaled = regression(scale)
    if (crossed := scaled * sides < 0).any() and (gram(scale * scaled) if callable(gram) else gram).any():
        scaled = regression(scale * ~crossed, scaled * ~crossed)
    duals = scale * scaled
    weights = means + variances * (design @ duals)
    return Fit(float(weights[-1]), weights[:-1], np.maximum(duals * sides, _LEAST_DEGREE))


def _covariance(gram: Gram, design: Floats, variances: Floats) -> Callable[[Floats], Floats]:
    """How to multiply by the prior covariance of the ratings."""
    if callable(gram):
        return lambda duals: gram(duals) + (variances * (design @ duals)) @ design
    return (gram + (design.T * variances) @ design).dot


def own_clauses(facts: Facts, forms: Sequence[Form], most: int) -> Variances:
    """Greedily, the clauses that explain most of the ratings, each with the prior variance of its weight.

    One that explains little is held near 0, and one that explains nearly all is left free.
    """
    history = facts.history
    if most <= 0 or len(history) < 2 * _FEWEST_RIGHT or not np.ptp(history.values):
        return {}
    search, weights = Search(Conditions.of(facts, forms, history.rows, _CUTS), TUNED["price"]), history.weights
    design, found, total = np.ones((1, len(history))), dict[Clause, float](), weights.sum()
    while len(found) < most:
        fitted = np.linalg.lstsq((design * weights**0.5).T, history.targets * weights**0.5)[0] @ design
        residuals = history.targets - fitted
        spread = float(weights @ residuals**2) + 0.5  # a little is taken to be noise, however well the ratings fit

        def evidence(sums: Floats, spread: float = spread) -> Floats:
            excess, size, likes, lead = sums
            explained = excess**2 / (size * (1 - size / total) + 0.5) / spread
            right = np.where(excess > 0, likes, size - likes)
            is_sound = (right > _FEWEST_RIGHT - 0.5) & (2 * right >= size) & (size < 0.95 * total) & (excess * lead > 0)
            # Of two clauses that part the items alike, the one that says what is liked reads better.
            return is_sound * np.where(excess > 0, 0.5, -0.495) * -total * np.log1p(-explained.clip(0, 0.999))

        moments = [residuals, np.ones(len(history)), history.liked, history.values - history.values.mean()]
        candidate = search.best(np.array(moments) * weights, evidence)
        if candidate is None:
            break
        search.accept(candidate)
        explained = -np.expm1(-2 * (candidate.worth + candidate.price) / total)
        found[search.clause(candidate, ENJOYING)] = TUNED["own_variance"] * explained**2
        design = np.vstack([design, candidate.covered])
    return found
