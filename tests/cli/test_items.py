import pytest

import relprof
from relprof.cli.exit_codes import Exit


def test_search(shell):
    assert shell("search austen pers") == "4\tPersuasion\tJane Austen\t\n"
    assert shell("search tresure").startswith("62\tTreasure Island\t")
    assert shell.attempt("search treasure island map") == (0, "", "No item found. Did you mean 'Treasure Island'?\n")
    assert "--offset 3" in shell.attempt("search -n 2 --offset 1").err
    assert [item["id"] for item in shell.json("search -n 2 --offset 1")["items"]] == ["2", "3"]


def test_a_new_item_is_recommended_at_once(shell):
    shell("item add n1 title='The Salt Road' author='Ann Lee|Bo Ray' description='A ship at sea.' year=2001")
    assert shell.json("item show 'salt road'") == {
        "id": "n1",
        "title": "The Salt Road",
        "authors": ["Ann Lee", "Bo Ray"],
        "annotation": "A ship at sea.",
        "year": 2001,
        "status": "offered",
    }
    assert shell.recommended("sea-stories --years 2000-") == ["n1"]


def test_a_correction_keeps_ratings_and_other_fields(shell):
    shell("rate me Emma 4")
    before = shell.json("item show Emma")
    shell("item correct Emma title='Emma Woodhouse' year=")
    del before["year"]
    assert shell.json("item show 3") == before | {"title": "Emma Woodhouse"}
    assert "4\tEmma Woodhouse" in shell("ratings me")


def test_withdrawing_and_offering(shell):
    shell("item withdraw Emma")
    assert shell.recommended("sea-stories --among Emma") == [] and "withdrawn" in shell("search Emma")
    shell("item offer Emma")
    assert shell.recommended("sea-stories --among Emma") == ["3"]


def test_a_private_item_is_found_only_for_its_reader(shell):
    with relprof.open("relprof.db") as store:
        store.import_ratings([{"item_id": "p", "title": "Zyxwing Diary", "rating": 5}], user="ann")
    for line in ("rate bob 'Zyxwing Diery' 5", "item show p", "item withdraw p", "item offer p --user bob"):
        assert "Diary" not in shell.attempt(line).err != ""
    assert "Diary" not in shell("search zyxwing")
    assert "Diary" in shell("search zyxwing --user ann")
    assert "Diary" in shell("rate ann p 4")
    assert shell.json("item offer p --user ann")["items"][0]["id"] == "p"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("item add 3 title=Other", "taken by 'Emma'"),
        ("item correct 3 titel=Other", "Did you mean 'title'"),
        ("item correct 3 id=9", "no field 'id'"),
        ("item correct 3 title=Other year=long", "not a valid year"),
        ("item correct 3 Other", "NAME=VALUE"),
    ],
)
def test_bad_fields_change_nothing(shell, line, message):
    assert message in shell.fails(line, Exit.BAD_INPUT)
    assert shell.json("item show 3")["title"] == "Emma"
