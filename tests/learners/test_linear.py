import gc
import tracemalloc

import numpy as np
import pytest

import relprof
from relprof import sample
from relprof.errors import InputError
from relprof.learners.linear import TF_IDF, Sample


def dense(some, width):
    matrix = np.zeros((some.size, width), np.float32)
    matrix[some.owners, some.columns[some.places]] = some.values
    return matrix


def test_a_sample_holds_its_rows_however_it_is_grown_or_cut():
    index, random = sample.catalog().index, np.random.default_rng(0)
    vectors, rows = index.vectors(TF_IDF).toarray(), random.permutation(len(index))[:30]
    grown = Sample()
    for part in np.split(rows, [0, 1, 2, 10, 10, 11]):
        grown = grown.extended(index, TF_IDF, part)
    chosen = random.permutation(30)[:7]
    for some, expected in (grown, vectors[rows]), (grown.take(chosen), vectors[rows[chosen]]):
        assert np.array_equal(dense(some, vectors.shape[1]), expected)
        assert np.array_equal(some.columns, np.flatnonzero(expected.any(axis=0)))


@pytest.fixture(scope="module")
def wide():
    items = [{"id": n, "tags": [f"{n} {m}" for m in range(10)] + [f"group {n % 7}"]} for n in range(10_000)]
    return relprof.Catalog(items, slots=["tags"])


@pytest.mark.parametrize("name", ["rocchio", "rocchio-classic", "bayes", "widrow-hoff", "rkef", "gis-rkef"])
def test_a_profile_keeps_nothing_as_large_as_the_catalogue(name, wide):
    def used():
        profile = relprof.Profile(wide, name)
        profile.rate_many({0: 5, 7: 4, 1: 1})
        assert profile.recommend(1)[0].explanation.words == ("group 0",)
        return profile

    used()  # what all profiles share is made now
    tracemalloc.start()
    try:
        profile = used()
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held < 3 * len(profile.catalog)  # bytes; one float32 for each item would be more


def test_keywords_need_a_count():
    with pytest.raises(InputError, match="count must be a whole number"):
        relprof.Profile(sample.catalog(), "rocchio").keywords(-1)
