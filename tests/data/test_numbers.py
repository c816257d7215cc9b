import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import relprof
from relprof import Catalog, Profile, sample
from relprof.errors import InputError
from relprof.learners import NAMES

SLOTS = {"title": "text", "price": "number"}
GOODS = [
    {"id": "a", "title": "Kettle", "price": "1,299.50"},
    {"id": "b", "title": "Spoon", "price": 0},
    {"id": "c", "title": "Fork", "price": float("nan")},
    {"id": "d", "title": "Cup"},
]
PRICES = [1299.5, 0, np.nan, np.nan]


@pytest.fixture(params=["plain", "stored"])
def catalog(request, tmp_path):
    with relprof.open(tmp_path / "shop.db") as store:
        store.add_items(GOODS, SLOTS)
        yield store.catalog if request.param == "stored" else Catalog(GOODS, SLOTS)


def test_numbers_follow_changes_and_make_no_terms(catalog):
    assert_array_equal(catalog.numbers("price"), PRICES)
    catalog.add({"id": "e", "title": "Pan", "price": "2,5"})
    catalog.correct({"id": "a", "title": "Kettle"})
    catalog.correct({"id": "d", "title": "Cup", "price": np.float32(-3)})
    for each in (catalog, pickle.loads(pickle.dumps(catalog))):
        assert_array_equal(each.numbers("price"), [np.nan, 0, np.nan, -3, 2.5])
        assert not each.vocabulary.columns("price")
        assert each.public.tolist() == [True] * 5


@pytest.mark.parametrize("price", ["cheap", "inf", True, 10**400, [1, 2]])
def test_what_is_no_number_is_refused(catalog, price):
    with pytest.raises(InputError, match=r"slot 'price' of item 'e', .* is not a number"):
        catalog.add({"id": "e", "price": price})
    assert len(catalog) == len(catalog.numbers("price")) == 4


def test_a_year_is_a_number_only_when_asked_for(tmp_path):
    path = tmp_path / "books.csv"
    path.write_text("id,title,year\n1,Emma,1815\n2,Kim,1901-10-01\n3,She,\n")
    assert_array_equal(Catalog.read(path, ["title", "year"]).numbers("year"), [1815, 1901, np.nan])
    with pytest.raises(InputError, match="'year' is no number slot"):
        Catalog.read(path).numbers("year")
    path.write_text("id,title,year\n1,Emma,long ago\n")
    with pytest.raises(InputError, match=r"line 2.*'long ago' is not a number"):
        Catalog.read(path, ["title", "year"])


def test_a_store_gains_number_slots_and_an_archive_keeps_them(tmp_path):
    with relprof.open(tmp_path / "shop.db") as store:
        store.add_items(GOODS, ["title"])
        store.add_items([{"id": "e", "title": "Pan", "weight": 2}], {"weight": "number"})
        store.catalog.declare(SLOTS)
        store.export(tmp_path / "shop.jsonl")
    with relprof.open(tmp_path / "shop.db") as store, relprof.open(tmp_path / "copy.db") as copy:
        copy.restore(tmp_path / "shop.jsonl")
        for each in (store, copy):
            assert_array_equal(each.catalog.numbers("price"), [*PRICES, np.nan])
            assert_array_equal(each.catalog.numbers("weight"), [np.nan] * 4 + [2])


@pytest.mark.parametrize("learner", NAMES)
def test_every_learner_takes_a_catalogue_with_numbers(learner):
    profile = Profile(Catalog.read(sample.CATALOG, ["title", "year", "authors", "annotation"]), learner)
    profile.rate_many({"1": 5, "2": 5, "30": 1, "31": 2})
    assert [bool(str(each.explanation)) for each in profile.recommend(2)] == [True, True]
