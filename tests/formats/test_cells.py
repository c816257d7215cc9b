import pytest

from relprof.formats.cells import BadCell, clean, parse_id, parse_isbn, parse_year, split_names
from relprof.formats.markup import plain_text


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Ann Lee|Bo  Ray| Ann Lee", ("Ann Lee", "Bo Ray")),
        ("Ann Lee; Bo Ray", ("Ann Lee", "Bo Ray")),
        ("Ann Lee, Bo Ray", ("Ann Lee", "Bo Ray")),
        ("Ann Lee, Bo Ray and Cy Tan", ("Ann Lee", "Bo Ray", "Cy Tan")),
        ("Ann Lee & Bo Ray", ("Ann Lee", "Bo Ray")),
        ("Lee, Ann", ("Ann Lee",)),
        ("Lee, Ann|Ray, Bo", ("Ann Lee", "Bo Ray")),
        ("Lee, Ann and Ray, Bo", ("Ann Lee", "Bo Ray")),
        ("Le Guin, Ursula K.", ("Ursula K. Le Guin",)),
        ("Martin Luther King, Jr.", ("Martin Luther King, Jr.",)),
        ("Simon &amp; Schuster", ("Simon & Schuster",)),
        ("Better Homes and Gardens", ("Better Homes and Gardens",)),
        ("['Ann Lee', \"Bo O'Ray\"]", ("Ann Lee", "Bo O'Ray")),
        ("[]", ()),
        ("N/A", ()),
        ("", ()),
    ],
)
def test_names(cell, names):
    assert split_names(cell, "names") == names


def test_long_lists_of_names():
    names = tuple(f"Ann Lee{number}, Jr." for number in range(3000))
    assert split_names(", ".join(names)) == names


def test_tags_are_never_turned_round():
    assert split_names("crime, noir", "tags") == ("crime", "noir")
    assert split_names("Paris, France|food", "tags") == ("Paris, France", "food")


@pytest.mark.parametrize(
    "cell", ["0306406152", "306406152", "306406152.0", '="0306406152"', "[0306406152]", "ISBN 978-0-306-40615-7"]
)
def test_spellings_of_one_isbn(cell):
    assert parse_isbn(cell) == "9780306406157"


@pytest.mark.parametrize("cell", ["", '=""', "[]", "9.78E+12", "0306406153", "9780306406158", "B00ABCDEFG", "0" * 10])
def test_what_is_no_isbn(cell):
    assert parse_isbn(cell) is None


@pytest.mark.parametrize("cell", ["9,780,306,406,157", "9.780.306.406.157", "9.780306406157E+12", "９780306406157"])
def test_an_isbn_that_was_taken_for_a_number(cell):
    assert parse_isbn(cell) == "9780306406157"


def test_ids():
    assert [parse_id(cell) for cell in ("007", " 7 ", "7.0", "7.5", '="007"')] == ["007", "7", "7", "7.5", "007"]
    for cell, cause in [("9.78E+12", "rounded"), ("#REF!", "error"), ("x" * 201, "limit")]:
        with pytest.raises(BadCell, match=cause):
            parse_id(cell)


def test_years():
    cells = ["2008.0", "-720", "1,997", "2011-03-04T00:00:00", "c. 1850", "0101-01-01T00:00:00", "0", "soon"]
    assert list(map(parse_year, cells)) == [2008, -720, 1997, 2011, 1850, None, None, None]


def test_markup_goes_and_text_stays():
    assert plain_text("<p>A <b>bo</b>ld [tale](https://a.example)</p><br/>R&amp;D").split() == [
        "A",
        "bold",
        "tale",
        "R&D",
    ]
    assert plain_text("x < y and y > z, List<T>, R&reg") == "x < y and y > z, List<T>, R&reg"


def test_html_is_parsed():
    html = '<style>p {color: red}</style><!-- a <b>note</b> --><a title="a > b">Salt</a><o:p></o:p> &lt;3<![x]>'
    assert plain_text(html) == "Salt <3"
    assert plain_text("Salt & <a " * 3000) == ("Salt & <a " * 3000).strip()


def test_control_characters_go_and_accents_are_composed():
    assert clean("\x1b[31mCafe\u0301\x1b[0m\0\ud800 ") == "Café"


def test_a_pile_of_accents_on_one_letter_is_cut_short():
    assert len(clean("x" + "\u0301\u0316" * 1000)) == 31
