import math
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relprof.errors import InputError
from relprof.logic import engine
from relprof.logic.grammar import parse_clause, parse_literal
from relprof.logic.terms import (
    COMPARISONS,
    AtLeast,
    Clause,
    Interval,
    Literal,
    Not,
    Var,
    compound,
    from_wire,
    literals_in,
    to_wire,
)

SCRATCHPAD = str(Path(__file__).with_name("scratchpad"))

names = st.text(max_size=6) | st.sampled_from(["range", "inf", "not", "at_least", "halt", "v", "книга", "Élan", "[]"])
variables = st.sampled_from(["A", "B", "Word", "_", "_Kept"]).map(Var)
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
intervals = st.lists(numbers | st.sampled_from([-math.inf, math.inf]), min_size=2, max_size=2).map(sorted)
arguments = names | variables | numbers | intervals.map(lambda ends: Interval(*ends))
literals = st.builds(Literal, names, st.lists(arguments, max_size=3))
comparisons = st.builds(Literal, st.sampled_from(COMPARISONS), st.tuples(variables, numbers))
goals = st.recursive(
    literals | comparisons,
    lambda inner: (
        st.builds(Not, st.lists(inner, min_size=1, max_size=2))
        | st.builds(AtLeast, st.integers(1, 9), variables, st.lists(inner, min_size=1, max_size=2))
    ),
    max_leaves=4,
)
clauses = st.builds(Clause, literals, st.lists(goals, max_size=3))


@settings(max_examples=120, derandomize=True, deadline=None)
@given(clauses)
def test_a_clause_survives_both_of_its_spellings(clause):
    parsed = parse_clause(str(clause))
    assert (parsed.head, parsed.body) == (clause.head, clause.body)
    assert from_wire(engine.ask(SCRATCHPAD, compound("echo", clause))) == clause
    assert engine.ask(SCRATCHPAD, compound("read", str(clause))) == len(clause.variables)  # Prolog reads it too


def test_the_wire_form():
    clause = parse_clause(r"p(B) :- q(B, _, _), \+ r(B, 'a b'), at_least(2, R, s(R, range(1, inf))), B >= 1.5.")
    assert to_wire(clause) == (
        "clause(lit('p',[v(0)]),[lit('q',[v(0),v(1),v(2)]),not([lit('r',[v(0),'a b'])]),"
        "at_least(2,v(3),[lit('s',[v(3),range(1,inf)])]),lit('>=',[v(0),1.5])])"
    )
    assert clause.variables == [Var("B"), Var("_"), Var("_"), Var("R")]
    assert [literal.predicate for literal in literals_in(*clause.body)] == ["q", "r", "s", ">="]


def test_clauses_are_equal_up_to_variable_names():
    clause = parse_clause("p(X) :- q(X, Y).")
    assert {clause, parse_clause("p(A) :-\n q(A, _)"), pickle.loads(pickle.dumps(clause))} == {clause}
    assert clause != parse_clause("p(X) :- q(X, X).")
    assert str(clause.without_singletons()) == "p(X) :- q(X, _)."


def test_a_counted_variable_takes_no_value():
    goal = parse_literal("at_least(2, R, near(B, R))")
    assert str(goal.substitute({Var("B"): "7", Var("R"): "8"})) == "at_least(2, R, near('7', R))"
    assert str(goal.substitute({Var("R"): Var("Other")})) == "at_least(2, Other, near(B, Other))"


def test_control_characters_never_reach_a_terminal():
    assert str(Literal("tag", ("\x1b[2J\n",))) == r"tag('\x1b\[2J\xa\')"


def test_not_a_number_is_refused():
    with pytest.raises(InputError, match="nan"):
        to_wire(math.nan)
