import pytest

from relprof import Catalog, Item, Profile
from relprof.data import works
from relprof.data.works import work


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Pride & Prejudice", "Pride and Prejudice"),
        ("Les Misérables", "Les Miserables"),
        ("Salt Road, The", "The Salt Road (Harbour, #1)"),
        ("The Yellow Wall-Paper", "The Yellow Wallpaper and Other Stories"),
        ("Ann’s Three Colours", "Anns 3 Colors (1999)"),
        ("Embers: Illustrated Edition", "Embers (Penguin Classics)"),
        ("Embers: The Graphic Novel", "Embers"),
        ("A Storm of Salt: Blood and Gold, Part 2 of 2", "A Storm of Salt"),
        ("A Storm of Salt: Snow (Ice, #3: Part 1 of 2)", "A Storm of Salt (Ice, #3)"),
        ("The Way of Salt, Part 1", "The Way of Salt"),
    ],
)
def test_a_list_leaves_out_other_forms_of_a_rated_book(one, other):
    books = [Item(n, title=title, authors=["Ann Lee"]) for n, title in enumerate([other, one, "Harbour"])]
    profile = Profile(Catalog(books), "rocchio")
    profile.rate(0, 5)
    assert [each.item.title for each in profile.recommend(5)] == ["Harbour"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tide, Vol. 1", "Tide, Vol. 2"),
        ("Tide: The Graphic Novel, Vol. 1", "Tide: The Graphic Novel, Vol. 2"),
        ("The Don: Part II", "The Don"),
        ("The Games: Jay - Part 1", "The Games"),
        ("Learning C", "Learning C++"),
        ("Tide: Secret History", "Tide"),
        ("?", "!"),
    ],
)
def test_other_works_share_no_contents(one, other):
    assert work(one).contents.isdisjoint(work(other).contents)


def test_what_a_title_tells():
    read = work("Tide, Vol. 02: The Long Night (Tide Saga, #2) (1999)")
    assert (read.names, read.volume, read.places, read.year) == (("tide", "long_night"), 2, (("tide", 2, 2),), 1999)
    assert work("Tide Boxed Set (Tide, #1-3)").holds(read)
    assert [work(title).is_set for title in ("The Wreck (Books 1-13)", "Ebb (Tide Trilogy)")] == [True, False]


@pytest.mark.parametrize("filler", [" ", "-", "(", "a: ", "(a) ", "/", ", the", "part 1 "])
def test_only_so_much_of_a_long_title_is_read(filler):
    read = work(f"Tide{filler * 3000}end (Harbour, #2)")
    assert len(read.title) <= 2 * works.MAX_TITLE_CHARS
    assert read.places == (("harbour", 2, 2),)
