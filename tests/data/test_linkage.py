import pytest
from hypothesis import given
from hypothesis import strategies as st

from relprof.data.linkage import DIFFERENT, DOUBTFUL, SAME, blocking_keys, compare, link, overlaps
from relprof.data.names import compare_names
from relprof.data.works import work
from relprof.formats import ItemRef

ISBN = "9780306406157"


def book(title, *authors, **fields):
    return ItemRef(title=title, authors=authors or ("Ann Lee",), **fields)


def film(title, year=None):
    return ItemRef(title=title, year=year)


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("Salt & Fog", "Salt and Fog", SAME),
        ("Les Étoilés", "les etoiles", SAME),
        ("Wall-Paper", "Wallpaper", SAME),
        ("Salt Road, The", "The Salt Road (1926)", SAME),
        ("The Colour of Salt", "The Color of Salt", SAME),
        ("Dr. Salt", "Doctor Salt (Doctor Salt Series)", SAME),
        ("Salt: The 1818 Text", "Salt", SAME),
        ("Salt: A History", "Salt", SAME),
        ("Salt; or, The Modern Pillar of Stone", "Salt", SAME),
        ("Salt (Harbour Books, #1)", "Salt (Tales of the Bay, #2)", SAME),
        ("Salt (Book 2)", "Salt (Harbour, #2)", SAME),
        ("Harbour: The Long Night", "The Long Night (Harbour, #1)", SAME),
        ("Tide, Vol. 04: Ebb", "Tide, Volume Four", SAME),
        ("Tide, Vol. 4", "Tide (Tide, #4)", SAME),
        ("The Keeper of the Lihgthouse", "The Keeper of the Lighthouse", SAME),
        ("Salt: Secret History", "Salt", DOUBTFUL),
        ("Tide: The Very Last Straw", "Tide (Tide, #1)", DOUBTFUL),
        ("Salt and Other Stories", "Salt", DOUBTFUL),
        ("Salt: The Graphic Novel", "Salt", DOUBTFUL),
        ("Salt: Blood and Gold, Part 2 of 2", "Salt", DOUBTFUL),
        ("Northern Salt (Harbour, #1)", "The Golden Road (Harbour, #1)", DOUBTFUL),
        ("Salt (Harbour, #1)", "Salt (Harbour, #2)", DOUBTFUL),
        ("The Salt Cookbook (SparkNotes)", "The Salt Cookbook", DOUBTFUL),
        ("Tide", "Tide (Tide, #2)", DOUBTFUL),
        ("Stranger", "Strangers", DOUBTFUL),
        ("Tide, Vol. 1", "Tide, Vol. 2", DIFFERENT),
        ("Tide, Vol. 2", "Tide", DIFFERENT),
        ("Tide (Book 1)", "Tide (Book 2)", DIFFERENT),
        ("Tide (Tide, #2)", "Tide (Tide, #3)", DIFFERENT),
        ("Tide (Tide, #1-3)", "Tide (Tide, #1)", DIFFERENT),
        ("King Henry IV, Part 1", "King Henry IV, Part 2", DIFFERENT),
        ("The Life of King Henry IV", "The Life of King Henry VI", DIFFERENT),
        ("Tide: First Strike", "Tide: Ghosts of Onyx", DIFFERENT),
        ("Salt: A Study Guide", "Salt", DIFFERENT),
        ("Salt (SparkNotes)", "Salt", DIFFERENT),
        ("Salt (1923)", "Salt (1956)", DIFFERENT),
        ("Salt Messiah", "Salt", DIFFERENT),
        ("Learning C++", "Learning C", DIFFERENT),
        ("Война и мир", "Анна Каренина", DIFFERENT),
    ],
)
def test_titles_of_one_author(one, other, verdict):
    assert compare(book(one), book(other)) is compare(book(other), book(one)) is verdict
    assert verdict is DIFFERENT or blocking_keys(book(one)) & blocking_keys(book(other))


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("J.R.R. Lée", "JRR Lee", SAME),
        ("Robert L. Stone", "Robert Louis Stone", SAME),
        ("R. Stone", "Stone, Robert Louis, Jr.", SAME),
        ("F. Scott Stone", "Scott Stone (Editor)", SAME),
        ("Fyodor Dostoevsky", "Fedor Dostoyevsky", SAME),
        ("Anton Tchekhoff", "Anton Chekhov", SAME),
        ("Ursula LeGrand", "Ursula K. Le Grand", SAME),
        ("Ana de Sol", "Ana de Sol Vega", SAME),
        ("Mori Haruki", "Haruki Mori", SAME),
        ("Frank Stone", "Brian Stone", DOUBTFUL),
        ("Og Mandarino", "Brian Mandarino", DOUBTFUL),
        ("J. K. Stone", "J. R. Stone", DOUBTFUL),
        ("Ann Lee", "Ann Lea", DIFFERENT),
        ("Ann Lee", "Lee Child", DIFFERENT),
    ],
)
def test_names(one, other, verdict):
    assert compare_names(one, other) is compare_names(other, one) is verdict
    assert compare(book("Salt", one), book("Salt", "Bo Ray", other)) is verdict


