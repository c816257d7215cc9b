import pytest

from relprof.cli.exit_codes import Exit
from relprof.learners import NAMES


def test_every_learner_is_listed(bare):
    listed = {each["learner"]: each["settings"] for each in bare.json("learners")["learners"]}
    assert tuple(listed) == NAMES and "smoothing" in listed["bayes"]


def test_settings_add_up_and_can_be_cleared(shell):
    shell("settings me --learner gis-rocchio --set k=7 --scale 1-10 --like-from 8 --half-life 30")
    shell("settings me --set dislikes=False")
    chosen = shell.json("settings me")
    assert (chosen["learner"], chosen["settings"]["k"], chosen["settings"]["dislikes"]) == ("gis-rocchio", 7, False)
    assert (chosen["scale"], chosen["like_from"], chosen["half_life"]) == ([1, 10], 8, 30)
    shell("settings me --half-life none --like-from none")
    assert "A like        above 5.5\nHalf-life     none" in shell("settings me")


def test_the_stores_settings_are_those_of_new_readers(shell):
    shell("settings --scale 1-10 --learner bayes")
    assert shell("rate me Emma 9").startswith("Rated Emma: 9 out of 10.")
    old = shell.json("settings sea-stories")
    assert (old["learner"], old["scale"]) == ("bayes", [1, 5])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--learner bays", "Did you mean 'bayes'"),
        ("--learner bayes --set smothing=1", "It has smoothing"),
        ("--learner bayes --set smoothing=much", "must be a number"),
        ("--half-life soon", "--half-life takes a number"),
        ("--half-life -1", "positive"),
        ("--scale ten", "not a scale"),
        ("--scale 1-3", "outside the scale"),
    ],
)
def test_a_bad_setting_changes_nothing(shell, options, message):
    before = shell("settings sea-stories")
    assert message in shell.fails(f"settings sea-stories {options}", Exit.BAD_INPUT)
    assert shell("settings sea-stories") == before
