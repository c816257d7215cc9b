import random

from relprof import Catalog
from relprof.logic import facts
from relprof.logic.coverage import Coverage
from relprof.logic.learner import Learner
from relprof.logic.starter import read_starter

WORDS = ["sea", "ship", "storm", "gold", "map"]
THEORY = r"""
likes(B).
likes(B) :- sea(B), \+ gold(B).
likes(B) :- \+ (sea(B), ship(B)).
likes(B) :- slot_title(B, S), map(S, _), storm(B).
likes(B) :- slot_annotation(B, S), ship(S, W), occ(W, range(2, 3)).
likes(B) :- slot_annotation(B, S), sea(S, W), occ(W, N), gold(S, V), occ(V, M), N > M.
likes(B) :- map(B), \+ (slot_annotation(B, S), map(S, W), occ(W, 1)).
"""


def random_items(rng, ids):
    def text(most):
        return " ".join(rng.choices(WORDS, k=rng.randint(0, most)))

    return [{"id": str(number), "title": text(2), "annotation": text(9)} for number in ids]


def test_judging_by_groups_agrees_with_proving_each_item_on_all_its_facts():
    rng = random.Random(0)
    catalog = Catalog(random_items(rng, range(150)), slots=["title", "annotation"])
    learner = Learner(theory=read_starter(THEORY, catalog).clauses)
    coverage = Coverage(catalog, learner)
    for _ in range(2):
        rows = range(len(catalog))
        proved = learner.covering([facts.example(catalog, row, True) for row in rows])
        expected = {clause: sum(1 << row for row in rows if clause in proved[row]) for clause in learner.clauses}
        assert coverage.by_clause() == expected
        assert all(expected.values())
        catalog.add(random_items(rng, range(len(catalog), len(catalog) + 3)))
