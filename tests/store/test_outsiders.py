"""Ratings that join the community without bringing readers."""

import pytest

import relprof
from relprof import sample


@pytest.fixture
def crowded(path):
    with relprof.open(path) as store:
        store.import_items(sample.CATALOG)
        store.import_community(sample.RATINGS, "sample")
        yield store


def listed(store):
    profile = store.profile("me")
    profile.rate_many(sample.ratings()["sea-stories"][:6])
    return [(found.item.id, pytest.approx(found.score)) for found in profile.recommend(10)]


def test_they_count_as_readers_would_and_are_none(crowded, tmp_path):
    assert (crowded.readers(), crowded.totals().ratings) == ([], 0)
    with relprof.open(tmp_path / "readers.db") as other:
        other.import_items(sample.CATALOG)
        other.import_ratings(sample.RATINGS)
        assert len(crowded.community) == len(other.community) > 0
        assert listed(crowded) == listed(other)


def test_an_archive_carries_them_and_a_reader_s_own_does_not(crowded, tmp_path):
    crowded.profile("me").rate("1", 5)
    crowded.refresh_community()
    for reader, size in [(None, len(crowded.community)), ("me", 0)]:
        crowded.export(tmp_path / "out.jsonl", reader)
        with relprof.open(tmp_path / f"{reader}.db") as copy:
            copy.restore(tmp_path / "out.jsonl")
            assert len(copy.community) == size


def test_a_reader_of_the_same_name_is_someone_else(crowded):
    size = len(crowded.community)
    crowded.add_ratings(("sea-stories", item, 1) for item in "12345")
    assert len(crowded.community) == size + 5
    crowded.delete_reader("sea-stories")
    assert len(crowded.community) == size


def test_a_few_readers_changes_leave_a_large_community_loaded(crowded):
    community = crowded.community
    crowded.add_ratings([("me", "1", 5), ("me", "2", 4)])
    crowded.profile("me").unrate("1")
    assert crowded.community is community


def test_a_name_holds_one_set_of_ratings(crowded):
    rows = [{"user": "a", "item": item, "rating": 10} for item in ("1", "unknown")]
    assert crowded.import_community(rows, "sample", scale=(1, 10)).to_dict() == {"people": 1, "ratings": 1}
    assert (crowded.community.ratings.data.tolist(), "unknown" in crowded.catalog) == ([5], False)
    crowded.remove_community("sample")
    assert len(crowded.community) == 0
