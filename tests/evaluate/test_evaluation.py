import math
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

import relprof
from relprof import Community, Profile, sample
from relprof.errors import InputError, NotFoundError
from relprof.evaluate import evaluate, evaluation, folds
from relprof.evaluate.figures import QUALITY
from relprof.learners.base import Learner, Model
from relprof.runner import local

CATALOG, RATINGS = sample.catalog(), sample.ratings()
READER, RATED = next(iter(RATINGS.items()))


def run(ratings=RATINGS, learners="rocchio", **options):
    return evaluate(CATALOG, ratings, learners, **{"workers": 1} | options)


def quality(report):
    return [[row[name] for name in ("user", "learner", *QUALITY)] for row in report.rows()]


@dataclass(frozen=True, eq=False)
class Spy(Learner):
    """Likes nothing, and notes what it knew whenever it was asked for scores."""

    name = "spy"
    asked: list = field(default_factory=list)

    def start(self, history):
        asked = self.asked

        class Watcher(Model):
            explain = None

            def learn(self, history):
                self.history = history
                return ()

            def rank_scores(self, rows):
                return np.zeros(len(rows))

            def score(self, rows):
                if len(rows) < len(self.catalog):
                    asked.append((self.history, [self.catalog.ids[row] for row in rows]))
                return np.zeros(len(rows))

        return Watcher(history)


def questions(ratings, **options):
    spy = Spy()
    run(ratings, {"spy": spy}, **options)
    asked = spy.asked[2::2]  # each comes twice, for scores and verdicts, and the first only warms the process up
    return [([rating.item for rating in history.ratings], items) for history, items in asked]


def test_k_fold_agrees_with_a_loop_written_by_hand():
    items, liked = np.array([item for item, _ in RATED]), np.array([stars > 3 for _, stars in RATED])
    figures = []
    for train, test in folds.k_fold(liked, 2, folds.generator(3, READER)):
        profile = Profile(CATALOG, "bayes")
        profile.rate_many([RATED[n] for n in train])
        likes, listed = set(items[test][liked[test]]), {found.item.id for found in profile.recommend(7)}
        verdicts = accuracy_score(liked[test], profile.predict(items[test]))
        figures.append(
            [verdicts, roc_auc_score(liked[test], profile.score(items[test])), len(likes & listed) / len(likes)]
        )
    means = run({READER: RATED}, "bayes", folds=2, seed=3, k=7).means["bayes"]
    assert [means["accuracy"], means["auc"], means["recall_at_k"]] == pytest.approx(np.mean(figures, axis=0))


@pytest.mark.parametrize("protocol", ["k-fold", "time", "test-then-learn"])
def test_no_item_is_judged_by_a_model_that_has_its_rating(protocol):
    asked = questions({READER: RATED}, protocol=protocol, curves=True)
    assert asked and all(set(known).isdisjoint(items) for known, items in asked)


def test_time_goes_by_the_dates_not_the_rows():
    dated = [(item, stars, date(2024, 1, 1) + timedelta(n)) for n, (item, stars) in enumerate(RATED[:10])]
    items = [item for item, _ in RATED[:10]]
    assert questions({READER: dated[::-1]}, protocol="time") == [(items[:8], items[8:])]
    assert questions({READER: dated[::-1]}, protocol="time", max_ratings=5) == [(items[:4], items[4:5])]
    steps = questions({READER: dated[::-1]}, protocol="test-then-learn", warm_up=7)
    assert steps == [(items[:n], [items[n]]) for n in (7, 8, 9)]


@pytest.fixture(scope="module")
def strangers_only():
    strangers = Community((reader, *row) for reader in sorted(RATINGS.keys() - {READER}) for row in RATINGS[reader])
    found, alone = (quality(run({READER: RATED}, "default", folds=2, community=each)) for each in (strangers, False))
    assert found[0] != alone[0]  # so this learner would show a leak
    return found


def in_community(name):
    return Community((name if reader == READER else reader, *row) for reader in RATINGS for row in RATINGS[reader])


@pytest.mark.parametrize(
    ("ratings", "community"),
    [
        (RATINGS, True),
        (RATINGS | {"imported twice": RATED, "an older export": RATED[:25]}, True),
        ({READER: RATED}, in_community(READER)),
        ({READER: RATED}, in_community("another name")),
    ],
)
def test_a_readers_own_ratings_never_reach_them_through_the_community(ratings, community, strangers_only):
    assert quality(run(ratings, "default", readers=[READER], folds=2, community=community)) == strangers_only


