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
Salt,"Homer, Bo Ray, Jr.",,9780306406157,read,2020/12/30,2021/01/21,3.75,Private words,
Fog,Cy Tan,,B00ABCDEFG,read,2020/12/30,,,,
Later,Cy Tan,,,to-read,2020/12/30,,,,
"""
LIBRARYTHING = (
    "Book Id\tTitle\tPrimary Author\tSecondary Author\tRating\tSummary\tISBN\tSubjects\tCollections\tEntry Date\n"
    '3\t"Café" Nights\tGarcía Sol, Ana María\t\t0.5\tSummary\t[0306406152]\tcut @\tYour library\t[2021-01-21]\n'
    '4\t"Open\tRay, Bo|Tan, Cy\t\t\t\t[]\t\tYour library\t[2021-01-22]\n'
    "5\tWished\tRay, Bo\t\t\t\t[]\t\tWishlist\t[2021-01-22]\n"
).encode().replace(b"@", b"\xc3")  # fmt: skip
CALIBRE = """\
\ufeffauthors,comments,rating,series,series_index,title,tags,identifiers,id,uuid,pubdate
"Homer & Bo Ray","<p>A storm.</p>
<p>A map.</p>","4","Harbour","2.0","Salt","sea, old","isbn:9780306406157,goodreads:3","12","ab-1","0101-01-01T00:00:00"
"Unknown","","","","1.0","Fog","","","13","ab-2","1999-05-01T00:00:00"
"""


def day(row):
    return row.time and f"{datetime.fromtimestamp(row.time, UTC):%Y-%m-%d}"


def test_goodreads(saved):
    table = read_ratings(saved(GOODREADS), user="me")
    salt, dropped = table
    assert (table.format, table.scale, table.scale_origin, table.unread) == ("a Goodreads export", (1, 5), "format", 1)
    assert salt.item == ItemRef(None, "Salt (Harbour, #2)", ("Ann Lee",), ISBN, "3", 1999)
    assert (salt.rating, salt.time) == (5, datetime(2021, 1, 21, tzinfo=UTC).timestamp())
    assert [(row.item.title, row.rating, day(row)) for row in table.wanted] == [("Wanted", None, "2020-03-04")]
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
    expected = [(("Homer", "Bo Ray, Jr."), ISBN, 3.75), (("Cy Tan",), None, None)]
    assert [(row.item.authors, row.item.isbn, row.rating) for row in table] == expected
    assert table.unread == 1


def test_librarything(saved):
    table = read_ratings(saved(LIBRARYTHING), user="me")
    assert [(row.item.title, row.item.authors, row.item.isbn, row.item.id, row.rating) for row in table] == [
        ('"Café" Nights', ("Ana María García Sol",), ISBN, None, 0.5),
        ('"Open', ("Bo Ray", "Cy Tan"), None, None, None),
    ]
    assert [day(row) for row in table] == ["2021-01-21", "2021-01-22"]
    assert [row.item.title for row in table.wanted] == ["Wished"]
    assert "annotation" not in read_items(saved(LIBRARYTHING)).slots


def test_librarything_in_other_encodings(saved):
    text = LIBRARYTHING.decode(errors="ignore")
    expected = list(read_ratings(saved(LIBRARYTHING), "me"))
    assert list(read_ratings(saved(text, encoding="utf-16"), "me")) == expected
    assert list(read_ratings(saved(text, encoding="cp1252"), "me", encoding="cp1252")) == expected
    with pytest.raises(InputError, match=r"line 2: .* cannot be decoded.*--encoding"):
        list(read_ratings(saved(text, encoding="cp1252"), "me"))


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


def test_calibres_own_columns_and_its_date_for_no_date(saved):
    never = "0100-12-31T17:00:00-07:00"
    row = {"#comments": "Mine", "comments": "A storm.", "title": "Salt", "uuid": "u", "rating": "4"}
    row |= {"pubdate": never, "timestamp": never}
    for source in ([row], saved(f"{','.join(row)}\n{','.join(row.values())}\n")):
        assert list(read_items(source)) == [{"id": "calibre:u", "title": "Salt", "annotation": "A storm."}]
        assert [(each.item.year, each.time) for each in read_ratings(source, "me")] == [(None, None)]


def test_bookwyrm(saved):
    path = saved(
        "title,author_text,remote_id,goodreads_key,isbn_10,isbn_13,start_date,finish_date,rating,shelf,shelf_date\n"
        'Salt,"Homer, Bo Ray",https://wyrm.example/book/1,3,0306406152,,,2024-03-01,4.50,read,2024-03-02\n'
        "Fog,Cy Tan,https://wyrm.example/book/2,,,,,,,to-read,2024-03-03\n"
        "Ebb,Cy Tan,https://wyrm.example/book/3,,,,,,,stopped-reading,2024-03-04\n"
    )
    table = read_ratings(path, "me")
    assert [(row.item, row.rating, day(row)) for row in table] == [
        (ItemRef(None, "Salt", ("Homer", "Bo Ray"), ISBN, "3"), 4.5, "2024-03-01"),
        (ItemRef(None, "Ebb", ("Cy Tan",)), None, "2024-03-04"),
    ]
    assert [row.item.title for row in table.wanted] == ["Fog"]


def test_openreads(saved):
    path = saved(
        "title,subtitle,author,description,status,favourite,deleted,rating,isbn,olid,tags,readings,date_added\n"
        'Salt,A History,"Lee, Ann",A storm.,finished,true,false,4.5,,OL1M,sea|||||old,'
        "2022-01-02T00:00:00.000|2022-02-03T00:00:00.000|;|2023-04-05T00:00:00.000|,2024-03-01T13:01:12.938\n"
        "Fog,,Bo Ray,,planned,false,false,,,,,,2024-03-01T13:01:12.938\n"
        "Gone,,Bo Ray,,finished,false,true,1,,,,,2024-03-01T13:01:12.938\n"
        "Ebb,,Bo Ray,,in_progress,false,false,,,,,||,2024-03-01T13:01:12.938\n"
    )
    table = read_ratings(path, "me")
    assert [(row.item.title, row.item.authors, row.rating, day(row)) for row in table] == [
        ("Salt: A History", ("Ann Lee",), 4.5, "2023-04-05"),
        ("Ebb", ("Bo Ray",), None, "2024-03-01"),
    ]
    assert [row.item.title for row in table.wanted] == ["Fog"]
    assert "marked as deleted: 1." in table.notes()[1]
    salt, _, _ = read_items(path)
    assert (salt["annotation"], salt["tags"]) == ("A storm.", ("sea", "old"))


@pytest.mark.parametrize("columns", [{}, {"item": "Name"}])
def test_letterboxd(saved, columns):
    path = saved(
        "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
        "2024-01-05,21,1918,https://films.example/a,0.5,,,2023-12-31\n"
        "2024-01-06,Fog,1920,https://films.example/b,,,,\n"
    )
    assert [(row.item, row.rating, day(row)) for row in read_ratings(path, "me", columns=columns)] == [
        (ItemRef(title="21", year=1918), 0.5, "2023-12-31"),
        (ItemRef(title="Fog", year=1920), None, "2024-01-06"),
    ]


def test_a_letterboxd_list_is_not_taken_for_likes(saved):
    with pytest.raises(InputError, match="Letterboxd export without ratings"):
        read_ratings(saved("Date,Name,Year,Letterboxd URI\n2024-01-05,Fog,1920,https://films.example/b\n"), "me")


def test_imdb(saved):
    path = saved(
        "Const,Your Rating,Date Rated,Title,Title Type,IMDb Rating,Year,Genres,Directors\n"
        'tt01,3,2024-01-05,Fog,Movie,7.8,1922,"Horror, War","Kogonada, Ann Lee"\n'
        "tt02,,,Ebb,Movie,6.1,1926,Drama,\n"
    )
    table = read_ratings(path, "me")
    assert [(row.item.id, row.item.year, row.rating, row.scale) for row in table] == [("tt01", 1922, 3, (1, 10))]
    assert (table.format, [row.item.id for row in table.wanted]) == ("an IMDb export", ["tt02"])
    fog = {"id": "tt01", "title": "Fog", "year": 1922, "directors": ("Kogonada", "Ann Lee"), "tags": ("Horror", "War")}
    assert next(iter(read_items(path))) == fog


@pytest.mark.parametrize("columns", [{}, {"id": "Key"}])
def test_zotero(saved, columns):
    path = saved(
        '\ufeff"Key","Item Type","Publication Year","Author","Title","ISBN","Abstract Note","Manual Tags",'
        '"Automatic Tags"\n'
        '"AB12","book","1901","Lee, Ann; Ray, Bo","Salt","978-0-306-40615-7 0-306-40615-2","Brine.","sea; old","tide"\n'
        '"CD34","journalArticle","","García Sol, Ana María","Fog","","","",""\n'
    )
    salt, fog = read_items(path, columns=columns)
    assert [salt[name] for name in ("id", "isbn", "year", "annotation")] == ["AB12", ISBN, 1901, "Brine."]
    assert (salt["authors"], salt["tags"]) == (("Ann Lee", "Bo Ray"), ("sea", "old", "tide"))
    assert (fog["id"], fog["authors"]) == ("CD34", ("Ana María García Sol",))


@pytest.mark.parametrize(
    "text",
    [
        'movieId,title,genres\n2,"Fog: Part II, The (1926)",Comedy|War\n3,Ebb,(no genres listed)\n',
        "2::Fog: Part II, The (1926)::Comedy|War\n3::Ebb::(no genres listed)\n",
        f"2|Fog: Part II, The (1926)|01-Jan-1926|||0|0|0|0|0|1{'|0' * 11}|1|0\n3|Ebb||||1{'|0' * 18}",
    ],
)
def test_movielens_films(saved, text):
    assert list(read_items(saved(text))) == [
        {"id": "2", "title": "The Fog: Part II", "year": 1926, "tags": ("Comedy", "War")},
        {"id": "3", "title": "Ebb", "tags": ()},
    ]


@pytest.mark.parametrize("separator", ["\t", "::"])
def test_movielens_ratings(saved, separator):
    table = read_ratings(saved("7 1 3 881250000\r\n8 2 5 881250100\r\n8 2\r\n".replace(" ", separator)), skip_bad=True)
    assert [(row.reader, row.item.id, row.rating, row.time) for row in table] == [
        ("7", "1", 3, 881250000),
        ("8", "2", 5, 881250100),
    ]
    assert (table.format, table.scale, [row.line for row in table.skipped]) == ("a MovieLens export", (1, 5), [3])


def test_remakes_are_told_apart_and_editions_are_not(saved):
    def ids(text):
        return {row.item.derived_id() for row in read_ratings(saved(text), "me")}

    assert len(ids("title,year,rating\nFog,1923,5\nFog,1956,1\n")) == 2
    assert len(ids("title,rating\nFog (1923),5\nFog (1956),1\n")) == 2
    assert len(ids("title,author,rating\nAlmanac (1923),Ann Lee,5\nAlmanac (1924),Ann Lee,1\n")) == 2
    assert len(ids("title,author,year,rating\nFog,Ann Lee,1923,5\nFog,Ann Lee,1956,1\n")) == 1


def test_a_shelf_in_a_plain_table(saved):
    table = read_ratings(saved("title,rating,status\nSalt,5,to-read\nFog,,Want to Read\nEbb,,\n"), "me")
    assert ([row.item.title for row in table], [row.item.title for row in table.wanted]) == (["Salt", "Ebb"], ["Fog"])
