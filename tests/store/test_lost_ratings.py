"""No import loses a rating, undoes a reader's change, or gives a rating to the wrong book."""

from itertools import permutations

import pytest

import relprof
from relprof.errors import InputError


def file(**ratings):
    return [{"user": "me", "item": item[1:], "rating": value, "scale": "1-5"} for item, value in ratings.items()]


@pytest.fixture
def me(store):
    return store.profile("me")


def test_the_latest_rating_stays_in_any_order(store):
    for reader, order in enumerate(permutations([(5, "2020-01-01"), (5, "2024-01-01"), (1, "2022-01-01")])):
        for value, time in order:
            store.add_ratings([(reader, "1", value, time)])
        assert store.profile(reader).ratings == {"1": 5}


@pytest.mark.parametrize("time", [None, "2020-01-01"])
def test_confirming_a_rating_by_hand_protects_it(store, me, time):
    store.add_ratings([("me", "1", 5, time)])
    me.rate("1", 5)
    store.add_ratings([("me", "1", 1, "2022-01-01")])
    store.add_ratings([("me", "1", 2)])
    assert me.ratings == {"1": 5}


def test_a_purchase_gives_way_to_a_rating_of_any_time(store, me):
    store.add_ratings([("me", "1", None, "2024-01-01"), ("me", "2", 2), ("me", "2", None)])
    store.add_ratings([("me", "1", 1, "2020-01-01")])
    assert me.ratings == {"1": 1, "2": 2}


@pytest.mark.parametrize("more", [{}, {"_9": 3}])
def test_the_same_or_a_longer_file_undoes_no_change(store, me, more):
    first = {"_1": 5, "_2": 4, "_3": 3, "_4": None}
    store.import_ratings(file(**first))
    me.rate("1", 1)
    me.unrate("2")
    me.mark_read(["4"], read=False)
    store.import_ratings(file(**first, **more))
    assert me.ratings == {"1": 1, "3": 3} | ({"9": 3} if more else {})
    assert not next(store.saved_profiles()).record.read


def test_a_file_imported_before_changes_nothing_until_its_reader_is_deleted(store, me):
    store.import_ratings(file(_1=5))
    store.import_ratings(file(_1=2))
    assert "imported before" in str(store.import_ratings(file(_1=5)))
    assert me.ratings == {"1": 2}
    store.delete_reader("me")
    store.import_ratings(file(_1=5))
    assert me.ratings == {"1": 5}


def test_rows_from_no_file_may_return_to_an_earlier_value(store, me):
    for value in (5, 2, 5):
        store.add_ratings([("me", "1", value)])
    assert me.ratings == {"1": 5}


def test_only_a_later_row_overrides_what_was_done_by_hand(store, me):
    store.add_ratings([("me", "2", 4)])
    me.rate("1", 5, "2022-01-01")
    me.unrate("2")
    assert store.add_ratings([("me", "1", 1, "2022-01-01"), ("me", "2", 1, "2022-01-01")]).outdated == 2
    store.add_ratings([("me", "1", 2, "2023-01-01"), ("me", "2", 2, "2100-01-01")])
    assert me.ratings == {"1": 2, "2": 2}


def test_changes_stay_protected_after_an_export_and_after_a_catalogue_brings_the_book(store, me, tmp_path):
    rows = [{"title": title, "author": "Al Other", "rating": 5} for title in ("Wombats", "Numbats")]
    store.import_ratings(rows, user="me")
    changed, removed = me.ratings
    me.rate(changed, 1)
    me.unrate(removed)
    store.export(tmp_path / "all.jsonl")
    with relprof.open(tmp_path / "copy.db") as copy:
        copy.restore(tmp_path / "all.jsonl")
        copy.import_items([{"id": row["title"], **row} for row in rows])
        copy.import_ratings(rows[::-1], user="me")
        assert copy.profile("me").ratings == {"Wombats": 1}


@pytest.mark.parametrize("value", [True, 10**400])
def test_what_is_no_rating_is_refused(store, value):
    with pytest.raises(InputError, match="Expected"):
        store.add_ratings([("me", "1", value)])


