import pytest

from relprof.errors import InputError, NotFoundError
from relprof.store import AmbiguousError

BOOKS = [
    ("1", "Dune Messiah (Dune, #2)", "Frank Herbert"),
    ("2", "Dune (Dune, #1)", "Frank Herbert"),
    ("3", "The Hobbit", "J.R.R. Tolkien"),
    ("4", "Les Misérables", "Victor Hugo"),
    ("5", "Persuasion", "Jane Austen"),
    ("6", "Persuasion", "Robert Cialdini"),
    ("7", "Room", "Emma Donoghue"),
    ("8", "ノルウェイの森", "村上春樹"),
    ("9", "Ender’s Game", "Orson Scott Card"),
    ("10", "Fahrenheit 451", "Ray Bradbury"),
    ("11", "1984", "George Orwell"),
]


@pytest.fixture
def books(empty):
    empty.add_items({"id": key, "title": title, "authors": [author]} for key, title, author in BOOKS)
    return empty


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("dune", "2 1"),
        ("herb mess", "1"),
        ("MISERABLES", "4"),
        ("森", "8"),
        ("enders", "9"),
        ("3", "3"),
        ("obbit", ""),
        ("%", ""),
        ("' OR 1 --", "11"),
    ],
)
def test_search(books, query, expected):
    assert [item.id for item in books.search(query)] == expected.split()


def test_search_pages_and_can_leave_out_what_is_not_offered(books):
    assert [item.id for item in books.search(limit=2, offset=1)] == ["2", "3"]
    books.catalog.withdraw("2")
    assert [item.id for item in books.search("dune", offered_only=True)] == ["1"]
    with pytest.raises(InputError, match="at most 1,000"):
        books.search("a" * 1001)
    with pytest.raises(InputError, match="limit must be"):
        books.search(limit=-1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [(3, "3"), ("Dune", "2"), ("Dune (Dune, #1)", "2"), ("hobbit", "3"), ("persuasion austen", "5"), ("1984", "11")],
)
def test_resolve(books, text, expected):
    assert books.resolve(text).id == expected


def test_an_ambiguous_title_lists_its_candidates(books):
    with pytest.raises(AmbiguousError, match=r"Persuasion, by Robert Cialdini \(id 6\)") as caught:
        books.resolve("Persuasion")
    assert [item.id for item in caught.value.candidates] == ["5", "6"]


@pytest.mark.parametrize(("text", "meant"), [("The Hobit", "The Hobbit"), ("Emma", "Room"), ("451", "Fahrenheit")])
def test_a_doubtful_title_is_only_suggested(books, text, meant):
    with pytest.raises(NotFoundError, match=f"Did you mean {meant}"):
        books.resolve(text)


@pytest.mark.parametrize("text", ["", "Quantum Chromodynamics", "999"])
def test_nothing_close_gets_no_suggestion(books, text):
    with pytest.raises(NotFoundError, match=r"'\.$"):
        books.resolve(text)
