"""Other writers never wait for a learner."""

import pytest

from relprof.errors import InputError
from relprof.learners.rocchio import Rocchio, RocchioModel


@pytest.fixture
def me(store):
    profile = store.profile("me")
    profile.rate_many({"1": 5, "2": 4, "30": 1})
    return profile


@pytest.fixture
def while_learning(monkeypatch):
    """Have something done, so many times at most, whenever a model learns."""

    def arrange(action, times=100):
        learn, calls, busy = RocchioModel.learn, [], []

        def interrupted(model, history):
            if not busy and len(calls) < times:
                busy.append(True)
                calls.append(action())
                busy.clear()
            return learn(model, history)

        monkeypatch.setattr(RocchioModel, "learn", interrupted)
        return calls

    return arrange


@pytest.mark.parametrize(
    "change",
    [
        lambda me: me.rate("3", 5),
        lambda me: me.rate("1", 2),
        lambda me: me.unrate("2"),
        lambda me: me.configure(half_life=30),
        lambda me: me.configure(scale=(1, 10)),
        lambda me: me.veto(author="Jules Verne"),
    ],
)
def test_another_process_can_write_whenever_a_profile_learns(me, other, while_learning, change):
    other.add_ratings([("you", "1", 1)])
    calls = while_learning(lambda: other.add_ratings([(f"reader {len(calls)}", "1", 3)]))
    change(me)
    assert len(other.readers()) == 2 + len(calls) > 2


def test_changes_within_the_stores_transaction_are_learned_afterwards(store, me, while_learning):
    calls = while_learning(lambda: None)
    with store.transaction():
        me.rate("1", 1)
        me.unrate("2")
        assert "so already" in str(me.rate("30", 1))
    assert not calls
    assert me.ratings == {"30": 1, "1": 1}
    assert me.score(["1"])[0] < 0


def test_a_change_made_meanwhile_to_the_same_profile_stays(me, other, while_learning):
    twin = other.profile("me")
    while_learning(lambda: (twin.rate("4", 2), twin.unrate("2"), twin.veto(author="Bram Stoker")), times=1)
    with me.transaction():
        me.rate("3", 5)
        me.veto(author="Jules Verne")
    assert list(me.ratings.items()) == list(twin.ratings.items()) == [("1", 5), ("30", 1), ("4", 2), ("3", 5)]
    assert [edit.text for edit in me.edits] == ["Bram Stoker", "Jules Verne"]
    assert list(me.score(["9"])) == list(twin.score(["9"]))


def test_a_rating_is_refused_if_the_scale_has_shrunk_meanwhile(me, other, while_learning):
    me.configure(scale=(1, 10))
    while_learning(lambda: other.profile("me").configure(scale=(1, 5)), times=1)
    with pytest.raises(InputError, match="outside the scale of 1 to 5"):
        me.rate("3", 9)
    assert "3" not in me.ratings


def test_a_profiles_transaction_is_all_or_nothing(me):
    with pytest.raises(InputError), me.transaction():
        me.rate("3", 5)
        me.rate("4", 99)
    assert list(me.ratings) == ["1", "2", "30"]


def test_a_learner_that_cannot_learn_is_not_chosen(me):
    with pytest.raises(InputError, match="slot_weights"):
        me.configure(learner=Rocchio({"absent": 1}))
    assert me.recommend(1)
