import json
import subprocess
import sys
from dataclasses import dataclass

import pyarrow.parquet as pq
import pytest

import relprof
from relprof import Profile, sample
from relprof.batch import recommend_all
from relprof.batch.checkpoint import checkpoint
from relprof.errors import InputError
from relprof.learners.base import Learner

CATALOG, RATINGS = sample.catalog(), sample.ratings()
FIRST = min(RATINGS)


def run(out, ratings=RATINGS, **options):
    return recommend_all(CATALOG, ratings, out=out, **{"learner": "rocchio", "n": 3, "workers": 1} | options)


def watched(on_start):
    @dataclass(frozen=True)
    class Watched(Learner):
        name = "watched"

        def start(self, history):
            on_start()
            return relprof.learner("rocchio").start(history)

    return Watched()


def raising(error, on):
    calls = []

    def count():
        calls.append(None)
        if len(calls) == on:
            raise error

    return watched(count), calls


@pytest.fixture
def store(tmp_path):
    with relprof.open(tmp_path / "books.db") as store:
        store.add_items(CATALOG, CATALOG.slots)
        store.add_ratings((reader, *row) for reader in RATINGS for row in RATINGS[reader][:12])
        store.configure(learner="rocchio")
        yield store


def test_rows_are_each_profiles_own_recommendations(tmp_path):
    summary = run(tmp_path / "all.parquet")
    rows = pq.read_table(tmp_path / "all.parquet").to_pylist()
    assert (summary.readers, summary.rows) == (8, 24)
    assert [(row["user"], row["rank"]) for row in rows] == [(name, n) for name in sorted(RATINGS) for n in (1, 2, 3)]
    profile = Profile(CATALOG, "rocchio")
    profile.rate_many(RATINGS[FIRST])
    for row, found in zip(rows, profile.recommend(3), strict=False):
        assert (row["item_id"], row["score"], row["reason"]) == (found.item.id, found.score, found.explanation.reason)
        assert json.loads(row["explanation"]) == found.explanation.to_dict()
    assert [path.name for path in tmp_path.iterdir()] == ["all.parquet"]


def test_a_row_says_whether_its_item_is_wanted(store, tmp_path):
    store.profile(FIRST).want([best := store.profile(FIRST).recommend(1)[0].item.id])
    recommend_all(store, out=tmp_path / "all.parquet", n=5, workers=1)
    rows = pq.read_table(tmp_path / "all.parquet").to_pylist()
    assert [(row["user"], row["item_id"]) for row in rows if row["wanted"]] == [(FIRST, best)]


def test_a_dismissed_item_is_in_no_batch(store, tmp_path):
    best = store.profile(FIRST).recommend(1)[0].item.id
    store.profile(FIRST).dismiss([best])
    recommend_all(store, out=tmp_path / "all.parquet", n=5, workers=1)
    rows = pq.read_table(tmp_path / "all.parquet").to_pylist()
    assert [row["item_id"] != best for row in rows if row["user"] == FIRST] == [True] * 5


def test_a_store_is_served_as_each_reader_chose_and_keeps_what_was_learned(store, tmp_path):
    store.profile(FIRST).veto(author=store.profile(FIRST).recommend(1)[0].item.authors[0])
    store.profile(FIRST, "gifts").rate("1", 5)
    store.profile("sea-stories").configure(learner="inthelex")
    store.add_ratings([("sea-stories", *RATINGS["sea-stories"][12])])
    assert not any(saved.model for saved in store.saved_profiles())
    recommend_all(store, out=tmp_path / "all.parquet", n=2, workers=2)
    assert [saved.reader for saved in store.saved_profiles() if saved.model] == ["sea-stories"]
    expected = [
        (saved.reader, saved.category, found.item.id, found.explanation.reason)
        for saved in store.saved_profiles()
        for found in store.profile(saved.reader, saved.category).recommend(2)
    ]
    written = pq.read_table(tmp_path / "all.parquet", columns=["user", "category", "item_id", "reason"])
    assert [tuple(row.values()) for row in written.to_pylist()] == expected and len(expected) == 18


