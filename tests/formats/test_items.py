import gzip
import json
import subprocess
import sys

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from relprof.errors import InputError
from relprof.formats import BadRowError, limits, read_items, slot_kinds, text

CSV = 'id,title,authors,description\n007,"Salt, Road",Ann Lee|Bo Ray,A storm.\n7,Café,Cy Tan,"Two\nwaiters."\n'
ITEMS = [
    {"id": "007", "title": "Salt, Road", "authors": ("Ann Lee", "Bo Ray"), "annotation": "A storm."},
    {"id": "7", "title": "Café", "authors": ("Cy Tan",), "annotation": "Two\nwaiters."},
]
RECORDS = [item | {"authors": list(item["authors"])} for item in ITEMS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace(",", ";").replace("Salt;", "Salt,"),
        CSV.replace(",", "\t").replace("Salt\t", "Salt,"),
        CSV.replace(",", " , ").replace("Salt , ", "Salt,"),
        CSV.replace("id,title,authors,description", "Book ID ,TITLE,Author,Abstract,"),
        f"sep=,\nMy books, 2024\n\n{CSV}\n,,,\n",
        CSV.replace("\n7,", "\nid,title,authors,description\n7,"),
        f"```csv\n{CSV}```\n",
        CSV.replace("Café", "<i>Café</i>"),
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        CSV.encode("cp1252"),
        gzip.compress(CSV.encode()),
        LINES,
        "// exported\n" + LINES.replace('"title"', '"Title"', 1),
        json.dumps(RECORDS, indent=1),
    ],
    ids=lambda content: "",
)
def test_files_as_people_save_them(saved, content):
    assert list(read_items(saved(content))) == ITEMS


@pytest.mark.parametrize("size", range(1, 8))
def test_lines_are_whole_wherever_a_block_ends(saved, monkeypatch, size):
    monkeypatch.setattr(text, "BLOCK_CHARS", size)
    for end in ("\r\n", "\r", "\n"):
        assert list(read_items(saved(CSV.replace("\n", end))).numbered()) == list(zip((2, 3), ITEMS, strict=True))


def test_typed_sources(tmp_path):
    frame = pd.DataFrame(RECORDS)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.assign(authors=frame.authors.str.join("; ")).to_excel(
        tmp_path / "a.xlsx", index=False, startrow=2, startcol=1
    )
    (tmp_path / "a.xlsx").rename(tmp_path / "misnamed.csv")
    files = tmp_path / "a.parquet", tmp_path / "misnamed.csv"
    for source in (frame, frame.set_index("id"), pa.Table.from_pylist(RECORDS), RECORDS, iter(RECORDS), *files):
        table = read_items(source)
        assert list(table) == list(table) == ITEMS


def test_gaps_in_a_frame():
    frame = pd.DataFrame({"id": [1.0, 2.0], "title": [1984, None], "year": pd.array([1949, None], "Int64")})
    assert list(read_items(frame)) == [{"id": "1", "title": "1984", "year": 1949}, {"id": "2", "title": ""}]


def test_a_real_list_is_not_split_again():
    assert next(iter(read_items([{"id": 1, "authors": ["Earth, Wind & Fire"]}])))["authors"] == ("Earth, Wind & Fire",)


