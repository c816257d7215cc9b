import pickle

import numpy as np
import pytest

import relprof
from relprof import Profile, sample
from relprof.errors import InputError
from relprof.learners import from_data, to_data

CATALOG, RATINGS = sample.catalog(), sample.ratings()["swords-and-laughter"]
UNRATED = [item for item in CATALOG.ids if item not in dict(RATINGS)]


def profile_of(name, **settings):
    profile = Profile(CATALOG, relprof.learner(name, **settings) if isinstance(name, str) else name)
    profile.rate_many(RATINGS)
    return profile


@pytest.mark.parametrize("selector", ["rocchio", "bayes", relprof.learner("rkef")])
def test_the_selector_decides_and_the_theory_puts_its_items_first(selector):
    hybrid, numeric = profile_of("hybrid", selector=selector), profile_of(selector)
    selected, covered = numeric.predict(UNRATED), profile_of("inthelex").predict(UNRATED)
    assert (selected & covered).any() and (selected & ~covered).any() and (covered & ~selected).any()
    assert hybrid.predict(UNRATED).tolist() == selected.tolist()
    expected = np.lexsort((numeric.score(UNRATED), selected & covered))
    assert hybrid.score(UNRATED).argsort(kind="stable").tolist() == expected.tolist()


def test_strict_keeps_only_what_both_accept():
    strict = profile_of("hybrid", strict=True)
    both = profile_of("rocchio").predict(UNRATED) & profile_of("inthelex").predict(UNRATED)
    assert strict.predict(UNRATED).tolist() == both.tolist()
    assert {found.item.id for found in strict.recommend(200)} == set(np.array(UNRATED)[both])


@pytest.mark.parametrize("strict", [False, True])
def test_explanations_add_up(strict):
    profile = profile_of("hybrid", strict=strict)
    for item, score in zip(CATALOG.ids, profile.score(CATALOG.ids), strict=True):
        explanation = profile.explain(item)
        assert explanation.score == pytest.approx(score, abs=1e-6)
        assert sum(part.value for part in explanation.parts) == pytest.approx(score, abs=1e-6)
    first = profile.recommend(1)[0].explanation
    assert first.parts[0].clause in map(str, profile.theory)
    assert any(part.kind == "term" for part in first.parts)


def test_it_exports_the_theory_alone():
    assert profile_of("hybrid").to_prolog(["1"]) == profile_of("inthelex").to_prolog(["1"])


def test_it_can_be_saved():
    profile = profile_of("hybrid", selector="bayes", theory="likes(B) :- sword(B).")
    assert from_data(to_data(profile.learner)) == profile.learner
    assert pickle.loads(pickle.dumps(profile)).score(UNRATED).tolist() == profile.score(UNRATED).tolist()


@pytest.mark.parametrize(
    ("settings", "problem"),
    [({"selector": "inthelex"}, "numeric"), ({"selector": "rochio"}, "Did you mean"), ({"strict": "yes"}, "strict")],
)
def test_bad_settings(settings, problem):
    with pytest.raises(InputError, match=problem):
        relprof.learner("hybrid", **settings)
