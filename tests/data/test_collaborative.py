import numpy as np
import pytest

from relprof import Catalog, Community, Item, Profile, sample
from relprof.errors import InputError

ROWS = [(reader, item, stars) for reader, ratings in sample.ratings().items() for item, stars in ratings]


def test_opinions_by_hand():
    catalog = Catalog([Item(name, title=name) for name in ("aa", "bb", "cc")])
    rows = [("x", "aa", 1), ("x", "aa", 5), ("x", "bb", 1), ("y", "aa", 4), ("y", "gone", 2), ("z", "aa", 3)]
    raters, gaps = Community(rows).view(catalog).item_biases(3)
    assert raters.tolist() == [3, 0, 0]
    assert gaps == pytest.approx([(2 + 1 + 0) / (3 + 8) / 4, 0, 0])


@pytest.mark.parametrize("worth_cholesky", [1, 1_000])
def test_links_are_the_strongest_weights_of_a_ridge_regression_on_items(monkeypatch, worth_cholesky):
    monkeypatch.setattr("relprof.data.ease._WORTH_CHOLESKY", worth_cholesky)
    catalog = sample.catalog()
    read = np.zeros((len(sample.ratings()), len(catalog)))
    for reader, ratings in enumerate(sample.ratings().values()):
        read[reader, catalog.rows(item for item, _ in ratings)] = 1
    read *= read.sum(axis=0) >= 3
    damped = read * (read.sum(axis=0) + 1) ** -0.15
    # A ridge for each reader is the same as a common one, with each reader's row weighed by its inverse.
    weighed = damped.T / (0.3 * (damped**2).sum(axis=1) + 1e-3)
    expected = np.linalg.solve(weighed @ damped + np.eye(len(catalog)), weighed @ read)
    expected *= ((read.sum(axis=0) + 1) ** -0.15)[:, None] * (1 - np.eye(len(catalog)))
    others, weights = Community(ROWS).view(catalog).links(np.arange(len(catalog)))
    found = np.array([np.bincount(*each, len(catalog)) for each in zip(others, weights, strict=True)])
    assert found == pytest.approx(expected.clip(0), abs=1e-6)


@pytest.mark.parametrize("learner", ["rules", "default"])
def test_what_fewer_than_three_others_say_is_neither_used_nor_shown(learner):
    catalog, mine = sample.catalog(), sample.ratings()["sea-stories"][:6]

    def seen(stars):
        rows = [(other, item, 3) for other in "xyz" for item, _ in mine] + [("x", "7", stars), ("y", "7", 6 - stars)]
        rows += [("x", "8", 6 - stars), ("y", "9", stars), ("me", "7", 5)]
        profile = Profile(catalog, learner, community=Community(rows), user="me")
        profile.rate_many(mine)
        return [str(profile.explain(item)) for item in "789"]

    assert seen(1) == seen(5)
    assert not any("readers" in text for text in seen(1))


def test_a_reader_is_recognised_on_another_scale():
    catalog, ratings = sample.catalog(), sample.ratings()["sea-stories"][:20]
    with_them = Profile(catalog, community=Community((reader, item, 2 * stars) for reader, item, stars in ROWS))
    without = Profile(catalog, community=Community(row for row in ROWS if row[0] != "sea-stories"))
    for profile in (with_them, without):
        profile.rate_many(ratings)
    assert with_them.score(catalog.ids) == pytest.approx(without.score(catalog.ids), abs=1e-5)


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


@pytest.mark.parametrize(
    "row",
    [("x", "aa"), ("x", "aa", "good"), ("x", "aa", float("nan")), ("x", "aa", True), ("x", "aa", 10**400)],
    ids=lambda row: str(len(row)),
)
def test_a_bad_row_is_named(row):
    with pytest.raises(InputError, match="row 2"):
        Community([("x", "bb", 1), row])
