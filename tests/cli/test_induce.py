import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from relprof.cli.app import run

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAINS = str(EXAMPLES / "trains")


def test_it_prints_the_theory_and_what_it_assumed(capsys):
    assert run(["induce", TRAINS, "--trace"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("eastbound(A) :- has_car(A, B), ")
    assert "% 10 positive, 0 negative" in out
    assert "load(object, constant, number)" in err
    assert "skipped: 1" in err
    assert "add clause" in err


def test_json_with_folds_and_a_test_set(capsys):
    assert run(["induce", TRAINS, "--folds", "2", "--test", f"{TRAINS}/exs.pl", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [rule["positives"] for rule in result["rules"]] == [10]
    assert result["test"]["accuracy"] == 1
    assert sum(fold["true_positives"] for fold in result["folds"]) == result["held_out"]["true_positives"] > 0


def test_the_written_theory_runs_beside_the_background(tmp_path):
    assert run(["induce", TRAINS, "--out", str(tmp_path / "theory.pl")]) == 0
    goal = "forall(pos(E), E), forall(neg(E), \\+ E)"
    files = [f"{TRAINS}/bk.pl", f"{TRAINS}/exs.pl", tmp_path / "theory.pl"]
    command = ["swipl", "--on-warning=status", "--on-error=status", "-g", goal, "-t", "halt", *files]
    assert subprocess.run(command, stdin=subprocess.DEVNULL).returncode == 0


def test_a_hierarchy(capsys):
    assert run(["induce", str(EXAMPLES / "family"), "--uses", "grandfather=father"]) == 0
    assert "grandfather(A, B) :- father(A, C), parent(C, B)." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "told"),
    [(["--set", "effort=50"], "ran out of its budget"), (["--seconds", "1e-9"], "seconds ran out")],
)
def test_a_budget_that_runs_out_is_reported(capsys, options, told):
    assert run(["induce", TRAINS, *options]) == 0
    assert told in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--mode", "lod=object"], "Did you mean 'load'"),
        (["--mode", "load=object"], "one kind for each argument"),
        (["--folds", "50"], "from 2 to the 20 examples"),
        (["--noise", "10"], "share of wrong labels"),
    ],
)
def test_bad_options(capsys, options, message):
    assert run(["induce", TRAINS, *options]) == 2
    assert message in capsys.readouterr().err


def test_it_does_not_overwrite_the_task(tmp_path):
    task = shutil.copytree(TRAINS, tmp_path / "trains")
    assert run(["induce", str(task), "--out", str(task / "bk.pl")]) == 2
    assert (task / "bk.pl").read_text() == Path(TRAINS, "bk.pl").read_text()


def test_it_imports_nothing_heavy():
    code = f"import sys; from relprof.cli.app import run; run(['induce', {TRAINS!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "pyswip" in loaded
    assert not {"numpy", "scipy", "nltk", "lark"} & set(loaded)


def test_a_bias_is_followed_and_named(capsys):
    assert run(["induce", str(EXAMPLES / "lists")]) == 0
    out, err = capsys.readouterr()
    assert "total(A, B) :- empty(A), zero(B)." in out
    assert "The bias allows 5 predicates" in err


def test_tables_give_a_program_that_stands_alone(tmp_path):
    assert run(["induce", str(EXAMPLES / "loans"), "--target", "repaid", "--out", str(tmp_path / "theory.pl")]) == 0
    rows = [line.split(",") for line in (EXAMPLES / "loans" / "customers.csv").read_text().splitlines()[1:]]
    goal = ", ".join(("" if row[-1] == "yes" else "\\+ ") + f"repaid(customers_{row[0]})" for row in rows)
    command = ["swipl", "--on-warning=status", "--on-error=status", "-g", goal, "-t", "halt", tmp_path / "theory.pl"]
    assert subprocess.run(command, stdin=subprocess.DEVNULL).returncode == 0


@pytest.mark.parametrize(
    ("facts", "examples", "options", "told"),
    [
        ("p(a). p(b).", "f(a). neg(f(b)).", [], "have the same facts"),
        ("p(a). q(a). q(b).", "f(a).", [], "In a closed world, 1 atoms"),
        ("p(a). q(a). q(b).", "f(a).", ["--no-closed-world"], "no literal is needed"),
        ("p(a).", "f(a, x). f(a, y). neg(f(b, x)). neg(f(b, y)).", [], "Anything at all fits the _"),
    ],
)
def test_remarks(tmp_path, capsys, facts, examples, options, told):
    (tmp_path / "bk.pl").write_text(facts)
    (tmp_path / "exs.pl").write_text(examples)
    assert run(["induce", str(tmp_path), *options]) == 0
    assert told in capsys.readouterr().err


def test_abduction_under_constraints(tmp_path, capsys):
    files = {
        "bk.pl": "car(t1, a). short(a). car(t2, b). car(t3, c). long(c).",
        "exs.pl": "east(t1). east(t2). neg(east(t3)).",
        "start.pl": "east(T) :- car(T, C), short(C).",
        "never.pl": "false :- long(C), short(C).",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    options = ["--theory", str(tmp_path / "start.pl"), "--abduce", "short", "--constraints", str(tmp_path / "never.pl")]
    assert run(["induce", str(tmp_path), *options, "--seconds", "inf"]) == 0
    assert "Assumed for east(t2): short(b)." in capsys.readouterr().err
