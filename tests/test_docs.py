"""The manual and the examples run as they are printed."""

import doctest
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

TUTORIAL = ROOT / "docs" / "tutorial.md"


def blocks(page, language="python"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def run(script, folder):
    environment = os.environ | {"RELPROF_DB": str(folder / "default.db")}
    done = subprocess.run([sys.executable, script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page) and page != TUTORIAL], ids=lambda page: page.name
)
def test_a_pages_python_runs(page, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(blocks(page)), encoding="utf-8")
    run("page.py", tmp_path)


def test_the_tutorial_can_be_followed(tmp_path):
    """In one shell, as typed. Where it gives a command's output, that must match, with `...` for any text."""
    session = "".join(blocks(TUTORIAL, "console"))
    steps = [step.partition("\n") for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]]
    script = "".join(f"{command} 2>&1\nprintf '\\0'\n" for command, _, _ in steps)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment["RELPROF_DB"] = str(tmp_path / "default.db")
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout
    for (command, _, expected), printed in zip(steps, done.stdout.split("\0")[:-1], strict=True):
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert not expected or doctest.OutputChecker().check_output(expected, printed, flags), f"{command}\n{printed}"
    (tmp_path / "page.py").write_text("\n".join(blocks(TUTORIAL)), encoding="utf-8")
    assert "Your own rule" in run("page.py", tmp_path)


def anchors(page):
    """As GitHub makes them from the headings, with a number on each repetition."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda script: script.name)
def test_an_example_runs(script, tmp_path):
    assert run(script, tmp_path)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs(path, tmp_path):
    notebook = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("<table>" in output.get("data", {}).get("text/html", "") for output in outputs)
