"""What every learner must do, whatever its method."""

import inspect
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError, fields
from datetime import date, timedelta

import numpy as np
import pytest

import relprof
from relprof import sample
from relprof.errors import InputError
from relprof.learners import NAMES, from_data, to_data

pytestmark = pytest.mark.parametrize("name", NAMES)

RATINGS = sample.ratings()["sea-stories"][:16]
LIKES = [(item, stars) for item, stars in RATINGS if stars > 3]
DISLIKES = [(item, stars) for item, stars in RATINGS if stars <= 3]

PLOTS = {
    "space": "A starship crew crosses the galaxy",
    "farm": "A widow brings the harvest home to her village",
}
DETAILS = ["winter", "letter", "storm", "secret", "debt", "twin", "feast", "fever", "wager", "mirror", "bell", "map"]
FILM_SLOTS = {"plot": "text", "directors": "names", "moods": "tags"}


def film(kind, number):
    director, mood = {"space": ("Vega Orlo", "tense"), "farm": ("Tam Hedley", "gentle")}[kind]
    plot = f"{PLOTS[kind]}, with a {DETAILS[number % len(DETAILS)]}."
    return {"id": f"{kind}{number}", "plot": plot, "directors": [director], "moods": [mood]}


def films(each=12):
    return relprof.Catalog([film(kind, n) for n in range(each) for kind in PLOTS], slots=FILM_SLOTS)


def space_fan(high=5, low=1):
    return [(f"{kind}{n}", high if kind == "space" else low) for n in range(6) for kind in PLOTS]


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


def learned(catalog, name, ratings, **options):
    profile = relprof.Profile(catalog, name, **options)
    profile.rate_many(ratings)
    return profile


def assert_same(first, second):
    ids = first.catalog.ids
    assert first.score(ids) == pytest.approx(second.score(ids), abs=1e-6)
    assert first.predict(ids).tolist() == second.predict(ids).tolist()
    assert str(first.theory) == str(second.theory)
    assert [found.item.id for found in first.recommend(5)] == [found.item.id for found in second.recommend(5)]


def assert_faithful(explanation, profile):
    assert sum(part.value for part in explanation.parts) == pytest.approx(explanation.score, abs=1e-4)
    assert explanation.reason.endswith((".", "!", "?"))
    assert "\n" not in explanation.reason
    assert all(profile.ratings[book.item.id] == book.rating for book in explanation.books)
    assert json.loads(explanation.to_json())["id"] == explanation.item.id


