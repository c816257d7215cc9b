import io
from pathlib import Path

import pytest

from relprof import sample
from relprof.cli.exit_codes import Exit


class Keyboard(io.StringIO):
    def isatty(self):
        return True


def names(shell):
    return [reader["name"] for reader in shell.json("readers")["readers"]]


def test_readers_and_status_count_the_sample(shell):
    ratings = sample.ratings()
    assert shell("readers sea-") == f"sea-stories\t{len(ratings['sea-stories'])}\t\n"
    assert names(shell) == sorted(ratings)
    status = shell.json("status")
    assert (status["readers"], status["ratings"]) == (len(ratings), sum(map(len, ratings.values())))


def test_a_script_must_say_yes_to_delete(shell):
    assert "--yes" in shell.fails("delete sea-stories", Exit.BAD_INPUT)
    assert "Did you mean" in shell.fails("delete sea-storys --yes", Exit.NOT_FOUND)
    assert "is empty" in shell.fails("delete sea-stories --yes --category ''", Exit.BAD_INPUT)
    assert "sea-stories" in names(shell)
    shell("delete sea-stories --yes")
    assert b"sea-stories" not in Path("relprof.db").read_bytes()


@pytest.mark.parametrize(("typed", "is_erased"), [("y\n", True), ("n\n", False), ("\n", False), ("", False)])
def test_a_person_is_asked_first(shell, monkeypatch, typed, is_erased):
    monkeypatch.setattr("sys.stdin", Keyboard(typed))
    assert (shell.attempt("delete sea-stories").code == 0) == is_erased
    assert ("sea-stories" not in names(shell)) == is_erased


def test_a_question_that_gets_no_answer_counts_as_interrupted(shell, monkeypatch):
    monkeypatch.setattr("sys.stdin", Keyboard(""))
    assert shell.attempt("delete sea-stories").code == Exit.INTERRUPTED


def test_deleting_a_category_keeps_the_rest(shell):
    shell("rate me Emma 5")
    shell("rate me Dracula 5 -c night")
    assert shell("delete me -c night -y") == "Erased the category 'night' of 'me', with 1 rating.\n"
    assert shell("readers me -n 1 --offset 1") == "me\t1\t\n"


def test_refresh_takes_in_single_ratings(shell):
    before = shell.json("refresh")
    shell("rate me Emma 5")
    assert shell.json("refresh") == {name: count + 1 for name, count in before.items()}


def test_compact_gives_space_back(shell):
    shell(["item", "add", "long", f"annotation={'sea ' * 100_000}"])
    shell("item correct long annotation=sea")
    sizes = shell.json("compact")
    assert Path("relprof.db").stat().st_size == sizes["after"] < sizes["before"]
