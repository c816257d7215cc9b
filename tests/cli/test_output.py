import json
import re

import pytest

import relprof
from relprof.cli.output import Line, Table, say

STYLE = re.compile(r"\x1b\[[\d;]*m")
STEERING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
TITLE = "[bold]Sea[/] :skull: \x1b]0;owned\x07\x1b[2J\x9b\u202e\r[/oops]"


def test_a_pipe_gets_whole_lines_and_tabs(capsys):
    say(Line(("word " * 50, "bold"), lead="1. "), Table(("a", "b"), [("x\ty", 4.0), ("z", None)]))
    assert capsys.readouterr().out == f"1. {('word ' * 50).strip()}\nx y\t4\nz\t\n"


def test_a_terminal_gets_wrapped_lines_that_hang(capsys, terminal):
    terminal(24)
    say(Line("one two three four five six seven", lead="10. "), Line("海" * 12, lead="    "))
    lines = ["10. one two three four", "    five six seven", "    " + "海" * 10, "    海海"]
    assert capsys.readouterr().out.splitlines() == lines


@pytest.mark.parametrize("on_terminal", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        *("search sea", "item show x", "recommend me --among x --full", "explain me x", "explain me x --why-not"),
        *("rate me x 1", "ratings fan", "history fan", "unrate me x", "explain me skull", "item withdraw x"),
    ],
)
def test_a_title_is_only_text(shell, terminal, on_terminal, command):
    with relprof.open("relprof.db") as store:
        store.catalog.add([{"id": name, "title": TITLE, "authors": ["\x1b[5mAnn"]} for name in ("x", "y")])
        store.add_ratings([("me", "62", 5)])
        store.profile("fan").rate("x", 5)
    if on_terminal:
        terminal(300)
    _, out, err = shell.attempt(command)
    text = STYLE.sub("", out + err) if on_terminal else out + err
    assert "[bold]Sea[/] :skull:" in text
    assert not STEERING.search(text) and "\x1b[5m" not in out + err


def test_json_keeps_a_title_whole_and_escaped(shell):
    with relprof.open("relprof.db") as store:
        store.catalog.add({"id": "x", "title": TITLE})
    out = shell("item show x --json")
    assert json.loads(out)["title"] == TITLE and not STEERING.search(out)


@pytest.mark.parametrize("command", ["rules sea-stories", "recommend sea-stories --full", "search -n 200", "learners"])
def test_nothing_is_wider_than_the_terminal_or_lost(shell, terminal, command):
    whole = shell(command)
    terminal(60)
    shown = STYLE.sub("", shell(command))
    assert max(map(len, shown.splitlines())) <= 60
    assert len("".join(shown.split())) >= len("".join(whole.split()))
