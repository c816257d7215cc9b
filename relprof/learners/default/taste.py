"""The numeric evidence of `default`: kernel ridge regression of the ratings on the items' likeness."""

from functools import cached_property
from typing import Any

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.data.sparse import solve
from relprof.learners.likeness import WEIGHTING, Comparison, Likeness

_SHARED_READERS = 0.35  # beside the slots' weights in likeness.py
# The usual weights of the three features, and their variance between readers.
_USUAL, _VARIANCE = np.array([2.0, 0.033, 0]), np.array([2.6, 0.01, 1])
_BACKGROUND = 4_096  # items that stand in for dislikes
_BACKGROUND_DOUBT = 3.0
_STEPS, _LONG_STEPS = 12, 20  # of conjugate gradients


class Taste:
    """A score is the base, plus each rated item's `share` times its likeness to the item, plus the crowd's part.

    All of it is multiplied by `unit`.
    """

    def __init__(self, history: History, likeness: Likeness, unit: float) -> None:
        self.history, self.likeness, self.crowd = history, likeness, history.crowd
        features = self._features(history.rows)
        self._by_reader: Any = self.crowd and self.crowd.audiences(history.rows).T.tocsr()
        self.shares = unit * self._solve(features * np.sqrt(_VARIANCE), history.leanings - features @ _USUAL)
        self.feature_weights = unit * _USUAL + _VARIANCE * (self.shares @ features)

    @property
    def base(self) -> float:
        return float(self.feature_weights[-1])

    @cached_property
    def term_weights(self) -> Floats:
        return self.likeness.term_weights(self.shares)

    def opinion(self, rows: Rows) -> Floats:
        """What the crowd's average and numbers add."""
        return self._features(rows)[:, :-1] @ self.feature_weights[:-1]

    def shared_readers(self, rows: Rows) -> Floats:
        """For each item and each rated one, how much the same people read both."""
        if self.crowd is None:
            return np.zeros((len(rows), len(self.history)))
        return _SHARED_READERS * (self.crowd.audiences(rows) @ self._by_reader).toarray()

    def score(self, rows: Rows, comparison: Comparison) -> Floats:
        if self.crowd is None:
            return self.base + comparison.total @ self.shares
        return self.base + (comparison.total + self.shared_readers(rows)) @ self.shares + self.opinion(rows)

    def _features(self, rows: Rows) -> Floats:
        """The crowd's average, how much more read than usual the item is, and a constant."""
        features = np.zeros((len(rows), 3))
        features[:, 2] = 1
        if self.crowd:
            raters, features[:, 0] = self.crowd.opinions(rows)
            features[:, 1] = np.log1p(raters) - self._usual_fame
        return features

    @cached_property
    def _usual_fame(self) -> float:
        return float(np.log1p(self.crowd.opinions(self.history.rows)[0]).mean()) if self.crowd and self.history else 0

    def _solve(self, features: Floats, targets: Floats) -> Floats:
        noise, pairs, by_reader = 1 / self.history.weights, self.likeness.pairs, self._by_reader
        if pairs is not None:
            kernel = pairs + features @ features.T
            if self.crowd:
                kernel += self.shared_readers(self.history.rows)
            kernel.flat[:: len(kernel) + 1] += noise
            return np.linalg.solve(kernel, targets)

        # A long history takes a fixed number of passes over its items instead, so the cost grows only linearly.
        scale = noise**-0.5

        def times(scaled: Floats) -> Floats:
            shares = scaled * scale
            product = self.likeness.times(shares) + features @ (shares @ features)
            if self.crowd:
                product += _SHARED_READERS * ((by_reader @ shares) @ by_reader)
            return scaled + scale * product

        return scale * solve(times, scale * targets, _LONG_STEPS)


def contrast(history: History) -> Floats:
    """Term weights that tell the liked items from the catalogue at large, for a reader who has disliked nothing."""
    index = history.catalog.index
    background = np.setdiff1d(np.linspace(0, index.settled - 1, _BACKGROUND).astype(np.intp), history.rows)
    items = index.vectors(WEIGHTING)[np.concatenate([history.rows, background])]
    transposed = items.T
    doubt = np.concatenate([np.minimum(1 / history.weights, 100), np.full(len(background), _BACKGROUND_DOUBT)])
    targets = np.concatenate([np.ones(len(history)), np.zeros(len(background))])
    shares = solve(lambda each: items @ (transposed @ each.astype(np.float32)) + doubt * each, targets, _STEPS)
    return transposed @ shares.astype(np.float32)
