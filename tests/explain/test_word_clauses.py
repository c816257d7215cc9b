import pytest

from relprof import Catalog
from relprof.explain.word_clauses import Reading, conditions
from relprof.logic.starter import read_starter

CATALOG = Catalog(
    [
        {
            "id": "1",
            "title": "Sea Stories (Tides, #1)",
            "writers": ["Ann O'Day"],
            "plot": "Stories of ships",
            "tags": ["sea"],
        },
        {"id": "2", "title": "Shipping", "writers": [], "plot": "A story of ships", "tags": ["sci-fi"]},
    ],
    slots={"title": "text", "writers": "names", "plot": "text", "tags": "tags"},
)


def clause(body):
    return read_starter(f"likes(B) :- {body}.", CATALOG).clauses[0]


@pytest.mark.parametrize(
    ("body", "english"),
    [
        (r"ship(B), \+ sci_fi(B)", "mentions “ships” and is not tagged “sci-fi”"),
        (r"ship(B), \+ tide(B), stori(B)", "mentions “ships” and “stories” and does not mention “tides”"),
        ("sea(B)", "has “sea” in its text or tags"),
        ("ann_o_day(B)", "has “Ann O'Day” among its writers"),
        ("slot_series(B, S), tide(B)", "mentions “tides”"),
        ("slot_series(B, S), tides(S, _)", "is in the series Tides"),
        ("slot_plot(B, S), ship(S, W), occ(W, range(2, inf))", "has “ships” in its plot at least twice"),
        ("slot_plot(B, S), ship(S, W), occ(W, range(-inf, 2))", "has “ships” in its plot once or twice"),
        (r"\+ (slot_plot(B, S), ship(S, W), occ(W, 3))", "does not have “ships” in its plot exactly 3 times"),
        (r"\+ (ship(B), sci_fi(B))", "is not one that (mentions “ships” and is tagged “sci-fi”)"),
    ],
)
def test_readings(body, english):
    assert Reading(CATALOG).of(clause(body).body) == english


def test_an_items_own_spelling():
    body = clause("slot_title(B, S), ship(S, _), stori(B)").body
    assert Reading(CATALOG, 1).of(body) == "has “Shipping” in its title and mentions “story”"
    assert Reading(CATALOG, 1).words(body) == ("Shipping", "story")


def test_conditions_can_be_checked_and_denied_one_by_one():
    parts = conditions(clause(r"slot_plot(B, S), ship(S, W), sci_fi(B), occ(W, 2), \+ stori(S, _)"))
    assert [Reading(CATALOG, 0).denied(part) for part in parts] == [
        "is not tagged “sci-fi”",
        "does not have “ships” in its plot exactly twice",
        "has “Stories” in its plot",
    ]
