from datetime import UTC, datetime

import pytest

from relprof.errors import InputError, NotFoundError
from relprof.learners.rocchio import Rocchio
from relprof.store import RatingCounts


def test_ratings_keep_their_order_and_times_and_nothing_is_learned(store, monkeypatch):
    monkeypatch.delattr(Rocchio, "start")
    counts = store.add_ratings([("a", "3", 5, "2020-01-02"), (7, 1, 2), ("a", "1", 4, -1e9), ("7", "2", 1)])
    assert counts == RatingCounts(added=4, readers=2, new_readers=2)
    seven, a = store.saved_profiles()
    assert seven.ratings == [("1", 2, None), ("2", 1, None)]
    assert a.ratings == [("3", 5, datetime(2020, 1, 2, tzinfo=UTC)), ("1", 4, datetime.fromtimestamp(-1e9, UTC))]


def test_importing_twice_writes_nothing_even_with_repeated_rows(store, on_disk):
    rows = [("a", "1", 3), ("a", "2", 4), ("a", "1", 5), ("a", "3", 2, "2021-01-01"), ("a", "3", 1, "2020-01-01")]
    assert store.add_ratings(rows, (1, 5)) == RatingCounts(added=3, repeated=2, readers=1, new_readers=1)
    assert store.add_read([("a", "4"), ("a", "4")]) == 1
    before = on_disk()
    assert store.add_ratings(rows, (1, 5)) == RatingCounts(unchanged=3, repeated=2, readers=1)
    assert store.add_read([("a", "4")]) == 0
    assert on_disk() == before
    assert list(store.profile("a").ratings.items()) == [("2", 4), ("1", 5), ("3", 2)]


def test_an_old_file_does_not_overwrite_a_later_rating(store):
    store.add_ratings([("a", "1", 3, "2020-01-01"), ("a", "2", 3, "2020-01-01")])
    store.profile("a").rate("1", 5)
    counts = store.add_ratings([("a", "1", 3, "2020-01-01"), ("a", "2", 4, "2020-01-01")])
    assert counts == RatingCounts(changed=1, outdated=1, readers=1)
    assert store.profile("a").ratings == {"1": 5, "2": 4}


def test_no_value_is_a_like_that_overwrites_no_rating(store):
    store.add_ratings([("a", "1", 2)], (1, 10))
    store.add_ratings([("a", "1", None), ("a", "2", None), ("b", "2", None)])
    assert (store.profile("a").ratings, store.profile("b").ratings) == ({"1": 2}, {})
    assert [each.value for saved in store.saved_profiles() for each in saved.feedback] == [10, 2, 5]


def test_one_profile_never_mixes_scales_but_for_half_stars(store):
    store.add_ratings([("a", "1", 4)], (1, 5))
    store.add_ratings([("a", "2", 0.5)], (0.5, 5))
    assert str(store.profile("a").scale) == "0.5 to 5"
    with pytest.raises(InputError, match=r"rates from 0\.5 to 5, and these ratings run from 1 to 10"):
        store.add_ratings([("a", "3", 4)], (1, 10))
    store.add_ratings([("a", "3", 9)], (1, 10), category="films")
    assert str(store.profile("a", "films").scale) == "1 to 10"


@pytest.mark.parametrize(
    ("row", "error", "cause"),
    [
        (("b", "1", 6), InputError, "outside the scale of 1 to 5"),
        (("b", "absent", 3), NotFoundError, "no item with the id 'absent'"),
        (("b", "1", "five"), InputError, "Expected"),
        (("b", "1", float("nan")), InputError, "Expected"),
        (("b", "1"), InputError, "Expected"),
        (("b", "1", 3, "yesterday"), InputError, "not a time"),
        ((" ", "1", 3), InputError, "cannot be empty"),
    ],
)
def test_one_bad_row_stops_them_all(store, row, error, cause):
    with pytest.raises(error, match=cause):
        store.add_ratings([("a", "1", 5), row])
    assert store.readers() == []


def test_all_profiles_stream_across_pages(store, monkeypatch):
    monkeypatch.setattr("relprof.store.store._PAGE", 2)
    store.add_ratings([(reader, "1", 4) for reader in "cab"])
    store.add_ratings([("b", "2", 4)], category="gifts")
    keys = [(saved.reader, saved.category) for saved in store.saved_profiles()]
    assert keys == [("a", ""), ("b", ""), ("b", "gifts"), ("c", "")]
    assert [saved.category for saved in store.saved_profiles("b")] == ["", "gifts"]


def test_the_community_has_each_readers_latest_ratings_and_likes_in_stars(store):
    def stars():
        community = store.community
        found = community.ratings.tocoo()
        return {
            (list(community.readers)[r], community.items[c]): v
            for r, c, v in zip(*found.coords, found.data, strict=True)
        }

    store.add_ratings([("a", "1", 10), ("b", "2", 1), ("a", "2", 4), ("a", "1", 7)], (1, 10))
    store.add_ratings([("c", "3", 2), ("c", "4", None)])
    store.add_ratings([("a", "2", 10), ("a", "5", 1)], category="work")
    expected = {("a", "1"): 11 / 3, ("a", "2"): 7 / 3, ("a", "5"): 1, ("b", "2"): 1, ("c", "3"): 2, ("c", "4"): 5}
    assert stars() == pytest.approx(expected)


def test_a_date_whose_seconds_spell_another_date_is_kept(store):
    moment = datetime.fromtimestamp(20240131, UTC)
    store.import_ratings([{"user": "a", "item": "1", "rating": 5, "date": moment.isoformat()}])
    assert store.profile("a").rating_times == {"1": moment}
