"""Is one learner better than another, or only lucky in its readers?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from relprof.errors import InputError

LEVEL = 0.05


class Wilcoxon(NamedTuple):
    """The result of `wilcoxon`, from the first sample's side.

    Attributes:
        p: Two-sided, and NaN when there is no pair to compare.
        wins: The pairs in which the first is higher.
        ties: The pairs that are equal.
        losses: The pairs in which the first is lower.
        difference: The mean of the first less the second.
        first_ahead: Whether the first is ahead by the signed ranks, which is what `p` speaks of.
    """

    p: float
    wins: int
    ties: int
    losses: int
    difference: float
    first_ahead: bool


def wilcoxon(first: ArrayLike, second: ArrayLike) -> Wilcoxon:
    """Wilcoxon's two-sided signed-rank test on paired figures. A pair with an undefined figure is left out.

    Args:
        first: One learner's figure for each reader.
        second: Another's, for the same readers.

    Example:
        >>> from relprof.evaluate import significance
        >>> test = significance.wilcoxon([0.71, 0.68, 0.80, 0.75], [0.66, 0.69, 0.72, 0.71])
        >>> test.wins, test.losses, test.p
        (3, 1, 0.25)
    """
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
    """Holm's correction for making several comparisons at once.

    Args:
        p_values: One for each comparison. NaN stays NaN, and does not count as a comparison.

    Example:
        >>> from relprof.evaluate import significance
        >>> significance.holm([0.01, 0.04])
        [0.02, 0.04]
    """
    given = np.array(p_values, float)
    order = np.argsort(given)[: np.count_nonzero(~np.isnan(given))]
    given[order] = np.maximum.accumulate(given[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return given.tolist()
