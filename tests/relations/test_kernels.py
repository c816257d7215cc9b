import numpy as np
import pytest
from scipy.sparse import csr_array

from relprof import sample
from relprof.data import stats
from relprof.relations.extensions import ALL
from relprof.relations.kernels import Features, Kernel

ITEMS = 40


def random_matrix(chance, shape, density):
    return csr_array(chance.random(shape) * (chance.random(shape) < density))


@pytest.mark.parametrize("seed", range(3))
def test_a_kernel_that_follows_a_history_is_the_dense_one(seed):
    chance = np.random.default_rng(seed)
    words, names, profiles = (
        random_matrix(chance, *each) for each in [((ITEMS, 90), 0.05), ((ITEMS, 6), 0.3), ((6, 9), 0.5)]
    )
    features = [Features([words], weights := chance.random(90), ""), Features([names, profiles], 0.4, None)]
    by_words, by_names = words.toarray(), (names @ profiles).toarray()
    expected = (by_words * weights) @ by_words.T + 0.4 * by_names @ by_names.T

    order, earlier = chance.permutation(ITEMS), Kernel(features, np.zeros(0, np.intp), ITEMS)
    for rated in (order[:1], order[:2], order[:9], order[:10], order[1:11], order[1:12], order[:3]):
        kernel, degrees = Kernel(features, rated, ITEMS), chance.normal(size=ITEMS)
        kernel.take_over(earlier)
        assert kernel.block(rated[-1:], rated) == pytest.approx(expected[rated[-1:]][:, rated])
        assert kernel.sums(degrees)(ALL) == pytest.approx(expected[:, rated] @ degrees[rated])
        assert kernel.among_rated(degrees[rated]) == pytest.approx(expected[rated][:, rated] @ degrees[rated])
        assert kernel.block(order, rated) == pytest.approx(expected[order][:, rated])
        earlier = kernel


@pytest.mark.parametrize("kept_pairs", [0, 10**9])
def test_the_gram_matrix_of_terms_is_the_same_whether_or_not_pairs_are_kept(monkeypatch, kept_pairs):
    monkeypatch.setattr(stats, "_KEPT_PAIRS", kept_pairs)
    known = stats.catalog_stats(catalog := sample.catalog())
    symbols = np.flatnonzero(known.frequency("tags"))[::2]
    columns, weights = known.matrix("tags")[catalog.index.settled_rows].toarray()[:, symbols], np.cos(symbols)
    assert known.gram("tags", symbols)(weights) == pytest.approx(columns.T @ columns @ weights)