@pytest.mark.parametrize("title", ["1984", "1984 (Signet Classics)", "1984: The Graphic Novel"])
def test_text_that_is_one_items_id_and_anothers_title_is_asked_about(store, title):
    store.add_items([{"id": "1984", "title": "The Runaway Bunny"}, {"id": "orwell", "title": title}])
    with pytest.raises(relprof.store.AmbiguousError, match="id:1984") as caught:
        store.resolve("1984")
    assert [item.id for item in caught.value.candidates] == ["1984", "orwell"]
    assert [store.resolve(text).id for text in ("id:1984", "id:orwell", "20")] == ["1984", "orwell", "20"]


def test_a_column_of_titles_gives_no_rating_to_the_item_with_that_id(store, me):
    def rate(*books):
        store.import_ratings([{"book": book, "rating": 5} for book in books], user="me")

    store.add_items([{"id": "1984", "title": "The Runaway Bunny"}, {"id": "orwell", "title": "1984"}])
    with pytest.raises(InputError, match="by id and by title"):
        rate("Emma", "1984", "1", "2")
    rate("Emma", "1984", "21", "The Salt Road")
    assert [store.catalog[item].title for item in me.ratings] == ["Emma", "1984", "21", "The Salt Road"]


OTHER_BOOKS = [
    ("Persuasion", "Lady Susan"),
    ("Dune", "Dune Messiah"),
    ("Mistborn", "Mistborn: Secret History"),
    ("Henry IV, Part 1", "Henry IV, Part 2"),
    ("The Godfather II", "The Godfather III"),
    ("Tide (Tide, #1)", "Tide (Tide, #2)"),
    ("The Girl Who Played with Fire", "The Girl Who Played with Ice"),
]


@pytest.mark.parametrize("way", ["import_items", "add_items"])
@pytest.mark.parametrize(("old", "new"), OTHER_BOOKS)
def test_another_book_by_the_same_author_cannot_take_over_an_id(empty, way, old, new):
    empty.add_items([{"id": "4", "title": old, "authors": "Jane Austen"}])
    with pytest.raises(InputError, match="another id"):
        getattr(empty, way)([{"id": "4", "title": new, "authors": "Jane Austen"}])
    assert empty.catalog["4"].title == old


def test_nor_can_a_namesake_by_another_author(store):
    with pytest.raises(InputError, match="Robert Cialdini"):
        store.import_items([{"id": "4", "title": "Persuasion", "authors": "Robert Cialdini"}])


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Persuassion"},
        {"title": "Persuasion (Penguin Classics)", "authors": "Jane Austin"},
        {"title": "Überredung", "isbn": "0306406152"},
        {"title": "Persuasion: A Love Story", "description": "Anne waits."},
        {"description": "Anne waits no more."},
    ],
)
def test_corrections_still_pass(empty, fields):
    book = {"id": "4", "title": "Persuasion", "authors": "Jane Austen", "isbn": "0306406152"}
    empty.import_items([book | {"description": "Anne waits."}])
    assert empty.import_items([{"id": "4", **fields}]).corrected == 1


def test_a_remake_is_another_item(empty):
    rows = [{"title": "The Ten Commandments", "year": year, "rating": stars} for year, stars in ((1923, 5), (1956, 1))]
    empty.import_ratings(rows, user="me")
    assert empty.import_ratings(rows[::-1], user="me").ratings.unchanged == 2
    assert {empty.catalog[item].year: stars for item, stars in empty.profile("me").ratings.items()} == {
        1923: 5,
        1956: 1,
    }
    empty.add_items([{"id": "1", **rows[0]}])
    with pytest.raises(InputError, match="another id"):
        empty.import_items([{"id": "1", **rows[1]}])


def test_a_row_with_a_known_id_and_a_sequels_title_rates_no_other_book(empty):
    empty.add_items([{"id": "4", "title": "Dune"}])
    empty.import_ratings([{"item_id": "4", "title": "Dune Messiah", "rating": 5}], user="me")
    assert [empty.catalog[item].title for item in empty.profile("me").ratings] == ["Dune Messiah"]
