import math

import numpy as np
import pytest
from sklearn import metrics as oracle

from relprof.errors import InputError
from relprof.evaluate import metrics


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_scikit_learn_on_tied_scores(seed):
    random = np.random.default_rng(seed)
    liked, scores = random.random(40) < 0.4, random.integers(-3, 4, 40)
    said = scores > 0
    assert metrics.precision(liked, said) == pytest.approx(oracle.precision_score(liked, said))
    assert metrics.recall(liked, said) == pytest.approx(oracle.recall_score(liked, said))
    assert metrics.f1(liked, said) == pytest.approx(oracle.f1_score(liked, said))
    assert metrics.accuracy(liked, said) == pytest.approx(oracle.accuracy_score(liked, said))
    assert metrics.auc(liked, scores) == pytest.approx(oracle.roc_auc_score(liked, scores))
    precisions, recalls, _ = oracle.precision_recall_curve(liked, scores)
    best = [precisions[:-1][recalls[:-1] >= level - 1e-9].max() for level in metrics.RECALL_LEVELS]
    assert metrics.interpolated_precision(liked, scores) == pytest.approx(best)
    ranked = random.permutation(40)
    expected = oracle.ndcg_score([liked[ranked]], [-np.arange(40)], k=10)
    assert metrics.ndcg_at(ranked.tolist(), set(np.flatnonzero(liked)), 10) == pytest.approx(expected)


def test_eleven_points_by_hand():
    # Likes at ranks 1, 3 and 6: precision 1 up to recall 0.3, 2/3 up to 0.6, then 1/2.
    liked = [1, 0, 1, 0, 0, 1]
    assert metrics.average_precision_11(liked, [6, 5, 4, 3, 2, 1]) == pytest.approx((4 + 3 * 2 / 3 + 4 / 2) / 11)


def test_equal_scores_earn_nothing_from_the_order_of_the_items():
    assert metrics.average_precision_11([1, 0, 0, 0], [0] * 4) == pytest.approx(0.25)
    assert metrics.auc([1, 0, 0, 0], [0] * 4) == 0.5


def test_recall_at_k_looks_no_further():
    assert metrics.recall_at("abcd", {"b", "d", "z"}, 3) == pytest.approx(1 / 3)


def test_what_is_undefined_is_not_zero():
    undefined = [
        metrics.precision([1, 0], [0, 0]),
        metrics.recall([0, 0], [1, 0]),
        metrics.f1([0], [0]),
        metrics.accuracy([], []),
        metrics.auc([1, 1], [1, 2]),
        metrics.auc([], []),
        metrics.average_precision_11([0, 0], [1, 2]),
        metrics.ndcg_at("ab", set(), 2),
        metrics.recall_at("ab", set(), 2),
    ]
    assert all(map(math.isnan, undefined))
    assert metrics.mean([*undefined, 0.5, 1]) == 0.75
    assert math.isnan(metrics.mean(undefined))
    assert metrics.f1([1, 0], [0, 0]) == 0


def test_bad_input():
    with pytest.raises(InputError, match="one length"):
        metrics.accuracy([1, 0], [1])
    with pytest.raises(InputError, match="Score 2 is not a number"):
        metrics.auc([1, 0], [1, math.nan])