def test_long_lists_of_authors():
    many, others = ([f"{given} Name{n}x{n}" for n in range(3000)] for given in ("Ann", "Quill"))
    assert compare(book("Salt", *many), book("Salt", *others, many[-1])) is SAME
    assert len(blocking_keys(book("Salt", *many))) < 20


def test_without_creators_the_year_decides():
    verdicts = [compare(film("General, The (1926)"), film("The General", year)) for year in (1926, 1927, 1998, None)]
    assert verdicts == [SAME, DOUBTFUL, DIFFERENT, DOUBTFUL]
    assert compare(film("The General"), book("General"), by_title_alone=True) is SAME
    assert compare(film("Nebel, Der (Fog, The) (1926)"), film("The Fog", 1926)) is SAME
    assert compare(book("Salt", year=1815), book("Salt", year=2003)) is SAME


def test_identifiers():
    assert compare(ItemRef(isbn=ISBN), book("Salt", isbn=ISBN)) is SAME
    assert compare(book("Le sel", isbn=ISBN), book("Salt", isbn=ISBN)) is SAME
    assert compare(book("Fog", "Bo Ray", isbn=ISBN), book("Salt", isbn=ISBN)) is DIFFERENT
    assert compare(book("Le sel", goodreads_id="3"), book("Salt", goodreads_id="3")) is SAME
    assert compare(ItemRef("1"), ItemRef("1")) is DIFFERENT


def test_linking_picks_the_closest_or_lists_the_doubtful():
    old, new, guide = book("Poems", year=1990), book("Poems", year=2001), book("Poems: A Study Guide")
    assert link(book("poems", year=2001), [old, new, guide]) == (SAME, (new,))
    assert link(book("Poems"), [old, new, guide]) == (DOUBTFUL, (old, new))
    assert link(book("Poems", "Bo Ray"), [old, new]) == (DIFFERENT, ())
    short, long = book("Salt"), book("Salt: A History")
    assert link(book("SALT"), [long, short, short]) == (SAME, (short,))


def test_overlapping_books():
    whole, first, second = map(work, ["Salt (Ice, #3)", "Salt: Snow, Part 1 of 2", "Salt: Gold, Part 2 of 2"])
    assert overlaps(whole, first) and overlaps(second, whole) and not overlaps(first, second)
    assert overlaps(work("Ice Boxed Set (Ice, #1-4)"), whole) and overlaps(whole, work("Salt: A History"))
    assert not overlaps(whole, work("Fog (Ice, #4)"))


PIECES = [
    "Salt",
    "the",
    " ",
    ": ",
    ", ",
    "(",
    ")",
    "#2",
    "Vol. 1",
    "Part 2",
    " of 2",
    "1999",
    "&",
    "é",
    "/",
    "Book 3",
    "_",
]
titles = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


@given(titles, titles, st.text(max_size=12))
def test_any_record_is_itself_and_order_does_not_count(one, other, name):
    a, b = book(one, name), book(other)
    assert compare(a, a) is SAME
    assert compare(a, b) is compare(b, a)
