import random
import subprocess
from datetime import date, timedelta

import numpy as np
import pytest

import relprof
from relprof import Catalog, Community, Item, Profile, sample
from relprof.errors import InputError, NotFoundError
from relprof.learners.rules import weights
from relprof.logic.grammar import parse_clauses
from relprof.logic.terms import literals_in

READERS = sample.ratings()
COMMUNITY = Community((reader, item, stars) for reader, ratings in READERS.items() for item, stars in ratings)
WORDS = "dragon harbour murder garden winter letter soldier island piano doctor mirror forest".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


def learned(catalog, reader, learner="rules", **options):
    profile = Profile(catalog, learner, user=reader, **options)
    profile.rate_many(READERS[reader])
    return profile


def made_up(count, seed=0):
    rng = random.Random(seed)
    plots = [rng.sample(WORDS, 4) for _ in range(count)]
    items = [Item(n, plot=" ".join(plot), directors=[f"Director {n % 60}"]) for n, plot in enumerate(plots)]
    return Catalog(items, slots={"plot": "text", "directors": "names"}), plots


def scores_in_swipl(profile, ids, tmp_path):
    program = tmp_path / "profile.pl"
    program.write_text(profile.to_prolog(ids), encoding="utf-8")
    goal = "forall(score(B, S), ((likes(B) -> V = 1 ; V = 0), format('~w ~w ~w~n', [B, S, V])))"
    command = ["swipl", "--on-warning=status", "--on-error=status", "-q", "-g", goal, "-t", "halt", program]
    done = subprocess.run(command, capture_output=True, text=True, check=True, stdin=subprocess.DEVNULL)
    assert not done.stderr
    found = {id: (float(score), verdict == "1") for id, score, verdict in map(str.split, done.stdout.splitlines())}
    return zip(*(found[id] for id in ids), strict=True)


@pytest.mark.parametrize("reader", list(READERS)[:4])
def test_plain_swipl_gives_the_same_scores(books, reader, tmp_path):
    profile = learned(books, reader, community=COMMUNITY)
    profile.add_rule(r"likes(B) :- same_author(B, R), hated(R), \+ tag(R, adventure), \+ ships(B).")
    profile.add_rule("dislikes(B) :- slot_annotation(B, S), love(S, W), occ(W, N), N >= 1.")
    profile.veto(author="Jules Verne")
    scores, verdicts = scores_in_swipl(profile, books.ids, tmp_path)
    assert scores == pytest.approx(profile.score(books.ids), abs=1e-9)
    assert list(verdicts) == profile.predict(books.ids).tolist()


@pytest.mark.parametrize("reader", READERS)
def test_theories_are_short_personal_and_parse_back(books, reader):
    theory = learned(books, reader).theory
    rules = [rule for rule in theory if rule.body]
    assert len(rules) <= 15
    assert sum(len(list(literals_in(*rule.body))) for rule in rules) <= 50
    assert sum(rule.origin == "learned" for rule in rules) >= len(rules) / 4
    assert all((rule.weight > 0) == (rule.head.predicate == "likes") for rule in rules)
    assert parse_clauses(str(theory)) == [rule.clause for rule in theory]


def test_the_budget_is_a_setting(books):
    theory = learned(books, "sea-stories", relprof.learner("rules", max_clauses=4)).theory
    assert 0 < sum(bool(rule.body) for rule in theory) <= 4


def test_the_score_is_the_base_and_the_weights_that_fire(books):
    profile = learned(books, "sea-stories")
    weight = {str(rule): rule.weight for rule in profile.theory}
    for item in books.ids[::7]:
        fired = [weight[part.clause] for part in profile.explain(item).parts if part.clause]
        assert profile.theory.base + sum(fired) == pytest.approx(profile.score([item])[0])


def test_a_book_is_never_its_own_evidence():
    catalog = Catalog([Item(n, title=WORDS[n], authors=[f"Writer {n // 2}"]) for n in range(4)])
    profile = Profile(catalog, "rules")
    profile.rate_many([(0, 5), (1, 5), (2, 5)])
    rule = next(rule for rule in profile.theory if "favourite_author(A)" in str(rule))
    assert {book.item.id for book in rule.right} == {"0", "1"}


@pytest.mark.parametrize(
    "planted",
    [lambda p: "dragon" in p, lambda p: "dragon" in p or "piano" in p, lambda p: "murder" in p and "garden" not in p],
    ids=["a word", "either word", "one without another"],
)
def test_it_finds_a_planted_taste_through_noise(planted):
    catalog, plots = made_up(400)
    rng, profile = random.Random(1), Profile(catalog, "rules")
    profile.rate_many((n, 5 if planted(plots[n]) != (rng.random() < 0.05) else 2) for n in range(200))
    assert np.mean(profile.predict(range(200, 400)) == [planted(plot) for plot in plots[200:]]) >= 0.95
    assert any("same_director(B, R)" in str(rule) for rule in Profile(catalog, "rules").theory)


def test_every_kind_of_revision_is_reached(books):
    steps = set()
    for reader, ratings in READERS.items():
        steps |= {each.step for each in Profile(books, "rules", user=reader).rate_many(ratings).revisions}
    catalog, plots = made_up(300)
    for liked in (lambda p: {"murder", "island"} <= set(p), lambda p: "murder" in p and "garden" not in p):
        change = Profile(catalog, "rules").rate_many((n, 5 if liked(plot) else 1) for n, plot in enumerate(plots))
        steps |= {each.step for each in change.revisions}
    assert steps == {
        "add clause",
        "drop clause",
        "generalize",
        "specialize",
        "add positive literals",
        "add negated literal",
    }


