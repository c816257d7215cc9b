import numpy as np
import pytest

from relprof import Catalog, Community, Item, Profile, sample
from relprof.learners import likeness
from relprof.learners.interest import rerank

READERS = sample.ratings()
COMMUNITY = Community((reader, item, stars) for reader, ratings in READERS.items() for item, stars in ratings)


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


@pytest.mark.parametrize("community", [None, COMMUNITY], ids=["alone", "with others"])
@pytest.mark.parametrize("keep", [lambda stars: True, lambda stars: stars > 3], ids=["all", "likes"])
def test_parts_add_up_with_nothing_left_over(books, community, keep):
    profile = Profile(books, community=community, user="detective-stories")
    profile.rate_many(pair for pair in READERS["detective-stories"] if keep(pair[1]))
    for found in profile.recommend(10):
        plain = profile.explain(found.item)
        assert sum(part.value for part in plain.parts) == pytest.approx(profile.score([found.item])[0], abs=1e-4)
        assert sum(part.value for part in found.explanation.parts) == pytest.approx(found.score, abs=1e-4)
        assert found.explanation.liked == plain.liked
        assert not any(part.text.startswith("Considered after") for part in found.explanation.parts)
        assert all(profile.ratings[book.item.id] == book.rating for book in found.explanation.books)


def test_a_long_history_is_solved_as_a_short_one_is(books, monkeypatch):
    def scores():
        profile = Profile(books, community=COMMUNITY, user="sea-stories")
        profile.rate_many(READERS["sea-stories"])
        return profile.score(books.ids)

    exact = scores()
    monkeypatch.setattr(likeness, "KEPT_PAIRS", 5)
    assert scores() == pytest.approx(exact, abs=1e-3)


def test_one_like_is_enough(books):
    profile = Profile(books)
    profile.rate("1", 5)
    assert profile.recommend(1)[0].explanation.reason == "By Jane Austen: you gave Pride and Prejudice 5 stars."


def test_it_says_when_it_falls_back_on_popularity(books):
    rows = [(reader, item, 4) for reader in "abc" for item in ("7", "12")] + [("d", "12", 4), ("e", "1", 1)]
    first, second = Profile(books, community=Community(rows)).recommend(2)
    assert (first.item.id, second.item.id) == ("12", "7")
    assert "popular" in first.explanation.reason


def test_dislikes_alone_steer_away(books):
    profile = Profile(books)
    profile.rate_many([("1", 3), ("2", 1)])
    assert not any("Jane Austen" in found.item.authors for found in profile.recommend(20))


def test_a_shelf_such_as_to_read_is_no_reason():
    items = [Item(n, title=f"Tale {n}", tags=["to-read", "kindle"] if n % 2 else ["poetry"]) for n in range(40)]
    profile = Profile(Catalog(items))
    profile.rate_many((n, 5 if n % 2 else 1) for n in range(30))
    said = str(profile.theory) + "".join(str(found.explanation) for found in profile.recommend())
    assert "poetry" in said
    assert "read" not in said
    assert "kindle" not in said


def test_reranking_gives_each_allowed_row_once_with_falling_scores():
    rng = np.random.default_rng(0)
    rough, bonus, allowed = rng.random(300), rng.random(300) / 10, rng.random(300) < 0.8
    rows, scores = zip(
        *rerank(rough, allowed, lambda rows, scores: scores + bonus[rows], 8, lambda last: last + 0.1), strict=True
    )
    assert list(rows) == [row for row in np.argsort(-rough - bonus) if allowed[row]]
    assert scores == pytest.approx((rough + bonus)[list(rows)])


def test_explaining_to_one_reader_leaves_anothers_scores_alone():
    def scores(catalog):
        profile = Profile(catalog, "rules")
        profile.rate_many(READERS["sea-stories"])
        return profile.score(catalog.ids).tolist()

    shared = sample.catalog()
    other = Profile(shared)
    other.rate_many((item.id, 5) for item in shared if "sea" in item.tags)
    str(other.recommend(20))
    assert scores(shared) == scores(sample.catalog())
