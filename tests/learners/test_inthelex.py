import pickle
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import relprof
from relprof import Catalog, Profile, sample
from relprof.errors import InputError
from relprof.learners import from_data, to_data
from relprof.logic import engine
from relprof.logic.grammar import parse_clauses
from relprof.logic.terms import quote

CATALOG, READERS = sample.catalog(), sample.ratings()


def profile_of(ratings, catalog=CATALOG, **settings):
    profile = Profile(catalog, relprof.learner("inthelex", **settings))
    profile.rate_many(ratings)
    return profile


def catalog_of(*annotations):
    return Catalog([{"id": str(number), "annotation": text} for number, text in enumerate(annotations)])


def noisy(seed, count=60):
    """Ratings that follow no taste, which call for every kind of clause."""
    rng = random.Random(seed)
    return [(item, rng.choice([1, 5])) for item in rng.sample(CATALOG.ids, count)]


def liked_in_plain_prolog(profile, ids, folder):
    goal = f"main :- forall((nth0(N, [{','.join(map(quote, ids))}], Id), once(likes(Id))), writeln(N)).\n"
    (folder / "theory.pl").write_text(profile.to_prolog(ids) + goal, encoding="utf-8")
    command = ["swipl", "--on-warning=status", "--on-error=status", "-q", "-g", "main", "-t", "halt", "theory.pl"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return [str(place) in done.stdout.split() for place in range(len(ids))]


@pytest.mark.parametrize("seed", range(3))
def test_the_theory_is_right_after_every_rating_and_the_same_as_in_one_step(seed):
    profile, ratings = profile_of([]), noisy(seed)
    for item, rating in ratings:
        profile.rate(item, rating)
        assert profile.predict(list(profile.ratings)).tolist() == [given > 3 for given in profile.ratings.values()]
    assert str(profile.theory) == str(profile_of(ratings).theory)


def test_each_of_the_papers_six_steps_is_reported():
    twins = profile_of([], catalog_of("sea", "sea", "gold", "gold"))
    changes = [twins.rate_many([("0", 5), ("1", 1), ("2", 1), ("3", 5)])]
    changes += [profile_of([], split=False).rate_many(noisy(seed)) for seed in range(3)]
    changes += [profile_of([], theory="likes(B) :- sea(B), horror(B).").rate("60", 5)]
    steps = {revision.step for change in changes for revision in change.revisions}
    assert steps >= {"generalize", "add clause", "add literals", "add negation"}
    assert steps >= {"positive exception", "negative exception"}


def test_exceptions_are_listed_explained_and_exported(tmp_path):
    catalog = catalog_of("sea", "sea", "sea", "sea", "gold", "gold", "gold")
    profile = profile_of([("0", 5), ("1", 5), ("2", 1), ("4", 1), ("5", 5)], catalog)
    assert [str(rule) for rule in profile.theory if rule.origin == "exception"] == ["dislikes('2').", "likes('5')."]
    verdicts = [True, True, False, True, False, True, False]
    assert profile.predict(catalog.ids).tolist() == verdicts == liked_in_plain_prolog(profile, catalog.ids, tmp_path)
    for item in ("2", "5"):
        explanation = profile.explain(item)
        assert explanation.reason.startswith("An exception")
        assert sum(part.value for part in explanation.parts) == explanation.score == profile.score([item])[0]
    again = profile_of([], catalog, theory=profile.theory)
    assert again.predict(catalog.ids).tolist() == verdicts
    again.rate("2", 5)
    assert again.predict(["2"])[0]


@pytest.mark.parametrize(
    "rule",
    [
        lambda words: words.count("gold") > 0,
        lambda words: "gold" in words and "map" in words,
        lambda words: "gold" in words or "map" in words,
        lambda words: "gold" in words and "storm" not in words,
        lambda words: words.count("gold") > 1,
    ],
    ids=["one word", "two words", "either word", "negation", "count"],
)
def test_a_planted_rule_is_found(rule):
    rng = random.Random(1)
    rare = [f"word{number}" for number in range(300)]
    texts = [rng.choices(["gold", "map", "storm", "sea", "ship"], k=4) + rng.sample(rare, 12) for _ in range(320)]
    catalog = catalog_of(*map(" ".join, texts))
    profile = profile_of([(str(row), 5 if rule(texts[row]) else 1) for row in range(120)], catalog)
    assert len(profile.theory) <= 3
    assert profile.predict(catalog.ids[120:]).tolist() == list(map(rule, texts[120:]))


@pytest.mark.parametrize("ratings", [READERS["gothic-nights"], noisy(4)], ids=["taste", "noise"])
def test_the_printed_and_the_exported_theory_give_the_same_verdicts(ratings, tmp_path):
    profile = profile_of(ratings)
    verdicts = profile.predict(CATALOG.ids).tolist()
    assert parse_clauses(str(profile.theory)) == [rule.clause for rule in profile.theory]
    assert profile_of([], theory=str(profile.theory)).predict(CATALOG.ids).tolist() == verdicts
    assert liked_in_plain_prolog(profile, CATALOG.ids, tmp_path) == verdicts
    strengths = [len(rule.right) for rule in profile.theory if rule.body]
    assert strengths == sorted(strengths, reverse=True)


def test_a_book_called_shell_halt_and_length_is_only_data(tmp_path):
    ids = ["it's", "a\\b", "📚", "s0"]
    titles = ["Shell, Halt & Length", "Halt", "Null & True", "Length of a Shell"]
    authors = [["O'Brien"], ["'), halt, ('"], ["!!!"], ["O'Brien"]]
    catalog = Catalog([{"id": i, "title": t, "authors": a} for i, t, a in zip(ids, titles, authors, strict=True)])
    profile = profile_of([], catalog, theory="likes(B) :- slot_title(B, T), shell(T, _), length(B), o_brien(B).")
    profile.rate_many([(ids[0], 5), (ids[1], 1), (ids[2], 5)])
    assert "w_shell(S, _), w_length(B), author(B, o_brien)" in str(profile.theory)
    assert profile.explain(ids[3]).words == ("Shell", "Length", "O'Brien")
    assert profile.predict(ids).tolist() == liked_in_plain_prolog(profile, ids, tmp_path) == [True, False, True, True]


def test_an_explanation_gives_the_clause_its_proof_the_words_and_the_books():
    catalog = Catalog(
        [
            {"id": "1", "title": "Tides", "authors": ["Ann Day"], "annotation": "A ship, a ship!"},
            {"id": "2", "title": "Reefs", "authors": ["Ann Day"], "annotation": "Ships and more ships."},
            {"id": "3", "title": "Dunes", "authors": ["Ann Day"], "annotation": "One ship."},
        ]
    )
    rule = "likes(B) :- author(B, ann_day), slot_annotation(B, S), ship(S, W), occ(W, range(2, inf))."
    profile = profile_of([("1", 4)], catalog, theory=rule)
    explanation = profile.explain("2")
    assert explanation.reason == (
        "It is by Ann Day and has “Ships” at least twice in its annotation, like Tides (4 stars)."
    )
    assert explanation.parts[0].clause == rule
    assert explanation.parts[0].proof[-1] == "occ('2:annotation:ship', 2)"
    assert profile.explain("1").books == ()  # a book is no evidence for itself
    miss = profile.why_not("3").nearest
    assert miss.literals == ("slot_annotation(B, S)", "ship(S, W)", "occ(W, range(2, inf))")
    assert miss.english.endswith("This one does not have “ship” at least twice in its annotation.")


def test_explanations_add_up_and_cite_real_likes():
    profile = profile_of(noisy(5))
    for item, score in zip(CATALOG.ids, profile.score(CATALOG.ids), strict=True):
        explanation = profile.explain(item)
        assert sum(part.value for part in explanation.parts) == explanation.score == score
        assert all(profile.ratings[book.item.id] == book.rating == 5 for book in explanation.books)


def test_no_ratings_and_one_sided_ratings():
    assert not profile_of([]).predict(CATALOG.ids).any()
    assert not profile_of([("1", 1), ("2", 2)]).predict(CATALOG.ids).any()
    for likes in (["1"], ["1", "2", "3"]):
        profile = profile_of([(item, 5) for item in likes])
        assert profile.predict(likes).all()
        assert len(profile.recommend(3)) == 3


def test_among_equals_the_closest_to_the_likes_come_first():
    profile = profile_of([("0", 5)], catalog_of("sea ship", "sand", "sea", "ship sea"))
    assert [(found.item.id, found.score) for found in profile.recommend(3)] == [("3", 0.5), ("2", 0.5), ("1", 0.5)]


def test_prolog_never_sees_the_catalogue(monkeypatch):
    catalog = catalog_of(*(f"{'sea' if number % 2 else 'sand'} word{number}" for number in range(2000)))
    profile, requests, ask = profile_of([(str(row), 5 if row % 2 else 1) for row in range(6)], catalog), [], engine.ask
    monkeypatch.setattr(engine, "ask", lambda module, request: requests.append(request) or ask(module, request))
    assert [found.item.id for found in profile.recommend(3)] == ["7", "9", "11"]
    assert requests == []


def test_a_new_item_is_judged_at_once():
    catalog = catalog_of("sea", "sand", "sand")
    profile = profile_of([("0", 5), ("1", 1)], catalog)
    assert not profile.predict(["2"])[0]
    catalog.add({"id": "new", "annotation": "the open sea"})
    assert profile.recommend(1)[0].item.id == "new"


def test_a_pickled_profile_goes_on_as_the_original_does():
    ratings = noisy(6)
    profile = profile_of(ratings[:30], theory="likes(B) :- sea(B).")
    twin = pickle.loads(pickle.dumps(profile))
    assert twin.rate_many(ratings[30:]) == profile.rate_many(ratings[30:])
    assert from_data(to_data(profile.learner)) == profile.learner


def test_changing_or_removing_a_rating():
    ratings = READERS["sea-stories"]
    profile = profile_of(ratings)
    profile.unrate(ratings[0][0])
    profile.rate(ratings[1][0], 5)
    assert str(profile.theory) == str(profile_of([*ratings[2:], (ratings[1][0], 5)]).theory)


def test_many_profiles_on_threads():
    def theory(reader):
        profile = profile_of([])
        for item, rating in READERS[reader][:20]:
            profile.rate(item, rating)
        return str(profile.theory)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(theory, READERS)) == list(map(theory, READERS))


