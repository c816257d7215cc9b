"""docs/cli.md and the examples in the help are true: their commands are run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from relprof import sample
from relprof.cli.commands import app
from relprof.cli.exit_codes import Exit

MANUAL = (Path(__file__).parents[2] / "docs" / "cli.md").read_text()
NAMES = [each.name for each in (*app.registered_commands, *app.registered_groups)]
NEED_OTHER_FILES = ("fetch", "import", "evaluate", "induce", "batch", "serve")


@pytest.fixture
def _sample_files(bare):
    shutil.copy(sample.CATALOG, "books.csv")
    shutil.copy(sample.RATINGS, "ratings.csv")


@pytest.mark.usefixtures("_sample_files")
def test_the_manuals_commands_print_what_it_says(bare):
    """Where a command's output is given, it must match, with `...` for any text."""
    blocks = "".join(re.findall(r"```console\n(.*?)```", MANUAL, re.DOTALL))
    steps = [step.partition("\n") for step in re.split(r"^\$ relprof ", blocks, flags=re.MULTILINE)[1:]]
    assert len(steps) > 30
    for line, _, expected in steps:
        code, out, err = bare.attempt(shlex.split(line, comments=True))
        assert (code != 0) == expected.startswith("Error:"), f"{line}: {err}"
        pattern = ".*".join(map(re.escape, " ".join(expected.split()).split("...")))
        assert not expected or re.fullmatch(pattern, " ".join((out + err).split())), f"{line}\n{out}{err}"


def test_the_manual_names_every_command_and_exit_code(commands):
    assert [command for command in commands if not re.search(rf"(relprof |`){command}\b", MANUAL)] == []
    assert [int(code) for code in re.findall(r"^\| (\d+) \|", MANUAL, re.MULTILINE)] == list(Exit)


@pytest.mark.usefixtures("_sample_files")
@pytest.mark.parametrize("name", [name for name in NAMES if name not in NEED_OTHER_FILES])
def test_the_helps_examples_run(shell, commands, name):
    for line in ("me 'Treasure Island' 5", "me 'Moby-Dick' 5", "me Persuasion 1", "me 1 2", "me 163 4 -c bedtime"):
        shell(f"rate {line}")
    shell("record me Dracula view")
    for command in (each for each in commands if each.split()[0] == name):
        examples = re.findall(r"^ *relprof (.*)", shell(f"{command} --help").partition("Examples:")[2], re.MULTILINE)
        assert examples
        for example in examples:
            shell(example)
