"""format-1-shared.db and its export were written by relprof in format 1.

Ann brought the private items x and y, and then rated 1 anew by hand. Bob's file named x, which he then rated anew and
marked as read in a category. He and Cy both named the id `bare`. The item z is left from a reader who was deleted.
"""

import shutil
from pathlib import Path

import pytest

import relprof
from relprof.store.catalog import StoredCatalog

OLD = Path(__file__).with_name("fixtures") / "format-1-shared.db"


@pytest.fixture(params=["store", "export"])
def upgraded(request, path):
    if request.param == "store":
        shutil.copy(OLD, path)
    with relprof.open(path) as store:
        if request.param == "export":
            store.restore(OLD.with_suffix(".jsonl"))
        yield store


def test_every_rating_stays_and_a_shared_item_is_parted(upgraded):
    assert {name: dict(upgraded.profile(name).ratings) for name in ("ann", "bob", "cy")} == {
        "ann": {"x": 5, "y": 4, "1": 5},
        "bob": {"bare": 4, "private:bob:x": 1},
        "cy": {"bare": 1, "2": 5},
    }
    assert [saved.record.read for saved in upgraded.saved_profiles("bob")] == [set(), {"private:bob:x"}]
    assert upgraded.profile("bob").history()[0].item == "private:bob:x"
    assert upgraded.community.items == ["1", "2"]
    upgraded.catalog.correct({"id": "x", "title": "Ann's Own Words"})
    assert [upgraded.resolve("x", reader).title for reader in ("ann", "bob")] == ["Ann's Own Words", "Wombat Tales"]
    assert [item.id for item in upgraded.search(reader="cy")] == ["1", "2", "bare"]


def test_nothing_is_left_of_readers_deleted_before_or_after(upgraded, on_disk):
    assert b"vuxley" not in on_disk().lower()
    upgraded.delete_reader("ann")
    assert b"numbat" not in on_disk().lower()
    assert upgraded.resolve("Wombat Tales", "bob").id in upgraded.profile("bob").ratings


def test_ratings_given_by_hand_before_are_still_protected(upgraded):
    upgraded.add_ratings([("ann", "1", 3), ("bob", "x", 2), ("cy", "2", 4)])
    ratings = [upgraded.profile(name).ratings for name in ("ann", "bob", "cy")]
    assert (ratings[0]["1"], ratings[1]["private:bob:x"], ratings[2]["2"]) == (5, 1, 4)


def test_a_catalogue_may_bring_the_id_of_an_old_private_item(upgraded):
    new = {"x": "Another Book", "y": "Numbat Nights", "bare": "Filled In"}
    upgraded.import_items([{"id": key, "title": title} for key, title in new.items()])
    assert upgraded.profile("ann").ratings == {"private:ann:x": 5, "y": 4, "1": 5}
    assert upgraded.profile("bob").ratings == {"bare": 4, "private:bob:x": 1}
    assert [item.title for item in upgraded.search()][2:] == list(new.values())
    assert upgraded._db.column("PRAGMA foreign_key_check") == []


def test_an_interrupted_upgrade_is_finished_at_the_next_opening(path, monkeypatch):
    shutil.copy(OLD, path)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(StoredCatalog, "analyse_again", lambda _: 1 / 0)
        relprof.open(path)
    with relprof.open(path) as store:
        assert store.profile("bob").ratings == {"bare": 4, "private:bob:x": 1}
