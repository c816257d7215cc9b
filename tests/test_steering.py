"""The reader in charge: their own rules, bans, turns and vetoes."""

import random

import pytest

from relprof import Catalog, Community, Item, Profile, sample
from relprof.errors import InputError, NotFoundError
from relprof.learners import NAMES
from relprof.learners.edits import Edit
from relprof.profile.core import Record
from relprof.relations import joins

READERS = sample.ratings()
COMMUNITY = Community((reader, item, stars) for reader, ratings in READERS.items() for item, stars in ratings)
with_clauses = pytest.mark.parametrize("name", ["default", "rules", "inthelex"])


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


def sailor(books, name="default", **options):
    profile = Profile(books, name, user="sea-stories", **options)
    profile.rate_many(READERS["sea-stories"])
    return profile


def ids(found):
    return [each.item.id for each in found]


@pytest.mark.parametrize("name", NAMES)
def test_their_rules_and_vetoes_hold_under_every_learner(books, name):
    profile, untouched = sailor(books, name), sailor(books, name)
    profile.add_rule("likes(X) :- author(X, 'Jane Austen')")
    austen = [book.id for book in books if "Jane Austen" in book.authors and book.id not in profile.ratings]
    assert set(ids(profile.recommend(len(austen)))) == set(austen)
    assert profile.predict(austen).all()
    assert profile.recommend(1)[0].explanation.reason == "Your own rule: it is by Jane Austen."
    profile.veto(word="marriages")
    explanation = profile.explain("3")
    assert not profile.predict(["3"])[0]
    assert (explanation.liked, explanation.standing) == (False, "You vetoed “marriages”.")
    assert sum(part.value for part in explanation.parts) == pytest.approx(profile.score(["3"])[0], abs=1e-4)
    assert profile.what_would_change("3").reason == "If you lift your veto of “marriages”, it would be a like."
    profile.undo("marriages")
    profile.undo()
    assert profile.score(books.ids).tolist() == untouched.score(books.ids).tolist()


@pytest.mark.parametrize("variety", [True, False])
def test_a_rule_is_obeyed_for_the_whole_catalogue(books, variety):
    profile = sailor(books)
    profile.add_rule(r"likes(B) :- \+ tag(B, adventure), \+ tag(B, sea).")
    assert not any({"adventure", "sea"} & set(found.item.tags) for found in profile.recommend(30, variety=variety))
    profile.add_rule("skips(B) :- tag(B, mystery).")
    assert not any("mystery" in found.item.tags for found in profile.recommend(len(books), variety=variety))


@pytest.mark.parametrize("name", ["default", "rules"])
def test_with_every_clause_banned_nothing_is_left(books, name):
    profile = sailor(books, name, community=COMMUNITY)
    for _ in range(20):
        for rule in profile.theory.rules[:1]:
            profile.ban(rule)
    assert len(profile.theory) == 0
    assert len({found.score for found in profile.recommend(50)} | set(profile.score(books.ids))) == 1


def test_a_banned_tag_is_no_evidence_in_any_clause(books):
    profile = sailor(books)
    assert any("sea" in found.explanation.words for found in profile.recommend())
    profile.ban("picks(B) :- tag(B, sea).")
    parts = [part for found in profile.recommend(40) for part in found.explanation.parts if part.value > 0]
    assert not any("sea" in part.words or any(", sea)" in step for step in part.proof) for part in parts)


