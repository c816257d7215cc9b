"""The sparse evaluator, held to Prolog's prover and to sums worked by hand."""

import random

import numpy as np
import pytest

from relprof import Catalog, Item
from relprof.data.history import History, Rating
from relprof.data.scale import Scale
from relprof.logic import Learner, parse_clause
from relprof.logic.grammar import ClauseError
from relprof.relations import evaluator, joins
from relprof.relations.checking import checked
from relprof.relations.facts import Facts
from relprof.relations.language import Language
from relprof.relations.query import query

AUTHORS, TAGS, WORDS = ["ann", "bob", "cat", "dan"], ["sea", "war", "art", "ann"], ["dragon", "piano", "winter"]
SLOTS = {"title": "text", "authors": "names", "tags": "tags", "year": "number"}
SHIPPED = """
same_author(B, R) :- author(B, A), author(R, A), rated(R).
next_in_series(R, B) :- series(B, S), series(R, S), rated(R), volume(R, M), volume(B, N), one_more(M, N).
later_volume(B) :- volume(B, N), N > 1.
one_more(1, 2). one_more(2, 3).
"""


def world(rng):
    """A history, and the same as Prolog facts that owe nothing to the code under test."""
    items, facts, ratings = [], [], []
    for n in range(14):
        b, words, year, volume = f"b{n}", rng.choices(WORDS, k=3), rng.choice([None, 1, 2, 3, 4]), rng.randrange(4)
        authors, tags, series = rng.sample(AUTHORS, rng.randint(0, 2)), rng.sample(TAGS, rng.randint(0, 3)), n % 2
        title = " ".join(words) + (f" (Saga{series}, #{volume})" if volume else "")
        items.append(Item(b, title=title, authors=authors, tags=tags, year=year))
        facts += [*(f"author({b}, {each})" for each in authors), *(f"tag({b}, {each})" for each in tags)]
        facts += [f"year({b}, {year})"] * bool(year) + [f"series({b}, saga{series})", f"volume({b}, {volume})"] * bool(
            volume
        )
        facts += [f"slot_title({b}, t{n})"]
        for word in set(words):
            facts += [f"{word}({b})", f"{word}(t{n}, {word}{n})", f"occ({word}{n}, {words.count(word)})"]
        if n < 9:
            ratings.append(Rating(b, stars := [5, 1, 4, 3][n % 4] if n < 4 else rng.randint(1, 5)))
            grades = {"rated": True, "loved": stars == 5, "liked": stars > 3, "disliked": stars < 4, "hated": stars < 3}
            facts += [f"{grade}({b})" for grade, holds in grades.items() if holds]
    return History(Catalog(items, SLOTS), Scale()).extended(ratings), "".join(f"{each}.\n" for each in facts) + SHIPPED


def random_goal(rng, depth=0):
    item, rated, name = rng.choice("BBBRS"), rng.choice("RRS"), rng.choice("TTU")
    grade = f"{rng.choice(['liked', 'disliked', 'loved', 'hated'])}({rated})"
    simple = [
        f"same_author(B, {rated}), {grade}",
        f"next_in_series({rated}, B)",
        "same_author(R, S)",
        f"tag(B, {name}), tag({rated}, {name}), {grade}",
        f"author(B, {name}), {rng.choice(['tag', 'author'])}({item}, {name})",
        f"tag({item}, {rng.choice([*TAGS, '_'])})",
        f"author({item}, {rng.choice(AUTHORS)})",
        f"{rng.choice(WORDS)}({item})",
        f"year({item}, Y), Y {rng.choice(['<', '>=', '='])} {rng.randint(1, 4)}",
        f"year(B, Y), year({rated}, Z), Y < Z, same_author(B, {rated})",
        f"year(B, Y), year({rated}, Y), {grade}",
        "year(B, range(2, 3))",
        "later_volume(B)",
        f"slot_title({item}, X), {rng.choice(WORDS)}(X, W), occ(W, range({rng.randint(1, 2)}, inf))",
    ]
    if depth < 2 and rng.random() < 0.3:
        inner = ", ".join(random_goal(rng, depth + 1) for _ in range(rng.randint(1, 2)))
        return f"\\+ ({inner})" if rng.random() < 0.7 else f"at_least(2, {rng.choice('RT')}, ({inner}))"
    return rng.choice(simple)


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_the_prover_on_random_clauses(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(joins, "_PIECE", 20 if seed % 2 else joins._PIECE)
    monkeypatch.setattr(evaluator, "_MANY", 2 if seed // 2 % 2 else evaluator._MANY)  # as for a large catalogue
    history, background = world(rng)
    clauses = set()
    while len(clauses) < 80:
        try:
            text = ", ".join(random_goal(rng) for _ in range(rng.randint(1, 3)))
            clauses.add(checked(parse_clause(f"likes(B) :- {text}."), history))
        except ClauseError:
            continue
    facts, language, rows = Facts(history), Language.of(history.catalog, history.scale), np.arange(14)
    covering = Learner(background, theory=clauses).covering([f"likes(b{n})" for n in rows])
    assert sum(any(clause in each for each in covering) for clause in clauses) > 25
    for clause in clauses:
        expected, asked = [clause in each for each in covering], query(language, clause)
        assert evaluator.holds(facts, asked, rows).tolist() == expected, str(clause)
        support, proofs = evaluator.support(facts, asked, rows), evaluator.proofs(facts, asked, rows)
        assert (support > 0).tolist() == expected, str(clause)
        assert support == pytest.approx(np.bincount(proofs.origins, proofs.degrees, 14)), str(clause)
        row = rng.randrange(14)
        assert evaluator.support(Facts(history), asked, rows[[row]]) == pytest.approx(support[row]), str(clause)


def test_support_by_hand():
    authors = [["Ann"], ["Ann"], ["Ann", "Bob"], ["Bob"], ["Cat"]]
    catalog = Catalog([Item(n, authors=each) for n, each in enumerate(authors)], ["authors"])
    history = History(catalog, Scale()).extended([Rating("0", 5), Rating("2", 4), Rating("3", 1)])
    asked = query(Language.of(catalog, history.scale), parse_clause("likes(B) :- same_author(B, R), liked(R)."))
    shared = 2**-0.5  # the degree of one of two authors
    found = evaluator.support(Facts(history, np.array([1, 0.5, 1])), asked, np.arange(5))
    assert found == pytest.approx([0.5 * shared, 1 + 0.5 * shared, shared, 0.5 * shared, 0])
