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
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    for each in found:
        assert sum(part.value for part in each.explanation.parts) == pytest.approx(each.score, abs=1e-4)
    assert "another edition" in profile.why_not("box").reason


def test_skipped_books_come_in_order(profile):
    profile.rate("four", 5)
    assert ids(profile.recommend(10, candidates=["three", "two", "one"])) == ["one", "two", "three"]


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
