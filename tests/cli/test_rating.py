import pytest

import relprof
from relprof.cli.exit_codes import Exit


def rated(shell, reader):
    return {each["title"]: each["rating"] for each in shell.json(f"ratings {reader}")["ratings"]}


def test_a_rating_is_saved_and_can_be_taken_back(shell):
    assert shell("rate me 'treasure island' 4.5").startswith("Rated Treasure Island: 4.5 stars.")
    shell("rate me 1 2")
    assert list(rated(shell, "me").items()) == [("Pride and Prejudice", 2), ("Treasure Island", 4.5)]
    assert shell("ratings me -n 1") == "1\t2\tPride and Prejudice\tJane Austen\n"
    shell("unrate me 'Treasure Island'")
    assert rated(shell, "me") == {"Pride and Prejudice": 2}
    assert "Treasure" not in shell("history me --json")


def test_rate_shows_what_changed_in_the_theory(shell):
    shell("settings me --learner inthelex")
    out = shell("rate me Dracula 5")
    clauses = [rule["clause"] for rule in shell.json("rules me")["rules"]]
    assert clauses and all(f"+ {clause}" in out and clause in shell("history me") for clause in clauses)


def test_a_new_reader_is_announced_with_the_names_near_it(shell):
    assert "new reader. Did you mean 'sea-stories'" in shell.attempt("rate sea-storys Emma 1").err
    assert shell.attempt("rate sea-storys Dracula 1").err == ""


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("rate me Emma 9", Exit.BAD_INPUT, "outside the scale of 1 to 5"),
        ("rate me Emma nan", Exit.BAD_INPUT, "must be a number"),
        ("rate me Emma good", Exit.BAD_INPUT, "RATING"),
        ("rate me Emma 3 --when someday", Exit.BAD_INPUT, "not a time"),
        ("rate me 'Tresure Iland' 3", Exit.NOT_FOUND, "Did you mean Treasure Island"),
        ("rate me island 3", Exit.BAD_INPUT, "Treasure Island, by Robert Louis Stevenson (id 62)"),
        ("rate '' Emma 3", Exit.BAD_INPUT, "cannot be empty"),
        ("unrate sea-stories Emma", Exit.NOT_FOUND, "no rating"),
        ("unrate sea-storys Emma", Exit.NOT_FOUND, "Did you mean 'sea-stories'"),
        ("read sea-stories Emma Nonesuch", Exit.NOT_FOUND, "Nonesuch"),
        ("ratings sea-stories -c work", Exit.NOT_FOUND, "no profile for 'work'"),
    ],
)
def test_bad_input_changes_nothing(shell, line, code, message):
    before = shell("readers"), shell("history sea-stories")
    assert message in shell.fails(line, code)
    assert (shell("readers"), shell("history sea-stories")) == before


def test_categories_are_separate_profiles(shell):
    shell("rate me Emma 5")
    assert "began a profile" in shell.attempt("rate me Dracula 4 -c night").err
    assert (rated(shell, "me"), rated(shell, "me -c night")) == ({"Emma": 5}, {"Dracula": 4})


def test_a_rating_can_be_dated_and_negative(shell):
    shell("settings me --scale=-2-2")
    shell("rate me Emma --when 2020-02-03 -- -2")
    with relprof.open("relprof.db") as store:
        (rating,) = next(each for each in store.saved_profiles() if each.reader == "me").ratings
    assert (rating.value, str(rating.time.date())) == (-2, "2020-02-03")


def test_what_is_read_is_not_recommended(shell):
    (best,) = shell.recommended("sea-stories -n 1")
    shell(f"read sea-stories {best}")
    assert best not in shell.recommended("sea-stories")
    shell(f"read sea-stories {best} --undo")
    assert shell.recommended("sea-stories -n 1") == [best]


def test_history_is_paged_latest_first(shell):
    for item in "123":
        shell(f"rate me {item} 4")
    assert [each["item"] for each in shell.json("history me -n 2 --offset 1")["history"]] == ["2", "1"]
