import json

import pytest

import relprof
from relprof import sample
from relprof.cli.app import run

QUICK = ["--folds", "2", "--workers", "1"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RELPROF_DB", raising=False)
    monkeypatch.setattr("relprof.cli.options._default_path", lambda: tmp_path / "default.db")


def figures(capsys, *args):
    assert run(["evaluate", *args, *QUICK, "--json"]) == 0
    return {name: each["means"]["auc"] for name, each in json.loads(capsys.readouterr().out)["learners"].items()}


def test_without_a_store_it_uses_the_sample_and_writes_each_file(capsys, tmp_path):
    assert run(["evaluate", "rocchio", "bayes:smoothing=0.5", *QUICK, "-o", "a.html", "-o", "a.csv"]) == 0
    out, err = capsys.readouterr()
    assert "bayes:smoothing=0.5" in out and "majority" in out and "bundled sample" in err
    assert "Learning curve" in (tmp_path / "a.html").read_text("utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "a.html"]


def test_the_store_and_files_agree(capsys):
    with relprof.open("default.db") as store:
        store.add_items(catalog := sample.catalog(), catalog.slots)
        store.add_ratings((reader, *row) for reader, rated in sample.ratings().items() for row in rated)
    files = ["--items", str(sample.CATALOG), "--ratings", str(sample.RATINGS)]
    expected = figures(capsys, "bayes", *files)
    assert figures(capsys, "bayes") == figures(capsys, "--learner", "bayes", *files[2:]) == expected
    assert figures(capsys, "bayes", *files, "--slots", "title") != expected


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["rochio"], "Choose from default, rules"),
        (["bayes:alpha=1"], "It has smoothing"),
        (["bayes:1"], "NAME:SETTING=VALUE"),
        (["--items", "books.csv"], "--items needs --ratings"),
        (["--sample", "--db", "books.db"], "Choose one of"),
        (["--db", "books.db", "--scale", "1-10"], "describe --ratings"),
        (["--ratings", "mine.csv", "-o", "mine.csv"], "one of the inputs"),
        (["-o", "report.pdf"], "End its name in"),
    ],
)
def test_bad_input(capsys, args, message):
    assert run(["evaluate", *args]) == 2
    assert message in capsys.readouterr().err
