import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import relprof
from relprof.cli.exit_codes import Exit, exit_code
from relprof.store import BusyError
from relprof.store.profile_storage import FileStorage


def process(*args, **options):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)


def imported_by(*args):
    done = process("-X", "importtime", "-m", "relprof", *args)
    assert done.returncode == 0, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_every_command_has_help_with_examples(bare, commands):
    for command in commands:
        usage, _, examples = bare(f"{command} --help").partition("Examples:")
        assert usage.strip().startswith(f"Usage: relprof {command} ")
        assert f"relprof {command}" in examples
        assert command == "serve" or "--json" in usage


def test_importing_every_command_loads_nothing_heavy():
    assert not imported_by("--version") & {"numpy", "nltk", "pyswip", "rich", "sqlite3", "pydantic", "relprof.formats"}


def test_recommending_into_a_pipe_loads_only_what_it_uses(shell):
    unused = {"nltk", "rich", "lark", "pyarrow", "pandas", "narwhals", "scipy.stats", "scipy.linalg", "scipy.optimize"}
    assert not imported_by("recommend", "sea-stories") & unused


def test_a_mistyped_command_or_option_gets_a_suggestion(bare):
    assert "Did you mean 'recommend'" in bare.fails("recomend me", Exit.BAD_INPUT)
    assert "--json" in bare.fails("recommend me --jsno", Exit.BAD_INPUT)


def test_version(bare):
    assert bare("--version").startswith("relprof 0.")


def test_the_store_is_the_option_then_the_variable_then_the_data_folder(bare, monkeypatch, tmp_path):
    bare("item add 1 title=Option --db option.db")
    bare("item add 1 title=Variable")
    monkeypatch.delenv("RELPROF_DB")
    monkeypatch.setenv("HOME", str(tmp_path))
    bare("item add 1 title=Folder")
    assert Path(bare.json("status")["path"]).is_relative_to(tmp_path)
    places = ["item show 1 --db option.db", "--db option.db item show 1", "item show 1 --db relprof.db", "item show 1"]
    assert [bare.json(line)["title"] for line in places] == ["Option", "Option", "Variable", "Folder"]


def test_a_mistyped_store_is_not_created(bare):
    assert "relprof import items" in bare.fails("rate me 1 5 --db typo.db", Exit.NOT_FOUND)
    assert not list(Path().iterdir())


def test_a_file_that_is_no_store_is_left_alone(bare):
    Path("notes.txt").write_text("notes " * 200)
    assert "not a relprof store" in bare.fails("item add 1 title=A --db notes.txt", Exit.STORE)
    assert Path("notes.txt").read_text() == "notes " * 200


def test_a_newer_store_is_refused(shell):
    with closing(sqlite3.connect("relprof.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert "newer relprof" in shell.fails("readers", Exit.STORE)


def test_a_busy_store_has_its_own_code():
    assert exit_code(BusyError("busy")) == Exit.BUSY


def test_ctrl_c_saves_nothing(shell, monkeypatch):
    keep = FileStorage.on_change

    def interrupted(*args):
        keep(*args)
        raise KeyboardInterrupt

    monkeypatch.setattr(FileStorage, "on_change", interrupted)
    assert "Interrupted" in shell.fails("rate sea-stories Emma 5", Exit.INTERRUPTED)
    with relprof.open("relprof.db") as store:
        assert store.resolve("Emma").id not in store.profile("sea-stories").ratings


def test_a_closed_pipe_ends_quietly(shell):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "relprof", "readers"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (Exit.FAILED, b"")


def test_an_ascii_terminal_still_gets_an_answer(shell):
    shell("item add z title=Żółć")
    done = process("-m", "relprof", "item", "show", "z", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and "????" in done.stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("recom", ["recommend"]),
        ("export a", ["archive"]),
        ("recommend s", ["scientific-romances", "sea-stories", "serious-novels", "swords-and-laughter"]),
        ("recommend me --per", ["--per-author"]),
        ("recommend me --learner ro", ["rocchio", "rocchio-classic"]),
        ("--db missing.db recommend s", []),
    ],
)
def test_completion(shell, monkeypatch, typed, offered):
    shell(["rate", "s$(date)", "1", "5"])
    monkeypatch.setenv("_RELPROF_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"relprof {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert shell("").split() == offered
