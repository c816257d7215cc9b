import numpy as np
import pytest

from relprof import Catalog, Community, Item, Profile, sample
from relprof.errors import InputError

ROWS = [(reader, item, stars) for reader, ratings in sample.ratings().items() for item, stars in ratings]


def test_opinions_by_hand():
    catalog = Catalog([Item(name, title=name) for name in ("aa", "bb", "cc")])
    community = Community([("x", "aa", 1), ("x", "aa", 5), ("x", "bb", 1), ("y", "aa", 4), ("y", "gone", 2)])
    raters, gaps = community.crowd(catalog).opinions(np.arange(3))
    assert raters.tolist() == [2, 1, 0]
    assert gaps == pytest.approx([(2 + 1) / (2 + 8) / 4, -2 / (1 + 8) / 4, 0])


def test_also_read_is_a_ridge_regression_on_readers():
    catalog = sample.catalog()
    crowd = Community(ROWS).crowd(catalog)
    read = np.zeros((len(sample.ratings()), len(catalog)))
    for reader, ratings in enumerate(sample.ratings().values()):
        read[reader, catalog.rows(item for item, _ in ratings)] = 1
    gram = read.T @ read
    expected = np.linalg.solve(gram + 35 * np.eye(len(gram)), gram[:, :3].sum(axis=1))
    assert crowd.also_read(np.arange(3), np.ones(3), len(catalog)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("user", ["sea-stories", None], ids=["named", "recognised"])
@pytest.mark.parametrize("learner", ["rules", "default"])
def test_a_readers_own_rows_are_no_evidence(learner, user):
    catalog, ratings = sample.catalog(), sample.ratings()["sea-stories"][:20]
    with_them = Profile(catalog, learner, community=Community(ROWS), user=user)
    without = Profile(catalog, learner, community=Community(row for row in ROWS if row[0] != "sea-stories"))
    for profile in (with_them, without):
        for item, stars in ratings:
            profile.rate(item, stars)
    assert with_them.score(catalog.ids) == pytest.approx(without.score(catalog.ids), abs=1e-5)
    assert [found.item for found in with_them.recommend()] == [found.item for found in without.recommend()]


@pytest.mark.parametrize("row", [("x", "aa"), ("x", "aa", "good"), ("x", "aa", float("nan"))])
def test_a_bad_row_is_named(row):
    with pytest.raises(InputError, match="row 2"):
        Community([("x", "bb", 1), row])
