"""A value is read as it was meant, or refused with a message."""

from datetime import UTC, datetime

import numpy as np
import pytest

import relprof
from relprof import sample
from relprof.errors import InputError

NO_NUMBERS = pytest.mark.parametrize("value", [True, np.True_, 10**400, 10**5000], ids=["bool", "numpy", "big", "vast"])


@pytest.fixture(scope="module")
def catalog():
    return sample.catalog()


@pytest.fixture
def profile(catalog):
    return relprof.Profile(catalog, "rocchio")


@NO_NUMBERS
def test_a_truth_value_or_a_huge_number_is_no_rating_time_count_or_scale(profile, catalog, value):
    for message, call in {
        "A rating must be a number from 1 to 5": lambda: profile.rate("1", value),
        "is not a time": lambda: profile.rate("1", 5, time=value),
        "n must be a whole number": lambda: profile.recommend(value),
        "per_author must be a whole number": lambda: profile.recommend(per_author=value),
        "A scale runs from": lambda: relprof.Profile(catalog, "rocchio", scale=(0, value)),
    }.items():
        with pytest.raises(InputError, match=message):
            call()
    assert profile.ratings == {}


@pytest.mark.parametrize(
    ("time", "meant"),
    [
        (20240131, (2024, 1, 31)),
        (np.float64(20240131), (2024, 1, 31)),
        (202401311030, (2024, 1, 31, 10, 30)),
        (1706659200, (2024, 1, 31)),
        (2024013110, (2034, 2, 20, 1, 51, 50)),
        (86_400 * 231, (1970, 8, 20)),
    ],
)
def test_a_number_is_a_date_if_it_spells_one_and_otherwise_seconds(tmp_path, time, meant):
    with relprof.open(tmp_path / "books.db") as store:
        store.configure(learner="rocchio")
        store.add_items([{"id": "1", "title": "Emma"}])
        store.profile("ann").rate("1", 5, time)
        store.add_ratings([("bob", "1", 5, time)])
        assert [saved.ratings[0].time for saved in store.saved_profiles()] == [datetime(*meant, tzinfo=UTC)] * 2
