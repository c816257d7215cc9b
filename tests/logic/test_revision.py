"""Each step of revision, on examples small enough to work by hand."""

import random

import pytest

from relprof.logic import Learner, parse_clause, parse_clauses


def after(text, **settings):
    """The steps that the last example led to, and the learner."""
    *earlier, last = text.strip().splitlines()
    learner = Learner(**settings)
    learner.learn_many(earlier)
    steps = [revision.step for revision in learner.learn(last)]
    assert learner.predict(learner.examples) == [example.positive for example in learner.examples]
    return steps, learner


def holds(learner, text):
    return set(learner.clauses) == set(parse_clauses(text))


def test_add_clause():
    steps, learner = after("neg(f(a)) :- red(a).\nf(b) :- red(b), round(b).")
    assert steps == ["add clause"]
    assert holds(learner, "f(X) :- round(X).")


def test_generalize():
    steps, learner = after("neg(f(a)) :- red(a).\nf(b) :- round(b).", theory="f(X) :- red(X), round(X).")
    assert steps == ["generalize"]
    assert holds(learner, "f(X) :- round(X).")


def test_generalize_widens_an_interval():
    text = "neg(f(a)) :- size(a, 1).\nneg(f(b)) :- size(b, 9).\nf(c) :- size(c, 7)."
    steps, learner = after(text, theory="f(X) :- size(X, range(4, 5)).")
    assert steps == ["generalize"]
    assert holds(learner, "f(X) :- size(X, range(4, 7)).")


def test_positive_exception():
    steps, learner = after("neg(f(a)) :- red(a).\nf(b) :- red(b).")
    assert steps == ["positive exception"]
    assert learner.classify("f(b)").exception
    assert not learner.classify("f(c)", "red(c)")


def test_add_literals():
    steps, learner = after("f(a) :- has(a, x), red(x).\nf(b) :- has(b, x), red(x).\nneg(f(c)) :- has(c, x).")
    assert steps == ["add literals"]
    assert holds(learner, "f(X) :- has(X, Y), red(Y).")


def test_add_negation():
    steps, learner = after("f(a) :- red(a).\nneg(f(b)) :- red(b), torn(b).")
    assert steps == ["add negation"]
    assert holds(learner, r"f(X) :- \+ torn(X).")


def test_negative_exception():
    steps, learner = after("f(a) :- red(a).\nneg(f(b)) :- red(b).")
    assert steps == ["negative exception"]
    assert [str(example.atom) for example in learner.exceptions] == ["f(b)"]
    assert learner.classify("f(c)", "red(c)")


LUMPED = "f(a) :- thing(a), red(a).\nf(b) :- thing(b), round(b).\nneg(f(c)) :- thing(c)."


def test_a_clause_that_lumps_two_kinds_together_is_split():
    steps, learner = after(LUMPED)
    assert steps == ["split"]
    assert holds(learner, "f(X) :- red(X). f(X) :- round(X).")


def test_without_splitting_it_gets_the_exception_of_the_paper():
    assert after(LUMPED, split=False)[0] == ["negative exception"]


def test_a_clause_made_redundant_is_dropped():
    steps, learner = after("neg(f(a)) :- thing(a).\nf(b) :- blue(b), round(b).\nf(c) :- round(c).")
    assert steps == ["add clause", "drop clause"]
    assert holds(learner, "f(X) :- round(X).")


def test_a_given_clause_is_kept_though_no_example_needs_it():
    _, learner = after("neg(f(a)) :- thing(a).\nf(b) :- round(b).", theory="f(X) :- gold(X).")
    assert parse_clause("f(X) :- gold(X).") in learner.clauses


def test_a_given_clause_with_no_positive_is_narrowed_not_lost():
    _, learner = after("neg(f(a)) :- gold(a), fake(a).", theory="f(X) :- gold(X).")
    assert holds(learner, r"f(X) :- gold(X), \+ fake(X).")


def test_a_revision_says_what_changed_and_why():
    learner = Learner(theory="f(X) :- red(X), round(X).")
    learner.learn("f(a)", False, "red(a)")
    [revision] = learner.learn("f(b)", facts="round(b)")
    assert str(revision).splitlines()[1:] == ["  - f(A) :- red(A), round(A).", "  + f(A) :- round(A)."]
    assert "f(b)" in revision.why
    assert revision.to_dict()["added"] == ["f(A) :- round(A)."]


def test_a_search_that_runs_out_makes_an_exception_and_says_so():
    learner = Learner(effort=20)
    [revision] = learner.learn("f(a)", facts="red(a)")
    assert (revision.step, revision.cause) == ("positive exception", "effort")
    assert learner.classify("f(a)")


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_theory_is_right_after_every_example_even_on_random_labels(trains, seed, own):
    chance = random.Random(seed)
    facts, examples = trains(lambda cars: chance.random() < 0.5, count=20, seed=seed, own=own)
    chance.shuffle(examples)
    learner = Learner(facts, beam=1)
    for count, example in enumerate(examples, 1):
        learner.learn(example)
        assert learner.predict(examples[:count]) == [each.positive for each in examples[:count]]
    assert {rule.clause for rule in learner.theory} == set(learner.clauses)
    assert set(parse_clauses(str(learner.theory))) == set(learner.clauses)
