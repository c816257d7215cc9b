"""`default` and `rules`: what they learn, and that their clauses are all there is."""

import random
import subprocess
from datetime import date, timedelta

import numpy as np
import pytest

import relprof
from relprof import Catalog, Community, Item, Profile, sample
from relprof.data.history import History, Rating
from relprof.data.scale import Scale
from relprof.learners.weighted import likes, picks
from relprof.learners.weighted.search import Candidate, Search
from relprof.logic.grammar import parse_clauses
from relprof.logic.terms import literals_in
from relprof.relations.facts import Facts
from relprof.relations.refinements import Conditions, forms

READERS = sample.ratings()
COMMUNITY = Community((reader, item, stars) for reader, ratings in READERS.items() for item, stars in ratings)
WORDS = "dragon harbour murder garden winter letter soldier island piano doctor mirror forest".split()  # noqa: SIM905
both = pytest.mark.parametrize("learner", ["default", "rules"])


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


def learned(catalog, reader, learner="default", **options):
    profile = Profile(catalog, learner, user=reader, **options)
    profile.rate_many(READERS[reader])
    return profile


def films(count=500):
    rng = random.Random(0)
    items = [
        Item(n, plot=" ".join(rng.sample(WORDS, 4)), directors=[f"Director {n % 60}"], minutes=rng.randint(60, 180))
        for n in range(count)
    ]
    return Catalog(items, slots={"plot": "text", "directors": "names", "minutes": "number"})


def own(profile, *heads):
    return [str(rule) for rule in profile.theory if rule.origin == "learned" and rule.head.predicate in heads]


def in_swipl(profile, ids, tmp_path):
    """Scores, verdicts and the scores of a list."""
    program = tmp_path / "profile.pl"
    program.write_text(profile.to_prolog(ids), encoding="utf-8")
    goal = "forall(score(B, S), ((likes(B) -> V = 1 ; V = 0), rank_score(B, R), format('~w ~w ~w~n', [S, V, R])))"
    command = ["swipl", "--on-warning=status", "--on-error=status", "-q", "-g", goal, "-t", "halt", program]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert not done.stderr
    return np.array([line.split() for line in done.stdout.splitlines()], float).T


@pytest.mark.parametrize("learner", ["default", "rules", "inthelex"])
@pytest.mark.parametrize("reader", list(READERS)[:2])
def test_plain_swipl_gives_the_same_verdicts_scores_and_order(books, learner, reader, tmp_path):
    profile = learned(books, reader, learner, community=COMMUNITY)
    profile.add_rule(r"likes(B) :- same_author(B, R), hated(R), \+ tag(R, adventure), \+ ships(B).")
    profile.add_rule("dislikes(B) :- slot_annotation(B, S), love(S, W), occ(W, N), N >= 1.", weight=0.5)
    profile.add_rule("picks(B) :- at_least(2, R, (resembles(B, R), loved(R))).", weight=1)
    profile.veto(author="Jules Verne")
    profile.ban("picks(B) :- tag(B, romance).")
    scores, verdicts, ranks = in_swipl(profile, books.ids, tmp_path)
    assert scores == pytest.approx(profile.score(books.ids), abs=1e-9)
    assert verdicts.tolist() == profile.predict(books.ids).tolist()
    found = profile.recommend(len(books), variety=False)
    assert [ranks[books.row(each.item)] for each in found] == pytest.approx([each.score for each in found], abs=1e-9)
    assert np.diff([each.score for each in found]).max() < 1e-8


@both
@pytest.mark.parametrize("community", [None, COMMUNITY], ids=["alone", "with others"])
@pytest.mark.parametrize("reader", list(READERS)[::3])
def test_a_short_theory_makes_the_whole_list(books, learner, reader, community):
    profile = learned(books, reader, learner, community=community)
    theory = profile.theory
    assert len(theory) <= 20
    assert sum(len(list(literals_in(*rule.body))) for rule in theory) <= 60
    assert all((rule.weight > 0) == (rule.head.predicate in ("likes", "picks")) for rule in theory)
    assert parse_clauses(str(theory)) == [rule.clause for rule in theory]
    for found in profile.recommend():
        *parts, base = found.explanation.parts
        assert (base.kind, base.value) == ("base", theory.base)
        assert {part.clause for part in parts} <= set(map(str, theory))
        assert all(part.proof for part in parts)
        assert base.value + sum(part.value for part in parts) == pytest.approx(found.score)
        if learner == "rules":
            weights = {str(rule): rule.weight for rule in theory}
            assert [part.value for part in parts] == [weights[part.clause] for part in parts]