def test_an_interrupted_run_keeps_the_old_file_and_goes_on(tmp_path):
    (out := tmp_path / "all.csv").write_text("yesterday")
    learner, calls = raising(KeyboardInterrupt, on=6)
    with pytest.raises(KeyboardInterrupt):
        run(out, learner=learner)
    assert out.read_text() == "yesterday"
    assert run(out, learner=learner).resumed == 4 and len(calls) == 6 + 4
    run(tmp_path / "whole.csv")
    assert out.read_bytes() == (tmp_path / "whole.csv").read_bytes()


@pytest.mark.parametrize(
    ("change", "resumed"),
    [
        ({"ratings": RATINGS | {FIRST: RATINGS[FIRST][1:], "a newcomer": RATINGS[FIRST]}}, 3),
        ({"community": True}, 0),
        ({"n": 2}, 0),
        ({"like_from": 3}, 0),
        ({"resume": False}, 0),
    ],
)
def test_what_has_changed_is_done_again(tmp_path, change, resumed):
    learner, _ = raising(KeyboardInterrupt, on=6)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "all.csv", learner=learner, community=False)
    assert run(tmp_path / "all.csv", learner=learner, **{"community": False} | change).resumed == resumed
    run(tmp_path / "whole.csv", **{"community": False} | change)
    assert (tmp_path / "all.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_a_killed_run_goes_on_in_another_process(tmp_path):
    script = (
        "import os, sys; from relprof import sample, batch; from relprof.batch.job import Job\n"
        "work = Job.__call__\n"
        "Job.__call__ = lambda job, task: os._exit(9) if task.number else work(job, task)\n"
        "batch.recommend_all(sample.CATALOG, sample.RATINGS, out=sys.argv[1], learner='rocchio', n=3, workers=1)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "all.csv"]).returncode == 9
    assert run(tmp_path / "all.csv").resumed == 4
    assert [path.name for path in tmp_path.iterdir()] == ["all.csv"]


def test_one_readers_failure_is_reported_and_spares_the_rest(tmp_path):
    summary = run(tmp_path / "all.csv", learner=raising(InputError("Too odd."), on=1)[0])
    assert (summary.failed, summary.readers, summary.rows) == ({FIRST: "Too odd."}, 7, 21)


def test_a_run_in_which_everyone_fails_keeps_the_old_file(tmp_path):
    (out := tmp_path / "all.csv").write_text("yesterday")
    with pytest.raises(InputError, match="slot_weights names 'plot'"):
        run(out, learner=relprof.learner("rocchio", slot_weights={"plot": 1}))
    assert out.read_text() == "yesterday" and list(tmp_path.iterdir()) == [out]


def test_a_store_may_change_meanwhile(store, tmp_path):
    def meddle():
        with relprof.open(store.path) as other:
            if "new" not in other.catalog:
                other.catalog.add({"id": "new", "title": "A Late Arrival"})
                other.add_ratings([("serious-novels", "new", 5)])
                other.delete_reader("sea-stories")

    summary = recommend_all(store, out=tmp_path / "all.csv", learner=watched(meddle), workers=1)
    assert (summary.readers, summary.failed) == (7, {})


def test_two_runs_cannot_share_an_output(tmp_path):
    with checkpoint(tmp_path / "all.csv", resume=True) as first:
        with pytest.raises(InputError, match="Another batch is writing"):
            run(tmp_path / "all.csv")
        first.draft.write_text("the first")
    assert (tmp_path / "all.csv").read_text() == "the first"


def test_nothing_of_the_users_is_overwritten(tmp_path):
    (ratings := tmp_path / "ratings.csv").write_bytes(sample.RATINGS.read_bytes())
    with pytest.raises(InputError, match="one of the inputs"):
        run(ratings, ratings)
    (tmp_path / "all.csv.partial").mkdir()
    (tmp_path / "all.csv.partial" / "notes.txt").touch()
    with pytest.raises(InputError, match="is in the way"):
        run(tmp_path / "all.csv")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("all.xlsx", {}, r"End its name in \.csv"),
        ("missing/all.csv", {}, "there is no folder"),
        ("all.csv", {"n": 0}, "n must be"),
        ("all.csv", {"learner": "best"}, "Choose from"),
    ],
)
def test_bad_input(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        run(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
