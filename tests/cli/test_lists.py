import pytest

from relprof.cli.exit_codes import Exit


@pytest.mark.parametrize(("command", "name"), [("want", "wanted"), ("read", "read"), ("dismiss", "dismissed")])
def test_items_are_put_on_a_list_shown_and_taken_off(shell, command, name):
    shell(f"{command} sea-stories Emma Persuasion")
    assert shell(f"{command} sea-stories") == "4\tPersuasion\tJane Austen\n3\tEmma\tJane Austen\n"
    assert bool(shell.recommended("sea-stories --among Emma")) == (command == "want")
    shell(f"{command} sea-stories Emma --undo")
    assert [item["id"] for item in shell.json(f"{command} sea-stories")[name]] == ["4"]
    assert shell.attempt(f"{command} sea-stories --undo").code == Exit.BAD_INPUT
    assert shell.attempt(f"{command} nobody").code == Exit.NOT_FOUND


def test_the_to_read_list_is_ranked_and_marked(shell):
    best = shell.recommended("sea-stories")[0]
    shell(f"want sea-stories Emma id:{best}")
    assert [found["id"] for found in shell.json("want sea-stories --ranked")["recommendations"]] == [best, "3"]
    assert shell("recommend sea-stories").count("to-read list") == 1
