"""What a reader wants, has read and has dismissed."""

import pickle

import pytest

import relprof
from relprof import sample
from relprof.errors import InputError, NotFoundError
from relprof.learners import NAMES


@pytest.fixture(params=["in memory", "stored"])
def profile(request, store):
    found = store.profile("me") if request.param == "stored" else relprof.Profile(sample.catalog(), "rocchio")
    found.rate_many(sample.ratings()["sea-stories"][:8])
    return found


def ids(found):
    return [each.item.id for each in found]


def lists(profile):
    return profile.wanted, profile.read, profile.dismissed


def shelf(*titles, added="2020-01-01"):
    return [
        {"title": title, "author": "Jane Austen", "rating": None, "shelf": "to-read", "date": added} for title in titles
    ]


def test_a_list_marks_the_wanted_and_leaves_out_the_dismissed(profile):
    first, second = ids(profile.recommend(2, variety=False))
    profile.dismiss([first])
    profile.want([second])
    found = profile.recommend(200, variety=False)
    assert (first in ids(found), [each.item.id for each in found if each.wanted]) == (False, [second])
    assert [each.wanted for each in pickle.loads(pickle.dumps(found))] == [each.wanted for each in found]
    assert "not for you" in profile.why_not(first).reason
    profile.dismiss([first], False)
    profile.want([second], False)
    assert (first in ids(profile.recommend(5, variety=False)), lists(profile)) == (True, ((), (), ()))


def test_the_later_word_stands_and_a_rating_hides_a_wish_until_it_is_taken_back(profile):
    profile.want(["3", "2", "4", "2"])
    profile.dismiss(["2", "5"])
    profile.want(["5"])
    assert lists(profile) == (("3", "4", "5"), (), ("2",))
    profile.rate("3", 4)
    profile.mark_read(["4"])
    assert lists(pickle.loads(pickle.dumps(profile))) == (("5",), ("4",), ("2",))
    assert "leaves out Emma" in profile.want(["3"]).summary
    profile.unrate("3")
    with pytest.raises(NotFoundError):
        profile.want(["6", "no such id"])
    assert profile.wanted == ("3", "5")


def test_the_to_read_list_is_ranked_by_score(profile):
    best = ids(profile.recommend(30, variety=False))[::10]
    profile.want(reversed(best))
    assert ids(profile.recommend(10, wanted=True, variety=False)) == best
    with pytest.raises(InputError, match="Give one"):
        profile.recommend(discover=True, familiar=True)


@pytest.mark.parametrize("learner", NAMES)
def test_every_learner_ranks_the_whole_to_read_list(store, learner):
    profile = store.profile("me")
    profile.configure(learner=learner)
    profile.rate_many(sample.ratings()["sea-stories"][:12])
    store.import_ratings(shelf("Emma", "Persuasion", "Zyxwing Diaries"), user="me", scale=(1, 5))
    found = profile.recommend(10, wanted=True, variety=False)
    assert sorted(ids(found)) == sorted(profile.wanted)
    assert all(each.explanation.reason for each in found)


def test_the_file_and_an_archive_keep_them(store, other, tmp_path):
    store.import_ratings(shelf("Emma", "Zyxwing Diaries", "Quokka Days"), user="me", scale=(1, 5))
    profile = store.profile("me")
    _, diaries, quokka = profile.wanted
    profile.dismiss([quokka, "9"])
    profile.want(["7"])
    assert diaries in ids(profile.recommend(10, wanted=True, variety=False))
    assert lists(other.profile("me")) == lists(profile) == (("3", diaries, "7"), (), (quokka, "9"))
    store.export(tmp_path / "all.jsonl")
    with relprof.open(tmp_path / "copy.db") as copy:
        copy.restore(tmp_path / "all.jsonl")
        assert lists(copy.profile("me")) == lists(profile)
    store.delete_reader("me")
    assert store._db.column("SELECT item FROM wanted UNION SELECT item FROM dismissed") == []


def test_an_import_does_not_undo_what_the_reader_took_off(store):
    store.import_ratings(shelf("Emma", "Persuasion"), user="me", scale=(1, 5))
    profile = store.profile("me")
    profile.want(["3"], False)
    profile.dismiss(["4"])
    store.import_ratings(shelf("Emma", "Persuasion", "Pride and Prejudice"), user="me", scale=(1, 5))
    assert lists(profile) == (("1",), (), ("4",))
    store.import_ratings(shelf("Emma", added="2200-01-01"), user="me", scale=(1, 5))
    assert profile.wanted == ("1", "3")
