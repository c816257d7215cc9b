"""How good a set of verdicts, scores or recommendations is. A measure that is undefined is NaN, never 0.

Tied scores pass a threshold together, so no measure depends on the order of the items.
"""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from relprof.data.index import Floats
from relprof.errors import InputError
from relprof.logic.confusion import Score, share

RECALL_LEVELS = np.arange(11) / 10


def precision(liked: ArrayLike, said: ArrayLike) -> float:
    """The share of predicted likes that are liked. Undefined when no like is predicted.

    Args:
        liked: Whether each item is really liked.
        said: Whether each is predicted to be.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.precision([True, True, False, False], [True, False, False, False])
        1.0
    """
    return _score(liked, said).precision


def recall(liked: ArrayLike, said: ArrayLike) -> float:
    """The share of likes that are predicted. Undefined when nothing is liked.

    Args:
        liked: Whether each item is really liked.
        said: Whether each is predicted to be.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.recall([True, True, False, False], [True, False, False, False])
        0.5
    """
    return _score(liked, said).recall


def f1(liked: ArrayLike, said: ArrayLike) -> float:
    """2 TP / (2 TP + FP + FN): 0 when every like is missed, and undefined only when none is there or predicted.

    Args:
        liked: Whether each item is really liked.
        said: Whether each is predicted to be.

    Example:
        >>> from relprof.evaluate import metrics
        >>> round(metrics.f1([True, True, False, False], [True, False, False, False]), 2)
        0.67
    """
    return _score(liked, said).f1


def accuracy(liked: ArrayLike, said: ArrayLike) -> float:
    """The share of right verdicts.

    Args:
        liked: Whether each item is really liked.
        said: Whether each is predicted to be.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.accuracy([True, True, False, False], [True, False, False, False])
        0.75
    """
    return _score(liked, said).accuracy


def auc(liked: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a like outscores a dislike, a tie counting half. Undefined without both.

    Args:
        liked: Whether each item is really liked.
        scores: Each item's score, higher for a likelier like.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.auc([True, False, True], [0.9, 0.4, 0.1])
        0.5
    """
    hits, taken = _thresholds(liked, scores)
    misses = taken - hits
    return share(np.trapezoid(hits, misses), hits[-1] * misses[-1])


def interpolated_precision(liked: ArrayLike, scores: ArrayLike) -> Floats:
    """For a recall of 0, 0.1, ... 1, the best precision at that recall or more. Undefined when nothing is liked.

    Args:
        liked: Whether each item is really liked.
        scores: Each item's score, higher for a likelier like.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.interpolated_precision([True, False, True], [0.9, 0.4, 0.1])[[0, 10]].round(2).tolist()
        [1.0, 0.67]
    """
    hits, taken = (counts[1:] for counts in _thresholds(liked, scores))
    if not hits.any():
        return np.full(len(RECALL_LEVELS), np.nan)
    best_from_here = np.maximum.accumulate((hits / taken)[::-1])[::-1]
    return best_from_here[(10 * hits).searchsorted(np.arange(11) * hits[-1])]  # in integers, so that 3 of 10 is 0.3


def average_precision_11(liked: ArrayLike, scores: ArrayLike) -> float:
    """The 11-point interpolated average precision of the information retrieval literature.

    Args:
        liked: Whether each item is really liked.
        scores: Each item's score, higher for a likelier like.

    Example:
        >>> from relprof.evaluate import metrics
        >>> round(metrics.average_precision_11([True, False, True], [0.9, 0.4, 0.1]), 2)
        0.85
    """
    return float(interpolated_precision(liked, scores).mean())


def ndcg_at(ranked: Sequence[Hashable], relevant: Collection[Hashable], k: int) -> float:
    """The discounted gain of a list's first k, as a share of the best possible. Undefined when nothing is relevant.

    Args:
        ranked: The recommended items, best first.
        relevant: The items that should be found.
        k: How many of the list count.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.ndcg_at(["a", "b", "c"], {"c"}, 3)
        0.5
    """
    gain = sum(1 / math.log2(rank + 2) for rank, item in enumerate(ranked[:k]) if item in relevant)
    return share(gain, sum(1 / math.log2(rank + 2) for rank in range(min(k, len(relevant)))))


def recall_at(ranked: Sequence[Hashable], relevant: Collection[Hashable], k: int) -> float:
    """The share of the relevant items that are among a list's first k.

    Args:
        ranked: The recommended items, best first.
        relevant: The items that should be found.
        k: How many of the list count.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.recall_at(["a", "b", "c"], {"a", "c"}, 2)
        0.5
    """
    return share(sum(item in relevant for item in ranked[:k]), len(relevant))


def mean(values: Iterable[float]) -> float:
    """The mean of the values that are defined.

    Args:
        values: Numbers, of which NaN is left out.

    Example:
        >>> from relprof.evaluate import metrics
        >>> metrics.mean([1, float("nan"), 2])
        1.5
    """
    defined = [value for value in values if not math.isnan(value)]
    return share(math.fsum(defined), len(defined))


def _score(liked: ArrayLike, said: ArrayLike) -> Score:
    truth, verdicts = _paired(liked, said, bool)
    return Score.counted(verdicts.tolist(), truth.tolist())


def _paired(liked: ArrayLike, other: ArrayLike, kind: DTypeLike) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    truth, answers = np.asarray(liked, bool), np.asarray(other, kind)
    if truth.ndim != 1 or truth.shape != answers.shape:
        raise InputError(f"Expected two lists of one length, and got the shapes {truth.shape} and {answers.shape}.")
    return truth, answers


def _thresholds(liked: ArrayLike, scores: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """As a threshold falls from above all scores: how many likes have passed it, and how many items."""
    truth, values = _paired(liked, scores, float)
    if np.isnan(values).any():
        raise InputError(f"Score {np.isnan(values).argmax() + 1} is not a number.")
    _, level, sizes = np.unique(values, return_inverse=True, return_counts=True)
    likes = np.bincount(level[truth], minlength=len(sizes))
    return np.append(0, likes[::-1].cumsum()), np.append(0, sizes[::-1].cumsum())
