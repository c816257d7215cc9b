"""A file in a bad shape is read, or is told what is wrong with it."""

import openpyxl
import pytest

from relprof.errors import InputError
from relprof.formats import read_items, read_ratings

GOODREADS = "Book Id,Title,Author,My Rating,Average Rating,Date Read,Exclusive Shelf\n"


def refusal(read, *arguments, **options):
    with pytest.raises(InputError) as caught:
        list(read(*arguments, **options))
    return str(caught.value)


@pytest.mark.parametrize("text", ["ann,1,5\nbo,2,4\n", "1;Salt;Ann Lee\n", "ann,7,like\n", "1::F::1::10::48067\n"])
@pytest.mark.parametrize("read", [read_items, read_ratings])
def test_a_file_with_no_header(saved, read, text):
    message = refusal(read, saved(text))
    assert "has no header" in message
    assert "--" not in message.partition("has no header")[2]


def test_a_sheet_with_no_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["ann", 1, 5])
    book.save(tmp_path / "a.xlsx")
    assert "has no header" in refusal(read_ratings, tmp_path / "a.xlsx")


def test_a_header_in_another_language(saved):
    path = saved("Kunde;Artikel\nann;7\n")
    assert "--column" in refusal(read_ratings, path)
    assert [row.item.id for row in read_ratings(path, columns={"user": "Kunde", "item": "Artikel"})] == ["7"]


def test_rows_that_all_lack_a_cell(saved):
    path = saved(f"{GOODREADS}1,Salt,Ann Lee,5,2024/03/01,read\n2,Fog,Bo Ray,0,,to-read\n")
    assert "all shorter than its header: line 2 fills 6 of 7" in refusal(read_ratings, path, "me", skip_bad=True)


def test_a_short_row_in_an_export(saved):
    path = saved(f"{GOODREADS}1,Salt,Ann Lee,5,3.9,2024/03/01,read\n2,Fog,Bo Ray,4,,read\n")
    assert "line 3: it is shorter than the header" in refusal(read_ratings, path, "me")


def test_what_was_left_out_or_filled_in_is_noted(saved):
    table = read_items(saved("id,title,review,tags\n1,Salt,4,sea\n2,Fog\n"))
    assert len(list(table)) == 2
    columns, rows = table.notes()
    assert columns == "Columns left out: 'review'."
    assert rows.startswith("Rows shorter than the header") and rows.endswith("1, the first on line 3.")


@pytest.mark.parametrize("header", [GOODREADS, f'"{GOODREADS.strip()}"\n'])
def test_rows_that_a_spreadsheet_wrapped_in_quotes(saved, header):
    path = saved(f'{header}"1,""Salt, Road"",Ann Lee,5,3.9,2024/03/01,read"\n2,Fog,Bo Ray,4,3.1,,read\n')
    assert [(row.item.title, row.rating) for row in read_ratings(path, "me")] == [("Salt, Road", 5), ("Fog", 4)]


def test_ratings_of_nothing_but_one_are_likes(saved):
    path = saved("user,item,rating\nann,1,1\nann,2,1\n")
    message = refusal(read_ratings, path)
    assert "--likes" in message and "--scale" not in message
    assert [row.rating for row in read_ratings(path, likes=True)] == [5, 5]


@pytest.mark.parametrize(("low", "high"), [(1, 3), (3, 7), (20, 95), (-10, 10), (150, 900)])
def test_each_scale_that_is_offered_fits(saved, low, high):
    path = saved(f"user,item,rating\nann,1,{low}\nann,2,{high}\nann,3,{low}\nann,4,{low}\nann,5,{low}\n")
    offered = refusal(read_ratings, path).removesuffix(".").partition("such as --scale ")[2].split(" or --scale ")
    for scale in offered:
        assert {row.rating for row in read_ratings(path, scale=scale)} == {low, high}


def test_ratings_are_not_offered_slots(saved):
    assert refusal(read_items, saved("user,item,rating\nann,1,5\n")).endswith("Import it as ratings.")
