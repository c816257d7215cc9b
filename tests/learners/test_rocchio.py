from math import hypot, log

import pytest

import relprof
from relprof.errors import InputError

ITEMS = [
    {"id": "a", "title": "dragon dragon sword", "authors": ["Ann"]},
    {"id": "b", "title": "dragon", "authors": ["Bob"]},
    {"id": "c", "title": "sword kiss", "authors": ["Bob"]},
    {"id": "new", "title": "sword", "authors": ["Ann"]},
]


def rocchio(ratings, scale=(1, 10), like_from=None, **settings):
    learner = relprof.learner("rocchio", **settings)
    profile = relprof.Profile(relprof.Catalog(ITEMS), learner, scale, like_from=like_from)
    profile.rate_many(ratings)
    return profile


def test_by_hand():
    # r' is 1, 1/3 and -7/9. Among the two likes idf is log(3 / n), and for the one dislike log 2.
    dragon = (1 * 1 + 1 * 1 / 3) * log(3 / 2) / 2
    sword = 1 / 2 * log(3) / 2 - 7 / 9 * log(2)
    kiss = -7 / 9 * log(2)
    ann, bob = log(3) / 2, 1 / 3 * log(3) / 2 - 7 / 9 * log(2)
    expected = (0.5 * sword / hypot(dragon, sword, kiss) + 0.4 * ann / hypot(ann, bob)) / 0.9
    profile = rocchio({"a": 10, "b": 7, "c": 2}, slot_weights={"series": 0})
    assert profile.score(["new"]) == pytest.approx([expected])
    assert {part.words: part.value > 0 for part in profile.explain("new").parts} == {("Ann",): True, ("sword",): False}


def test_disliked_words_count_against():
    assert {word.word: word.weight < 0 for word in rocchio({"c": 1}).keywords()} == dict.fromkeys(
        ["sword", "kiss", "Bob"], True
    )


def test_one_like_is_a_profile():
    assert rocchio({"b": 6}).predict(["a", "new"]).tolist() == [True, False]


def test_a_rating_at_the_edge_still_counts_on_its_own_side():
    assert rocchio({"b": 3.5}, (0.5, 5)).score(["a"])[0] > 0
    assert rocchio({"b": 4}, (1, 7)).score(["a"])[0] < 0
    assert rocchio({"b": 2}, like_from=2).score(["a"])[0] > 0


def test_naming_the_usual_first_like_changes_nothing():
    for scale, first_like, ratings in ((1, 5), 4, {"a": 5, "b": 4, "c": 3}), ((1, 10), 6, {"a": 9, "b": 6, "c": 5}):
        assert rocchio(ratings, scale, first_like).keywords() == rocchio(ratings, scale).keywords()


def test_a_slot_of_no_weight_is_ignored():
    assert {word.slot for word in rocchio({"a": 10}, slot_weights={"title": 0}).keywords()} == {"authors"}


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"titel": 1}, "'titel', but the slots are title, authors, series"),
        ({"title": -1}, "slot 'title' must be a number from 0"),
        ({"title": float("nan")}, "not nan"),
        ({"title": 0, "authors": 0, "series": 0}, "above 0"),
        ([0.5, 0.4], "must map slots to numbers"),
    ],
)
def test_bad_slot_weights(weights, message):
    with pytest.raises(InputError, match=message):
        rocchio({"a": 10}, slot_weights=weights)
