import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest

import relprof
from relprof import sample
from relprof.errors import InputError, NotFoundError
from relprof.learners.rocchio import Rocchio
from relprof.profile.core import ProfileState
from relprof.store import StoreError

SEA = sample.ratings()["sea-stories"]
FEW = SEA[:6]


def seen(profile):
    found = profile.recommend(5)
    return list(profile.ratings.items()), str(profile.theory), [(each.item.id, round(each.score, 5)) for each in found]


@pytest.mark.parametrize(("learner", "steps"), [("rocchio", 60), ("inthelex", 8), ("default", 12)])
def test_changes_from_two_sides_match_a_profile_in_memory(store, other, path, learner, steps):
    store.configure(learner=learner)
    chance, expected = random.Random(2), relprof.Profile(sample.catalog(), learner)
    sides, books = [store.profile("me"), other.profile("me")], store.catalog.ids[:25]
    for _ in range(steps):
        item = chance.choice(books)
        verb, *arguments = chance.choice(
            [("rate", item, chance.randint(1, 5))] * 4
            + [("rate_many", [(each, chance.randint(1, 5)) for each in chance.sample(books, 3)])]
            + [("mark_read", [item], chance.random() < 0.7)]
            + [("unrate", item)] * 5 * (item in expected.ratings)
        )
        assert getattr(chance.choice(sides), verb)(*arguments) == getattr(expected, verb)(*arguments)
    with relprof.open(path) as third:
        assert seen(sides[0]) == seen(sides[1]) == seen(third.profile("me")) == seen(expected)


@pytest.mark.parametrize("learner", ["inthelex", "rules", "default"])
def test_a_model_is_learned_once_and_then_resumed(shop, other, learner, monkeypatch):
    shop.configure(learner=learner)
    profile = shop.profile("sea-stories")
    expected = seen(profile)
    model_class, resumed = type(profile._learned.model), []
    resume = model_class.resume
    monkeypatch.setattr(model_class, "resume", lambda *given: resumed.append(resume(*given)))
    assert seen(other.profile("sea-stories")) == expected
    assert len(resumed) == 1
    profile.rate(expected[-1][0][0], 1)
    assert seen(other.profile("sea-stories")) == seen(profile)
    assert len(resumed) == 2


def test_a_model_is_not_resumed_under_another_learner_or_catalogue(store, other):
    store.configure(learner="rules")
    store.profile("me").rate_many(FEW)
    store.catalog.correct({"id": SEA[0][0], "title": "Something Else"})
    for learner in ("rules", "inthelex"):
        store.configure(learner=learner)
        expected = relprof.Profile(relprof.Catalog(list(store.catalog), store.catalog.slots), learner)
        expected.rate_many(FEW)
        assert seen(other.profile("me")) == seen(expected)


def test_models_learned_elsewhere_are_kept_unless_the_reader_has_moved_on(shop):
    shop.configure(learner="rules")
    learned = []
    for saved in list(shop.saved_profiles())[:2]:
        profile = saved.load(shop.catalog, shop.community)
        assert profile.theory
        learned.append((saved.reader, saved.category, saved.version, ProfileState(profile).dump_model()))
    shop.add_read([(learned[1][0], "1")])
    shop.keep_models(learned)
    assert [saved.reader for saved in shop.saved_profiles() if saved.model] == [learned[0][0]]


def test_rules_bans_and_vetoes_are_kept(store, other):
    profile = store.profile("me")
    profile.configure(learner="rules")
    profile.rate_many(SEA)
    profile.ban(profile.theory[0])
    profile.add_rule("likes(B) :- author(B, jane_austen).")
    profile.veto(author="Jules Verne")
    assert [edit.kind for edit in other.profile("me").edits] == ["ban", "add", "veto"]
    assert seen(other.profile("me")) == seen(profile)
    other.profile("me").undo()
    assert len(profile.edits) == 2


def test_asking_creates_no_reader_and_may_insist_on_one(store):
    with pytest.raises(NotFoundError, match="no readers yet"):
        store.profile("alice", must_exist=True)
    store.profile("alice").recommend(3)
    assert store.readers() == []
    store.profile("alice", "gifts").rate("1", 5)
    for typed in ("alcie", "ALICE"):
        with pytest.raises(NotFoundError, match="Did you mean 'alice'"):
            store.profile(typed, must_exist=True)
    with pytest.raises(NotFoundError, match=r"no profile for 'gift'\. Their categories: 'gifts'"):
        store.profile("alice", "gift", must_exist=True)
    with pytest.raises(InputError, match="at most 200"):
        store.profile("a" * 201)


