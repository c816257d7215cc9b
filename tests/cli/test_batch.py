import json

import pyarrow.parquet as pq

from relprof import sample
from relprof.cli.app import run


def test_writes_parquet_unless_told_otherwise(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(["batch", "--sample", "--learner", "bayes:smoothing=2", "-n", "2", "--workers", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == pq.read_table("recommendations.parquet").num_rows == 16


def test_never_writes_over_its_input(capsys, tmp_path):
    (ratings := tmp_path / "ratings.csv").write_bytes(sample.RATINGS.read_bytes())
    assert run(["batch", "--items", str(sample.CATALOG), "--ratings", str(ratings), "--out", str(ratings)]) == 2
    assert "one of the inputs" in capsys.readouterr().err


def test_a_missing_store_is_not_created(capsys, tmp_path):
    assert run(["batch", "--db", str(tmp_path / "typo.db"), "--out", str(tmp_path / "all.csv")]) == 3
    assert "There is no store" in capsys.readouterr().err and not list(tmp_path.iterdir())
