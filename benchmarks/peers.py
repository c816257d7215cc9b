"""The methods that relprof is compared with, behind the verbs of a profile. Each fits again after every change.

FIGS and RIPPER need the `peers` dependency group.
"""

import re
from functools import cache, cached_property

import numpy as np
import pandas as pd
from nltk.stem import PorterStemmer
from readers import items, labels
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.linear_model import LogisticRegression

WORD = re.compile(r"[^\W\d_]{2,}")
EASE_RIDGE = 100
CROWD_PRIOR, CROWD_WEIGHT = 5, 2  # imagined average ratings of each item, and the feature's scale beside tf-idf


class Features:
    """A tf-idf vector of unit length for each slot of each item. With `others`, one more column has their opinion."""

    def __init__(self, path, tags=True, others=None):
        table = pd.read_csv(path, dtype=str, keep_default_na=False).rename(columns={"description": "annotation"})
        stem = cache(PorterStemmer().stem)

        def stems(text):
            return [stem(word) for word in WORD.findall(text.lower()) if word not in ENGLISH_STOP_WORDS]

        def names(text):
            return list(filter(None, text.lower().split("|")))

        analyzers = {"title": stems, "authors": names, "annotation": stems} | ({"tags": names} if tags else {})
        blocks = [
            TfidfVectorizer(analyzer=analyzer, sublinear_tf=True).fit_transform(table[slot])
            for slot, analyzer in analyzers.items()
        ]
        self.ids, self.others = table["id"].tolist(), others
        self.terms = sum(block.shape[1] for block in blocks)
        self._rows = {item: row for row, item in enumerate(self.ids)}
        self.matrix = sparse.hstack([*blocks, self._crowd_average()] if others else blocks, format="csr")

    def rows(self, ids):
        return np.array([self._rows[item] for item in ids], int)

    def _by_reader(self, values):
        """A matrix of items by other readers, with `values(stars)` where a reader gave those stars."""
        histories = self.others.values()
        data = np.concatenate([values(np.array([stars for _, stars in history])) for history in histories])
        rows = self.rows(item for history in histories for item in items(history))
        ends = np.cumsum([0, *map(len, histories)])
        return sparse.csc_array((data, rows, ends), shape=(len(self.ids), len(histories))).tocsr()

    def _crowd_average(self):
        """How far other readers rate each item above their own mean, shrunk towards 0."""
        surplus = self._by_reader(lambda stars: stars - stars.mean()).sum(axis=1)
        return sparse.csr_array((CROWD_WEIGHT * surplus / (self.read.sum(axis=1) + CROWD_PRIOR))[:, None])

    @cached_property
    def read(self):
        return self._by_reader(np.ones_like)

    @cached_property
    def ease(self):
        """Items by readers, such that `ease @ read.T` is, off its diagonal, the transpose of EASE's weights.

        By Woodbury's identity it takes the inverse of a matrix of readers, and not the paper's far larger one of items.
        """
        gram = (self.read.T @ self.read).toarray()
        solved = self.read @ np.linalg.inv(gram + EASE_RIDGE * np.eye(len(gram)))
        leverage = (self.read * solved).sum(axis=1)
        return solved / (1 - leverage[:, None])


class Peer:
    """A subclass has `fit(rows, liked)`, and `decide(matrix)` for scores that are above 0 for likes."""

    def __init__(self, features):
        self.features, self.ratings = features, {}

    def rate_many(self, history):
        self.ratings.update(history)
        self.rated = self.features.rows(self.ratings)
        self.fit(self.rated, np.array(labels(self.ratings.items())))

    def rate(self, item, stars):
        self.rate_many([(item, stars)])

    def unrate(self, item):
        del self.ratings[item]
        self.rate_many([])

    def score(self, ids):
        return self.decide(self.features.matrix[self.features.rows(ids)])

    def score_all(self):
        return self.decide(self.features.matrix)

    def predict(self, ids):
        return self.score(ids) > 0

    def recommend(self, n, candidates=None):
        """The ids of the best items that are not rated."""
        allowed = np.full(len(self.features.ids), candidates is None)
        allowed[self.features.rows(candidates or ())] = True
        allowed[self.rated] = False
        rows = np.flatnonzero(allowed)
        losses = -self.score_all()[rows]
        best = np.argpartition(losses, n)[:n] if n < len(rows) else np.arange(len(rows))
        return [self.features.ids[row] for row in rows[best[losses[best].argsort()]]]


class Centroid(Peer):
    label = "Centroid of the likes"

    def fit(self, rows, liked):
        self.weights = np.asarray(self.features.matrix[rows[liked]].sum(axis=0)).ravel()
        self.weights[self.features.terms :] = 0

    def decide(self, matrix):
        return matrix @ self.weights


class Logistic(Peer):
    label = "Logistic regression"

    def fit(self, rows, liked):
        rated = self.features.matrix[rows]
        self.weights, self.intercept = np.zeros(rated.shape[1]), liked.mean() - 0.5
        if 0 < liked.sum() < len(liked):
            columns = np.unique(rated.indices)  # the others would weigh 0, and only slow the solver
            fitted = LogisticRegression(C=3).fit(rated[:, columns], liked)
            self.weights[columns], self.intercept = fitted.coef_[0], fitted.intercept_[0]

    def decide(self, matrix):
        return matrix @ self.weights + self.intercept


class Ease(Peer):
    """Steck (2019), on who read what. Of the reader's own items, a disliked one counts half."""

    label = "EASE"

    def fit(self, rows, liked):
        self.scores = self.features.ease @ (np.where(liked, 1, 0.5) @ self.features.read[rows])

    def score(self, ids):
        return self.scores[self.features.rows(ids)]

    def score_all(self):
        return self.scores


class RuleLearner(Peer):
    """Learns from the presence of each term that two rated items or more have."""

    def fit(self, rows, liked):
        rated = self.features.matrix[rows]
        self.columns = np.flatnonzero(np.bincount(rated.indices[rated.data > 0]) >= 2)
        self.model = self.fitted(self.frame(rated), liked.astype(int))

    def frame(self, matrix):
        return pd.DataFrame(matrix[:, self.columns].toarray() > 0, columns=[f"term{n}" for n in self.columns])


class Figs(RuleLearner):
    label = "FIGS"

    def fitted(self, frame, liked):
        from imodels import FIGSClassifier

        return FIGSClassifier(max_rules=12).fit(frame.astype(int), liked)

    def decide(self, matrix):
        return self.model.predict_proba(self.frame(matrix).astype(int))[:, 1] - 0.5


class Ripper(RuleLearner):
    label = "RIPPER"

    def fitted(self, frame, liked):
        from wittgenstein import RIPPER

        model = RIPPER(random_state=0)
        model.fit(frame, liked, pos_class=1)
        return model

    def decide(self, matrix):
        return np.where(self.model.predict(self.frame(matrix)), 0.5, -0.5)


PEERS = {"logreg": Logistic, "centroid": Centroid, "ease": Ease, "figs": Figs, "ripper": Ripper}
