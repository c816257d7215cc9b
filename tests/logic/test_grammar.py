import pickle

import pytest

from relprof.logic.grammar import MAX_LENGTH, MAX_NESTING, ClauseError, parse_clause, parse_clauses, parse_literal
from relprof.logic.terms import AtLeast, Interval, Literal, Not, Var

FIGURE_1 = """
likes(50147799) :-
  slot_title(50147799,slott), practic(slott,slottitlepractic),
  occ_1(slottitlepractic), occ_12(slottitlepractic),
  prolog(slott, slottitleprolog), occ_1(slottitleprolog),
  occ_12(slottitleprolog), slot_authors(50147799,slotau),
  l_sterling(slotau,slotauthorsl_sterling), occ_1(slotauthorsl_sterling),
  occ_12(slotauthorsl_sterling), slot_annotation(50147799, slotan),
  l_sterling(50147799), practic(50147799), prolog(50147799).
"""


def test_the_papers_figure_parses_with_positions():
    clause = parse_clause(FIGURE_1)
    assert clause.head == Literal("likes", (50147799,))
    assert len(clause.body) == 15
    assert clause.body[1] == Literal("practic", ("slott", "slottitlepractic"))
    assert clause.body[1].position == (3, 31)


def test_each_kind_of_literal():
    b, r = Var("B"), Var("R")
    assert parse_literal("occ(B, range(-inf, 2.5))") == Literal("occ", (b, Interval(high=2.5)))
    assert parse_literal("B =< -3") == Literal("=<", (b, -3))
    assert parse_literal(r"\+ (a, b)") == parse_literal("not((a, b))") == Not((Literal("a"), Literal("b")))
    assert parse_literal("at_least(3, R, (resembles(B, R), liked(R)))") == AtLeast(
        3, r, (Literal("resembles", (b, r)), Literal("liked", (r,)))
    )


def test_quotes_comments_and_other_scripts():
    text = "\ufeff% a comment\r\nby('O''Brien', \"O'Brien\", 'O\\'Brien', 'caf\\u00e9'). /* 100% */ море(Книга)"
    assert [clause.head for clause in parse_clauses(text)] == [
        Literal("by", ("O'Brien", "O'Brien", "O'Brien", "café")),
        Literal("море", (Var("Книга"),)),
    ]
    assert parse_clauses(" % nothing\n") == []


@pytest.mark.parametrize(
    ("text", "line", "column", "problem"),
    [
        ("likes(B) :-\n  tag(B, x) tag(B, y).", 2, 13, "Expected ',' or '.'"),
        ("likes(B) :- tag(B", 1, 18, "ends too soon"),
        ("likes(B) :- a(B); b(B).", 1, 17, "one clause for each"),
        ("likes(B) :- tag(B, f(x)).", 1, 20, "compound"),
        ("likes(B) :- Tag(B).", 1, 13, "is a variable"),
        ("likes(B) :- N <= 3.", 1, 15, "=<"),
        ("likes(B) :- tag(B, 'x).", 1, 20, "never closed"),
        (r"p('a\xd800\').", 1, 5, "escape"),
        ("p(range(3, 1)).", 1, 3, "smaller number first"),
        ("p :- at_least(R, 2, q(R)).", 1, 6, "Write a count"),
        ("p(1e999).", 1, 3, "too large"),
        (r"\+ p :- q.", 1, 1, "plain literal"),
        (":- halt.", 1, 1, "Expected a name"),
        ("p.\nq.", 2, 1, "found 2"),
        ("", 1, 1, "found none"),
    ],
)
def test_errors_say_where_and_why(text, line, column, problem):
    with pytest.raises(ClauseError, match=problem) as caught:
        parse_clause(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert str(pickle.loads(pickle.dumps(caught.value))).startswith(f"Line {line}, column {column}: ")


def test_limits():
    assert parse_clause("p :- " + "\\+ " * MAX_NESTING + "q").body
    for text in ("p :- " + "\\+ " * 5000 + "q", "p :- " + "(" * 5000 + "q" + ")" * 5000):
        with pytest.raises(ClauseError, match="nested"):
            parse_clause(text)
    with pytest.raises(ClauseError, match="limit"):
        parse_clause("p" * (MAX_LENGTH + 1))
