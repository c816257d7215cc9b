import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score

import relprof
from relprof import Community, Profile, sample
from relprof.errors import InputError
from relprof.learners import NAMES
from relprof.sklearn import ProfileClassifier

CATALOG, RATED = sample.catalog(), sample.ratings()["sea-stories"][:24]
IDS, LIKED = [item for item, _ in RATED], np.array([stars > 3 for _, stars in RATED])


@pytest.mark.parametrize("name", NAMES)
def test_cross_validation_gives_what_profiles_give(name):
    expected = []
    for train, test in StratifiedKFold(2).split(IDS, LIKED):
        profile = Profile(CATALOG, name)
        profile.rate_many([RATED[n] for n in train])
        expected.append(roc_auc_score(LIKED[test], profile.score([IDS[n] for n in test])))
    found = cross_val_score(
        ProfileClassifier(CATALOG, name), RATED, LIKED, cv=2, scoring="roc_auc", error_score="raise"
    )
    assert found == pytest.approx(expected)


def test_grid_search_over_learners_and_their_settings():
    grid = [{"learner": ["rocchio"]}, {"learner": ["bayes"], "learner__smoothing": np.array([1e-6, 1, 1e6])}]
    search = GridSearchCV(ProfileClassifier(CATALOG), grid, cv=3, error_score="raise").fit(IDS, LIKED)
    best = search.best_estimator_
    assert len(set(search.cv_results_["mean_test_score"][1:])) > 1
    assert best.catalog is CATALOG and len(best.profile_.ratings) == len(IDS)
    assert list(pickle.loads(pickle.dumps(search)).predict(IDS)) == list(best.predict(IDS))


def test_parameters():
    model = ProfileClassifier(CATALOG, "bayes").set_params(learner__smoothing=3)
    assert is_classifier(model) and clone(model).learner == relprof.learner("bayes", smoothing=3)
    assert model.get_params()["learner__smoothing"] == 3
    with pytest.raises(InputError, match="It has learner__smoothing"):
        model.set_params(learner__smoothness=1)


def test_partial_fit_equals_fit_and_fit_starts_over():
    model = ProfileClassifier(CATALOG, "widrow-hoff")
    for item, liked in zip(IDS, LIKED, strict=True):
        model.partial_fit([item], [liked])
    piecemeal = model.decision_function(CATALOG.ids)
    assert piecemeal == pytest.approx(clone(model).fit(IDS, LIKED).decision_function(CATALOG.ids))
    assert len(model.fit(IDS[:3], LIKED[:3]).profile_.ratings) == 3


@pytest.mark.parametrize("rows", [np.array(RATED), np.array(RATED, float), pd.DataFrame(RATED)])
def test_stars_in_any_table_and_labels_as_given(rows):
    model = ProfileClassifier(CATALOG, "rocchio").fit(rows, np.where(LIKED, 1, -1))
    assert model.profile_.ratings == dict(RATED)
    assert list(model.predict(rows)) == list(np.where(model.profile_.predict(IDS), 1, -1))


@pytest.mark.parametrize(
    ("options", "rows", "labels", "message"),
    [
        ({}, IDS, [stars for _, stars in RATED], "Stars go in a second column"),
        ({}, RATED, ~LIKED, "says otherwise"),
        ({}, IDS, LIKED[1:], "24 items, and y has 23"),
        ({}, np.ones((24, 5)), LIKED, "X must hold item ids"),
        ({"community": Community([("ann", "1", 5)])}, IDS, LIKED, "give user="),
    ],
)
def test_bad_input_leaves_it_unfitted(options, rows, labels, message):
    model = ProfileClassifier(CATALOG, "rocchio", **options)
    with pytest.raises(InputError, match=message):
        model.fit(rows, labels)
    with pytest.raises(NotFittedError):
        model.predict(IDS)
