from pathlib import Path

import pytest

from relprof import sample
from relprof.cli.exit_codes import Exit


@pytest.mark.parametrize("learner", ["default", "inthelex"])
def test_the_tour_shows_what_was_really_learned(bare, learner):
    data, out = bare.json(f"demo --learner {learner}"), bare(f"demo --learner {learner}")
    assert [(step["id"], step["rating"]) for step in data["changes"]] == sample.ratings()[data["reader"]]
    assert any(revision["why"] in out for step in data["changes"] for revision in step["revisions"])
    assert data["theory"]["rules"][0]["clause"] in out
    assert len(data["recommendations"]) == 5
    assert all(each["title"] in out and each["explanation"]["reason"] in out for each in data["recommendations"])
    assert not list(Path().iterdir())


def test_a_numeric_learner_gets_a_tour_too(bare):
    assert "For: " in bare("demo --learner bayes --user gothic-nights")


def test_your_own_files(bare):
    Path("films.csv").write_text(
        "id,title,description\n1,Alien,space ship\n2,Heat,bank\n3,Moon,space base\n4,Rififi,bank\n"
    )
    Path("mine.csv").write_text("item_id,rating,date\n2,2,2024-05-01\n1,9,2023-05-01\n")
    data = bare.json("demo --items films.csv --ratings mine.csv --scale 1-10")
    assert [step["id"] for step in data["changes"]] == ["1", "2"]
    assert [each["title"] for each in data["recommendations"]] == ["Moon", "Rififi"]


def test_ratings_with_titles_need_no_catalogue(bare):
    Path("mine.csv").write_text("title,author,rating\nEmma,Jane Austen,5\nDracula,Bram Stoker,1\nUnknown,Ann Lee,4\n")
    data = bare.json("demo --ratings mine.csv")
    assert len(data["changes"]) == 3 and data["recommendations"][0]["authors"] == ["Jane Austen"]


def test_bad_input(bare):
    Path("ids.csv").write_text("user,item_id,rating\na,1,5\n")
    assert "--items" in bare.fails("demo --ratings ids.csv", Exit.BAD_INPUT)
    assert "--ratings" in bare.fails("demo --items ids.csv", Exit.BAD_INPUT)
    assert "Did you mean 'gothic-nights'" in bare.fails("demo --user gothic-night", Exit.NOT_FOUND)
    assert "gothic-nights" in bare.fails("demo --user 35", Exit.NOT_FOUND)
