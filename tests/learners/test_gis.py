import random
from datetime import date, timedelta

import pytest

import relprof
from relprof.learners import gis

CATALOG = relprof.sample.catalog()


def history(length):
    chance = random.Random(0)
    items = enumerate(chance.sample(CATALOG.ids, length))
    return [(item, chance.randint(1, 5), date(2020, 1, 1) + timedelta(days=7 * n)) for n, item in items]


@pytest.mark.parametrize("half_life", [None, 90])
@pytest.mark.parametrize("name", ["gis-rocchio", "gis-widrow-hoff", "gis-rkef"])
def test_one_by_one_equals_together_at_every_length(name, half_life):
    ratings, learner = history(74), relprof.learner(name, k=8)
    profile = relprof.Profile(CATALOG, learner, half_life=half_life)
    profile.rate_many(ratings[:60])
    for length in range(61, 75):
        profile.rate(*ratings[length - 1])
        together = relprof.Profile(CATALOG, learner, half_life=half_life)
        together.rate_many(ratings[:length])
        assert profile.score(CATALOG.ids) == pytest.approx(together.score(CATALOG.ids), abs=1e-6)


def test_a_history_is_clustered_eight_times_while_it_doubles(monkeypatch):
    lengths, instances = [], gis.Pool.instances
    monkeypatch.setattr(gis.Pool, "instances", lambda pool: lengths.append(len(pool.history)) or instances(pool))
    profile, ratings = relprof.Profile(CATALOG, "gis-rocchio"), history(127)
    profile.rate_many(ratings[:63])
    for rating in ratings[63:]:
        profile.rate(*rating)
        profile.predict([rating[0]])
    assert lengths == list(range(64, 128, 8))


def test_a_like_counts_before_it_is_clustered():
    items = [{"id": n, "title": "sea" if n < 16 else "moon"} for n in range(18)]
    profile = relprof.Profile(relprof.Catalog([*items, {"id": "x", "title": "sand"}]), "gis-rocchio")
    profile.rate_many(dict.fromkeys(range(17), 5))
    assert {keyword.word: keyword.weight for keyword in profile.keywords()} == pytest.approx(
        {"sea": 16 / 17, "moon": 1 / 17}
    )
