from datetime import UTC, datetime

import pytest

from relprof.errors import InputError
from relprof.formats import ItemRef, read_items, read_ratings

ISBN = "9780306406157"
GOODREADS = '''\
Book Id,Title,Author,Author l-f,Additional Authors,ISBN,ISBN13,My Rating,Year Published,Original Publication Year,\
Date Read,Date Added,Bookshelves,Exclusive Shelf,My Review
3,"Salt (Harbour, #2)",Ann   Lee,"Lee, Ann",A Translator,"=""0306406152""",9.78E+12,5.0,2010,1999,2021/01/21,\
2020/12/30,"sea, old",read,Private words
4,Wanted,Bo Ray,"Ray, Bo",,"=""""","=""""",0,,,,2020/03/04,to-read,to-read,
5,Dropped,Cy Tan,"Tan, Cy",,"=""""","=""""",0,,,,2020/05/06,,did-not-finish,
'''
STORYGRAPH = """\
Title,Authors,Contributors,ISBN/UID,Read Status,Date Added,Last Date Read,Star Rating,Review,Tags
Salt,"Ann Lee, Bo Ray",,9780306406157,read,2020/12/30,2021/01/21,3.75,Private words,
Fog,Cy Tan,,B00ABCDEFG,read,2020/12/30,,,,
Later,Cy Tan,,,to-read,2020/12/30,,,,
"""
LIBRARYTHING = (
    "Book Id\tTitle\tPrimary Author\tSecondary Author\tRating\tSummary\tISBN\tSubjects\tCollections\tEntry Date\n"
    '3\t"Café" Nights\tGarcía Sol, Ana María\t\t0.5\tNot a description\t[0306406152]\tcut @\tYour library\t2021-01-21\n'
    '4\t"Open\tRay, Bo|Tan, Cy\t\t\t\t[]\t\tYour library\t2021-01-22\n'
    "5\tWished\tRay, Bo\t\t\t\t[]\t\tWishlist\t2021-01-22\n"
).encode().replace(b"@", b"\xc3")  # fmt: skip
CALIBRE = """\
\ufeffauthors,comments,rating,series,series_index,title,tags,identifiers,id,uuid,pubdate
"Homer & Bo Ray","<p>A storm.</p>
<p>A map.</p>","4","Harbour","2.0","Salt","sea, old","isbn:9780306406157,goodreads:3","12","ab-1","0101-01-01T00:00:00"
"Unknown","","","","1.0","Fog","","","13","ab-2","1999-05-01T00:00:00"
"""


def test_goodreads(saved):
    table = read_ratings(saved(GOODREADS), user="me")
    salt, dropped = table
    assert (table.format, table.scale, table.scale_origin, table.unread) == ("a Goodreads export", (1, 5), "format", 1)
    assert salt.item == ItemRef(None, "Salt (Harbour, #2)", ("Ann Lee",), ISBN, "3", 1999)
    assert (salt.rating, salt.time) == (5, datetime(2021, 1, 21, tzinfo=UTC).timestamp())
    assert (dropped.item.isbn, dropped.rating) == (None, None)
    assert dropped.time == datetime(2020, 5, 6, tzinfo=UTC).timestamp()


def test_an_export_needs_a_reader(saved):
    with pytest.raises(InputError, match=r"Goodreads export.*--user"):
        read_ratings(saved(GOODREADS))


def test_goodreads_as_a_catalogue_has_ids_of_its_own_and_no_reviews(saved):
    items = list(read_items(saved(GOODREADS)))
    assert [item["id"] for item in items] == ["goodreads:3", "goodreads:4", "goodreads:5"]
    assert items[0]["tags"] == ("sea", "old")
    assert "Private" not in str(items)


def test_goodreads_cut_down_to_a_few_columns(saved):
    (row,) = read_ratings(saved("Book Id,Title,My Rating\n3,Salt,4\n"), user="me")
    assert (row.item.id, row.item.goodreads_id) == (None, "3")


def test_storygraph(saved):
    table = read_ratings(saved(STORYGRAPH), user="me")
    expected = [(("Ann Lee", "Bo Ray"), ISBN, 3.75), (("Cy Tan",), None, None)]
    assert [(row.item.authors, row.item.isbn, row.rating) for row in table] == expected
    assert table.unread == 1


def test_librarything(saved):
    table = read_ratings(saved(LIBRARYTHING), user="me")
    assert [(row.item.title, row.item.authors, row.item.isbn, row.item.id, row.rating) for row in table] == [
        ('"Café" Nights', ("Ana María García Sol",), ISBN, None, 0.5),
        ('"Open', ("Bo Ray", "Cy Tan"), None, None, None),
    ]
    assert "annotation" not in read_items(saved(LIBRARYTHING)).slots


def test_calibre_is_a_catalogue_and_ratings(saved):
    salt, fog = read_items(saved(CALIBRE))
    assert salt.pop("annotation").split() == ["A", "storm.", "A", "map."]
    assert salt == {
        "id": "calibre:ab-1",
        "title": "Salt (Harbour, #2)",
        "authors": ("Homer", "Bo Ray"),
        "tags": ("sea", "old"),
        "isbn": ISBN,
        "goodreads_id": "3",
    }
    assert (fog["title"], fog["authors"], fog["year"]) == ("Fog", (), 1999)
    assert [(row.item.weak_id, row.rating) for row in read_ratings(saved(CALIBRE), "me")] == [("calibre:ab-1", 4)]


def test_a_shops_table_is_not_taken_for_an_export(saved):
    path = saved("id,uuid,title,description,pubdate\n1,ab-1,Salt,A storm.,1999\n")
    assert [(item["id"], item["annotation"]) for item in read_items(path)] == [("1", "A storm.")]
