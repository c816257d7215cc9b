import csv
import subprocess
from pathlib import Path

import pytest

from relprof.cli.exit_codes import Exit


def test_an_archive_comes_back_whole(shell):
    for line in ("settings me --scale 1-10", "rate me Emma 9", "veto me --tag horror", "item withdraw 1"):
        shell(line)
    shell("export archive all.jsonl")
    shell("import archive all.jsonl --db copy.db")
    for line in ("readers", "history me", "settings me", "rules me", "recommend me", "item show 1"):
        assert shell(f"{line} --db copy.db") == shell(line)
    assert shell("import archive all.jsonl --db copy.db") == "The store has all of it already.\n"


def test_one_readers_archive_replaces_only_when_told(shell):
    shell("rate me Emma 5")
    assert shell.json("export archive me.jsonl --user me") == {
        "file": "me.jsonl",
        "items": 1,
        "profiles": 1,
        "ratings": 1,
    }
    shell("rate me Emma 1")
    assert "replace" in shell.fails("import archive me.jsonl", Exit.BAD_INPUT)
    shell("import archive me.jsonl --replace")
    assert shell("ratings me").startswith("3\t5\t")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet"])
def test_tables_import_again(shell, suffix):
    for line in ("settings me --scale 1-10", "rate me Emma 9", "read me Dracula"):
        shell(line)
    for kind in ("items", "ratings"):
        shell(f"export {kind} {kind}.{suffix}")
        shell(f"import {kind} {kind}.{suffix} --db copy.db")
    for line in ("search -n 999", "readers", "ratings me", "ratings sea-stories", "settings me"):
        assert shell.json(f"{line} --db copy.db") == shell.json(line)
    assert shell.recommended("me --among Dracula --db copy.db") == []


def test_categories_are_exported_one_at_a_time(shell):
    shell("rate me Emma 5")
    shell("rate me Dracula 4 -c night")
    assert "Left out the categories night" in shell.attempt("export ratings main.csv --user me").err
    shell("export ratings night.csv -c night")
    assert ["Dracula" in Path(name).read_text() for name in ("main.csv", "night.csv")] == [False, True]
    assert "night" in shell.fails("export ratings day.csv -c day", Exit.NOT_FOUND)


def test_no_cell_starts_a_formula(shell):
    shell(["item", "add", "x", "title==SUM(A1)", "authors=@Ann"])
    shell(["rate", "+me", "x", "5"])
    for kind in ("items", "ratings"):
        shell(f"export {kind} {kind}.csv")
        cells = [cell for row in csv.reader(Path(f"{kind}.csv").read_text().splitlines()) for cell in row]
        assert "'=SUM(A1)" in cells and not any(cell.startswith(("=", "+", "@")) for cell in cells)


@pytest.mark.parametrize(
    "line", ["export archive", "export items", "export ratings", "export prolog sea-stories --out"]
)
def test_nothing_is_overwritten_by_accident(shell, line):
    Path("mine.jsonl").write_text("mine")
    assert "--force" in shell.fails(f"{line} mine.jsonl", Exit.BAD_INPUT)
    assert "the store itself" in shell.fails(f"{line} relprof.db --force", Exit.BAD_INPUT)
    assert Path("mine.jsonl").read_text() == "mine"
    shell(f"{line} mine.jsonl --force")
    assert Path("mine.jsonl").read_text() != "mine"


def test_what_is_no_archive_makes_no_store(bare):
    Path("books.csv").write_text("id,title\n1,Emma\n")
    assert "import items" in bare.fails("import archive books.csv", Exit.BAD_INPUT)
    assert "No such file" in bare.fails("import archive missing.jsonl", Exit.BAD_INPUT)
    assert not Path("relprof.db").exists()


def test_a_prolog_export_gives_the_verdicts_in_plain_swipl(shell):
    shell("settings sea-stories --learner rules")
    items = ["3", "62", "73", "105"]
    shell(f"export prolog sea-stories {' '.join(items)} --out sea.pl")
    goal = f"forall((member(B, {items}), once(likes(B))), writeln(B))"
    done = subprocess.run(["swipl", "-q", "-g", goal, "-t", "halt", "sea.pl"], capture_output=True, text=True)
    liked = [item for item in items if shell.json(f"explain sea-stories {item}")["liked"]]
    assert liked and (done.stdout.split(), done.stderr) == (liked, "")
