"""The linear learners against scikit-learn and against their equations written out on dense arrays."""

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

import relprof
from relprof import sample

RATINGS = sample.ratings()["detective-stories"]
STARS = np.array([stars for _, stars in RATINGS])
LIKED = STARS > 3


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


def learned(books, name, **settings):
    profile = relprof.Profile(books, relprof.learner(name, **settings))
    profile.rate_many(RATINGS)
    return profile


def counts_of(books):
    return books.index.counts.toarray().astype(float), books.rows(item for item, _ in RATINGS)


def tf_idf(counts, idf):
    return normalize(np.where(counts > 0, 1 + np.log(counts.clip(1)), 0) * idf)


def vectors_of(books):
    counts, rated = counts_of(books)
    settled = counts[: books.index.settled]
    return tf_idf(counts, np.log(len(settled) / (settled > 0).sum(axis=0).clip(1))), rated


def assert_equal_but_for_a_threshold(scores, expected):
    assert scores - scores[0] == pytest.approx(expected - expected[0], abs=1e-5)


@pytest.mark.parametrize("smoothing", [1, 0.1])
def test_bayes_is_a_weighted_multinomial_model_for_each_slot(books, smoothing):
    counts, rated = counts_of(books)
    like = np.interp(STARS, [1, 3.5, 5], [0, 0.5, 1])
    expected = np.log((like.sum() + 1) / ((1 - like).sum() + 1))
    for slot in np.unique(books.index.slot_numbers[counts[rated].any(axis=0)]):
        own = counts[:, (books.index.slot_numbers == slot) & counts[rated].any(axis=0)]
        oracle = MultinomialNB(alpha=smoothing, fit_prior=False)
        oracle.fit(np.vstack([own[rated]] * 2), np.repeat([1, 0], len(rated)), np.concatenate([like, 1 - like]))
        expected = expected + oracle.predict_joint_log_proba(own) @ [-1, 1]
    assert learned(books, "bayes", smoothing=smoothing).score(books.ids) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("eta", [0.25, 0.05])
def test_widrow_hoff_is_one_pass_of_gradient_descent(books, eta):
    vectors, rated = vectors_of(books)
    oracle = SGDRegressor(penalty=None, fit_intercept=False, shuffle=False, learning_rate="constant", eta0=2 * eta)
    oracle.partial_fit(vectors[rated], LIKED)
    expected = cosine_similarity(vectors, [oracle.coef_])[:, 0]
    assert_equal_but_for_a_threshold(learned(books, "widrow-hoff", eta=eta).score(books.ids), expected)


def closer_prototype(vectors, rated):
    likes, dislikes = vectors[rated[LIKED]].mean(axis=0), vectors[rated[~LIKED]].mean(axis=0)
    return cosine_similarity(vectors, [16 * likes - 4 * dislikes, 16 * dislikes - 4 * likes]) @ [1, -1]


def test_classic_rocchio_takes_the_closer_prototype(books):
    expected = closer_prototype(*vectors_of(books))
    assert learned(books, "rocchio-classic").score(books.ids) == pytest.approx(expected, abs=1e-5)


def test_classic_rocchio_with_the_ratings_own_idf_gives_the_first_papers_verdicts(books):
    counts, rated = counts_of(books)
    holders = (counts[rated] > 0).sum(axis=0)
    expected = closer_prototype(tf_idf(counts, np.log((len(rated) + 1) / holders.clip(1)) * (holders > 0)), rated)
    assert learned(books, "rocchio-classic", idf="ratings").predict(books.ids).tolist() == (expected > 0).tolist()


def test_one_prototype_has_no_negative_weights(books):
    vectors, rated = vectors_of(books)
    prototype = (vectors[rated[LIKED]].mean(axis=0) - vectors[rated[~LIKED]].mean(axis=0)).clip(0)
    profile = learned(books, "rocchio-classic", beta=1, gamma=1, prototypes=1)
    assert_equal_but_for_a_threshold(profile.score(books.ids), cosine_similarity(vectors, [prototype])[:, 0])


@pytest.mark.parametrize(("length", "clustered"), [(36, 36), (71, 64)])
@pytest.mark.parametrize(("k", "dislikes", "unrated"), [(3, True, 0), (8, False, 0), (10, True, 10_000)])
def test_gis_scores_by_its_instances(books, k, dislikes, unrated, length, clustered):
    ratings = list({**dict(RATINGS), **dict(sample.ratings()["swords-and-laughter"])}.items())[:length]
    vectors, rated = vectors_of(books)[0], books.rows(item for item, _ in ratings).tolist()
    likes = {row for row, (_, stars) in zip(rated, ratings, strict=True) if stars > 3}
    early, late = rated[:clustered], rated[clustered:]
    left = [*early, *(row for row in range(books.index.settled) if unrated and row not in early)]

    def nearest(members):
        similarity = vectors @ generalized(members)
        return sorted((row for row in left if similarity[row] > 0), key=lambda row: -similarity[row])[:k]

    def power(members):
        return sum(k - rank for rank, row in enumerate(nearest(members)) if row in likes and row in early)

    def generalized(members):
        own = [vectors[row] for row in members if row in likes]
        against = [vectors[row] for row in members if dislikes and row not in likes]
        return normalize([(np.mean(own or [0 * vectors[0]], axis=0) - np.mean(against or [0], axis=0)).clip(0)])[0]

    clusters, singles = [], []
    for start in np.random.default_rng(0).permutation([row for row in early if row in likes]):
        if start in left:
            members = [start]
            while power(wider := [row for row in nearest(members) if row in early]) > power(members):
                members = wider
            near, similarity = nearest(members), vectors @ generalized(members)
            radius = similarity[near[-1]] if len(near) == k else 0
            clusters.append((similarity > radius, members, [row for row in near if row in early]))
            left = [row for row in left if row != start and row not in near]
    for row in late:
        taker = next((cluster for cluster in clusters if cluster[0][row]), None)
        if taker:
            taker[1].append(row)
            taker[2].append(row)
        elif row in likes:
            singles.append((None, [row], [row]))
    expected = sum(
        vectors @ generalized(members) * len(likes.intersection(near)) / len(likes)
        for _, members, near in clusters + singles
    )
    profile = relprof.Profile(books, relprof.learner("gis-rocchio", k=k, dislikes=dislikes, unrated=unrated))
    profile.rate_many(ratings)
    assert len(ratings) == length
    assert_equal_but_for_a_threshold(profile.score(books.ids), expected)
