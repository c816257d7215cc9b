"""What a reader enjoys: the weights of the `likes` and `dislikes` clauses, and clauses of the reader's own.

The fit is a Gaussian process regression of the ratings (Rasmussen and Williams 2006). Each relation between items is a
kernel, and each rating's dual coefficient becomes the degree of its `liked` or `disliked` fact, so the clauses'
supports are exactly the regression's prediction. But no degree may cross to the other side.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.data.sparse import solve
from relprof.explain.theory import ENJOYING
from relprof.learners.weighted.initial_theory import Likeness
from relprof.learners.weighted.search import Search
from relprof.logic.terms import Clause
from relprof.relations.extensions import Kernel
from relprof.relations.facts import Facts
from relprof.relations.language import Language
from relprof.relations.refinements import Conditions, Form

# benchmarks/tuning.py chose these.
TUNED = {"price": 1.4, "own_variance": 1.0, "graded_variance": 0.16, "crisp_variance": 0.012, "contrast": 1.0}
_KEPT_PAIRS = 600  # up to so many ratings, the likeness of each pair is kept
_LEAST_DEGREE = 1e-3
_FEWEST_RIGHT = 3
_CUTS, _STEPS = 48, 40

Variances = dict[Clause, float]


def kernel(facts: Facts, likenesses: Sequence[Likeness]) -> Kernel:
    language, features = Language.of(facts.catalog, facts.history.scale), []
    for link, weight, _ in likenesses:
        relation = language[link]
        parts = facts.of(relation.source).features if relation.source else [facts.sharing(relation.slot or "")]
        features += [part._replace(weights=weight * part.weights) for part in parts]
    return Kernel(features, facts.history.rows)


class GramMatrix:
    """The likeness of each pair of rated items. It is kept from one history to the next, which has few new items."""

    def __init__(self) -> None:
        self._places: dict[int, int] = {}
        self._pairs = np.zeros((0, 0))

    def operator(self, likeness: Kernel, rows: Rows) -> Callable[[Floats], Floats]:
        if not likeness.features:
            return np.zeros_like
        if len(rows) > _KEPT_PAIRS:  # a fixed number of passes over the items instead, so the cost grows linearly
            vectors = [(each.of(rows), each.weights) for each in likeness.features]
            return lambda duals: np.sum([matrix @ (weights * (duals @ matrix)) for matrix, weights in vectors], axis=0)
        places = np.array([self._places.get(row, -1) for row in rows.tolist()], np.intp)
        pairs = self._pairs[places][:, places] if self._places else np.zeros((len(rows), len(rows)))
        if (is_new := places < 0).any():
            pairs[is_new] = block = likeness.block(rows[is_new], rows)
            pairs[:, is_new] = block.T
        self._places, self._pairs = {row: place for place, row in enumerate(rows.tolist())}, pairs
        return pairs.__matmul__


class Fit(NamedTuple):
    base: float
    weights: Floats
    degrees: Floats  # by position


def fit(
    history: History, times: Callable[[Floats], Floats], strengths: Floats, means: Floats, variances: Floats
) -> Fit:
    """`strengths` has a row for each clause that is no kernel, and its weight's prior has a mean and a variance."""
    design, means, variances = (
        np.vstack([strengths, np.ones(len(history))]),
        np.append(means, 0),
        np.append(variances, 1),
    )
    sides, targets = np.where(history.liked, 1.0, -1.0), history.targets - means @ design
    scale = np.sqrt(history.weights) * (history.grades["liked"] | history.grades["disliked"])

    def regression(scale: Floats) -> Floats:
        def system(scaled: Floats) -> Floats:
            duals = scale * scaled
            return scaled + scale * (times(duals) + (variances * (design @ duals)) @ design)

        return scale * solve(system, scale * targets, _STEPS)

    duals = regression(scale)
    if (crossed := duals * sides < 0).any() and times(duals).any():
        duals = regression(scale * ~crossed)
    weights = means + variances * (design @ duals)
    return Fit(float(weights[-1]), weights[:-1], np.maximum(duals * sides, _LEAST_DEGREE))


def own_clauses(facts: Facts, forms: Sequence[Form], most: int) -> Variances:
    """Greedily, the clauses that explain most of the ratings, each with the prior variance of its weight.

    One that explains little is held near 0, and one that explains nearly all is left free.
    """
    history = facts.history
    if most <= 0 or len(history) < 2 * _FEWEST_RIGHT or not np.ptp(history.values):
        return {}
    search, weights = Search(Conditions(facts, forms, history.rows, _CUTS), TUNED["price"]), history.weights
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
        candidate = search.best(np.column_stack(moments) * weights[:, None], evidence)
        if candidate is None:
            break
        search.accept(candidate)
        explained = -np.expm1(-2 * (candidate.worth + candidate.price) / total)
        found[search.clause(candidate, ENJOYING)] = TUNED["own_variance"] * explained**2
        design = np.vstack([design, candidate.covered])
    return found
