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
        ("id:11", "11"),
        ("obbit", "3"),
        ("%", ""),
        ("' OR 1984 --", "11"),
        ('"dune* NEAR(', ""),
    ],
)
def test_search(books, query, expected):
    assert [item.id for item in books.search(query)] == expected.split()


SHOP = [
    ("Harry Potter and the Prisoner of Azkaban (Harry Potter, #3)", "J.K. Rowling"),
    ("The Great Gatsby", "F. Scott Fitzgerald"),
    ("Carrie", "Stephen King"),
    ("The Left Hand of Darkness", "Ursula K. Le Guin"),
    ("Pride and Prejudice", "Jane Austen"),
    ("Emma: A Study Guide", "Ann Lee"),
    ("Emma", "Jane Austen"),
    ("Harry Potter: Film Sets", "Ann Lee"),
    ("Doctor Zhivago", "Boris Pasternak"),
    ("The Colour Purple", "Alice Walker"),
    ("Fahrenheit 451", "Ray Bradbury"),
    ("Prince Caspian (The Chronicles of Narnia, #2)", "C.S. Lewis"),
    ("The Old Man and the Sea", "Ernest Hemingway"),
    *((f"The {animal} King", "Bo Ray") for animal in "Ant Bee Cat Dog Elk Fox Gnu Hen Owl Pig Rat Yak".split()),  # noqa: SIM905
]


@pytest.fixture
def bookshop(empty):
    empty.add_items({"id": 451 + n, "title": title, "authors": [by]} for n, (title, by) in enumerate(SHOP))
    return empty


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("451", "Fahrenheit"),
        ("harry poter", "Harry Potter and"),
        ("prisoner of askaban", "Harry Potter and"),
        ("JK Rowling", "Harry Potter and"),
        ("gatsbey", "The Great"),
        ("teh graet gatsby", "The Great"),
        ("greatgatsby fitzgerald", "The Great"),
        ("narnai", "Prince"),
        ("Hemmingway", "The Old Man"),
        ("King", "Carrie"),
        ("leguin", "The Left"),
        ("left hand of dark ness", "The Left"),
        ("emma by jane austen", "Emma (id 457)"),
        ("emma", "Emma (id 457)"),
    ],
)
def test_a_book_is_found_however_it_is_typed(bookshop, query, first):
    found = bookshop.search(query)[0]
    assert f"{found.title} (id {found.id})".startswith(first)


@pytest.mark.parametrize(
    ("text", "row"), [("Pride & Prejudice", 4), ("Dr. Zhivago", 8), ("The Color Purple", 9), ("Great Gatsby, The", 1)]
)
def test_titles_are_one_in_a_search_if_they_are_in_an_import(bookshop, text, row):
    assert bookshop.search(text)[0] == bookshop.resolve(text) == bookshop.catalog.items[row]


def test_a_book_that_four_have_rated_comes_first_until_one_goes(bookshop):
    yak = bookshop.resolve("The Yak King")
    bookshop.add_ratings((reader, yak.id, 3) for reader in "abcd")
    assert bookshop.search("bo ray")[0] == yak
    bookshop.profile("a").unrate(yak)
    assert bookshop.search("bo ray")[0].title == "The Ant King"


def test_a_correction_is_found_by_its_new_words_only(books):
    books.catalog.correct({"id": "7", "title": "The Wonder", "authors": ["Emma Donoghue"]})
    assert (books.search("room"), books.search("wodner")) == ([], [books.catalog["7"]])


def test_pages_join_up(empty):
    empty.add_items({"id": n, "title": "Sea" + " story" * (n % 3) + f" {n}"} for n in range(450))
    pages = [item for offset in range(0, 500, 70) for item in empty.search("sea", 70, offset)]
    assert pages == empty.search("sea", 1000) and len(set(pages)) == 450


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


def test_a_whole_title_with_its_author_is_not_the_set_that_holds_it(books):
    books.catalog.add({"id": "set", "title": "Animal Farm / 1984", "authors": ["George Orwell"]})
    assert books.resolve("1984 by orwell").id == "11"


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
