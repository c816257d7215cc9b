"""Events are evidence, and no ratings."""

import re

import pytest

import relprof
from relprof.data.scale import Scale
from relprof.errors import InputError, NotFoundError

KINDS, BRANDS = ("tent", "boots", "stove"), ("Dune", "Ember", "Fjord", "Bolt")
SHOP = [
    {
        "id": f"s{n}",
        "title": f"{KINDS[n % 3].title()} M{n}",
        "brand": BRANDS[n % 4],
        "tags": KINDS[n % 3],
        "price": 10 + n,
    }
    for n in range(36)
]
LOG = [("s0", "purchase"), ("s3", "cart"), ("s6", "view"), ("s9", "click"), ("s1", "return"), ("s12", "purchase")]


@pytest.fixture
def profile():
    return relprof.Profile(relprof.Catalog(SHOP), strengths={"Remove from cart": -0.3, "share": 0.5, "scroll": 0})


def listed(profile):
    return {each.item.id for each in profile.recommend(40)}


@pytest.mark.parametrize(("strength", "value"), [(1, 5), (0.2, 3.8), (0.6, 4.4), (-0.5, 2), (-1, 1)])
def test_a_strength_stands_for_a_rating(strength, value):
    assert Scale().at_strength(strength) == pytest.approx(value)


@pytest.mark.parametrize("scale", [Scale(), Scale(1, 10), Scale(0, 1), Scale(1, 5, 5), Scale(1, 10, 4), Scale(-1, 1)])
def test_the_sign_is_the_verdict_on_any_scale(scale):
    assert [scale.is_like(scale.at_strength(each)) for each in (-1, -0.01, 0.01, 1)] == [False, False, True, True]


@pytest.mark.parametrize(
    ("events", "counts", "is_listed"),
    [
        ("view", "view", True),
        ("view cart view", "cart", True),
        ("purchase view", "purchase", False),
        ("cart purchase return view", "return", False),
        ("purchase return purchase", "purchase", False),
        ("cart remove_from_cart", "remove_from_cart", False),
        ("purchase remove_from_cart", "purchase", False),
        ("share scroll", "share", True),
        ("scroll", None, True),
    ],
)
def test_which_of_several_events_counts(profile, events, counts, is_listed):
    for event in events.split():
        profile.record("s0", event)
    assert [each.kind for each in profile._model().history.ratings] == [counts] * bool(counts)
    assert ("s0" in listed(profile)) == is_listed
    assert not profile.ratings


def test_time_decides_and_a_return_follows_the_purchase_of_its_day(profile):
    profile.record_many([("s0", "return", "2024-01-02"), ("s0", "purchase", "2024-01-01")])
    profile.record_many([("s1", "return", "2024-01-02"), ("s1", "purchase", "2024-01-02")])
    assert [profile.explain(item).standing for item in ("s0", "s1")] == ["You returned it."] * 2


def test_a_rating_wins_and_the_event_is_back_without_it(profile):
    profile.record("s0", "purchase")
    before = profile.score(["s3", "s4"]).tolist()
    profile.rate("s0", 1)
    profile.record("s0", "view")
    assert not profile.predict(["s12"])[0]
    assert profile.explain("s3").expected
    profile.unrate("s0")
    assert profile.score(["s3", "s4"]).tolist() == before
    profile.forget("s0")
    assert profile.events == ()
    with pytest.raises(NotFoundError, match="no event"):
        profile.forget("s0")


@pytest.mark.parametrize("learner", ["default", "rules", "inthelex", "hybrid", "rocchio", "bayes"])
def test_a_shop_hears_of_no_stars_and_no_books(learner):
    others = relprof.Community([(f"u{n}", f"s{(n + k) % 12}", 1 + (n + k) % 5) for n in range(20) for k in range(6)])
    profile = relprof.Profile(relprof.Catalog(SHOP), learner, community=others)
    said = [profile.record(*row) for row in LOG]
    said += [profile.catalog, profile.recommend(10), profile.theory or ""]
    for item in ("s0", "s4", "s15", "s6"):
        said += [profile.explain(item), profile.why_not(item), profile.what_would_change(item, 1, 2)]
        assert profile.explain(item).expected_rating is None
    text = "\n".join(map(str, said))
    assert "you bought" in text.lower()
    assert re.findall(r"(?i).*\b(?:stars?|books?|authors?|series|readers?|you rated?|ratings?)\b.*", text) == []


def test_advice_names_no_series(profile):
    with pytest.raises(InputError, match="no predicate") as error:
        profile.add_rule("likes(B) :- serie(B, x).")
    assert "series" not in str(error.value)


def test_bad_events_change_nothing(profile):
    with pytest.raises(InputError, match=r"'purchse'. Did you mean 'purchase'"):
        profile.record_many([("s0", "view"), ("s1", "purchse")])
    with pytest.raises(InputError, match="from -1 to 1"):
        relprof.Profile(profile.catalog, strengths={"view": 2})
    assert profile.events == ()
