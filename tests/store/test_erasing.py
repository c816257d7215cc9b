"""What is deleted must be gone from the bytes of the file, while the store is still open."""

import random
import struct

import pytest

import relprof
from relprof.errors import NotFoundError
from relprof.explain.change import Change, Revision
from relprof.store import journal

DIARY = {"id": "secret-id", "title": "Zyxwing Diaries", "authors": ["Quentin Vuxley"]}


def test_a_deleted_reader_leaves_no_trace(shop, other, on_disk):
    shop.add_items([DIARY, {"id": "shared", "title": "Wombat Tales"}], owner="Wilhelmina")
    shop.add_items([{"id": "shared", "title": "Wombat Tales"}], owner="gothic-nights")
    shop.catalog.add({"id": "later", "title": "Numbats at Sea"})
    shop.add_ratings([("gothic-nights", "shared", 4), ("gothic-nights", "later", 2)])
    profile = shop.profile("Wilhelmina", "Guilty pleasures")
    profile.rate_many([("secret-id", 4.123), ("shared", 5), ("1", 2)])
    profile.veto(word="whales")
    shop.refresh_community()
    traces = [b"wilhelmina", b"guilty pleasures", b"secret-id", b"zyxw", b"vuxley", struct.pack(">d", 4.123).lower()]
    assert all(trace in on_disk().lower() for trace in traces)
    assert "private:Wilhelmina:secret-id" in other.catalog

    shop.delete_reader("Wilhelmina")
    assert [trace for trace in traces if trace in on_disk().lower()] == []
    assert profile.ratings == {}
    with pytest.raises(NotFoundError):
        other.profile("Wilhelmina", must_exist=True)
    rest = relprof.Catalog(list(other.catalog), other.catalog.slots)
    assert other.catalog.ids[-2:] == rest.ids[-2:] == ["private:gothic-nights:shared", "later"]
    assert other.catalog.vocabulary.terms == rest.vocabulary.terms
    assert (other.catalog.index.counts != rest.index.counts).nnz == 0
    assert other.profile("gothic-nights").ratings["later"] == 2
    assert "later" in other.community.items


def test_deleting_a_category_keeps_the_rest(store):
    store.profile("me").rate("1", 5)
    store.profile("me", "gifts").rate("2", 5)
    store.delete_reader("me", "gifts")
    assert store.readers() == [("me", 1, ())]
    assert store.community.items == ["1"]
    with pytest.raises(NotFoundError, match="Did you mean 'me'"):
        store.delete_reader("mee")


def test_the_last_reader_takes_the_last_item(empty):
    empty.add_items([DIARY], owner="me")
    empty.profile("me").rate("secret-id", 5)
    empty.delete_reader("me")
    assert empty.totals() == (0, 0, 0, 0)
    empty.catalog.add(DIARY)
    assert empty.profile("you").recommend(1)[0].item.id == "secret-id"


def test_removed_ratings_leave_no_trace_however_the_pages_were_split(store, on_disk):
    chance = random.Random(5)  # leaves a stray copy behind if rows are only deleted
    values = iter(chance.sample(range(100_001, 499_999, 2), 1_000))
    given = [(reader, item, next(values) / 100_000) for reader in "abc" for item in store.catalog.ids]
    chance.shuffle(given)
    with store.transaction():
        changes = [store.profile(reader).rate(item, value) for reader, item, value in given]
    store.refresh_community()
    removed = chance.sample(range(len(given)), 200)
    traces = [struct.pack(">d", given[n][2]) for n in removed]
    traces += [changes[n].summary.encode() for n in removed]
    before = on_disk()
    assert all(trace in before for trace in traces)
    with store.transaction():
        for n in removed:
            store.profile(given[n][0]).unrate(given[n][1])
    after = on_disk()
    assert [trace for trace in traces if trace in after] == []


def test_unrating_takes_the_book_and_what_descends_from_it_out_of_the_history(store):
    profile = store.profile("me")
    profile.rate("2", 5)
    unrelated = Revision("add clause", None, "likes(B) :- other(B, 1).", "", "3")
    with store.transaction():
        for item, *revisions in [
            ("1", Revision("add clause", None, "likes(B) :- a(B), b(B).", "", "1")),
            ("3", Revision("generalize", "likes(B) :- a(B), b(B).", "likes(B) :- a(B).", "", "3"), unrelated),
            (None, Revision("drop clause", "likes(B) :- a(B).", None, ""), Revision("add", None, "liked('1').", "")),
        ]:
            journal.write(store._db, 1, Change(f"Rated {item}", tuple(revisions)), item)
    profile.rate("1", 4)
    profile.unrate("1")
    assert [(each.item, each.change.revisions) for each in profile.history()[1:]] == [
        (None, ()),
        ("3", (unrelated,)),
        ("2", ()),
    ]


@pytest.mark.parametrize("learner", ["inthelex", "rules", "default"])
def test_no_learner_leaves_an_unrated_book_in_the_readers_rows(store, learner, tmp_path):
    store.catalog.add(DIARY)
    profile = store.profile("me")
    profile.configure(learner=learner)
    for item, value in [("secret-id", 5), ("1", 5), ("20", 1), ("2", 4), ("30", 2)]:
        profile.rate(item, value)
    profile.unrate("secret-id")
    store.export(tmp_path / "me.jsonl", "me")
    kept = ((tmp_path / "me.jsonl").read_text() + str(next(store.saved_profiles()).model)).lower()
    assert [trace for trace in ("secret-id", "zyxw", "vuxley") if trace in kept] == []


def test_a_removal_is_in_the_history_with_the_rules_that_changed(store):
    profile = store.profile("me")
    profile.configure(learner="inthelex")
    profile.rate_many([("1", 5), ("20", 1), ("62", 5), ("2", 4)])
    change = profile.unrate("62")
    (entry,) = profile.history(1)
    assert (entry.item, entry.change.summary) == (None, "Removed a rating.")
    assert [step.after for step in entry.change.revisions] == [step.after for step in change.revisions] != []
    assert "Treasure" not in str(entry)
