"""Examples small enough to work on paper. Each word is in half of the items, so that idf cancels out."""

from math import hypot, log, sqrt

import pytest

import relprof
from relprof.errors import InputError

TEXTS = {"a": "dragon sword", "b": "dragon kiss", "c": "rose kiss", "d": "rose sword"}


def learned(name, ratings, **settings):
    catalog = relprof.Catalog([{"id": key, "text": text} for key, text in TEXTS.items()], slots={"text": "text"})
    profile = relprof.Profile(catalog, relprof.learner(name, **settings), scale=(1, 10))
    profile.rate_many(ratings)
    return profile


def weights(profile):
    return {keyword.word: keyword.weight for keyword in profile.keywords()}


def unit(**vector):
    return {word: weight / hypot(*vector.values()) for word, weight in vector.items()}


def test_two_prototypes():
    # Likes: dragon 12, sword 16, kiss -4. Dislikes: dragon 12, sword -4, kiss 16.
    gap = 20 / hypot(12, 16, 4)
    profile = learned("rocchio-classic", {"a": 9, "b": 2})
    assert profile.score(["d", "c"]) == pytest.approx([gap / sqrt(2), -gap / sqrt(2)])


def test_one_prototype():
    assert weights(learned("rocchio-classic", {"a": 9, "b": 2}, prototypes=1)) == pytest.approx(unit(dragon=3, sword=4))


def test_widrow_hoff():
    # The like gives w = a / 2. The dislike then scores 1/4, and takes b / 8 away.
    expected = unit(dragon=1 / 2 - 1 / 8, sword=1 / 2, kiss=-1 / 8)
    assert weights(learned("widrow-hoff", {"a": 9, "b": 2})) == pytest.approx(expected)


def test_bayes():
    # a counts as one like; b as 1/3 of a like and 2/3 of a dislike. With 1 added to each of three words:
    like = {"dragon": 7 / 17, "sword": 6 / 17, "kiss": 4 / 17}
    dislike = {"dragon": 5 / 13, "sword": 3 / 13, "kiss": 5 / 13}
    profile = learned("bayes", {"a": 10, "b": 4})
    assert weights(profile) == pytest.approx({word: log(like[word] / dislike[word]) for word in like})
    assert [keyword.word for keyword in profile.keywords(2)] == ["kiss", "sword"]
    assert profile.score(["d"]) == pytest.approx([log(7 / 5) + log(like["sword"] / dislike["sword"])])


def test_gis_with_one_neighbour_keeps_each_like():
    half = 1 / 2 / sqrt(2)  # each instance is associated with one of the two likes
    expected = {"dragon": 2 * half, "sword": half, "kiss": half}
    assert weights(learned("gis-rkef", {"a": 9, "b": 9}, k=1)) == pytest.approx(expected)


def test_the_threshold_of_likes_alone_is_half_the_least_of_their_scores_as_new_items():
    # The profile is (2, 1, 1) / √6. Without its own share, either like has half of "dragon" left.
    as_new = 1 / sqrt(6) / sqrt(2)
    (base,) = (
        part
        for part in learned("rocchio-classic", {"a": 9, "b": 9}, prototypes=1).explain("c").parts
        if part.kind == "base"
    )
    assert base.value == pytest.approx(-as_new / 2)


def test_any_generalizer_fits_any_gis():
    plugged = learned("gis-rocchio", {"a": 9, "b": 9, "c": 2}, generalizer="rkef")
    assert plugged.keywords() == learned("gis-rkef", {"a": 9, "b": 9, "c": 2}).keywords()


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("rocchio-classic", {"beta": 0}, "beta must be a number above 0"),
        ("rocchio-classic", {"prototypes": 3}, "whole number from 1 to 2, not 3"),
        ("rocchio-classic", {"idf": "train"}, "'catalog' or 'ratings', not 'train'"),
        ("bayes", {"smoothing": 0}, "smoothing must be"),
        ("widrow-hoff", {"eta": 2}, "at most 1, not 2"),
        ("rkef", {"p": 1}, "p must be a number above 1"),
        ("rkef", {"keywords": 2.5}, "whole number"),
        ("gis-rkef", {"k": True}, "not True"),
        ("gis-rkef", {"dislikes": "no"}, "True or False"),
        ("gis-rkef", {"generalizer": "bayes"}, "rocchio-classic, widrow-hoff or rkef, not bayes"),
    ],
)
def test_bad_settings(name, settings, message):
    with pytest.raises(InputError, match=message):
        relprof.learner(name, **settings)
