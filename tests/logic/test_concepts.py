"""Planted concepts of many kinds are found with no bias file, and hold on unseen examples."""

import itertools
import random
from pathlib import Path

import pytest

from relprof.logic import Example, Learner, Literal, Task, induce, parse_clauses, score

FAMILY = Path(__file__).parents[2] / "examples" / "family"


def pairs(cars):
    return itertools.permutations(cars, 2)


RULES = {
    "one car": lambda cars: any(car["long"] and car["closed"] for car in cars),
    "a constant": lambda cars: any(car["colour"] == "red" and car["long"] for car in cars),
    "a threshold": lambda cars: any(car["weight"] > 6.5 and car["closed"] for car in cars),
    "an interval": lambda cars: any(4 <= car["weight"] <= 6 for car in cars),
    "a negation": lambda cars: any(car["long"] and not car["closed"] for car in cars),
    "no such car": lambda cars: not any(car["colour"] == "red" for car in cars),
    "two clauses": lambda cars: any((car["long"] and car["closed"]) or car["colour"] == "red" for car in cars),
    "a shared value": lambda cars: any(a["colour"] == b["colour"] for a, b in pairs(cars)),
    "a comparison": lambda cars: any(a["long"] and a["weight"] < b["weight"] for a, b in pairs(cars)),
}


def learned(facts, examples, **settings):
    """The learner after the first half, and its accuracy on the second."""
    learner, half = Learner(facts, **settings), len(examples) // 2
    induce(learner, examples[:half])
    return learner, score(learner, examples[half:]).accuracy


@pytest.mark.parametrize("own", [False, True], ids=["shared facts", "own facts"])
@pytest.mark.parametrize("rule", RULES)
def test_planted_rule(trains, rule, own):
    learner, accuracy = learned(*trains(RULES[rule], 160, own=own))
    assert accuracy >= 0.95, learner.theory
    assert len(learner.clauses) <= 2, learner.theory


def test_all_the_positives_may_come_first(trains):
    facts, examples = trains(RULES["two clauses"], 160)
    learner = Learner(facts)
    learner.learn_many(sorted(examples[:80], key=lambda example: not example.positive))
    assert score(learner, examples[80:]).accuracy >= 0.95


def test_numbers_may_be_ids(trains, in_swipl):
    def two_long_cars(cars):
        return sum(car["long"] for car in cars) >= 2

    facts, examples = trains(two_long_cars, 120, name=int, car_name=lambda train, place: 3 * train + place)
    learner, accuracy = learned(facts, examples)
    assert accuracy == 1
    assert learner.modes["has_car"] == ("object", "object")
    background = "\n".join(sorted(f"{fact}." for fact in facts))
    assert in_swipl([background, learner.to_prolog()], [e.atom for e in examples]) == [e.positive for e in examples]


def test_wrong_labels_are_tolerated(trains):
    facts, examples = trains(RULES["one car"], 240)
    noisy = [Example(e.atom, e.positive != (n % 10 == 3 and n < 120)) for n, e in enumerate(examples)]
    learner, accuracy = learned(facts, noisy, noise=0.1)
    assert (len(learner.clauses), accuracy) == (1, 1)
    assert len(learner.exceptions) == 12


@pytest.mark.parametrize(
    "relation",
    ["older(X, Y) :- X > Y.", " ".join(f"older({a}, {b})." for a in range(9) for b in range(a))],
    ids=["rule", "facts"],
)
def test_numbers_as_arguments_of_a_background_predicate(relation):
    chance = random.Random(0)
    age = {f"p{number}": chance.randrange(9) for number in range(60)}
    chosen = chance.sample(list(pairs(age)), 100)
    examples = [Example(Literal("senior", (a, b)), age[a] > age[b]) for a, b in chosen]
    learner, accuracy = learned([relation, *(Literal("age", each) for each in age.items())], examples)
    assert (len(learner.clauses), accuracy) == (1, 1), learner.theory


def test_a_target_of_three_arguments_with_a_constant_and_a_number():
    chance, facts, examples = random.Random(0), [], []
    for number in range(160):
        fragile, way, weight = chance.random() < 0.5, chance.choice(["air", "sea"]), chance.randint(1, 40)
        facts.append(Literal("fragile" if fragile else "sturdy", (f"p{number}",)))
        examples.append(Example(Literal("send", (f"p{number}", way, weight)), way == "air" and fragile and weight < 25))
    learner, accuracy = learned(facts, examples)
    assert accuracy >= 0.95
    assert [clause.head.args[1] for clause in learner.clauses] == ["air"]


def test_modes_are_worked_out_and_can_be_overridden(trains):
    facts, examples = trains(RULES["a constant"], 40)
    modes = learned(facts, examples)[0].modes
    assert (modes["colour"], modes["weight"]) == (("object", "constant"), ("object", "number"))
    learner, _ = learned(facts, examples, modes={"colour": ["object", "object"]}, hidden=["weight"], beam=1)
    assert learner.modes["colour"] == ("object", "object")
    assert "red" not in str(learner.theory)
    assert "weight" not in str(learner.clauses)


def test_a_positive_of_one_concept_is_no_negative_of_another():
    learner = Learner("red(a). round(a). red(b). round(c).")
    learner.learn_many("f(a). f(b). neg(f(c)). g(c). neg(g(b)).")
    assert learner.predict(["f(a)", "g(a)"]) == [True, True]


@pytest.mark.parametrize("seed", range(3))
def test_a_hierarchy_stays_right_in_any_order(seed, in_swipl):
    task = Task.read(FAMILY)
    examples = random.Random(seed).sample(task.examples, len(task.examples))
    learner = Learner(task.background, uses={"grandfather": ["father"], "aunt": ["sibling"]})
    learner.learn_many(examples)
    atoms, labels = [example.atom for example in examples], [example.positive for example in examples]
    assert learner.predict(atoms) == labels
    learner.simplify()
    assert not learner.exceptions
    assert in_swipl([task.background.text, learner.to_prolog()], atoms) == labels


def test_upper_concepts_use_lower_ones_and_prove_through_them():
    task = Task.read(FAMILY)
    learner = Learner(task.background, uses={"grandfather": ["father"]})
    induce(learner, task.examples)
    [proof] = learner.classify("grandfather(arthur, jack)").proofs
    assert [str(below.instance.head) for below in proof.below] == ["father(arthur, colin)"]


@pytest.mark.parametrize(
    ("father", "grandfather", "negative", "repaired"),
    [
        ("parent(X, Y)", "father(X, Y), parent(Y, Z)", "grandfather(beatrice, jack)", "father"),
        ("parent(X, Y), male(X)", "father(X, Y)", "grandfather(arthur, flora)", "grandfather"),
    ],
)
def test_the_clause_at_fault_is_the_one_repaired(father, grandfather, negative, repaired):
    theory = parse_clauses(f"father(X, Y) :- {father}. grandfather(X, Z) :- {grandfather}.")
    learner = Learner(FAMILY / "bk.pl", theory=theory)
    learner.learn_many("father(colin, jack). father(ivan, oscar). grandfather(arthur, jack). grandfather(edgar, liam).")
    [revision] = learner.learn(negative, False)
    assert [clause.head.predicate for clause in revision.added] == [repaired]
    assert learner.predict([negative, "grandfather(arthur, jack)", "father(flora, ivan)"]) == [False, True, False]