def test_categories_are_separate_and_start_with_the_readers_settings(store):
    store.profile("me").configure(scale=(1, 10))
    store.profile("me").rate("1", 9)
    store.profile("me", "gifts").rate("2", 8)
    store.profile(7).rate("2", 2)
    assert (store.profile("me").ratings, store.profile("me", "gifts").ratings) == ({"1": 9}, {"2": 8})
    assert store.readers() == [("7", 1, ()), ("me", 2, ("gifts",))]
    assert store.readers(1, 1) == store.readers(containing="M") == [("me", 2, ("gifts",))]


def test_settings_are_kept(store, other):
    learner = relprof.learner("gis-rocchio", seed=3)
    change = store.profile("me").configure(learner=learner, scale=(0, 100), like_from=70, half_life=timedelta(30))
    assert str(change) == "Chose learner gis-rocchio, scale 0 to 100, likes from 70, half-life 30 days."
    found = other.profile("me")
    assert (found.learner, found.scale.like_from, found.half_life) == (learner, 70, timedelta(30))
    assert "so already" in str(found.configure(half_life=30))


def test_settings_that_cannot_be_kept_are_refused(store):
    @dataclass(frozen=True)
    class Homemade(Rocchio):
        pass

    profile = store.profile("me")
    profile.rate("1", 5)
    for choices, cause in [
        ({"scale": (0, 1)}, "'Pride and Prejudice', 5, is outside the scale of 0 to 1"),
        ({"learner": "rochio"}, "Did you mean 'rocchio'"),
        ({"learner": Homemade()}, "only relprof's own learners"),
        ({"halflife": 3}, "Did you mean 'half_life'"),
    ]:
        with pytest.raises(InputError, match=cause):
            profile.configure(**choices)
    with pytest.raises(InputError, match="configure"):
        profile.half_life = timedelta(3)
    assert len(profile.history()) == 1


def test_the_stores_learner_is_everyones_but_its_scale_only_new_readers(store):
    old, chooser = store.profile("old"), store.profile("chooser")
    old.rate("1", 5)
    chooser.configure(learner="rkef")
    store.configure(learner="bayes", scale=(1, 10))
    found = [store.profile(name) for name in ("old", "chooser", "new")]
    assert [(each.learner.name, each.scale.high) for each in found] == [("bayes", 5), ("rkef", 5), ("bayes", 10)]


def test_a_rating_is_dated_unless_it_changes_nothing(store):
    profile, before = store.profile("me"), datetime.now(UTC)
    profile.rate("1", 5)
    profile.rate("2", 5, "2001-02-03 04:05:06.789012")
    assert "so already" in str(profile.rate("2", 5))
    now, then = (rating.time for rating in next(store.saved_profiles()).ratings)
    assert before <= now <= datetime.now(UTC)
    assert then == datetime(2001, 2, 3, 4, 5, 6, 789012, UTC)


def test_history_holds_each_change_with_its_revisions(store, other):
    store.configure(learner="inthelex")
    changes = [store.profile("me").rate(*rating) for rating in SEA[:4]]
    history = other.profile("me").history()
    assert [entry.change for entry in history] == changes[::-1]
    assert any(change.revisions for change in changes)
    assert [entry.item for entry in other.profile("me").history(2, 1)] == [SEA[2][0], SEA[1][0]]
    assert str(changes[0]) in str(history)
    assert len(history.to_dict()["history"]) == len(history.table()[1]) == 4


def test_a_preview_uses_another_learner_and_saves_nothing(shop):
    profile = shop.profile("sea-stories")
    expected = relprof.Profile(sample.catalog(), "bayes")
    expected.rate_many(SEA)
    preview = profile.preview("bayes")
    assert seen(preview) == seen(expected)
    preview.unrate(SEA[0][0])
    assert (profile.learner.name, len(profile.ratings)) == ("rocchio", len(SEA))


def test_a_list_is_explained_as_it_was_made_after_another_process_rates(store, other):
    profile = store.profile("me")
    profile.rate("1", 5)
    found = profile.recommend(3)
    other.profile("me").rate("1", 1)
    assert profile.ratings == {"1": 1}
    assert [each.explanation.score for each in found] == pytest.approx([each.score for each in found])


def test_a_list_can_be_read_after_the_catalogue_has_changed_or_the_store_is_closed(shop, other):
    profile = shop.profile("sea-stories")
    expected = str(profile.recommend(3))
    first, second, third = profile.recommend(3), profile.preview("rocchio").recommend(3), profile.recommend(3)
    other.catalog.correct({"id": first[0].item.id, "title": "Something Else"})
    assert first[1].explanation.score == pytest.approx(first[1].score)
    assert len(shop.catalog)
    assert str(second) == str(third) == expected
    last = shop.profile("gothic-nights").recommend(3)
    shop.close()
    assert all(str(found.explanation) for found in last)


def test_a_filter_cannot_change_the_store_under_its_question(shop):
    with pytest.raises(StoreError, match="answering a question"):
        shop.profile("sea-stories").recommend(where=lambda item: shop.catalog.withdraw(item.id))
