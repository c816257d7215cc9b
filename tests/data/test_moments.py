import numpy as np
import pytest
from scipy.sparse import csc_array

from relprof.data.moments import Moments


def test_a_ridge_regression_on_common_terms_is_exact_and_rare_ones_stand_alone():
    rng = np.random.default_rng(0)
    items = rng.random((40, 6)) * (rng.random((40, 6)) < 0.5) * [1, 1, 1, 1, 1, 0.01]
    centred, terms, targets = items - items.mean(axis=0), np.array([0, 2, 3, 5]), rng.random(4)
    scatter = (centred.T @ centred)[terms][:, terms] + 2 * np.eye(4)
    assert Moments(csc_array(items), 6).ridge(terms, targets, 2) == pytest.approx(np.linalg.solve(scatter, targets))
    scatter[3, :3] = scatter[:3, 3] = 0
    assert Moments(csc_array(items), 5).ridge(terms, targets, 2) == pytest.approx(np.linalg.solve(scatter, targets))
