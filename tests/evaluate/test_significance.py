import math

import pytest

from relprof.evaluate.significance import LEVEL, holm, wilcoxon

# The first paper's Table 2, in thousandths: its modified Rocchio, then the classic one.
TABLE_2 = {
    "precision": (
        [925, 845, 534, 690, 675, 767, 825, 743, 644, 975],
        [641, 797, 500, 391, 471, 616, 675, 651, 525, 966],
    ),
    "recall": (
        [717, 830, 875, 700, 583, 700, 833, 917, 645, 975],
        [1000, 1000, 1000, 1000, 966, 916, 1000, 966, 975, 966],
    ),
    "f1": ([808, 837, 663, 695, 626, 732, 829, 821, 644, 975], [781, 887, 666, 562, 633, 737, 805, 778, 682, 966]),
    "accuracy": (
        [800, 812, 550, 762, 687, 675, 750, 812, 625, 950],
        [675, 837, 500, 412, 475, 600, 675, 737, 525, 950],
    ),
}


def test_reaches_the_first_papers_conclusions():
    def better(test):
        return None if test.p >= LEVEL else "modified" if test.first_ahead else "classic"

    found = {metric: better(wilcoxon(*columns)) for metric, columns in TABLE_2.items()}
    assert found == {"precision": "modified", "accuracy": "modified", "recall": "classic", "f1": None}


def test_by_hand():
    # Of the 32 ways to sign five ranks, two are as one-sided as this.
    assert wilcoxon([1, 2, 3, 4, 5, 7, math.nan], [0, 0, 0, 0, 0, 7, 1]) == (2 / 32, 5, 1, 0, 2.5, True)


def test_rounding_error_is_no_difference():
    assert wilcoxon([0.1 + 0.2] * 30, [0.3] * 30)[:4] == (1, 0, 30, 0)


def test_nothing_to_compare():
    assert math.isnan(wilcoxon([math.nan], [1]).p)


def test_holm_by_hand():
    assert holm([0.04, math.nan, 0.01, 0.03, 0.6]) == pytest.approx([0.09, math.nan, 0.04, 0.09, 0.6], nan_ok=True)
