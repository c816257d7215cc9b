import pytest

from relprof import Catalog, Item, Profile

BOOKS = {
    "one": ("Embers (Fire Saga, #1)", "Ann", "A dragon wakes."),
    "two": ("Sparks (Fire Saga, #2)", "Ann", "A council meets."),
    "three": ("Flames (Fire Saga, #3)", "Ann", "A treaty fails."),
    "four": ("Ashes (Fire Saga, #4)", "Ann", "A dragon wakes, a dragon wakes."),
    "edition": ("Embers: Illustrated Edition", "Ann", "A dragon wakes."),
    "box": ("Fire Saga Boxed Set (Fire Saga, #1-3)", "Ann", "A dragon wakes."),
    "bundle": ("The Fire Saga Collection", "Ann", "A dragon wakes."),
    "pair": ("Embers / Other Tale", "Ann", "A dragon wakes."),
    "more": ("Embers and Other Stories", "Ann", "A dragon wakes."),
    "taste": ("Embers Free Preview", "Ann", "A dragon wakes."),
    "namesake": ("Embers", "Bob", "A dragon sleeps."),
    "other": ("Harbour", "Cat", "A ship sails."),
}


@pytest.fixture(params=["default", "rules", "rocchio"])
def profile(request):
    items = [Item(id, title=title, authors=[author], annotation=text) for id, (title, author, text) in BOOKS.items()]
    return Profile(Catalog(items), request.param)


def ids(found):
    return [each.item.id for each in found]


def test_no_other_edition_or_set_and_the_series_in_order(profile):
    profile.rate("one", 5)
    found = profile.recommend(10)
    assert set(ids(found)) == {"two", "three", "four", "namesake", "other"}
    assert [id for id in ids(found) if id in ("two", "three", "four")] == ["two", "three", "four"]
    by_score = {each.item.id: each.score for each in profile.recommend(10, variety=False)}
    assert {each.item.id: each.score for each in found} == by_score  # no volume lends its score to another
    assert list(by_score.values()) == sorted(by_score.values(), reverse=True)
    for each in found:
        assert sum(part.value for part in each.explanation.parts) == pytest.approx(each.score, abs=1e-4)
    assert "another edition" in profile.why_not("box").reason


def test_skipped_books_come_in_order(profile):
    profile.rate("four", 5)
    assert ids(profile.recommend(10, candidates=["three", "two", "one"])) == ["one", "two", "three"]


def test_series_order_brings_back_nothing_that_a_rule_excludes(profile):
    profile.rate("one", 5)
    profile.add_rule("dislikes(B) :- council(B).")
    assert [id for id in ids(profile.recommend(10)) if id in ("two", "three", "four")] == ["three", "four"]


def test_a_part_of_a_rated_book_is_not_recommended():
    titles = ["A Storm of Swords", "A Storm of Swords: Blood and Gold, Part 2 of 2", "Fevre Dream"]
    profile = Profile(Catalog([Item(n, title=title, authors=["George Martin"]) for n, title in enumerate(titles)]))
    profile.rate(0, 5)
    assert ids(profile.recommend()) == ["2"]


@pytest.mark.parametrize("name", ["default", "rocchio"])
def test_each_ten_places_are_varied(name):
    titles = [
        f"Dragon {'abcdefghijkl'[n % 12] * 3}" + f" (Saga {n // 6}, #{n % 6 + 1})" * (n % 12 < 6) for n in range(120)
    ]
    known = [Item(n, title=title, authors=[f"Known {n // 12}"]) for n, title in enumerate(titles)]
    profile = Profile(Catalog([*known, *(Item(f"x{n}", title="Piano", authors=[f"New {n}"]) for n in range(9))]), name)
    profile.rate_many((n, 5) for n in range(0, 120, 12))
    found = profile.recommend(30)
    for page in (found[:10], found[10:20], found[20:]):
        authors, series = [each.item.authors[0] for each in page], [s for each in page for s in each.item.series]
        assert max(map(authors.count, authors)) <= 2
        assert len(set(series)) == len(series)
        assert sum(author.startswith("New") for author in authors) == 3
    assert ids(profile.recommend(4)) == ids(found)[:4]
    assert not any(id.startswith("x") for id in ids(profile.recommend(variety=False)))
    assert set(ids(profile.recommend(discover=True))) == {f"x{n}" for n in range(9)}
    assert len(profile.recommend(200)) == 119


def test_a_rated_set_rules_out_its_books(profile):
    profile.rate("box", 5)
    assert not {"one", "two", "three"} & set(ids(profile.recommend(10)))
    assert "four" in ids(profile.recommend(10))


def test_caps_and_filters(profile):
    profile.rate("one", 5)
    assert sorted(ids(profile.recommend(10, per_author=1))) == ["namesake", "other", "two"]
    assert ids(profile.recommend(10, candidates=["four", "one"])) == ["four"]
    assert ids(profile.recommend(10, where=lambda item: "Cat" in item.authors)) == ["other"]
    profile.mark_read(["two"])
    profile.veto(author="bob")
    profile.catalog.withdraw("four")
    assert ids(profile.recommend(10, exclude=["other"])) == ["three"]
