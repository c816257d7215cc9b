import json
import os
import shlex
import shutil
import sys
from typing import NamedTuple

import pytest

import relprof
from relprof import sample
from relprof.cli.app import run
from relprof.cli.commands import app


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Shell:
    """Runs command lines in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def attempt(self, line):
        code = run(shlex.split(line) if isinstance(line, str) else line)
        return Result(code, *self._capsys.readouterr())

    def __call__(self, line):
        result = self.attempt(line)
        assert result.code == 0, f"{line}: {result.err}"
        return result.out

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def fails(self, line, code):
        result = self.attempt(line)
        assert (result.code, result.out) == (code, ""), result
        return result.err

    def recommended(self, line):
        return [found["id"] for found in self.json(f"recommend {line}")["recommendations"]]


@pytest.fixture(autouse=True)
def _away_from_the_real_store(tmp_path, monkeypatch):
    monkeypatch.setenv("RELPROF_DB", str(tmp_path / "relprof.db"))
    monkeypatch.setenv("COLUMNS", "200")  # so that the help does not wrap its examples
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def _sample_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.db"
    with relprof.open(path) as store:
        store.add_items(sample.catalog(), ["title", "authors", "annotation", "tags"])
        store.add_ratings((reader, *row) for reader, rows in sample.ratings().items() for row in rows)
        assert store.profile("sea-stories").theory  # learned once, for all tests
    return path


@pytest.fixture(scope="session")
def commands():
    """Such as "rate" and "item show"."""
    nested = [
        (group.name, each.name) for group in app.registered_groups for each in group.typer_instance.registered_commands
    ]
    return [each.name for each in app.registered_commands] + [" ".join(names) for names in nested]


@pytest.fixture
def bare(capsys, tmp_path, monkeypatch):
    """A shell in an empty folder, with no store yet."""
    monkeypatch.chdir(tmp_path)
    return Shell(capsys)


@pytest.fixture
def shell(bare, _sample_store):
    """A shell whose store holds the sample."""
    shutil.copy(_sample_store, os.environ["RELPROF_DB"])
    return bare


@pytest.fixture
def terminal(capsys, monkeypatch):
    """Call it with a width, and the captured streams pass for a terminal."""

    def become(columns):
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.delenv("NO_COLOR", raising=False)

    return become
