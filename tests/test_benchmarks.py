"""The scripts behind docs/results.md run, and their peers and their choice of readers are right."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from relprof import sample

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return import_module


@pytest.fixture
def ratings(tmp_path):
    """Six readers, each of whom likes 25 random books of the sample and dislikes 25."""
    chance, ids = np.random.default_rng(0), sample.catalog().ids
    rows = [
        f"r{reader},{item},{5 if n % 2 else 2}"
        for reader in range(6)
        for n, item in enumerate(chance.choice(ids, 50, replace=False))
    ]
    (path := tmp_path / "ratings.csv").write_text("\n".join(["user_id,item_id,rating", *rows]))
    return path


def rows_printed(script, ratings, *options):
    command = [sys.executable, BENCHMARKS / script, sample.CATALOG, ratings, "--readers", "2", *options]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("| ")]


def test_accuracy_fills_its_three_tables(ratings):
    rows = rows_printed("accuracy.py", ratings, "--learners", "default", "logreg", "--workers", "1")
    verdicts, lists, clauses = (row[1:] for row in rows if row[0] == "`default`")
    assert all(0 <= float(cell) <= 1 for cell in [*verdicts[:4], *lists])
    assert clauses[0] == "1.00"
    assert sum(row[0] == "Logistic regression" for row in rows) == 2


def test_updates_fills_its_columns_but_for_a_peers_reasons(ratings):
    _, ours, peer, *_ = rows_printed("updates.py", ratings, "--learners", "default", "logreg")
    assert all(ours)
    assert [bool(cell) for cell in peer[1:]] == [True, True, True, False, False, True]


def test_ease_by_readers_is_the_papers_closed_form_by_items(load):
    peers, others = load("peers"), sample.ratings()
    features = peers.Features(sample.CATALOG, others=others)
    read = np.array([[item in dict(history) for item in features.ids] for history in others.values()], float)
    inverse = np.linalg.inv(read.T @ read + peers.EASE_RIDGE * np.eye(len(features.ids)))
    weights = -inverse / inverse.diagonal()
    ease = peers.Ease(features)
    ease.rate_many([("1", 5), ("2", 1)])
    assert ease.score(features.ids[2:]) == pytest.approx((weights[0] + 0.5 * weights[1])[2:], abs=1e-12)


def test_no_reader_is_both_tuned_on_and_reported_or_in_their_own_community(load):
    readers = load("readers")
    histories = {n: [(item, 5 if item % 2 or n % 4 == 0 else 1) for item in range(40)] for n in range(500)}
    (reported, others), (tuned, _) = (readers.split_readers(histories, 150, tune) for tune in (False, True))
    assert len(reported) == len(tuned) == 150
    assert not reported.keys() & tuned.keys()
    assert others.keys() == histories.keys() - reported.keys()
    assert all(name % 4 for name in reported | tuned)  # those dislike nothing
