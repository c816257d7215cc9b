import pickle
from datetime import date

import pytest

from relprof import Catalog, Item, Profile, sample
from relprof.data.scale import Scale
from relprof.errors import InputError, NotFoundError
from relprof.learners.weighted.model import WeightedModel

RATINGS = sample.ratings()["gothic-nights"][:25]


@pytest.fixture
def profile():
    profile = Profile(sample.catalog())
    profile.rate_many(RATINGS)
    return profile


@pytest.mark.parametrize(
    ("scale", "dislike", "like"),
    [((1, 10), 5, 6), ((1, 5), 3, 3.25), ((0.5, 5), 3, 3.5), ((0, 5), 3, 4), ((0, 1), 0, 1), ((1, 5, 3), 2, 3)],
)
def test_where_likes_begin(scale, dislike, like):
    assert (Scale(*scale).is_like(dislike), Scale(*scale).is_like(like)) == (False, True)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("nope", 5), "no item with the id 'nope'"),
        (("1", 6), "6 is outside the scale of 1 to 5"),
        (("1", "5"), "must be a number"),
        (("1", float("nan")), "must be a number"),
        (("1", 5, "last week"), "not a time"),
        ("1", "Expected"),
    ],
)
def test_one_bad_rating_refuses_them_all(profile, row, message):
    before = dict(profile.ratings), str(profile.theory)
    with pytest.raises((InputError, NotFoundError), match=message):
        profile.rate_many([("2", 5), row])
    assert (dict(profile.ratings), str(profile.theory)) == before


def test_ctrl_c_while_learning_leaves_the_profile_as_it_was(profile, monkeypatch):
    before = dict(profile.ratings), str(profile.theory)

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(WeightedModel, "learn", interrupted)
        profile.rate(profile.recommend(1)[0].item, 1)
    assert (dict(profile.ratings), str(profile.theory)) == before


def test_a_pickled_profile_resumes_and_goes_on_alike(profile):
    copy = pickle.loads(pickle.dumps(profile))
    assert str(copy.theory) == str(profile.theory)
    rest = sample.ratings()["gothic-nights"][25:]
    assert copy.rate_many(rest) == profile.rate_many(rest)


def test_a_held_list_keeps_the_reasons_of_its_time(profile):
    expected = [found.explanation for found in profile.recommend(3)]
    held = profile.recommend(3)
    profile.rate(held[0].item, 1)
    assert [found.explanation for found in held] == expected


def test_unrating_removes_every_mention(profile):
    cited = profile.recommend(1)[0].explanation.books[0].item
    profile.unrate(cited.id)
    assert all(book.item != cited for rule in profile.theory for book in rule.right + rule.wrong)
    assert all(book.item != cited for found in profile.recommend() for book in found.explanation.books)


def test_old_ratings_fade_from_the_latest_one():
    profile = Profile(sample.catalog(), half_life=10)
    profile.rate_many([("1", 5), ("2", 5, date(2020, 1, 1)), ("3", 5, "2020-01-21"), ("4", 5), ("5", 5, "2020-01-11")])
    assert profile._model().history.weights.tolist() == [0.25, 0.25, 1, 1, 0.5]


def test_what_would_change_is_true_and_least():
    catalog = Catalog([Item(n, title=f"Tale {n}", authors=["Ann" if n < 3 else f"Writer {n}"]) for n in range(12)])
    ratings = [(0, 5), (1, 5), (4, 2), (5, 3), (6, 4), (7, 3), (8, 3)]

    def verdict(without):
        profile = Profile(catalog)
        profile.rate_many(pair for pair in ratings if str(pair[0]) not in without)
        return profile, profile.predict([2])[0]

    profile, liked = verdict(())
    removed = [book.item.id for book in profile.what_would_change(2).remove]
    assert liked
    assert removed
    assert not verdict(removed)[1]
    assert all(verdict(set(removed) - {kept})[1] for kept in removed)


def test_results_convert_and_keep_text_as_text():
    title = "<b>\x1b[31mShell, Halt & Length\n:- halt."
    catalog = Catalog([Item(n, title=f"{title} {n}", authors=["O'Brien"]) for n in range(4)])
    profile = Profile(catalog)
    change = profile.rate_many([(0, 5), (1, 5)])
    results = [change, profile.theory, profile.recommend(), profile.explain(2), profile.why_not(2)]
    for result in [*results, profile.what_would_change(2)]:
        assert "\x1b" not in str(result)
        assert "\n:- halt" not in str(result)
        assert "<b>" not in result._repr_html_()
        assert len(result.to_frame()) == len(result.table()[1])
        assert result.to_json().startswith("{")
