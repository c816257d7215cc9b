"""The prover against an oracle that tries every substitution."""

import itertools
import random

from relprof.logic import Clause, Example, Interval, Learner, Literal, Var
from relprof.logic.export import program
from relprof.logic.terms import Not
from relprof.logic.theory import subsumes

OBJECTS = ["t", "a", "b", "c", 1, 2]
ARITIES = {"p": 1, "q": 2, "r": 2}
TERMS = [Var("T"), Var("T"), Var("X"), Var("X"), Var("Y"), Var("Z"), "a", 1, Interval(2, 5)]


def random_literals(chance, terms, count):
    names = chance.choices(list(ARITIES), k=count)
    return tuple(Literal(name, tuple(chance.choices(terms, k=ARITIES[name]))) for name in names)


def is_among(literal, facts):
    def fits(term, value):
        return not isinstance(value, str) and value in term if isinstance(term, Interval) else term == value

    return any(f.predicate == literal.predicate and all(map(fits, literal.args, f.args)) for f in facts)


def oracle(clause, facts):
    positive = [goal for goal in clause.body if isinstance(goal, Literal)]
    terms = {term for literal in (clause.head, *positive) for term in literal.args}
    variables = [term for term in terms if isinstance(term, Var)]
    for values in itertools.product(OBJECTS, repeat=len(variables)):
        symbols = [term for term in (*values, *terms) if isinstance(term, str)]
        instance = clause.substitute(dict(zip(variables, values, strict=True)))
        if instance.head.args == ("t",) and len(symbols) == len(set(symbols)):
            negated = [goal.literals[0] for goal in instance.body if isinstance(goal, Not)]
            if all(is_among(goal, facts) for goal in instance.body if isinstance(goal, Literal)) and not any(
                is_among(literal, facts) for literal in negated
            ):
                return True
    return False


def cases(count, negations):
    chance = random.Random(1)
    for _ in range(count):
        head, body = Literal("f", (Var("T"),)), random_literals(chance, TERMS, chance.randint(1, 3))
        bound = [Var("T"), *(term for literal in body for term in literal.args if isinstance(term, Var))]
        negated = [Not(random_literals(chance, bound, 1))] if negations and chance.random() < 0.4 else []
        yield Clause(head, (*body, *negated)), random_literals(chance, OBJECTS, 25)


def test_subsumption():
    pairs = list(cases(300, negations=False))
    expected = [oracle(clause, facts) for clause, facts in pairs]
    assert [subsumes(clause, Clause(Literal("f", ("t",)), facts)) for clause, facts in pairs] == expected
    assert 50 < sum(expected) < 250


def test_own_passing_and_shared_facts_all_agree_with_it():
    for clause, facts in cases(100, negations=True):
        expected, example = oracle(clause, facts), Example(Literal("f", ("t",)), True, facts)
        assert Learner(facts, theory=[clause]).predict([example.atom]) == [expected], clause
        learner = Learner(theory=[clause])
        assert learner.predict([example]) == [expected], clause
        learner.restore([example], [clause])
        assert bool(learner.theory[0].positives) == expected, clause


def test_so_does_the_exported_program(in_swipl):
    def renamed(goal, number):
        if isinstance(goal, Not):
            return Not(tuple(renamed(each, number) for each in goal.literals))
        return Literal(f"{goal.predicate}{number}", goal.args)

    pairs = list(cases(100, negations=True))
    text = program(
        [Clause(renamed(c.head, n), tuple(renamed(goal, n) for goal in c.body)) for n, (c, _) in enumerate(pairs)],
        background=[renamed(fact, n) for n, (_, facts) in enumerate(pairs) for fact in facts],
    )
    assert in_swipl([text], [f"f{n}(t)" for n in range(len(pairs))]) == [oracle(*pair) for pair in pairs]
