import pandas as pd
import pytest

from relprof import Catalog
from relprof.errors import InputError
from relprof.runner.sources import open_dataset

ROWS = [("ann", "1", 5), ("bob", "2", 1), ("ann", "2", 2)]


@pytest.fixture
def catalog():
    books = [("1", "Emma", "Jane Austen"), ("2", "Dracula", "Bram Stoker")]
    return Catalog([{"id": number, "title": title, "authors": [author]} for number, title, author in books])


def said(dataset):
    return {saved.reader: [rating[:2] for rating in saved.ratings] for saved in dataset.profiles()}


@pytest.mark.parametrize(
    "ratings",
    [
        ROWS,
        iter(ROWS),
        pd.DataFrame(ROWS, columns=["userId", "book_id", "stars"]),
        {"bob": {2: 1}, "ann": [(1, 5), (2, 2)]},
        [dict(zip(("user", "item", "rating"), row, strict=True)) for row in ROWS],
    ],
)
def test_every_form_of_ratings(catalog, ratings):
    assert said(open_dataset(catalog, ratings, None, None)) == {"ann": [("1", 5), ("2", 2)], "bob": [("2", 1)]}


def test_the_later_of_two_ratings_counts(catalog):
    rows = [("ann", "1", 5, "2024-02-01"), ("ann", "1", 1, "2024-01-01"), ("ann", "2", 2), ("ann", "2", 4)]
    assert said(open_dataset(catalog, rows, None, None)) == {"ann": [("1", 5), ("2", 4)]}


def test_a_community_of_so_many_readers_is_part_of_the_whole(catalog):
    dataset = open_dataset(catalog, [(str(n), 1 + n % 2, 1 + n % 10) for n in range(30)], (1, 10), None)
    whole, part = dataset.community(True), dataset.community(7)
    assert (len(whole.readers), len(part.readers), dataset.community(False)) == (30, 7, None)
    for reader in part.readers:
        stars = [each.ratings[[each.readers[reader]]].data for each in (whole, part)]
        assert stars[0] == stars[1] == pytest.approx(1 + 4 * (int(reader) % 10) / 9)


def test_unknown_items_are_reported(catalog):
    dataset = open_dataset(catalog, [*ROWS, ("cat", "9", 3)], None, None)
    assert said(dataset)["cat"] == []
    assert dataset.notes == ["Left out the ratings of 1 item not in the catalogue: '9'."]
    with pytest.raises(InputError, match="has none of the items"):
        open_dataset(catalog, [("cat", "9", 3)], (1, 5), None)


def test_an_export_is_matched_without_changing_the_callers_catalogue(catalog, tmp_path):
    export = tmp_path / "goodreads.csv"
    export.write_text(
        "Book Id,Title,Author,ISBN,ISBN13,My Rating,Date Added,Exclusive Shelf\n"
        "2,Emma,Jane Austen,,,5,2024/01/31,read\n"
        "8,Persuasion,Jane Austen,,,4,2024/01/31,read\n"
        "9,Dracula,Bram Stoker,,,0,2024/01/31,read\n"
    )
    dataset = open_dataset(catalog, export, None, None)
    [saved] = dataset.profiles()
    assert [dataset.catalog[rating.item].title for rating in saved.ratings] == ["Emma", "Persuasion"]
    assert saved.record.read == {"2"}
    assert (len(catalog), list(dataset.catalog.offered)) == (2, [True, True, False])


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        (None, "Give a catalogue and its ratings"),
        ([], "no ratings"),
        ([("1", 5)], "Expected .reader, item, rating."),
        ({"ann": 5}, "pairs for the reader 'ann'"),
        ([{"who_said": "ann", "item": "1", "rating": 5}], "no column of readers"),
        (7, "not as int"),
        ([("ann", "1", 9)], "outside the scale"),
    ],
)
def test_bad_ratings(catalog, ratings, message):
    with pytest.raises(InputError, match=message):
        open_dataset(catalog, ratings, (1, 5), None)
