"""Stores, archives and batches keep events, their strengths, and background knowledge."""

import json
import pickle

import pytest

import relprof
from relprof.batch import recommend_all
from relprof.batch.job import Job
from relprof.errors import InputError

ITEMS = [{"id": f"s{n}", "title": f"Model {n}", "tags": ("tents", "pans")[n % 2], "in_stock": n < 6} for n in range(8)]
LOG = """customer_id,sku,event,timestamp
ann,s0,Add to cart,2024-05-01
ann,s0,purchase,2024-05-02
ann,s0,view,2024-05-03
ann,s1,return,2024-05-04
ann,s2,view,2024-05-05
ann,s2,view,2024-05-06
bob,s2,share,2024-05-07
"""
TAXONOMY = "isa(tents, outdoor).\nready(B) :- tag(B, C), isa(C, outdoor), in_stock(B).\n"


@pytest.fixture
def log(tmp_path):
    (path := tmp_path / "log.csv").write_text(LOG)
    return path


@pytest.fixture
def shop(tmp_path, log):
    with relprof.open(tmp_path / "shop.db") as store:
        store.import_items(ITEMS)
        store.import_ratings(log, strengths={"share": 0.5})
        yield store


def values(store):
    community = store.community
    rows = community.ratings.tocoo()
    readers, items = list(community.readers), list(community.items)
    return {(readers[r], items[c]): round(float(v), 2) for r, c, v in zip(rows.row, rows.col, rows.data, strict=True)}


def test_a_log_is_imported_as_events(shop, log):
    ann = shop.profile("ann")
    assert [event.kind for event in ann.events] == ["cart", "purchase", "view", "return", "view"]
    assert (ann.ratings, ann.read, ann.events[-1].time.day) == ({}, (), 6)
    assert values(shop) == {("ann", "s0"): 5, ("ann", "s1"): 1, ("ann", "s2"): 3.8, ("bob", "s2"): 4.25}
    assert shop.import_ratings(log).imported_before


def test_an_unknown_event_stops_the_import(shop):
    with pytest.raises(InputError, match="--strength complaint="):
        shop.import_ratings([{"user": "cy", "item": "s0", "event": kind} for kind in ("view", "complaint")])
    assert [reader.name for reader in shop.readers()] == ["ann", "bob"]


def test_a_file_may_hold_ratings_and_events(shop):
    shop.import_ratings([{"item": "s0", "action": "review", "rating": 5}, {"item": "s1", "action": "view"}], user="cy")
    assert (shop.profile("cy").ratings, shop.profile("cy").events) == ({"s0": 5}, (("s1", "view", None),))


def test_events_and_strengths_reach_another_process(shop):
    with relprof.open(shop.path) as other:
        bob = other.profile("bob")
        assert bob.predict(["s4"])[0]
        shop.profile("bob").record("s3", "purchase")
        shop.configure(strengths={"share": -1})
        assert (bob.events[-1].kind, bob.predict(["s4"])[0], bob.strengths["share"]) == ("purchase", False, -1)
        assert bob.history()[0].change.summary == "You bought Model 3."
        assert values(other)["bob", "s2"] == 1


def test_what_was_forgotten_stays_so(shop, log):
    shop.profile("ann").forget("s0")
    log.write_text(LOG + "ann,s5,view,2024-06-01\n")
    assert shop.import_ratings(log).events.outdated == 3
    assert {event.item for event in shop.profile("ann").events} == {"s1", "s2", "s5"}
    assert ("ann", "s0") not in values(shop)


def test_the_background_is_kept_and_followed(shop):
    with relprof.open(shop.path) as other:
        bob = other.profile("bob")
        bob.recommend(1)
        shop.catalog.set_background(TAXONOMY)
        assert other.catalog.background == TAXONOMY
        bob.add_rule("dislikes(B) :- ready(B).")
        assert {each.item.id for each in bob.recommend()} == {"s1", "s3", "s5", "s6", "s7"}
        with pytest.raises(InputError, match="line 2"):
            other.catalog.set_background("isa(a, b).\nbad(B) :- item(B), missing(B).")
    assert pickle.loads(pickle.dumps(shop.catalog)).background == TAXONOMY


def test_an_archive_carries_all_of_it(shop, tmp_path):
    shop.catalog.set_background(TAXONOMY)
    shop.export(archive := tmp_path / "all.jsonl")
    with relprof.open(tmp_path / "copy.db") as copy:
        copy.restore(archive)
        assert not any(copy.restore(archive))
        assert (copy.catalog.background, copy.strengths, values(copy)) == (TAXONOMY, shop.strengths, values(shop))
        assert copy.profile("ann").events == shop.profile("ann").events
        copy.catalog.set_background("isa(pans, kitchen).")
        with pytest.raises(InputError, match="other background"):
            copy.restore(archive)


def test_a_batch_of_files_is_that_of_the_store(shop, log, tmp_path):
    outs = tmp_path / "store.jsonl", tmp_path / "files.jsonl"
    recommend_all(shop, out=outs[0], workers=1)
    recommend_all(relprof.Catalog(ITEMS), log, out=outs[1], strengths={"share": 0.5}, workers=1)
    stored, filed = ([json.loads(line) for line in out.read_text().splitlines()] for out in outs)
    assert [(row["item_id"], row["reason"]) for row in stored] == [(row["item_id"], row["reason"]) for row in filed]
    assert {row["item_id"] for row in stored if row["user"] == "ann"} == {f"s{n}" for n in range(2, 8)}


def test_a_batchs_progress_is_of_no_use_after_an_event_or_new_knowledge(shop):
    def key(catalog):
        return Job(catalog, None, None, 10, None, False).key(next(shop.saved_profiles("ann")))

    keys = [key(relprof.Catalog(ITEMS, background=text)) for text in (TAXONOMY, TAXONOMY, "isa(pans, kitchen).")]
    shop.profile("ann").record("s7", "view")
    assert keys[0] == keys[1]
    assert len({*keys, key(relprof.Catalog(ITEMS, background=TAXONOMY))}) == 3