@pytest.mark.parametrize("settings", [{"theory": "likes(B) :-"}, {"theory": 3}, {"beam": 0}, {"split": "no"}])
def test_bad_settings(settings):
    with pytest.raises(InputError):
        relprof.learner("inthelex", **settings)


@pytest.mark.parametrize("name", ["inthelex", "hybrid"])
def test_the_paper_s_clause_is_a_whole_book_and_then_what_two_share(name):
    filler = " ".join(f"zq{a}{b}k" for a in "bcdfghjk" for b in "bcdfghjk")
    catalog = catalog_of(f"whale whale ship {filler}", "whale ship harbour", "garden")
    profile = Profile(catalog, relprof.learner(name, paper=True))
    profile.rate("0", 5)
    assert max(len(rule.body) for rule in profile.theory) > 3 * 66
    assert profile.explain("0").parts
    [revision] = profile.rate("1", 5).revisions
    assert revision.step == "generalize"
    assert "occ(W, range(1, 2))" in revision.after.replace("W2", "W")
    assert "zq" not in revision.after


def test_the_paper_s_theory_is_right_on_every_rating_so_far():
    profile, ratings = profile_of([], paper=True), noisy(1, 16)
    for count, (item, rating) in enumerate(ratings, 1):
        profile.rate(item, rating)
        assert list(profile.predict([each for each, _ in ratings[:count]])) == [r == 5 for _, r in ratings[:count]]
    assert all(rule.origin == "learned" for rule in profile.theory)
