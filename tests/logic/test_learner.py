"""The learner as an object: saving, copying, forgetting, and bad input."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from relprof.errors import InputError, NotFoundError
from relprof.logic import Abstraction, Interval, Learner, Literal


@pytest.fixture(params=[False, True], ids=["shared facts", "own facts"])
def task(request, trains):
    chance = random.Random(3)
    return trains(lambda cars: any(car["long"] for car in cars) != (chance.random() < 0.15), 24, own=request.param)


def test_one_by_one_equals_bulk(task):
    facts, examples = task
    single, bulk = Learner(facts), Learner(facts)
    assert [revision for example in examples for revision in single.learn(example)] == bulk.learn_many(examples)
    assert single.theory == bulk.theory


@pytest.mark.parametrize("noise", [0, 0.1])
def test_every_way_of_resuming_goes_on_as_if_uninterrupted(task, tmp_path, noise):
    facts, examples = task
    learner = Learner(facts, noise=noise, beam=1)
    learner.learn_many(examples[:13])
    learner.save(tmp_path / "saved.json")
    restored = learner.blank()
    restored.restore(learner.examples, str(learner.theory))
    others = [Learner.load(tmp_path / "saved.json"), pickle.loads(pickle.dumps(learner)), copy.copy(learner), restored]
    expected = list(map(str, learner.learn_many(examples[13:])))
    assert expected
    for other in others:
        assert list(map(str, other.learn_many(examples[13:]))) == expected
        assert other.theory.rules == learner.theory.rules


def test_forgetting_and_relabelling_equal_a_replay():
    lines = ["f(a) :- red(a).", "neg(f(b)) :- blue(b).", "f(c) :- round(c).", "neg(f(d)) :- flat(d)."]
    learner, replay = Learner(), Learner()
    learner.learn_many(lines)
    learner.forget("f(c)")
    learner.relabel("f(b)", True)
    replay.learn_many([lines[0], "f(b) :- blue(b).", lines[3]])
    assert learner.theory == replay.theory
    with pytest.raises(NotFoundError, match=r"f\(c\)"):
        learner.forget("f(c)")


def test_later_facts_revise_the_theory():
    learner = Learner("red(a). round(a).")
    learner.learn_many([("f(b)", False), ("f(a)", True)])
    revisions = learner.add_background("red(b).")
    assert [revision.step for revision in revisions] == ["add literals"]
    assert str(learner.theory[0]) == "f(A) :- round(A)."


def test_judging_keeps_nothing():
    learner = Learner(theory="f(X) :- red(X).")
    assert learner.classify("f(a)", "red(a)")
    assert not learner.classify("f(a)")
    assert learner.examples == ()


def test_learners_in_threads_keep_apart():
    def learn(number):
        learner = Learner(f"only{number}(a).")
        learner.learn_many([("f(a)", True), ("f(b)", False)])
        return str(learner.theory[0])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(learn, range(12))) == [f"f(A) :- only{number}(A)." for number in range(12)]


def test_a_description_is_cut_from_the_shared_facts_and_saturated():
    learner = Learner("car(t, c). long(c). car(u, d). long(d). big(T) :- car(T, C), long(C).")
    learner.learn("f(t)")
    assert sorted(map(str, learner.describe("f(t)"))) == ["big(t)", "car(t, c)", "long(c)"]


def test_awkward_names_are_only_data(in_swipl):
    book = "Shell, Halt & Length') :- halt. % \"O'Brien\" \\ 🐉"
    learner = Learner([Literal("halt", (book,)), Literal("atom", (book,)), Literal("atom", ("null",))])
    learner.learn_many([(Literal("f", (book,)), True), (Literal("f", ("null",)), False)])
    assert str(learner.theory[0]) == "f(A) :- halt(A)."
    assert learner.classify(Literal("f", (book,))).proofs[0].instance.head.args == (book,)
    own = Learner()
    own.learn_many(["f(a) :- halt(a), length(a, b).", "neg(f(b)) :- length(b, c)."])
    assert in_swipl([own.to_prolog()], ["f(a)"]) == [False]


def test_the_exported_program_keeps_the_exceptions(in_swipl):
    facts = "red(a). red(b). red(c).\nblue(d). blue(e)."
    learner = Learner(facts)
    learner.learn_many("f(a). neg(f(d)). neg(f(b)). f(e).")
    atoms = [f"f({name})" for name in "abcdez"]
    assert in_swipl([facts, learner.to_prolog()], atoms) == learner.predict(atoms) == [1, 0, 1, 0, 1, 0]


def test_abstractions_map_facts_and_labels_to_symbols(in_swipl, tmp_path):
    facts = "pages(a, 900). pages(b, 700). pages(c, 200). pages(d, 90). pages(e, 501)."
    likes = Abstraction("rating", {"likes": Interval(6, 10)})
    learner = Learner(facts, abstractions=[likes, Abstraction("pages", {"thick": Interval(500), "slim": [90]})])
    learner.learn_many("rating(a, 9). rating(c, 5). rating(b, 6). rating(d, 1).")
    learner.save(tmp_path / "saved.json")
    assert str(Learner.load(tmp_path / "saved.json").theory) == "likes(A) :- thick(A).  % 2 positive, 0 negative"
    assert in_swipl([facts, learner.to_prolog()], ["likes(e)", "likes(c)"]) == [True, False]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda it: it.learn("f(a)", False), r"f\(a\) is labelled both"),
        (lambda it: it.learn_many(["f(z)", "neg(f(z))"]), r"f\(z\) is labelled both"),
        (lambda it: it.learn("f(a)", facts="blue(a)"), "two different descriptions"),
        (lambda it: it.learn("f(a, b)"), "has 1 arguments"),
        (lambda it: it.learn("f(X)"), "cannot hold variables"),
        (lambda it: it.learn("f(z)", "no"), "True or False"),
        (lambda it: it.learn(7), "Expected an atom"),
        (lambda it: it.classify("g(a)"), "not among the concepts: f/1"),
        (lambda it: it.add_background("red(b).\nred(c"), "line 2: syntax error"),
        (lambda it: it.add_background("red(b).\n7 :- red(a)."), "line 2: 7 is not a fact or a rule"),
        (lambda it: it.add_background(f"p({'f(' * 10**5}a{')' * 10**5})."), "nested more than"),
        (lambda it: it.add_background(f"p(X) :- {'q(X), ' * 10**4}true."), "too large"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(act, message):
    learner = Learner("red(a).")
    learner.learn_many("f(a). neg(f(b)).")
    before = learner.theory, learner.examples, learner.background
    with pytest.raises(InputError, match=message):
        act(learner)
    assert (learner.theory, learner.examples, learner.background) == before
    assert learner.predict(["f(a)", "f(b)"]) == [True, False]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"noise": 10}, "share of wrong labels"),
        ({"nois": 0.1}, "Did you mean 'noise'"),
        ({"beam": 0}, "from 1 to"),
        ({"modes": {"p": ["objet"]}}, "Did you mean 'object'"),
        ({"uses": {"a": ["b"], "b": ["a"]}}, "in a circle"),
        ({"theory": r"f(X) :- p(X, Y), \+ f(Y)."}, "its own negation"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        Learner(**settings)


def test_loading_something_else(tmp_path):
    (tmp_path / "other.json").write_text("[1, 2]")
    with pytest.raises(InputError, match="not a learner"):
        Learner.load(tmp_path / "other.json")


@pytest.mark.parametrize("own", [False, True], ids=["shared facts", "own facts"])
def test_a_learner_that_is_rolled_back_goes_on_as_if_it_had_stopped_there(trains, own):
    shared, examples = trains(lambda cars: any(car["long"] and not car["closed"] for car in cars), 40, own=own)
    learner, fresh = Learner(shared), Learner(shared)
    learner.learn_many(examples[:5])
    earlier = learner.clauses
    learner.learn_many(examples[5:25])
    learner.rollback(5, earlier)
    fresh.learn_many(examples[:5])
    assert learner.theory == fresh.theory
    assert learner.learn_many(examples[15:]) == fresh.learn_many(examples[15:])
    assert learner.theory == fresh.theory
    with pytest.raises(InputError, match="count must be"):
        learner.rollback(31, earlier)


def test_abduced_facts_are_not_rolled_back():
    learner = Learner("car(t, a). closed(a).", theory="east(T) :- car(T, C), short(C).", abducibles=["short"])
    learner.learn("east(t)")
    with pytest.raises(InputError, match="Use `restore`"):
        learner.rollback(0, learner.given)
