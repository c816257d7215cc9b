"""SWI-Prolog's own checks on every source file, and the plunit tests beside this one."""

import subprocess
from pathlib import Path

import pytest

from relprof.logic.engine import PROLOG_DIR

UNITS = sorted(Path(__file__).parent.glob("test_*.pl"))


def swipl(goal, *files):
    # Without these two flags even a syntax error exits 0.
    command = ["swipl", "--on-warning=status", "--on-error=status", "-g", goal, "-t", "halt", *map(str, files)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_every_module_loads_and_passes_the_checks():
    files = ", ".join(f"'{file.as_posix()}'" for file in sorted(PROLOG_DIR.rglob("*.pl")))
    assert "Warning" not in swipl(f"load_files([{files}], [imports([])]), check")


@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.name)
def test_plunit(unit):
    assert "passed" in swipl("run_tests", unit)
