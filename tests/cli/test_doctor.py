import json
import os
import subprocess
import sys
from pathlib import Path

from relprof.cli.exit_codes import Exit


def statuses(out):
    return {each["check"]: each["status"] for each in json.loads(out)["checks"]}


def test_a_sound_setup_passes_and_nothing_is_made(bare):
    out = bare("doctor")
    assert "SWI-Prolog" in out and out.endswith("All is well.\n")
    assert not list(Path().iterdir())


def test_a_damaged_store_is_found(shell):
    with Path("relprof.db").open("r+b") as file:
        file.seek(-8192, os.SEEK_END)
        file.write(b"\xff" * 8192)
    result = shell.attempt("doctor --json")
    assert (result.code, statuses(result.out)["Store"]) == (Exit.STORE, "failed")


def test_without_prolog_it_says_how_to_install_and_numeric_learners_work(shell, tmp_path):
    def without_prolog(*args):
        env = os.environ | {"SWI_HOME_DIR": str(tmp_path)}
        return subprocess.run([sys.executable, "-m", "relprof", *args], env=env, capture_output=True, text=True)

    done = without_prolog("doctor", "--json")
    assert (done.returncode, statuses(done.stdout)["SWI-Prolog"]) == (Exit.SETUP, "failed")
    assert "apt-get install" in done.stdout
    done = without_prolog("recommend", "sea-stories")
    assert done.returncode == Exit.SETUP and "apt-get install" in done.stderr
    assert without_prolog("settings", "--learner", "rocchio").returncode == 0
    assert "1. " in without_prolog("recommend", "sea-stories").stdout


def test_a_prolog_that_gets_big_integers_wrong_is_refused(tmp_path):
    # Without GMP, SWI-Prolog 10.1 gives Bits - 1 for the complement of Bits.
    program = r"""
from relprof.cli import main
from relprof.logic import swipl
swipl._BIG_INTEGERS = swipl._BIG_INTEGERS.replace(r"\ Bits", "(Bits - 1)")
main()
"""
    command = [sys.executable, "-c", program, "doctor", "--json", "--db", tmp_path / "none.db"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, statuses(done.stdout)["SWI-Prolog"]) == (Exit.SETUP, "failed")
    assert "Use a build with GMP" in done.stdout and statuses(done.stdout)["Learning"] == "failed"
