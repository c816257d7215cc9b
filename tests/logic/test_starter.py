import pytest

from relprof import Catalog
from relprof.logic.grammar import ClauseError, parse_clause
from relprof.logic.starter import read_starter

CATALOG = Catalog(
    [
        {"id": "1", "title": "Dragons at Length", "authors": ["W. B. Yeats"]},
        {"id": "2", "title": "Sea", "authors": ["B. Yeats"]},
    ]
)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("dragon(B), w_dragon(B), dragons(B)", "w_dragon(B), w_dragon(B), w_dragon(B)"),
        ("length(B), w_length(B)", "w_length(B), w_length(B)"),
        ("w_b_yeats(B), b_yeats(B)", "w_w_b_yeats(B), w_b_yeats(B)"),
        ("slot_title(B, T), sea(T, W), occ_12(W)", "slot_title(B, T), w_sea(T, W), occ(W, range(1, 2))"),
    ],
)
def test_every_spelling_of_a_word(written, meant):
    assert read_starter(f"likes(B) :- {written}.", CATALOG).clauses == (parse_clause(f"likes(B) :- {meant}."),)


def test_facts_give_verdicts_on_single_items():
    assert read_starter("likes(1). dislikes('2').", CATALOG).verdicts == {0: True, 1: False}


@pytest.mark.parametrize(
    ("text", "column", "problem"),
    [
        ("likes(B) :- dragoon(B).", 13, "Did you mean 'dragon'"),
        ("likes(B) :- slot_author(B, A).", 13, "slot_authors"),
        ("likes(B) :- sea(Other).", 13, "must be the item"),
        ("likes(B) :- sea(B, W).", 13, "must be a slot"),
        ("likes(B) :- sea(B, W, X).", 13, "3 arguments"),
        ("likes(B) :- occ(B, 1).", 13, "must be a word"),
        ("likes(B) :- slot_title(B, t).", 13, "new variable"),
        ("likes(B) :- N > 1.", 13, "can be compared"),
        ("likes(B) :- at_least(2, X, sea(X)).", 13, "at_least"),
        ("likes(B) :- slot_title(B, S), slot_title(B, T).", 31, "only one"),
        ("likes(B) :- shell(B).", 13, "No item has"),
        ("dislikes(B) :- sea(B).", 1, "must be likes"),
        ("likes(3).", 1, "no item with the id '3'"),
    ],
)
def test_a_clause_that_could_never_match_is_refused(text, column, problem):
    with pytest.raises(ClauseError, match=problem) as caught:
        read_starter(text, CATALOG)
    assert caught.value.column == column
