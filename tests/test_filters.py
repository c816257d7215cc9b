"""Lists are narrowed by conditions on any field."""

import pytest

import relprof
from relprof.errors import InputError

COLUMNS = "id", "title", "brand", "category", "price", "in_stock", "added"
ROWS = [
    ("a", "Dome tent", "Dune", "tents", 120, True, "2023-05-01"),
    ("b", "Trail boots", "Ember", "boots", 80, False, "2024-02-01"),
    ("c", "Ridge tent", "Fjord", "tents", 99.5, True, "2024-06-01"),
    ("d", "Camp stove", "Dune", "stoves", None, True, None),
]


@pytest.fixture(params=[None, ["title"]], ids=["learned", "kept"])
def profile(request):
    items = [dict(zip(COLUMNS, row, strict=True)) for row in ROWS]
    return relprof.Profile(relprof.Catalog(items, request.param), "rocchio")


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("price < 100", "bc"),
        (["price>=99.5", "price<=120"], "ac"),
        ("not price < 100", "ad"),
        (["brand=dune", "brand:Ember"], "abd"),
        ("brand != Dune", "bc"),
        (["in_stock", "category = tents"], "ac"),
        ("in_stock=no", "b"),
        ("added >= 2024-02-01", "bc"),
        ("added < 2024", "a"),
        (["title=tents", lambda item: item.id != "a"], "c"),
        ("word=stove", "d"),
        ("id=b", "b"),
    ],
)
def test_a_condition_narrows_the_list(profile, where, ids):
    assert "".join(sorted(each.item.id for each in profile.recommend(where=where))) == ids


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("prise<5", "Did you mean 'price'"),
        ("price<cheap", "'cheap' is not a number"),
        ("price<", "NAME=VALUE"),
        (5, "text"),
    ],
)
def test_a_bad_condition_names_its_cause(profile, where, cause):
    with pytest.raises(InputError, match=cause) as error:
        profile.recommend(where=where)
    assert "series" not in str(error.value)


@pytest.mark.parametrize("learner", ["default", "inthelex"])
def test_a_yes_or_no_slot_is_learned_from(learner):
    items = [{"id": n, "title": "Tent", "in_stock": n % 3 == 0, "length": n % 7} for n in range(90)]
    profile = relprof.Profile(relprof.Catalog(items), learner)
    profile.rate_many((n, 1 if n % 3 else 5) for n in range(60))
    assert profile.predict(range(60, 90)).tolist() == [n % 3 == 0 for n in range(60, 90)]
    assert any("in_stock(" in str(rule) and "in stock" in rule.english for rule in profile.theory)


def test_a_kept_field_narrows_a_wish_before_the_closest_are_chosen():
    items = [{"id": n, "title": "Dome tent" + " pole" * (n == 300), "aisle": n} for n in range(301)]
    profile = relprof.Profile(relprof.Catalog(items, ["title"]))
    assert [each.item.id for each in profile.recommend(like=0, where="aisle > 299")] == ["300"]
