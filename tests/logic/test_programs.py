"""The search for whole programs. Plain swipl judges each on cases that it has not seen."""

import itertools
import random
from pathlib import Path

import pytest

from relprof.logic import Example, Learner, Literal, Task, Term, closed_world, induce, parse_clauses, read_examples
from relprof.logic.terms import literals_in

LISTS = Path(__file__).parents[2] / "examples" / "lists"
CHAIN = " ".join(f"parent({a}, {b})." for a, b in ["ab", "bc", "cd", "de", "ef", "bg", "gh", "xy"])


def learned(background, examples, **settings):
    learner = Learner(background, **settings)
    induce(learner, examples)
    return learner


def descent(parents):
    """The transitive closure."""
    pairs = set(parents)
    while more := {(a, d) for a, b in pairs for c, d in parents if b == c} - pairs:
        pairs |= more
    return pairs


def pairs_of(concept, true, things):
    return [Example(Literal(concept, pair), pair in true) for pair in itertools.product(things, repeat=2)]


@pytest.fixture(scope="module")
def ancestors():
    true = descent({tuple(each) for each in ["ab", "bc", "cd", "de", "ef", "bg", "gh", "xy"]})
    return learned(CHAIN, pairs_of("ancestor", true, "abcdefghxy"))


def test_recursion_is_tried_unasked_when_no_flat_theory_fits(ancestors, in_swipl):
    assert sorted(len(clause.body) for clause in ancestors.clauses) == [1, 2]
    circle = "parent(p, q). parent(q, r). parent(r, s). parent(s, q). parent(z, p)."
    asked = ["ancestor(z, s)", "ancestor(q, p)", "ancestor(p, napoleon)"]
    assert in_swipl([circle, ancestors.to_prolog()], asked) == [True, False, False]


def test_a_recursive_proof_goes_down_to_the_facts(ancestors):
    lines = str(ancestors.classify("ancestor(a, d)")).splitlines()
    assert [len(line) - len(line.lstrip()) for line in lines] == [0, 2, 4]


def test_a_recursive_theory_is_saved_and_revised(ancestors, tmp_path):
    ancestors.save(tmp_path / "saved.json")
    learner = Learner.load(tmp_path / "saved.json")
    assert learner.theory == ancestors.theory
    learner.add_background("parent(f, m). adopted(a, n).")
    assert learner.learn("ancestor(a, m)") == []
    assert [revision.step for revision in learner.learn("ancestor(a, n)")] == ["new program"]
    assert learner.predict(learner.examples) == [each.positive for each in learner.examples]


def test_an_exception_does_not_spread_by_recursion(in_swipl):
    theory = "ancestor(X, Y) :- parent(X, Y). ancestor(X, Y) :- parent(X, Z), ancestor(Z, Y)."
    learner = Learner(CHAIN, theory=theory)
    learner.add_examples("neg(ancestor(b, d)).")
    asked = ["ancestor(b, d)", "ancestor(a, d)"]
    assert in_swipl([CHAIN, learner.to_prolog()], asked) == learner.predict(asked) == [False, True]


def test_a_result_is_built_from_that_of_the_recursive_call(in_swipl):
    task = Task.read(LISTS)
    learner = learned(task.background, task.examples, bias=task.bias)
    asked = ["total([3, 3, 3, 3, 3, 3, 3], 21)", "total([], 0)", "total([4, 4], 4)", "(total([1, 2, 3], N), N == 6)"]
    assert in_swipl([task.background.text, learner.to_prolog()], asked) == [True, True, False, True]


def test_a_recursive_clause_may_have_a_condition():
    chance = random.Random(1)
    lists = [[chance.choice([2, 4, 6, 8, 8, 6, 3]) for _ in range(chance.randint(1, 9))] for _ in range(90)]
    cases = [Example(Literal("f", (Term(str(each)),)), 3 not in each) for each in lists]
    bias = """enable_recursion. head_pred(f, 1). body_pred(empty, 1). body_pred(head, 2). body_pred(tail, 2).
        body_pred(even, 1). direction(head, (in, out)). direction(tail, (in, out)). direction(even, (in,))."""
    learner = learned(f"{(LISTS / 'bk.pl').read_text()} even(X) :- 0 is X mod 2.", cases, bias=bias)
    assert learner.predict([f"f({[10] * 20})", f"f({[10] * 20 + [5]})"]) == [True, False]


def test_an_invented_predicate_stands_for_either_parent(in_swipl, tmp_path):
    chance, people = random.Random(2), [f"p{n}" for n in range(16)]
    links = [(kind, chance.choice(people[:n]), people[n]) for n in range(2, 16) for kind in ("mother", "father")]
    facts = " ".join(f"{kind}({a}, {b})." for kind, a, b in sorted(links))
    true = {(a, d) for _, a, b in links for _, c, d in links if b == c}
    bias = "enable_pi. head_pred(grand, 2). body_pred(mother, 2). body_pred(father, 2)."
    learner = learned(facts, pairs_of("grand", true, people), bias=bias)
    assert sorted(clause.head.predicate for clause in learner.clauses) == ["grand", "grand_1", "grand_1"]
    other = "mother(u, v). father(v, w)."
    assert in_swipl([other, learner.to_prolog()], ["grand(u, w)", "grand(u, v)"]) == [True, False]
    learner.save(tmp_path / "saved.json")
    assert Learner.load(tmp_path / "saved.json").theory == learner.theory


