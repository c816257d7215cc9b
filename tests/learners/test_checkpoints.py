"""`inthelex` and `hybrid` take ratings back from a checkpoint."""

import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import relprof
from relprof import logic
from relprof.learners import Hybrid, Inthelex
from relprof.learners.checkpoints import kept

CATALOG = relprof.sample.catalog()
LEARNERS = [Inthelex(), Inthelex(split=False, theory="likes(B) :- sea(B). dislikes('7')."), Hybrid("bayes")]


def profile_of(learner, ratings):
    profile = relprof.Profile(CATALOG, learner)
    profile.rate_many(ratings)
    return profile


def noisy(seed, count):
    chance = random.Random(seed)
    return [(item, chance.choice([1, 5])) for item in chance.sample(CATALOG.ids, count)]


def assert_as_replayed(profile):
    fresh = profile_of(profile.learner, profile.ratings)
    assert str(profile.theory) == str(fresh.theory)
    assert profile.score(CATALOG.ids) == pytest.approx(fresh.score(CATALOG.ids))


@settings(max_examples=25, deadline=None)
@given(
    learner=st.sampled_from(LEARNERS),
    ratings=st.builds(noisy, st.integers(0, 1_000), st.integers(1, 45)),
    actions=st.lists(st.tuples(st.sampled_from(["unrate", "rate", "resume"]), st.integers(0, 200)), max_size=5),
)
def test_any_changes_give_the_theory_of_a_fresh_replay(learner, ratings, actions):
    profile = profile_of(learner, ratings)
    for action, number in [*actions, ("unrate", len(ratings) // 2)]:
        if action == "resume":
            profile = pickle.loads(pickle.dumps(profile))
        elif action == "rate":
            profile.rate(CATALOG.ids[number % len(CATALOG)], 1 + number % 5)
        elif profile.ratings:
            profile.unrate(list(profile.ratings)[number % len(profile.ratings)])
        assert_as_replayed(profile)


def test_the_paper_s_long_clauses_are_checkpoints_too():
    ratings = noisy(1, 10)
    profile = profile_of(Inthelex(paper=True), ratings)
    profile.unrate(ratings[5][0])
    assert_as_replayed(profile)


@pytest.mark.parametrize("is_resumed", [False, True])
@pytest.mark.parametrize(("position", "learned_again"), [(99, 0), (90, 9), (50, 51), (0, 99)])
def test_only_the_ratings_after_a_checkpoint_are_learned_again(position, learned_again, is_resumed, monkeypatch):
    ratings, counts, learn_many = noisy(0, 100), [], logic.Learner.learn_many
    profile = profile_of(Inthelex(), [(item, 5) for item, _ in ratings])
    profile = pickle.loads(pickle.dumps(profile)) if is_resumed else profile
    monkeypatch.setattr(logic.Learner, "learn_many", lambda self, new: counts.append(len(new)) or learn_many(self, new))
    profile.unrate(ratings[position][0])
    assert sum(counts) == learned_again


def test_unrating_reports_the_clauses_that_went_and_came():
    ratings = noisy(2, 20)
    profile = profile_of(Inthelex(), ratings)
    before = set(map(str, profile.theory))
    revisions = profile.unrate(next(item for item, stars in ratings if stars == 5)).revisions
    after = set(map(str, profile.theory))
    assert before != after
    assert {each.before for each in revisions if each.step == "drop clause"} == before - after
    assert {each.after for each in revisions if each.step == "add clause"} == after - before


@given(length=st.integers(1, 10**6), share=st.floats(0, 1))
def test_checkpoints_are_few_and_one_is_near_any_rating(length, share):
    counts, position = kept(length), int(share * length)
    assert len(counts) <= 4 * length.bit_length()
    assert position - max(count for count in [0, *counts] if count <= position) <= (length - position) / 3
    assert set(kept(length + 1)) <= {*counts, length + 1}
