"""A base installation: each test runs in a process that cannot import any extra's libraries."""

import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from relprof import formats, sample
from relprof.cli.exit_codes import Exit
from relprof.extras import EXTRAS

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
BLOCKED = [module for extra in EXTRAS.values() for module in extra.modules]


@pytest.fixture
def base(tmp_path):
    def run(*args, code="from relprof.cli import main; main()"):
        program = f"import sys; sys.modules.update(dict.fromkeys({BLOCKED})); {code}"
        environment = os.environ | {"RELPROF_DB": str(tmp_path / "relprof.db")}
        command = [sys.executable, "-c", program, *args]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_the_extras_are_those_of_the_project_and_all_has_them():
    declared = dict(PROJECT["optional-dependencies"])
    assert Requirement(*declared.pop("all")).extras == declared.keys() == EXTRAS.keys()
    optional = {name for module in BLOCKED for name in packages_distributions()[module]}
    assert not optional & {Requirement(each).name for each in PROJECT["dependencies"]}


def test_the_demo_runs(base):
    assert "likes(" in base("demo").stdout


def test_the_doctor_names_each_extra_and_is_content(base):
    found = json.loads(base("doctor", "--json").stdout)
    absent = {each["check"]: each["detail"] for each in found["checks"] if each["status"] == "absent"}
    assert found["ok"] and all(f"relprof[{extra}]" in absent[extra] for extra in EXTRAS)


def test_a_store_goes_from_csv_to_csv(base, tmp_path):
    for args in [
        ("import", "items", sample.CATALOG),
        ("import", "ratings", sample.RATINGS),
        ("export", "ratings", "ratings.csv"),
        ("batch", "-n", "1", "--workers", "1"),
    ]:
        assert (done := base(*args)).returncode == 0, done.stderr
    assert len((tmp_path / "recommendations.csv").read_text("utf-8").splitlines()) == 1 + len(sample.ratings())


def test_a_report_has_its_figures_and_says_what_the_plots_need(base, tmp_path):
    done = base("evaluate", "rocchio", "--sample", "--folds", "2", "--out", "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "AUC" in done.stdout and "relprof[plots]" in done.stderr
    assert "rocchio" in page and "relprof[plots]" in page and "<img" not in page


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("batch --sample --out all.parquet", "parquet"),
        ("evaluate --sample --out all.parquet", "parquet"),
        ("export items all.parquet", "parquet"),
        ("import items given.parquet", "parquet"),
        ("batch --sample --scheduler tcp://127.0.0.1:0", "dask"),
        ("serve --demo --port 0", "web"),
    ],
)
def test_a_command_names_the_extra_before_it_does_anything(base, tmp_path, line, extra):
    formats.write_table(tmp_path / "given.parquet", [{"id": "1", "title": "Emma"}])
    done = base(*line.split())
    assert (done.returncode, done.stdout) == (Exit.SETUP, "") and f"pip install 'relprof[{extra}]'" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["given.parquet"]


def test_the_classifier_names_its_extra(base):
    assert "pip install 'relprof[sklearn]'" in base(code="import relprof.sklearn").stderr
