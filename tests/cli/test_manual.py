"""docs/cli.md and the examples in the help are true: their commands are run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from relprof import sample
from relprof.cli.commands import SECTIONS
from relprof.cli.exits import Exit

MANUAL = (Path(__file__).parents[2] / "docs" / "cli.md").read_text()
ENTRIES = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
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


def test_the_manual_names_every_command_and_exit_code():
    for name, entry in ENTRIES.items():
        for part in entry.home if isinstance(entry.home, dict) else [""]:
            assert re.search(rf"(relprof |`){f'{name} {part}'.strip()}\b", MANUAL), (name, part)
    assert [int(code) for code in re.findall(r"^\| (\d+) \|", MANUAL, re.MULTILINE)] == list(Exit)


@pytest.mark.usefixtures("_sample_files")
@pytest.mark.parametrize("name", [name for name in ENTRIES if name not in NEED_OTHER_FILES])
def test_the_helps_examples_run(shell, name):
    for line in ("me 'Treasure Island' 5", "me 'Moby-Dick' 5", "me Persuasion 1", "me 1 2", "me 163 4 -c bedtime"):
        shell(f"rate {line}")
    shell("record me Dracula view")
    parts = ENTRIES[name].home
    for part in parts if isinstance(parts, dict) else [""]:
        for example in shell(f"{name} {part} --help").partition("\nExamples:\n")[2].splitlines():
            shell(example.strip().removeprefix("relprof "))
