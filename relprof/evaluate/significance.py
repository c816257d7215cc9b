"""Is one learner better than another, or only lucky in its readers?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from relprof.errors import InputError

LEVEL = 0.05


class Wilcoxon(NamedTuple):
    """`wins`, `losses` and `difference`, the mean one, are the first sample's against the second's."""

    p: float  # two-sided; NaN when there is no pair to compare
    wins: int
    ties: int
    losses: int
    difference: float
    first_ahead: bool  # by the signed ranks, which is what `p` speaks of


def wilcoxon(first: ArrayLike, second: ArrayLike) -> Wilcoxon:
    """The signed-rank test on paired figures, one pair a reader. A pair with an undefined figure is left out."""
    from scipy import stats

    ours, theirs = np.asarray(first, float), np.asarray(second, float)
    if ours.ndim != 1 or ours.shape != theirs.shape:
        raise InputError(f"Expected two lists of one length, and got the shapes {ours.shape} and {theirs.shape}.")
    gaps = np.round(ours - theirs, 12)  # or floating-point error would break ties
    gaps = gaps[~np.isnan(gaps)]
    if not len(gaps):
        return Wilcoxon(math.nan, 0, 0, 0, math.nan, False)
    decided = gaps[gaps != 0]
    p = float(stats.wilcoxon(decided).pvalue) if len(decided) > 1 else 1.0
    ahead = bool(stats.rankdata(abs(decided)) @ np.sign(decided) > 0)
    wins = int((decided > 0).sum())
    return Wilcoxon(p, wins, len(gaps) - len(decided), len(decided) - wins, float(gaps.mean()), ahead)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for making several comparisons at once. Undefined values stay so, and do not count."""
    given = np.array(p_values, float)
    order = np.argsort(given)[: np.count_nonzero(~np.isnan(given))]
    given[order] = np.maximum.accumulate(given[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return given.tolist()
