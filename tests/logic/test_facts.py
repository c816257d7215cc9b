import pytest

from relprof import Catalog
from relprof.logic import facts
from relprof.logic.grammar import parse_clause

BOOK = {"id": "7", "title": "Practical Prolog", "authors": ["Leon Sterling"], "annotation": "Prolog, and more Prolog."}


def test_a_book_becomes_the_papers_facts():
    found = {str(facts.bare(fact)) for fact in facts.describe(Catalog([BOOK]), 0, unique=True).facts}
    assert found == {
        *(f"slot_{slot}('7', '7:{slot}')" for slot in ("title", "authors", "annotation", "series")),
        *("practic('7')", "practic('7:title', '7:title:practic')", "occ('7:title:practic', 1)"),
        *("prolog('7')", "prolog('7:title', '7:title:prolog')", "occ('7:title:prolog', 1)"),
        *("prolog('7:annotation', '7:annotation:prolog')", "occ('7:annotation:prolog', 2)"),
        *("leon_sterling('7')", "leon_sterling('7:authors', '7:authors:leon_sterling')"),
        "occ('7:authors:leon_sterling', 1)",
    }


def test_only_the_columns_asked_for():
    catalog = Catalog([BOOK])
    described = facts.describe(catalog, 0, facts.columns_of(catalog, "practic", "unheard"))
    assert facts.terms_in(described.facts) == ["practic"]


def test_no_object_shares_the_items_name():
    described = facts.describe(Catalog([BOOK | {"id": "s0"}]), 0)
    assert all(len(set(fact.args)) == len(fact.args) for fact in described.facts)


@pytest.mark.parametrize("stem", ["shell", "halt", "length", "atom", "member", "mod", "occ", "likes", "w_halt"])
def test_a_stem_that_clashes_keeps_its_prefix(stem):
    assert str(facts.shown(parse_clause(f"likes(X) :- w_{stem}(X)."))) == f"likes(B) :- w_{stem}(B)."


def test_other_stems_are_bare_and_variables_are_named_by_role():
    clause = parse_clause(r"likes(A) :- slot_title(A, B), w_sea(B, C), occ(C, 2), w_null(B, D), \+ w_w_b_yeats(A).")
    assert (
        str(facts.shown(clause)) == r"likes(B) :- slot_title(B, S), sea(S, W), occ(W, 2), null(S, _), \+ w_b_yeats(B)."
    )
