"""The paper's algorithm as printed, negated conjunctions, abduction, and examples that nothing tells apart."""

import random

import pytest

from relprof.errors import InputError
from relprof.logic import Learner, induce, parse_clause, parse_clauses

SIX = {"generalize", "add clause", "positive exception", "add literals", "add negation", "negative exception"}


def test_the_paper_s_clause_is_its_example_and_then_what_two_have_in_common():
    learner = Learner(paper=True, infer_modes=False)
    learner.learn("likes(b1) :- title(b1, t), prolog(t, w), occ(w, 1), art(t, x), occ(x, 1), prolog(b1).")
    assert len(learner.clauses[0].body) == 6
    [revision] = learner.learn("likes(b2) :- title(b2, t), prolog(t, w), occ(w, 2), craft(t, x), prolog(b2).")
    assert revision.step == "generalize"
    assert learner.clauses == (parse_clause("likes(B) :- prolog(B), title(B, T), prolog(T, W), occ(W, range(1, 2))."),)


@pytest.mark.parametrize(
    ("theory", "text", "step"),
    [
        ("", "f(a) :- p(a), q(a). neg(f(b)) :- r(b). f(c) :- r(c), s(c).", "add clause"),
        ("", "neg(f(a)) :- p(a), q(a). f(b) :- p(b).", "positive exception"),
        ("f(X) :- p(X).", "f(a) :- p(a), q(a). neg(f(b)) :- p(b).", "add literals"),
        ("", "f(a) :- p(a). neg(f(b)) :- p(b), q(b).", "add negation"),
        ("", "f(a) :- p(a), q(a). f(b) :- p(b), r(b). neg(f(c)) :- p(c).", "negative exception"),
    ],
)
def test_the_paper_s_other_steps(theory, text, step):
    assert Learner(theory=theory, paper=True).learn_many(text)[-1].step == step


@pytest.mark.parametrize("own", [False, True])
def test_the_paper_s_theory_is_always_right_and_takes_no_other_step(trains, own):
    chance = random.Random(1)
    facts, examples = trains(lambda cars: chance.random() < 0.5, count=20, own=own)
    learner = Learner(facts, paper=True)
    for count, example in enumerate(examples, 1):
        assert {revision.step for revision in learner.learn(example)} <= SIX
        assert learner.predict(examples[:count]) == [each.positive for each in examples[:count]]
    assert learner.simplify() == []


@pytest.mark.parametrize("seed", range(3))
def test_no_car_is_both_long_and_closed(trains, seed):
    facts, examples = trains(lambda cars: not any(car["long"] and car["closed"] for car in cars), seed=seed)
    learner = Learner(facts, hidden=["weight"])
    induce(learner, examples)
    [clause] = learner.clauses
    [negation] = clause.body
    assert sorted(each.predicate for each in negation.literals) == ["closed", "has_car", "long"]


def abducing(**settings):
    background = "car(t1, a). closed(a). car(t2, b). closed(b). long(b)."
    theory = "east(T) :- car(T, C), closed(C), short(C)."
    return Learner(background, theory=theory, abducibles=["short"], **settings)


def test_a_missing_fact_is_assumed_and_the_clause_stays(tmp_path):
    learner = abducing()
    [revision] = learner.learn("east(t1)")
    assert (revision.step, list(map(str, revision.assumed))) == ("abduce", ["short(a)"])
    assert "short(a)" in str(revision)
    assert (learner.clauses, learner.exceptions) == (learner.given, ())
    learner.save(tmp_path / "saved.json")
    loaded = Learner.load(tmp_path / "saved.json")
    assert (loaded.assumed, loaded.theory) == (learner.assumed, learner.theory)
    learner.forget("east(t1)")
    assert (learner.assumed, learner.predict(["east(t1)"])) == ({}, [False])


def test_nothing_is_assumed_against_a_constraint():
    learner = abducing(constraints="false :- long(C), short(C).")
    assert [revision.step for revision in learner.learn_many("east(t1). east(t2).")] == ["abduce", "generalize"]


def test_assumptions_about_a_shared_object_must_agree():
    theory = parse_clauses("father(X) :- parent(X, _), male(X). mother(X) :- parent(X, _), female(X).")
    both = "false :- male(X), female(X)."
    learner = Learner("parent(a, b).", theory=theory, abducibles=["male", "female"], constraints=both)
    learner.learn_many("father(a). mother(a).")
    assert list(map(str, learner.assumed)) == ["father(a)"]


def test_a_constraint_is_a_denial():
    with pytest.raises(InputError, match="Write a constraint as"):
        abducing(constraints="short(a).")


@pytest.mark.parametrize(
    ("facts", "told"), [("p(a). p(b).", "have the same facts"), ("p(a). p(b). q(b).", "only a negation")]
)
def test_it_says_why_two_examples_cannot_be_told_apart(facts, told):
    learner = Learner(facts, max_negations=0)
    learner.learn_many("neg(f(b)). f(a).")
    [reason] = learner.inseparable()
    assert "f(a)" in reason
    assert told in reason