def test_slots_and_columns(saved):
    path = saved("Code,Film,Story,Directors\n1,Fog,A ship.,Ann Lee; Bo Ray\n")
    table = read_items(path, {"plot": "text", "directors": "names"}, {"id": "code", "title": "Film", "plot": "Story"})
    assert list(table) == [{"id": "1", "title": "Fog", "plot": "A ship.", "directors": ("Ann Lee", "Bo Ray")}]
    assert slot_kinds(["authors", "description", "plot"]) == {"authors": "names", "annotation": "text", "plot": "text"}
    for options, cause in [
        ({"columns": {"id": "Cod"}}, "no column 'Cod'.*Did you mean 'Code'"),
        ({"columns": {"titel": "Film"}}, "Did you mean 'title'"),
        ({"columns": {"id": "Code"}, "slots": ["tags"]}, "no column for the slot 'tags'"),
        ({"slots": {"plot": "words"}}, "kinds are"),
        ({"encoding": "klingon"}, "not a text encoding"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_items(path, **options)


def test_backslashed_quotes(saved):
    path = saved('"ISBN";"Book-Title"\n"0306406152";"The \\"Salt\\"; Road"\n')
    assert list(read_items(path)) == [{"id": "0306406152", "title": 'The "Salt"; Road', "isbn": "9780306406157"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("title,authors\nA,B\n", "no id column"),
        ("id,barcode\n1,2\n", "no slot"),
        ("id,title,Title\n1,A,B\n", "more than one column named 'title'"),
        (CSV + "007,Again,,\n", "line 5: duplicate id '007', first used on line 2"),
        (CSV + ",No id,,\n", "line 5: the id .* is empty"),
        (CSV + "8,A, B,Ann Lee,Text\n", "line 5: it has 5 cells"),
        (CSV + "Exported on Monday\n", "line 5: it has one cell"),
        (CSV + "Total,2,,\n", "line 5: it is a row of totals"),
        ('id,title\n1,"Open\n2,B\n3,C\n', "line 2: a quote is opened"),
        ('id,title\n1,"Open\n2,"B, b"\n3,C\n', "line 2: a quote is opened"),
        ('id,title\n1,A\n2,"Cut of', "line 3: a quote is opened"),
        (f"id,title\n1,{'x' * 1_000_001}\n", "line 2: a cell is over the limit"),
        (f"id,title\n1,{'x,' * 2_100_000}\n", "line 2: over the limit"),
        (LINES + '{"id": 3,\n', "line 3: it is not one JSON object"),
        (LINES + "[" * 100_000, "line 3: it is not one JSON object"),
        ('[{"id": 1}', "not valid JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a table"),
        (b"PAR1 and then nothing", "damaged Parquet"),
        (b"PK\x03\x04 and then nothing", "not a workbook"),
        (gzip.compress(CSV.encode())[:-12], "damaged gzip"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_bad_files(saved, content, cause):
    with pytest.raises(InputError, match=rf"file\.csv.*{cause}"):
        list(read_items(saved(content)))


def test_a_byte_that_is_not_in_the_encoding_is_shown(saved):
    with pytest.raises(InputError, match=r"not utf-8 text at .*7,Caf\\xe9.*--encoding"):
        list(read_items(saved(CSV, encoding="cp1252"), encoding="utf-8"))


def test_accents_far_down_a_file(saved):
    rows = "".join(f"{number},{'plain words ' * 100}\n" for number in range(1000))
    assert list(read_items(saved(f"id,title\n{rows}last,Café\n")))[-1]["title"] == "Café"


def test_a_stray_byte_does_not_garble_the_rest_of_a_utf8_file(saved):
    good = "id,title,review\n1,Les Misérables,\n".encode()
    assert [item["title"] for item in read_items(saved(good + b"2,Fog,caf\xe9\n"))] == ["Les Misérables", "Fog"]
    with pytest.raises(InputError, match="line 3: its 'title' cannot be decoded"):
        list(read_items(saved(good + b"2,Caf\xe9,\n")))
    assert [item["title"] for item in read_items(saved(good + b"2,Caf\xe9,\n"), skip_bad=True)] == ["Les Misérables"]
    with pytest.raises(InputError, match="not utf-8 text at"):
        list(read_items(saved('{"id": 1, "title": "Été"}\n'.encode() + b'{"id": 2, "title": "Caf\xe9"}\n')))


def test_a_guessed_encoding_is_given(saved):
    assert [read_items(saved(CSV, encoding=name)).encoding for name in ("utf-8", "cp1252")] == ["utf-8", "cp1252"]
    assert read_items(saved("id,title\n1,Fog\n")).encoding == "utf-8"


def test_missing_files(saved, tmp_path):
    saved(CSV, "books.csv")
    with pytest.raises(InputError, match=r"Did you mean 'books\.csv'"):
        read_items(tmp_path / "book.csv")
    with pytest.raises(InputError, match="a folder"):
        read_items(tmp_path)


def test_skipping_lists_bad_rows(saved):
    path = saved(CSV + "007,Again,,\n,No id,,\n9,Fine\n")
    with pytest.raises(BadRowError):
        list(read_items(path))
    table = read_items(path, skip_bad=True)
    assert [item["id"] for item in table] == ["007", "7", "9"]
    assert [row.line for row in table.skipped] == [5, 6]


def test_a_book_called_total(saved):
    assert [item["id"] for item in read_items(saved("title,id\nTotal,1\nEmma,2\n"))] == ["1", "2"]


def test_the_size_limit_holds_after_decompression(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    for content in (CSV + "\n" * 2000, gzip.compress((CSV + "\n" * 2000).encode())):
        with pytest.raises(InputError, match="more than the limit"):
            list(read_items(saved(content)))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_the_sheet_that_fits_is_taken(tmp_path):
    path, books = tmp_path / "a.xlsx", [["id", "title"], [1, "Emma"]]
    workbook(path, Notes=[["Read me"]], Ratings=[["user", "item_id", "rating"]], Books=books)
    assert list(read_items(path)) == [{"id": "1", "title": "Emma"}]
    workbook(path, Old=books, New=[["id", "title"], [2, "Fog"], [2, "Fog"]])
    with pytest.raises(InputError, match="several sheets"):
        read_items(path)
    with pytest.raises(InputError, match="sheet 'New', row 3: duplicate"):
        list(read_items(path, sheet="New"))


def test_a_stray_far_cell_is_refused(tmp_path):
    book = workbook(tmp_path / "a.xlsx", Books=[["id", "title"], [1, "Emma"]])
    book["Books"]["CZ1000000"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="1,000,000 rows by 104 columns"):
        read_items(tmp_path / "a.xlsx")


def test_reading_text_loads_no_heavy_library(saved):
    code = "import sys, relprof.formats as f; list(f.read_items(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, saved(CSV)], capture_output=True, text=True, check=True).stdout
    assert not {"pyarrow", "pandas", "narwhals", "python_calamine"} & set(loaded.split())
