import pytest

from relprof import Catalog
from relprof.store.matched import match_ratings

ISBN = "0306406152"
BOOKS = [
    {"id": "1", "title": "The Salt Road (Harbour, #1)", "authors": "J.K. Lée", "goodreads_id": "3"},
    {"id": "2", "title": "Winter & Fog", "authors": "Bo Ray|Cy Tan", "isbn": ISBN},
    {"id": "3", "title": "Poems", "authors": "Dee Fox", "year": 1990},
    {"id": "4", "title": "Poems", "authors": "Dee Fox", "year": 2001},
    {"id": "5", "title": "Tide (Tide, #2)", "authors": "Eve Orr"},
    {"id": "6", "title": "Learning C", "authors": "Eve Orr"},
    {"id": "7", "title": "Война и мир", "authors": "Лев Толстой"},
]


def matched(**row):
    ((_, item, _, _),) = match_ratings(Catalog(BOOKS), [{"user": "ann", "rating": 5, **row}])
    return item


@pytest.mark.parametrize(
    ("row", "item"),
    [
        ({"item_id": 3}, "3"),
        ({"item_id": 1, "title": "The Salt Rod"}, "1"),
        ({"goodreads_id": 3, "title": "La route du sel"}, "1"),
        ({"isbn": "978-0-306-40615-7"}, "2"),
        ({"title": "salt road", "author": "Lee, J. K."}, "1"),
        ({"title": "The Salt Road: A Novel (Harbour Trilogy #1)", "author": "JK Lee"}, "1"),
        ({"title": "Winter and Fog (Penguin Classics)", "author": "Cy Tan"}, "2"),
        ({"title": "Winter & Fog"}, "2"),
        ({"title": "Salt Road, The", "author": "Joanne K. Lee"}, "1"),
        ({"book": "Winter & Fog"}, "2"),
        ({"title": "Poems", "author": "Dee Fox", "year": 2001}, "4"),
        ({"id": 4, "title": "Poems", "author": "Dee Fox"}, "4"),
        ({"id": 1, "title": "Winter & Fog", "author": "Bo Ray"}, "2"),
        ({"item_id": 1, "title": "Winter & Fog", "author": "Bo Ray"}, "2"),
        ({"title": "ВОЙНА И МИР", "author": "Лев Толстой"}, "7"),
    ],
)
def test_matches(row, item):
    assert matched(**row) == item


@pytest.mark.parametrize(
    "row",
    [
        {"item_id": "01"},
        {"item_id": 1, "title": "Another Book"},
        {"goodreads_id": 2},
        {"isbn": ISBN, "title": "Another Book", "author": "Al Other"},
        {"title": "Winter & Fog", "author": "Al Other"},
        {"title": "Winter & Fog", "author": ""},
        {"title": "The Salt Road: Secret History", "author": "J.K. Lée"},
        {"title": "The Salt Sea (Harbour, #2)", "author": "J.K. Lée"},
        {"title": "Poems", "author": "Dee Fox"},
        {"title": "Poems"},
        {"title": "Tide (Tide, #3)", "author": "Eve Orr"},
        {"title": "Tide", "author": "Eve Orr"},
        {"title": "Learning C++", "author": "Eve Orr"},
        {"title": "Анна Каренина", "author": "Лев Толстой"},
    ],
)
def test_doubtful_matches_are_not_made(row):
    assert matched(**row) not in {book["id"] for book in BOOKS}


def test_an_unknown_book_becomes_a_private_item_for_each_reader():
    catalog = Catalog(BOOKS)
    rows = [
        {"user": "ann", "title": "New (Dawn, #1)", "author": "Al Other", "rating": 5},
        {"user": "bo", "title": "NEW", "author": "Other, Al", "rating": 1},
        {"user": "bo", "title": "Poems", "author": "Dee Fox", "rating": None},
    ]
    ratings = match_ratings(catalog, rows)
    new, bos, poems = (item.id for item in ratings.new_items)
    assert list(ratings) == [("ann", new, 5, None), ("bo", bos, 1, None)]
    assert (ratings.unrated(), ratings.doubtful) == ([("bo", poems)], ["Poems"])
    assert (catalog[new].authors, catalog[new].series) == (("Al Other",), ("Dawn",))
    assert not (catalog.offered | catalog.public)[catalog.row(new)]
    again = match_ratings(catalog, rows)
    assert (list(again), again.new_items) == (list(ratings), [])