@both
def test_the_budget_is_a_setting(books, learner):
    assert 0 < len(learned(books, "sea-stories", relprof.learner(learner, max_clauses=4)).theory) <= 4
    assert sum(len(r.body) for r in learned(books, "sea-stories", relprof.learner(learner, max_literals=7)).theory) <= 7
    bare = learned(books, "sea-stories", relprof.learner(learner, max_learned=0)).theory
    assert {rule.origin for rule in bare} == {"starter"}


@both
@pytest.mark.parametrize(
    ("planted", "clauses"),
    [
        (lambda f: "dragon" in f.plot, {"dragon(B)"}),
        (lambda f: "dragon" in f.plot or "piano" in f.plot, None),
        (lambda f: "murder" in f.plot and "garden" not in f.plot, {r"murder(B), \+ garden(B)"}),
        (lambda f: f.minutes < 100, {"minutes(B, M), M < 100"}),
        (lambda f: 90 <= f.minutes < 150, None),
        (lambda f: f.minutes >= 120 and "island" in f.plot, None),
        (lambda f: int(f.id) % 60 < 30, None),
    ],
    ids=["a word", "either word", "one without another", "a bound", "two bounds", "both", "a relation"],
)
def test_it_finds_a_planted_taste_through_noise(learner, planted, clauses):
    catalog, rng = films(), random.Random(1)
    profile = Profile(catalog, learner)
    profile.rate_many((n, 5 if planted(catalog[n]) != (rng.random() < 0.02) else 2) for n in range(240))
    assert np.mean(profile.predict(range(240, 500)) == [planted(catalog[n]) for n in range(240, 500)]) >= 0.93
    assert clauses is None or own(profile, "likes") == [f"likes(B) :- {body}." for body in clauses]


@both
def test_it_learns_what_is_picked_up_apart_from_what_is_enjoyed(learner):
    catalog, rng = films(), random.Random(2)
    profile = Profile(catalog, learner)
    profile.rate_many([(film, rng.choice([3, 4, 5])) for film in catalog if film.minutes < 90][:60])
    assert not any("minutes" in rule for rule in own(profile, "likes", "dislikes"))
    assert any("minutes(B, M)" in rule for rule in own(profile, "picks", "skips"))
    assert all(found.item.minutes < 90 for found in profile.recommend())


def test_synonyms_give_one_clause_and_shelves_and_first_names_none():
    rng = random.Random(3)
    items = []
    for n in range(400):
        tags = [tag for tag in ("kids", "children", "childrens", "to-read") if n % 5 == 0 and rng.random() < 0.9]
        text = f"{'Martha ' * (n % 5 == 0)}{rng.choice(WORDS)}"
        items.append(
            Item(n, title=text, authors=[f"{'Martha' if n == 1 else 'Pen'} Name{n}"], tags=[*tags, f"t{n % 7}"])
        )
    profile = Profile(Catalog(items), relprof.learner("rules"))
    profile.rate_many((n, 5 if n % 5 == 0 else 2) for n in [*range(0, 200, 5), *range(1, 50, 5)])
    for heads in (["likes", "dislikes"], ["picks"]):
        said = " ".join(own(profile, *heads))
        assert sum(f"tag(B, {tag})" in said for tag in ("kids", "children", "childrens")) == 1
        assert "martha" not in said
        assert "to_read" not in said


def test_every_kind_of_revision_is_reported():
    catalog, steps = films(), set()
    for tastes in (
        [lambda f: "murder" in f.plot, lambda f: "murder" in f.plot and "garden" not in f.plot],
        [lambda f: f.minutes < 140, lambda f: f.minutes < 140 and "island" in f.plot, lambda f: "island" in f.plot],
        [lambda f: f.minutes < 100, lambda f: f.minutes < 140, lambda f: f.minutes < 100, lambda f: "piano" in f.plot],
    ):
        profile, clauses = Profile(catalog), set()
        clauses |= set(map(str, profile.theory))
        for liked in tastes:
            for step in profile.rate_many((n, 5 if liked(catalog[n]) else 1) for n in range(128)).revisions:
                clauses = clauses - {step.before} | {step.after} - {None}
                steps.add(step.step)
            assert clauses == set(map(str, profile.theory))
    assert steps == {
        "add clause",
        "drop clause",
        "generalize",
        "add literals",
        "add negation",
    }