def test_the_baseline_is_always_there_and_gives_the_commoner_answer():
    ratings = [("ann", item, 5 if n < 8 else 1) for n, item in enumerate(CATALOG.ids[:10])]
    means = run(ratings, []).means
    assert list(means) == ["majority"]
    assert (means["majority"]["accuracy"], means["majority"]["auc"]) == (0.8, 0.5)
    assert math.isnan(means["majority"]["ndcg_at_k"])  # there is nobody else to go by


def test_undefined_precision_is_left_out_and_counted():
    ids = CATALOG.ids[:10]
    report = run(
        {"fan": [(item, 5) for item in ids], "critic": [(item, 5 if item == ids[0] else 1) for item in ids]}, []
    )
    assert (report.means["majority"]["precision"], report.counts["majority"]["precision"]) == (1, 1)
    assert "Readers counted: AUC (1); Precision (1)" in " ".join(str(report).split())


def test_readers_with_too_few_ratings_are_reported():
    report = run({READER: RATED, "new": RATED[:4]})
    assert (report.readers, report.too_few) == ([READER], {"new": 4})
    assert "Left out 1 reader with fewer than 5 ratings: new." in str(report)


def test_the_seed_alone_decides():
    first = quality(run(folds=2))
    assert quality(run(folds=2, workers=2)) == first != quality(run(folds=2, seed=1))
    drawn = run(folds=2, readers=3)
    assert len(drawn.readers) == 3 and quality(drawn) == [row for row in first if row[0] in drawn.readers]


def test_a_store_gives_what_its_files_give_and_readers_own_edits_play_no_part(tmp_path):
    with relprof.open(tmp_path / "books.db") as store:
        store.add_items(CATALOG, CATALOG.slots)
        store.add_ratings((reader, *row) for reader in RATINGS for row in RATINGS[reader])
        store.configure(learner="rocchio")
        store.profile(READER).veto(author=CATALOG[max(RATED, key=lambda row: row[1])[0]].authors[0])
        assert quality(evaluate(store, learners="rocchio", folds=2, workers=1)) == quality(run(folds=2))
        store.profile(READER, "films").rate(RATED[0][0], 5)
        assert evaluate(store, learners=[], workers=1).too_few == {f"{READER} (films)": 1}


def test_learners_are_labelled_by_their_settings():
    report = run(learners=["bayes", relprof.learner("bayes", smoothing=0.5), "bayes"], readers=1, folds=2)
    assert list(report.means) == ["bayes", "bayes:smoothing=0.5", "majority"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"learners": "rochio"}, InputError, "Choose from default, rules"),
        ({"learners": {"majority": "bayes"}}, InputError, "is taken"),
        ({"protocol": "kfold"}, InputError, "Choose from k-fold, time, test-then-learn"),
        ({"folds": 1}, InputError, "folds must be"),
        ({"folds": 100}, InputError, "No reader has the 100 ratings"),
        ({"max_ratings": 3}, InputError, "max_ratings must be a whole number of at least 5"),
        ({"test_share": 20}, InputError, "between 0 and 1"),
        ({"readers": 0}, InputError, "readers must be"),
        ({"readers": [READER[:-1]]}, NotFoundError, f"Did you mean '{READER}'"),
        ({"learners": relprof.learner("rocchio", slot_weights={"plot": 1})}, InputError, "failed on the reader"),
    ],
)
def test_bad_input(options, error, message):
    with pytest.raises(error, match=message):
        run(**options)


def test_only_a_long_job_gets_workers_and_its_figures_are_the_same(monkeypatch):
    started, processes = [], local.processes
    monkeypatch.setattr(local, "processes", lambda count: started.append(count) or processes(count))
    monkeypatch.setattr(local, "cpu_count", lambda: 2)
    found = []
    for seconds, expected in (math.inf, []), (0, [2]):
        monkeypatch.setattr(evaluation, "_WORTH_WORKERS_SECONDS", seconds)
        found.append(quality(run(folds=2, workers=None)))
        assert started == expected
    assert found[0] == found[1] == quality(run(folds=2))


@pytest.mark.parametrize(("options", "measured"), [({}, 1), ({"k": 0}, 0), ({"k": 0, "sizes": True}, 1)])
def test_theory_sizes_come_with_lists_or_on_request(options, measured):
    assert run({READER: RATED}, "rules", folds=2, **options).counts["rules"]["clauses"] == measured
