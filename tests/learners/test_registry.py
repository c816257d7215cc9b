import subprocess
import sys

import numpy as np
import pytest

import relprof
from relprof.errors import InputError
from relprof.explain.explanation import Explanation
from relprof.learners.base import Learner, Model


def test_a_class_is_imported_when_first_asked_for():
    code = (
        "import sys, relprof; relprof.learners.Rocchio;"
        "print([name for name in ('rocchio', 'weighted', 'inthelex') if f'relprof.learners.{name}' in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "['rocchio']"


def test_a_misspelt_class_is_no_attribute():
    with pytest.raises(AttributeError, match="Rochio"):
        _ = relprof.learners.Rochio


class Newest(Learner):
    name = "newest"

    def __init__(self, *, cut):
        self.cut = cut

    def start(self, history):
        return NewestModel(history, self.cut)


class NewestModel(Model):
    def __init__(self, history, cut):
        super().__init__(history)
        self.cut = cut

    def learn(self, history):
        self.history = history
        return ()

    def score(self, rows):
        return rows.astype(float) - self.cut

    def explain(self, row):
        return Explanation(self.catalog.items[row], row - self.cut, row > self.cut, "It is new.")


@pytest.mark.parametrize("learner", [Newest(cut=2), relprof.learners.Hybrid(Newest(cut=2))], ids=["alone", "selector"])
def test_three_methods_make_a_model(learner):
    profile = relprof.Profile(relprof.Catalog([{"id": n, "title": f"Tale {n}"} for n in range(6)]), learner)
    profile.rate_many({4: 1, 5: 1})
    profile.unrate(4)
    assert [found.item.id for found in profile.recommend(2)] == ["4", "3"]
    assert np.array_equal(profile.predict([2, 3]), [False, True])
    assert (profile.keywords(), profile.explain(3).expected_rating) == ([], None)


def test_a_model_without_a_theory_says_so():
    profile = relprof.Profile(relprof.sample.catalog(), Newest(cut=2))
    assert profile.theory is None
    with pytest.raises(InputError, match="no clauses"):
        profile.ban("likes(B) :- sea(B).")