@both
def test_taking_a_rating_back_is_as_if_it_had_never_been_given(books, learner):
    profile, ratings = learned(books, "sea-stories", learner, community=COMMUNITY), READERS["sea-stories"]
    profile.recommend()
    change = profile.unrate(ratings[2][0])
    fresh = Profile(books, learner, community=COMMUNITY, user="sea-stories")
    fresh.rate_many(ratings[:2] + ratings[3:])
    assert (str(profile.theory), str(profile.recommend())) == (str(fresh.theory), str(fresh.recommend()))
    assert all(step.item is None for step in change.revisions)


@both
def test_the_theory_follows_a_taste_that_flips(learner):
    catalog = films()
    ratings = [
        (n, 5 if ("dragon" if n < 200 else "piano") in catalog[n].plot else 2, date(2020, 1, 1) + timedelta(n))
        for n in range(320)
    ]
    fading, lasting = Profile(catalog, learner, half_life=30), Profile(catalog, learner)
    truth, unseen = [("piano" in film.plot) for film in list(catalog)[320:]], catalog.ids[320:]
    for profile in (fading, lasting):
        profile.rate_many(ratings)
    assert np.mean(fading.predict(unseen) == truth) >= 0.95 > np.mean(lasting.predict(unseen) == truth)


def test_the_regression_by_hand():
    # Two unrelated items, so with a kernel of 1 and a base of variance 1: [[3, 1], [1, 3]] duals = (1.08, -1.48).
    history = History(films(2), Scale()).extended([Rating("0", 5), Rating("1", 1)])
    fit = likes.fit(history, lambda duals: duals, np.zeros((0, 2)), np.zeros(0), np.zeros(0))
    assert (*fit.degrees, fit.base) == pytest.approx((0.59, 0.69, -0.1))


def test_the_choice_model_recovers_the_weights_that_made_the_choices(monkeypatch):
    monkeypatch.setitem(picks.TUNED, "focus", 0)  # which leaves maximum likelihood
    rng = np.random.default_rng(0)
    offered = rng.random((200, 3))
    chances = np.exp(offered @ [2, 0.5, -1])
    chosen = offered[rng.choice(200, 20_000, p=chances / chances.sum())]
    found = picks.fit([picks.Choices(chosen, offered, np.ones(200))], np.ones(3), 1)
    assert found == pytest.approx([2, 0.5, 0], abs=0.15)


def test_a_long_history_is_solved_as_a_short_one_is(books, monkeypatch):
    exact = learned(books, "sea-stories", community=COMMUNITY).score(books.ids)
    monkeypatch.setattr(likes, "_KEPT_PAIRS", 5)
    assert learned(books, "sea-stories", community=COMMUNITY).score(books.ids) == pytest.approx(exact, abs=1e-6)


def test_starting_weights_are_fitted_on_the_community():
    def weight_of_following(is_loyal):
        catalog, rng, rows = films(600), random.Random(0), []
        for reader in range(80):
            directors = rng.sample(range(60), 3 if is_loyal else 24)
            seen = [d + 60 * n for d in directors for n in rng.sample(range(10), 8 if is_loyal else 1)]
            rows += [(reader, film, 5) for film in rng.sample(seen, len(seen))]
        profile = Profile(catalog, community=Community(rows))
        profile.rate(0, 5)
        return sum(rule.weight for rule in profile.theory if "followed_director" in str(rule))

    assert weight_of_following(True) > 0.3 > weight_of_following(False)


def test_one_like_is_enough(books):
    profile = Profile(books)
    profile.rate("1", 5)
    assert "Jane Austen" in profile.recommend(1)[0].explanation.reason


def test_with_no_ratings_the_list_is_what_is_popular(books):
    rows = [(reader, item, 4) for reader in "abc" for item in ("7", "12")] + [("d", "12", 4), ("e", "1", 1)]
    first, second = Profile(books, community=Community(rows)).recommend(2)
    assert (first.item.id, second.item.id) == ("12", "7")
    assert "popular" in first.explanation.reason


def test_dislikes_alone_steer_away(books):
    profile = Profile(books)
    profile.rate_many([("1", 3), ("2", 1)])
    assert not any("Jane Austen" in found.item.authors for found in profile.recommend(20))


