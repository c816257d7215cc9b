import pytest

import relprof

BOOKS = [
    ("Mort (Discworld, #4)", "Terry Pratchett", "Death takes an apprentice.", "to-read"),
    ("Small Gods", "Terry Pratchett", "A tortoise is a god.", "to-read"),
    ("Nation", "Terry Pratchett", "A wave.", "to-read"),
    ("Sail", "Ann", "Whales and harpoons at sea.", "to-read|nautical"),
    ("Oil", "Bob", "Harpooning a whale.", "to-read"),
    ("Mast", "Cy", "Ropes.", "to-read|nautical"),
    ("Drizzle", "Di", "Rain.", "to-read"),
    ("Damp", "Di", "Fog.", "to-read"),
    ("Fans' guide (Discworld, #50)", "Ed", "Maps.", "to-read"),
    ("Alone", "Flo", "Hermits.", ""),
]


@pytest.fixture
def profile():
    slots = "title", "authors", "annotation", "tags"
    catalog = relprof.Catalog([dict(zip(slots, book, strict=True), id=book[0].split()[0]) for book in BOOKS])
    profile = relprof.Profile(catalog, relprof.learner("rocchio", slot_weights={"tags": 0.1}))
    profile.rate_many({"Small": 4, "Mort": 5, "Sail": 5, "Drizzle": 1})
    return profile


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ("Nation", "By Terry Pratchett: you gave Mort 5 stars and Small Gods 4 stars."),
        ("Mast", "Tagged “nautical”: you gave Sail 5 stars."),
        ("Damp", "By Di: you gave Drizzle 1 star."),
        ("Fans'", "In the series Discworld: you gave Mort 5 stars."),
        ("Alone", "It has nothing telling in common with what you liked."),
    ],
)
def test_reasons(profile, item, reason):
    assert profile.explain(item).reason == reason


def test_a_shelf_such_as_to_read_counts_but_is_no_reason(profile):
    profile.unrate("Drizzle")
    explanation = profile.explain("Oil")
    assert [part.text for part in explanation.parts if part.kind == "rest" and part.value > 0] == ["1 other word"]
    assert explanation.reason == "Shares “whale” and “Harpooning” with Sail, which you gave 5 stars."


def test_a_recommendation_says_what_speaks_for_it_even_if_it_is_no_like(profile):
    profile.catalog.add({"id": "Mixed", "title": "Mixed", "authors": ["Di"], "annotation": "A tortoise."})
    (found,) = profile.recommend(candidates=["Mixed"])
    assert not found.explanation.liked
    assert found.explanation.reason == "Shares “tortoise” with Small Gods, which you gave 4 stars."
    profile.mark_read(["Mixed"])
    assert profile.explain("Mixed").reason == "By Di: you gave Drizzle 1 star."


def test_no_ratings(profile):
    assert relprof.Profile(profile.catalog, "bayes").explain("Oil").reason == "You have rated nothing yet."