@pytest.mark.parametrize(
    ("ban", "gone"),
    [
        ("likes(B) :- author(B, A), favourite_author(A).", ["same_author(B, R), liked", "followed_author"]),
        ("likes(B) :- same_series(B, R), liked(R).", ["same_series(B, R), liked", "picks(B) :- earlier_in_series"]),
        ("dislikes(B) :- at_least(5, R, (resembles(B, R), disliked(R))).", ["similar_to(B, R), disliked"]),
        ("likes(B) :- crowd_average(B, range(0.2, inf)).", ["well_rated"]),
    ],
)
def test_a_ban_takes_all_that_rests_on_the_same_evidence(books, ban, gone):
    profile = sailor(books, community=COMMUNITY if "crowd" in ban else None)
    before = list(map(str, profile.theory))
    profile.ban(ban)
    lost = [rule for rule in before if rule not in map(str, profile.theory)]
    assert all(any(text in rule for rule in lost) for text in gone)
    assert len(lost) <= len(gone) + 2
    profile.undo()
    assert list(map(str, profile.theory)) == before


@with_clauses
def test_a_clause_can_be_turned_banned_and_restored(books, name):
    profile = sailor(books, name)
    rule, before = max(profile.theory, key=lambda each: each.weight), str(profile.recommend(variety=False))
    profile.turn(rule, 0.5)
    profile.turn(rule, 0.5)
    assert next(each.weight for each in profile.theory if str(each) == str(rule)) == pytest.approx(
        rule.weight / 4, 1e-3
    )
    assert len(profile.edits) == 1
    profile.ban(rule)
    assert str(rule) not in map(str, profile.theory)
    profile.undo()
    profile.undo()
    assert str(profile.recommend(variety=False)) == before
    with pytest.raises(NotFoundError, match="no rule"):
        profile.ban("likes(B) :- vampire(B), whale(B).")


def test_a_turned_clause_outlasts_the_ratings_that_gave_it(books):
    profile = sailor(books)
    profile.turn("likes(B) :- tag(B, sea).", 2)
    for item in list(profile.ratings):
        profile.unrate(item)
    assert "likes(B) :- tag(B, sea)." in map(str, profile.theory)


def test_a_rule_with_a_weight_counts_beside_the_others(books):
    profile = sailor(books)
    before = profile.score(["3", "84"])
    profile.add_rule("dislikes(B) :- author(B, jane_austen).", weight=0.25)
    assert profile.score(["3", "84"]) - before == pytest.approx([-0.25, 0])
    profile.turn(profile.theory[0], 2)
    assert profile.score(["3"])[0] - before[0] == pytest.approx(-0.5)
    assert "3" in ids(profile.recommend(len(books)))
    with pytest.raises(InputError, match="weight must be"):
        profile.add_rule("likes(B) :- sea(B).", weight=-1)


def tagged(count):
    rng = random.Random(0)
    tags = [f"tag{n}" for n in range(30)]
    return Catalog(
        [Item(n, title=f"Tale (Saga{n // 5}, #{n % 5 + 1})", tags=rng.sample(tags, 12)) for n in range(count)]
    )


def test_an_accepted_rule_still_holds_when_many_ratings_follow():
    catalog = tagged(1_500)
    profile = Profile(catalog)
    profile.add_rule("likes(B) :- tag(B,T), tag(R,T), loved(R), tag(S,T), loved(S), same_series(B,S).")
    profile.rate_many((n, 5) for n in range(0, 1_000, 2))
    assert all(int(found.item.id) < 1_000 for found in profile.recommend(20))


def test_a_rule_that_has_grown_too_hard_blocks_nothing(monkeypatch):
    profile = Profile(tagged(200))
    profile.add_rule("likes(B) :- tag(B, T), tag(R, T), tag(B, U), tag(R, U), loved(R).")
    profile.rate_many((n, 5) for n in range(50))
    monkeypatch.setattr(joins, "_MOST_WORK", 30)
    assert len(profile.recommend()) == 10
    assert "Not in force" in profile.theory[0].english
    profile.unrate(3)
    profile.undo()
    assert profile.edits == ()


def test_a_stored_rule_that_would_now_be_refused_stays_in_force(books):
    profile = Profile(books)
    profile._adopt(Record({}, (Edit("add", "likes(B) :- series(B, Any)."),)))
    assert profile.predict(books.ids).tolist() == [bool(book.series) for book in books]