def test_neighbours_kept_from_rating_to_rating_are_those_found_afresh(books):
    ratings = READERS["sea-stories"]
    stepwise = Profile(books, "rules")
    for count, (item, stars) in enumerate(ratings, 1):
        stepwise.rate(item, stars)
        asked = books.ids[count % 3 :: 3]  # so that items fall behind by different numbers of ratings
        afresh = Profile(books, "rules")
        afresh.rate_many(ratings[:count])
        assert stepwise.score(asked) == pytest.approx(afresh.score(asked))


@both
def test_what_is_kept_from_list_to_list_changes_nothing(learner, tmp_path):
    """On a catalogue large enough for whole columns to be kept, and across every kind of checkpoint."""
    catalog, rng = films(), random.Random(4)
    others = Community((reader, film, rng.randint(1, 5)) for reader in range(30) for film in rng.sample(range(500), 90))
    ratings = [(n, 5 if "island" in catalog[n].plot else rng.randint(1, 4)) for n in rng.sample(range(500), 68)]
    stepwise = Profile(catalog, learner, community=others)
    stepwise.rate_many(ratings[:58])
    for count in range(59, 69):
        stepwise.rate(*ratings[count - 1])
        afresh = Profile(catalog, learner, community=others)
        afresh.rate_many(ratings[:count])
        ours, theirs = (each.recommend(variety=False) for each in (stepwise, afresh))
        assert list(map(str, ours)) == list(map(str, theirs))
        assert stepwise.score(catalog.ids) == pytest.approx([afresh.score([each])[0] for each in catalog.ids])
    in_prolog = in_swipl(stepwise, [found.item.id for found in ours], tmp_path)
    assert [found.score for found in ours] == pytest.approx(in_prolog[2])


def test_a_huge_catalogue_saves_memory_and_gives_the_same_list(monkeypatch):
    def listed():
        catalog = films()
        profile = Profile(catalog)
        profile.rate_many((n, 5 if "island" in catalog[n].plot else 2) for n in range(70))
        profile.recommend()
        catalog.add(Item("new", plot="island island piano", directors=["Director 3"], minutes=99))
        return profile.recommend(variety=False), profile.score(catalog.ids)

    usual, scores = listed()
    monkeypatch.setattr("relprof.data.stats._DOUBLE_PRECISION", 10)
    monkeypatch.setattr("relprof.data.stats._BLOCK", 32)
    monkeypatch.setattr("relprof.data.index._MOST_POSTED", 10)
    monkeypatch.setattr("relprof.relations.facts._VECTORS_KEPT", 10)
    frugal, rounded = listed()
    assert rounded == pytest.approx(scores, abs=1e-5)
    assert [found.score for found in frugal] == pytest.approx([found.score for found in usual], abs=1e-5)


def test_a_condition_that_a_later_one_makes_idle_is_left_out():
    catalog = films()
    facts = Facts(History(catalog, Scale()))
    conditions = Conditions.of(facts, forms(facts), np.arange(500), 10)
    bounds = [n for n in range(len(conditions.keys)) if conditions[n].operator == ">="]
    covered = np.array([film.minutes >= conditions[bounds[5]].value for film in catalog])
    clause = Search(conditions, 1).clause(Candidate(((bounds[2], False), (bounds[5], False)), covered), ["likes"])
    assert str(clause) == f"likes(B) :- minutes(B, M), M >= {conditions[bounds[5]].value:g}."


def test_only_the_latest_readers_keep_a_value_for_every_item():
    catalog, profiles = films(), []

    def add_readers(count):
        for _ in range(count):
            profiles.append(profile := Profile(catalog))
            profile.rate_many((n, 5 if "island" in catalog[n].plot else 2) for n in range(20))
            profile.recommend()
        return sum(len(each._model().program().facts.by_row) for each in profiles)

    assert 0 < add_readers(30) == add_readers(20)
    assert list(map(str, profiles[0].recommend())) == list(map(str, profiles[-1].recommend()))


def test_a_clause_draws_only_on_the_ratings_that_can_be_in_its_proofs():
    titles = "Mort (Death, #1)", "Reaper Man (Death, #2)", "Nation", "Dodger"
    profile = relprof.Profile(relprof.Catalog([{"id": n, "title": title} for n, title in enumerate(titles)]))
    profile.rate_many({0: 5, 2: 5})
    [rule] = [rule for rule in profile.theory if str(rule) == "likes(B) :- same_series(B, R), liked(R)."]
    assert [fact.name for fact in rule.facts] == ["Mort"]