def assert_answers(profile):
    ids = profile.catalog.ids
    scores, verdicts = profile.score(ids), profile.predict(ids)
    assert np.isfinite(scores).all()
    assert verdicts.dtype == bool
    for n in range(0, len(ids), max(1, len(ids) // 12)):
        explanation = profile.explain(ids[n])
        assert explanation.score == pytest.approx(scores[n], abs=1e-4)
        assert explanation.liked == verdicts[n]
        assert_faithful(explanation, profile)
    found = profile.recommend(5, variety=False)
    assert len(found) == min(5, len(ids) - len(profile.ratings))
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    for each in found:
        assert each.item.id not in profile.ratings
        assert each.explanation.score == pytest.approx(each.score, abs=1e-4)
        assert_faithful(each.explanation, profile)


def test_settings_are_frozen_json_data(name):
    learner = relprof.learner(name)
    assert learner.name == name
    assert from_data(json.loads(json.dumps(to_data(learner)))) == learner
    assert hash(learner) == hash(relprof.learner(name))
    for field in fields(learner):
        with pytest.raises(FrozenInstanceError):
            setattr(learner, field.name, None)


def test_a_learner_is_a_class_that_documents_each_setting(name):
    kind = type(relprof.learner(name))
    assert getattr(relprof.learners, kind.__name__) is kind
    assert kind.__name__ in dir(relprof.learners)
    assert f"import {kind.__name__} as {kind.__name__}" in inspect.getsource(relprof.learners)  # for type checkers
    assert set(inspect.signature(kind).parameters) == {field.name for field in fields(kind)}
    assert [field.name for field in fields(kind) if f" {field.name}: " not in kind.__doc__] == []
    with pytest.raises(InputError, match=f"{name} has no setting 'colour'. It has {fields(kind)[0].name}"):
        kind(colour=1)


def test_a_setting_of_the_wrong_kind_is_refused(name):
    for setting in [field.name for field in fields(relprof.learner(name))] + ["colour"]:
        with pytest.raises(InputError):
            relprof.learner(name, **{setting: object()})


@pytest.mark.parametrize(
    "ratings",
    [[], LIKES[:1], DISLIKES[:1], LIKES, DISLIKES, [(item, 3) for item, _ in LIKES], RATINGS],
    ids=["none", "one like", "one dislike", "likes", "dislikes", "indifferent", "both"],
)
def test_answers_faithfully_after_any_history(name, books, ratings):
    assert_answers(learned(books, name, ratings))


def test_no_items_get_no_scores(name, books):
    profile = learned(books, name, RATINGS)
    assert profile.score([]).shape == profile.predict([]).shape == (0,)


def test_a_score_is_the_same_in_any_company(name, books):
    profile = learned(books, name, RATINGS)
    together = profile.score(books.ids)
    assert [profile.score([item])[0] for item in books.ids[:20]] == pytest.approx(together[:20], abs=1e-6)
    assert profile.score([books.ids[n] for n in (7, 3, 7)]) == pytest.approx(together[[7, 3, 7]], abs=1e-6)


def test_one_by_one_equals_batch_whatever_is_read_between(name, books):
    profile = relprof.Profile(books, name)
    for item, stars in RATINGS:
        profile.rate(item, stars)
        profile.score([item])
        profile.explain(books.ids[0])
        profile.recommend(2)
        profile.keywords()
    assert_same(profile, learned(books, name, RATINGS))


def test_reads_are_pure(name, books):
    profile = learned(books, name, RATINGS)
    profile.score(books.ids)[:] = 0  # the caller's own copy
    profile.why_not(books.ids[0])
    profile.what_would_change(books.ids[0], most=1, among=2)
    assert str(profile.recommend(3)) == str(profile.recommend(3))
    assert_same(profile, learned(books, name, RATINGS))


def test_unrating_removes_the_influence(name, books):
    profile = learned(books, name, RATINGS)
    profile.score(books.ids)
    profile.unrate(LIKES[0][0])
    assert_same(profile, learned(books, name, [rating for rating in RATINGS if rating != LIKES[0]]))
    assert_answers(profile)


def test_rating_anew_replaces_the_old_rating(name, books):
    profile, (item, _) = learned(books, name, RATINGS), LIKES[0]
    profile.rate(item, 1)
    assert_same(profile, learned(books, name, [*(rating for rating in RATINGS if rating[0] != item), (item, 1)]))


def test_a_pickled_profile_goes_on_learning(name, books):
    profile = learned(books, name, RATINGS[:-3])
    copy = pickle.loads(pickle.dumps(profile))
    assert_same(copy, profile)
    for each in (profile, copy):
        each.rate_many(RATINGS[-3:])
    assert_same(copy, profile)


def test_words_are_shown_as_the_item_writes_them(name, books):
    for found in learned(books, name, RATINGS).recommend(5):
        text = str(found.item.fields).casefold()
        assert [word for word in found.explanation.words if word.casefold() not in text] == []


@pytest.mark.parametrize("scale", [(1, 5), (1, 10), (0, 1), (-1, 1)], ids=str)
def test_learns_a_plain_taste_in_slots_of_another_domain(name, scale):
    profile = learned(films(), name, space_fan(*scale[::-1]), scale=scale)
    assert profile.predict(["space9", "space10", "farm9", "farm10"]).tolist() == [True, True, False, False]
    assert all(found.item.id.startswith("space") for found in profile.recommend(3, variety=False))
    assert profile.explain("space9").books
    assert_answers(profile)


def test_like_from_moves_the_verdicts(name):
    strict = learned(films(), name, space_fan(5, 4), like_from=5)
    assert strict.predict(["space9", "farm9"]).tolist() == [True, False]
    lenient = learned(films(), name, space_fan(2, 1), like_from=2)
    assert lenient.predict(["space9", "farm9"]).tolist() == [True, False]


def test_likes_alone_rank_their_kind_first(name):
    profile = learned(films(), name, space_fan()[::2])
    assert all(found.item.id.startswith("space") for found in profile.recommend(3, variety=False))


def test_a_half_life_follows_a_change_of_taste(name):
    start = date(2020, 1, 1)
    old = [(f"{kind}{n}", 5 if kind == "farm" else 1, start) for n in range(6, 14) for kind in PLOTS]
    new = [(item, stars, start + timedelta(days=1000 + n)) for n, (item, stars) in enumerate(space_fan())]
    catalog = films(16)
    profile = relprof.Profile(catalog, name, half_life=60)
    for rating in old + new:
        profile.rate(*rating)
        profile.score(["space15"])
    assert profile.predict(["space15", "farm15"]).tolist() == [True, False]
    assert_same(profile, learned(catalog, name, old + new, half_life=60))


@pytest.mark.parametrize("each", [12, 64], ids=["statistics change", "statistics stay"])
def test_items_added_later(name, each):
    catalog = films(each)
    profile = learned(catalog, name, space_fan())
    profile.recommend(1)
    catalog.add([film("space", 99) | {"moods": ["tense", "brand-new"]}, film("farm", 99) | {"directors": ["Newcomer"]}])
    assert profile.predict(["space99", "farm99"]).tolist() == [True, False]
    assert profile.recommend(1, candidates=["farm99", "space99"])[0].item.id == "space99"
    assert_same(profile, learned(catalog, name, space_fan()))
    profile.rate("farm99", 2)
    assert_same(profile, learned(catalog, name, [*space_fan(), ("farm99", 2)]))


def test_a_corrected_item_is_learned_again(name):
    catalog = films()
    profile = learned(catalog, name, space_fan())
    assert not profile.predict(["farm9"])[0]
    catalog.correct(film("space", 9) | {"id": "farm9"})
    assert profile.predict(["farm9"])[0]


@pytest.mark.parametrize(
    "slots",
    [["title"], ["authors"], ["tags"], ["title", "authors", "annotation", "tags"], {"Odd slot's name": "text"}],
    ids=str,
)
def test_odd_items_and_slots(name, slots):
    texts = [
        "",
        "the of and",
        "Shell, Halt & Length",
        "Война и мир",
        "吾輩は猫である",
        "a :- b. % '\\",
        "same",
        "same same",
    ]
    items = [{"id": f"it's {n}"} | dict.fromkeys(slots, text) for n, text in enumerate(texts)]
    catalog = relprof.Catalog(items, slots=slots)
    for rated in ([0], [0, 1], [2, 0, 3, 4, 5, 6]):
        ratings = [(catalog.ids[n], 1 if place % 2 else 5) for place, n in enumerate(rated)]
        assert_answers(learned(catalog, name, ratings))


def test_a_catalogue_of_one_item_or_none(name):
    assert_answers(relprof.Profile(relprof.Catalog([], slots=FILM_SLOTS), name))
    assert_answers(learned(relprof.Catalog([film("farm", 0)], slots=FILM_SLOTS), name, [("farm0", 5)]))


def test_threads_share_a_profile_and_a_catalogue(name, books):
    shared = relprof.Profile(books, name)

    def work(ratings):
        own = relprof.Profile(books, name)
        for item, stars in ratings:
            for profile in (own, shared):
                profile.rate(item, stars)
                assert all(found.explanation.reason for found in profile.recommend(2))
        return own

    shares = [RATINGS[n::4] for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        for ratings, own in zip(shares, pool.map(work, shares), strict=True):
            assert_same(own, learned(books, name, ratings))
    assert shared.ratings == dict(RATINGS)
    assert_same(shared, learned(books, name, shared.ratings))
