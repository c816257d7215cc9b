import datetime
import random
import subprocess
import sys

import numpy as np
import pytest

import relprof
from relprof import sample
from relprof.errors import InputError, NotFoundError
from relprof.store import analysis, catalog, items, replica


def by_term(books):
    """Each item's counts by slot and term, whatever the columns' numbers."""
    words = books.vocabulary
    return {
        item: {(words.slot(c), words.terms[c]): n for c, n in zip(*books.index.row(row), strict=True)}
        for row, item in enumerate(books.ids)
    }


def test_it_comes_back_as_the_catalogue_in_memory(store, other):
    expected, found = sample.catalog(), other.catalog
    assert list(found) == list(expected)
    assert found.slots == expected.slots
    assert found.vocabulary.labels == expected.vocabulary.labels
    assert found.vocabulary.analyzer.stems == expected.vocabulary.analyzer.stems
    assert (found.index.counts != expected.index.counts).nnz == 0


def test_opening_and_recommending_load_no_stemmer(shop, path):
    script = "import sys, relprof; print(relprof.open(sys.argv[1]).profile('sea-stories').recommend(3), *sys.modules)"
    output = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True).stdout
    assert "relprof.store" in output
    assert "nltk" not in output


def test_random_changes_from_two_sides_match_a_catalogue_in_memory(empty, other, path, monkeypatch):
    monkeypatch.setattr(analysis, "BLOCK", 4)
    monkeypatch.setattr(catalog, "BLOCK", 4)
    chance, expected, books = random.Random(1), relprof.Catalog(), list(sample.catalog())
    for step in range(60):
        verb = chance.choice(["add", "add", "correct", "withdraw", "offer"]) if step else "add"
        if verb == "add":
            given = [chance.choice(books).to_dict() | {"id": f"{step}-{n}"} for n in range(chance.randint(1, 6))]
        else:
            given = chance.choice(expected.ids)
            given = chance.choice(books).to_dict() | {"id": given} if verb == "correct" else given
        getattr(expected, verb)(given)
        getattr(chance.choice([empty, other]).catalog, verb)(given)
    with relprof.open(path) as third:
        for found in (empty.catalog, other.catalog, third.catalog):
            assert list(found) == list(expected)
            assert by_term(found) == by_term(expected)
            assert list(found.offered) == list(expected.offered)


def test_an_added_item_is_recommended_at_once_and_rebuilds_nothing(store, other):
    profile, index = other.profile("me"), other.catalog.index
    profile.rate("1", 5)
    store.catalog.add(store.catalog["1"].to_dict() | {"id": "sequel", "title": "Pemberley"})
    assert profile.recommend(1)[0].item.id == "sequel"
    assert other.catalog.index is index


def test_corrected_and_withdrawn_items_keep_their_ratings(store, other):
    store.profile("me").rate("1", 5)
    best = other.profile("me").recommend(1)[0].item.id
    store.catalog.withdraw(best)
    store.catalog.withdraw("1")
    store.catalog.correct(store.catalog["1"].to_dict() | {"title": "First Impressions"})
    assert other.catalog["1"].title == "First Impressions"
    assert other.resolve("first impressions").id == "1"
    assert other.catalog.status("1") == "withdrawn"
    assert other.profile("me").ratings == {"1": 5}
    assert best not in [found.item.id for found in other.profile("me").recommend(100)]
    store.catalog.offer(best)
    assert best in [found.item.id for found in other.profile("me").recommend(5)]


def test_adding_the_same_items_again_writes_nothing(store, on_disk):
    before = on_disk()
    assert store.add_items(sample.catalog()) == (0, 0, len(store.catalog))
    assert on_disk() == before


def test_known_ids_are_corrected_kept_or_refused(store):
    given = [{"id": "1", "title": "Changed"}, {"id": "new", "title": "New"}]
    with pytest.raises(InputError, match="Two items have the id '1'"):
        store.catalog.add(given)
    assert store.add_items(given, existing="keep") == (1, 0, 1)
    assert store.catalog["1"].title == "Pride and Prejudice"
    assert store.add_items(given, existing="correct") == (0, 1, 1)
    assert store.catalog["1"].title == "Changed"
    with pytest.raises(NotFoundError):
        store.catalog.correct({"id": "absent", "title": "Absent"})


def test_a_private_item_goes_on_offer_when_a_catalogue_brings_it(store):
    store.add_items([{"id": "mine", "title": "Mine"}], owner="me")
    store.catalog.correct({"id": "private:me:mine", "title": "Mine, Revised"})
    store.catalog.withdraw("1")
    assert store.catalog.status("private:me:mine") == "private"
    store.add_items([{"id": "mine", "title": "Mine, Revised"}, store.catalog["1"]])
    assert [store.catalog.status(item) for item in ("mine", "1")] == ["offered", "withdrawn"]


def test_later_slots_are_added_and_earlier_items_analysed_for_them(empty, other):
    empty.add_items([{"id": "1", "title": "Alien", "directors": "Ridley Scott"}], ["title"])
    empty.add_items([{"id": "2", "plot": "Sharks"}], {"plot": "text", "directors": "names"})
    assert len(other.catalog) == 2
    assert by_term(other.catalog) == {
        "1": {("title", "alien"): 1, ("directors", "ridley_scott"): 1},
        "2": {("plot", "shark"): 1},
    }
    with pytest.raises(InputError, match="holds text, and cannot hold names"):
        empty.add_items([], {"plot": "names"})


def test_the_language_is_chosen_while_the_store_is_empty(empty, other):
    empty.catalog.set_language("german")
    other.catalog.add({"id": "1", "title": "Die Häuser"})
    assert len(empty.catalog) == 1
    assert empty.catalog.vocabulary.terms == ["haus"]
    with pytest.raises(InputError, match="analysed as german"):
        empty.catalog.set_language("french")


def test_a_word_that_a_reader_typed_first_is_still_saved_with_its_item(store, other):
    store.catalog.vocabulary.analyzer.stem("quokkas")
    store.catalog.vocabulary.analyzer.stem("secrets4")
    store.catalog.add({"id": "new", "title": "Quokkas"})
    stems = other.catalog.vocabulary.analyzer.stems
    assert ("quokkas" in stems, "secrets4" in stems) == (True, False)


def test_fields_that_a_file_cannot_hold_are_refused_with_their_whole_batch(store, monkeypatch):
    monkeypatch.setattr(items, "MAX_ITEM_CHARS", 5_000)
    for fields, cause in [
        ({"published": datetime.date(2020, 1, 1)}, "is a date"),
        ({"title": "half \ud83d"}, "not valid Unicode"),
        ({"title": "long " * 2_000}, "over the limit"),
    ]:
        with pytest.raises(InputError, match=cause):
            store.catalog.add([{"id": "good", "title": "Good"}, {"id": "bad", **fields}])
        assert "good" not in store.catalog
    store.catalog.add({"id": "'; DROP TABLE items; --", "title": "Nul \0 and 🐉", "year": np.int64(1999)})
    assert store.catalog["'; DROP TABLE items; --"].fields == {"title": "Nul \0 and 🐉", "year": 1999}


def test_titles_are_those_of_the_items(store, monkeypatch):
    monkeypatch.setattr(replica, "BLOCK", 7)
    store.catalog.add([{"id": "untitled"}, {"id": "odd", "title": 'A "quoted" \\ Title (Sérié, #2)'}])
    titles = [item.title for item in store.catalog]
    for start in (0, 30, len(titles)):
        assert list(store.catalog.titles(start)) == titles[start:]
