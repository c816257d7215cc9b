import json
import sqlite3
from contextlib import closing

import pytest

import relprof
from relprof.errors import InputError
from relprof.store.importing import import_items, import_ratings

BOOKS = [
    {"id": "1", "goodreads_id": "3", "title": "Salt Road", "authors": "Ann Lee", "description": "A storm at sea."},
    {"id": "2", "title": "Winter Orchard", "authors": "Bo Ray", "description": "Apples fall late."},
    {"id": "3", "title": "Night Ferry", "authors": "Ann Lee", "description": "A storm and a ferry."},
    {"id": "4", "title": "Old Moon", "authors": "Eve Orr", "description": "A long wait."},
]
EXPORT = [
    dict(zip(("Book Id", "Title", "Author", "My Rating", "Exclusive Shelf"), row, strict=True))
    for row in [
        (3, "Salt Road", "Ann Lee", 5, "read"),
        (70, "Winter Orchard", "Bo Ray", 2, "read"),
        (2, "Not Stocked", "Ann Lee", 4, "read"),
        (71, "Old Moon", "Eve Orr", 0, "read"),
        (72, "Night Ferry", "Ann Lee", 0, "to-read"),
    ]
]


@pytest.fixture
def empty(tmp_path):
    with relprof.open(tmp_path / "books.db") as store:
        store.configure(learner="rocchio")
        yield store


@pytest.fixture
def stocked(empty):
    import_items(empty, BOOKS)
    return empty


def dump(store):
    with closing(sqlite3.connect(store.path)) as connection:
        return list(connection.iterdump())


def offered_to(store, reader):
    return {found.item.id for found in store.profile(reader).recommend(10)}


def test_a_goodreads_export(stocked):
    report = import_ratings(stocked, EXPORT, user="me")
    assert stocked.profile("me").ratings == {"1": 5, "2": 2, "private:me:goodreads:2": 4}
    assert offered_to(stocked, "me") == {"3"}
    stocked.profile("other").rate("1", 5)
    assert offered_to(stocked, "other") == {"2", "3", "4"}
    facts = json.loads(report.to_json())
    assert facts["matched"] == {"title and author": 2, "Goodreads id": 1}
    assert (facts["new_items"], facts["unrated"], facts["unread"], facts["ratings"]["added"]) == (
        ["Not Stocked"],
        1,
        1,
        3,
    )
    assert "Scale: 1 to 5, as the format has it." in str(report)


def test_importing_twice_changes_nothing(stocked):
    import_ratings(stocked, EXPORT, user="me")
    before = dump(stocked)
    assert import_items(stocked, BOOKS).unchanged == 4
    assert import_ratings(stocked, EXPORT, user="me").ratings.unchanged == 3
    assert dump(stocked) == before


def test_ratings_may_come_before_the_catalogue(empty):
    import_ratings(empty, EXPORT, user="me")
    import_ratings(empty, [{"user": "bo", "item": 3, "rating": 5}])
    assert import_items(empty, BOOKS).adopted == 5  # with the one to read
    assert empty.profile("me").ratings == {"1": 5, "2": 2, "private:me:goodreads:2": 4}
    assert (offered_to(empty, "me"), empty.profile("bo").ratings) == ({"3"}, {"3": 5})
    assert set(empty.catalog.ids) == {"1", "2", "3", "4", "private:me:goodreads:2"}
    assert import_ratings(empty, EXPORT, user="me").ratings.unchanged == 3


def test_a_failed_import_changes_nothing(stocked):
    import_ratings(stocked, [{"user": "me", "item": 1, "rating": 9}])
    before = dump(stocked)
    with pytest.raises(InputError, match="rates from 1 to 10"):  # found only after the unknown book was added
        import_ratings(stocked, EXPORT, user="me")
    with pytest.raises(InputError, match="row 3: duplicate id"):
        import_items(stocked, [{"id": n, "title": "New"} for n in (8, 9, 8)])
    with pytest.raises(InputError, match=r"no ratings that can be used \(line 1"):
        import_ratings(stocked, [{"user": "bo", "item": 1, "rating": "good"}], skip_bad=True)
    assert dump(stocked) == before
    assert len(stocked.catalog) == 4


def test_skipped_rows_are_reported(stocked):
    rows = [{"user": "bo", "item": 1, "rating": "good"}, {"user": "bo", "item": 2, "rating": 5}]
    assert "line 1: the rating 'good' is not a number" in str(import_ratings(stocked, rows, skip_bad=True))
    assert stocked.profile("bo").ratings == {"2": 5}


def test_a_correction_keeps_the_columns_it_lacks(stocked):
    assert import_items(stocked, [{"id": 1, "title": "The Salt Road"}]).corrected == 1
    assert (stocked.catalog["1"].title, stocked.catalog["1"].annotation) == ("The Salt Road", "A storm at sea.")


def test_another_catalogue_cannot_take_over_an_id_unasked(stocked):
    other = [{"id": 1, "title": "Twilight Garden", "authors": "Al Other"}]
    with pytest.raises(InputError, match=r"row 1: the id '1' is 'Salt Road' by Ann Lee in the store.*--replace"):
        import_items(stocked, other)
    import_items(stocked, other, replace=True)
    assert stocked.catalog["1"].to_dict() == {"id": "1", "title": "Twilight Garden", "authors": ("Al Other",)}


def test_an_export_as_items_adds_only_the_books_that_are_new(stocked):
    import_ratings(stocked, EXPORT, user="me")
    assert import_items(stocked, EXPORT).matched == 4
    assert (len(stocked.catalog), stocked.catalog.status("goodreads:2")) == (5, "offered")


def test_purchases_are_events_that_never_replace_a_rating(stocked):
    import_ratings(stocked, [{"user": "ten", "item": 1, "rating": 2}], scale="1-10")
    import_ratings(stocked, [{"customer": name, "sku": item} for name in ("ten", "new") for item in (1, 2, 2)])
    assert stocked.profile("ten").ratings == {"1": 2}
    assert stocked.profile("new").events == (("1", "purchase", None), ("2", "purchase", None))


def test_readers_keep_their_own_scales(stocked):
    rows = [("five", 4, "1-5"), ("ten", 4, "1-10")]
    import_ratings(stocked, [{"user": user, "item": 1, "rating": value, "scale": scale} for user, value, scale in rows])
    assert [stocked.profile(name).scale.is_like(4) for name in ("five", "ten")] == [True, False]
    with pytest.raises(InputError, match="--scale 1-10"):
        import_ratings(stocked, [{"user": "ten", "item": 2, "rating": 5}])


def test_a_category(stocked):
    import_ratings(stocked, [{"user": "me", "item": 1, "rating": 5}], category="sea")
    assert (stocked.profile("me", "sea").ratings, stocked.profile("me").ratings) == ({"1": 5}, {})