def test_the_theory_follows_a_taste_that_flips(tmp_path):
    catalog, plots = made_up(400)
    ratings = [
        (n, 5 if ("dragon" if n < 200 else "piano") in plots[n] else 2, date(2020, 1, 1) + timedelta(n))
        for n in range(320)
    ]
    fading, lasting = Profile(catalog, "rules", half_life=30), Profile(catalog, "rules")
    truth, unseen = [("piano" in plot) for plot in plots[320:]], catalog.ids[320:]
    for profile in (fading, lasting):
        profile.rate_many(ratings)
    assert np.mean(fading.predict(unseen) == truth) >= 0.95 > np.mean(lasting.predict(unseen) == truth)
    assert str(fading.theory[0]) == "likes(B) :- piano(B)."
    assert next(scores_in_swipl(fading, unseen, tmp_path)) == pytest.approx(fading.score(unseen))
    kept = [(rule.right, rule.wrong) for rule in fading.theory]
    fading._adopt(fading._record, fading._save())  # Prolog's side is built afresh
    assert [(rule.right, rule.wrong) for rule in fading.theory] == kept


def test_weights_by_hand():
    # One clause fires on the first of two ratings: [[1 + 2, 1], [1, 2 + 1]] (w, base) = (1, 0).
    prior = weights.Prior(np.zeros(1), np.array([2.0]), np.array([50.0]))
    fit = weights.fit(np.array([[1.0, 0]]), np.array([1.0, -1]), np.ones(2), prior)
    assert (fit.weights[0], fit.base) == pytest.approx((3 / 8, -1 / 8))


@pytest.mark.parametrize("learner", ["rules", "default"])
class TestTheReaderInCharge:
    def test_their_rule_outranks_survives_and_is_undone(self, books, learner):
        profile = learned(books, "sea-stories", learner)
        untouched = learned(books, "sea-stories", learner)
        profile.add_rule("likes(X) :- author(X, 'Jane Austen')")
        for each in (profile, untouched):
            each.rate("6", 1)
        best = profile.recommend(1)[0]
        assert best.item.authors == ("Jane Austen",)
        assert best.explanation.reason == "Your own rule: You like books that are by Jane Austen."
        profile.veto(word="marriages")
        assert not profile.predict(["3"])[0]
        profile.undo("marriages")
        profile.undo()
        assert profile.score(books.ids).tolist() == untouched.score(books.ids).tolist()

    def test_a_ban_holds_through_later_learning(self, books, learner):
        profile = Profile(books, learner)
        profile.rate_many(READERS["sea-stories"][:10])
        profile.ban("likes(B) :- author(B, A), favourite_author(A).")
        profile.rate_many(READERS["sea-stories"][10:])
        assert "favourite_author" not in str(profile.theory)
        profile.undo()
        assert str(profile.theory) == str(learned(books, "sea-stories", learner).theory)
        with pytest.raises(NotFoundError, match="no rule"):
            profile.ban("likes(B) :- vampire(B), whale(B).")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("likes(B) :- autor(B, x).", r"Line 1, column 13: There is no predicate autor/2. Did you mean 'author'"),
        ("likes(B) :- author(B, 'Jane Austin').", "Did you mean 'Jane Austen'"),
        ("likes(B) :- whale(B", "Line 1, column"),
        ("like(B) :- whale(B).", "starts with likes"),
        ("likes(B).", "needs conditions"),
        ("likes(B) :- liked(R).", "unsafe: nothing ties"),
        ("likes(B) :- whale(B), N > 2.", "unsafe: N is compared"),
        ("likes(B) :- author(B, A), author(C, A).", "unsafe: C must be an item that you rated"),
        ("likes(B) :- author(B).", "takes an item and a name"),
        ("likes(B) :- author(B, A), liked(A).", "A cannot be both"),
        ("likes(B) :- shell('touch x').", "column 13"),
        ("likes(B) :- whale(B), halt.", "no predicate halt/0"),
        ("likes(B) :- likes(B).", "no predicate likes/1"),
        ("likes(B) :- tag(B, T), tag(B, U), tag(B, V), tag(B, W).", "too long"),
    ],
)
def test_a_bad_rule_is_explained_and_changes_nothing(books, text, message):
    profile = Profile(books)
    with pytest.raises(InputError, match=message):
        profile.add_rule(text)
    assert profile.edits == ()


@pytest.mark.parametrize(
    ("text", "english"),
    [
        (r"vampire(B), \+ tag(B, adventure)", "mention “vampire” and are not tagged “adventure”"),
        ("slot_title(B, T), island(T, _)", "mention “island” in the title"),
        ("at_least(2, R, (same_author(B, R), loved(R)))", "share an author with 2 or more books you loved"),
        ("series(B, S), favourite_series(S)", "are in a series you mostly liked"),
        ("crowd_average(B, range(0.3, inf))", "are rated 0.3 stars or more above average by other readers"),
    ],
)
def test_english_readings(books, text, english):
    profile = Profile(books)
    profile.add_rule(f"likes(B) :- {text}.")
    assert profile.theory[0].english == f"You like books that {english}."


def test_why_not_names_what_counts_against_and_what_is_missing():
    catalog = Catalog([Item(n, title=WORDS[n], authors=[f"Writer {n // 3}"]) for n in range(6)])
    profile = Profile(catalog, "rules")
    profile.rate_many([(0, 1), (1, 2), (3, 5)])
    answer = profile.why_not(2)
    assert answer.reason == "By Writer 0: you gave dragon 1 star and harbour 2 stars."
    assert all(part.value < 0 for part in answer.against)
    assert answer.nearest.rule.head.predicate == "likes"
    assert answer.nearest.literals