def test_two_variables_may_be_one_object(in_swipl):
    """Under Object Identity alone this takes a clause for each way in which the four terms coincide."""
    chance, things = random.Random(3), "abcdefghi"
    edges = {pair for pair in itertools.product(things, repeat=2) if chance.random() < 0.16}
    facts = " ".join(f"edge({a}, {b})." for a, b in sorted(edges))
    true = {(a, f) for a, b in edges for c, d in edges for e, f in edges if (b, d) == (c, e)}
    examples = pairs_of("walk", true, things)
    learner = learned(facts, examples)
    [clause] = learner.clauses
    assert [goal.predicate for goal in clause.body if goal.predicate != "may_equal"] == ["edge"] * 3
    assert in_swipl([facts, learner.to_prolog()], [each.atom for each in examples]) == [e.positive for e in examples]


def test_with_a_bias_learning_is_still_one_example_at_a_time(trains):
    facts, examples = trains(lambda cars: any(car["long"] and car["closed"] for car in cars), count=25)
    bias = "head_pred(east, 1). body_pred(has_car, 2). body_pred(long, 1). body_pred(closed, 1)."
    learner = Learner(facts, bias=bias)
    for count, example in enumerate(examples, 1):
        learner.learn(example)
        assert learner.predict(examples[:count]) == [each.positive for each in examples[:count]]


def test_wrong_labels_with_a_bias(trains):
    chance = random.Random(5)
    facts, examples = trains(lambda cars: any(c["colour"] == "red" for c in cars) != (chance.random() < 0.1), 120)
    bias = ":- modeh(1, east(+t)). :- modeb(*, has_car(+t, -c)). :- modeb(1, colour(+c, #k)). :- modeb(1, long(+c))."
    strongest = learned(facts, examples, bias=bias, noise=0.1, effort=3_000_000).theory[0]
    assert [strongest.clause] == parse_clauses("east(A) :- has_car(A, B), colour(B, red).")


def test_small_integer_ids_are_not_the_quantities_that_they_overlap():
    levels = dict(enumerate([1, 3, 2, 4, 0, 2, 3, 1], 1))
    facts = [f"level({n}, {level}). does({n}, {'fill' if n % 2 else 'wait'})." for n, level in levels.items()]
    facts += [f"after({n}, {n + 1})." for n in range(5)]
    examples = [
        Example(Literal("next", (n, value)), value == (5 if n % 2 else level - 1))
        for n, level in levels.items()
        for value in range(6)
    ]
    learner = learned(facts, examples)
    assert learner.modes["level"] == ("object", "number")
    assert (len(learner.clauses), learner.exceptions) == (2, ())


def test_a_closed_world_has_every_other_pair_as_a_negative():
    positives = [Example(Literal("grand", ("a", "c")))]
    negatives = closed_world(Learner("parent(a, b). parent(b, c). age(a, 70)."), positives)
    assert {each.atom.args for each in negatives} == set(itertools.product("abc", repeat=2)) - {("a", "c")}


def test_when_the_time_is_up_the_theory_stays_and_says_so():
    learner = Learner("red(a). blue(b).")
    learner.learn_many("f(a). neg(f(c)).")
    [revision] = learner.learn_many(["f(b)"], seconds=0)
    assert (revision.cause, len(learner.clauses)) == ("time", 1)
    learner.simplify()
    assert learner.exceptions == ()


def test_a_filter_builds_in_some_calls_and_passes_on_in_the_others():
    chance = random.Random(0)
    lists = [[chance.randint(1, 9) for _ in range(chance.randint(2, 7))] for _ in range(14)]
    cases = [(each, [n for n in each if n % 2 == 0]) for each in lists]
    examples = [f"evens({given}, {kept})." for given, kept in cases]
    examples += [f"neg(evens({given}, {kept[1:]}))." for given, kept in cases if kept]
    examples += [f"neg(evens({given}, {given}))." for given, kept in cases if kept != given]
    background = (
        "empty([]). head([H|_], H). tail([_|T], T). cons(H, T, [H|T]). even(X) :- X mod 2 =:= 0. odd(X) :- \\+ even(X)."
    )
    modes = "evens(+l, -l) empty(-l) head(+l, -e) tail(+l, -l) cons(+e, +l, -l) even(+e) odd(+e)".replace(") ", ")|")
    bias = ":- modeh(1, evens(+l, -l)). " + " ".join(f":- modeb(1, {mode})." for mode in modes.split("|"))
    learner = learned(background, read_examples("\n".join(examples)), bias=bias)
    assert learner.predict(["evens([11, 12, 14, 15], [12, 14])", "evens([11, 12], [11, 12])"]) == [True, False]


def test_a_target_with_a_library_s_name_is_learned_not_borrowed():
    bias = ":- modeh(1, last(+l, -e)). :- modeb(1, last(+l, -e))."
    assert Learner("p(a).", bias=bias).predicates == [("p", 1)]


@pytest.mark.parametrize("recursion", [True, False])
def test_recursion_can_be_asked_for_or_forbidden(recursion):
    true = descent({tuple(each) for each in ["ab", "bc", "cd", "de", "ef", "bg", "gh", "xy"]})
    examples = pairs_of("ancestor", true, "abcdefghxy")
    learner = learned(CHAIN, examples, recursion=recursion, noise=0.05, effort=6_000_000)
    assert any(goal.predicate == "ancestor" for rule in learner.theory for goal in literals_in(*rule.body)) == recursion
