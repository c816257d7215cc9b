import os
import pickle
import random
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import relprof
from relprof.errors import InputError, SetupError
from relprof.store import BusyError, StoreError, schema


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def start(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("content", [b"x", b"id,title\n1,Emma\n", b"id,title\n" + b"1,Emma\n" * 2000, bytes(8192)])
def test_another_kind_of_file_is_refused_and_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(StoreError, match="not a relprof store"):
        relprof.open(path)
    assert path.read_bytes() == content
    assert list(path.parent.iterdir()) == [path]


def test_another_programs_database_is_refused_and_left_alone(path):
    sql(path, "CREATE TABLE books (title)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not a relprof store"):
        relprof.open(path)
    assert path.read_bytes() == before


def test_a_newer_format_is_refused_and_left_alone(path):
    relprof.open(path).close()
    sql(path, "PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"newer relprof.*format 99"):
        relprof.open(path)
    assert path.read_bytes() == before


def test_a_store_that_is_upgraded_while_open_is_not_written_to(store, path):
    sql(path, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer relprof"):
        store.profile("me").rate("1", 5)


def test_a_file_that_is_cut_short_is_called_damaged(store, path):
    store.close()
    os.truncate(path, 20_000)
    with pytest.raises(StoreError, match="damaged"), relprof.open(path) as damaged:
        len(damaged.catalog)


def test_a_check_finds_a_damaged_page(store, path):
    store.check()
    store.close()
    page = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'history'")[0][0]
    with path.open("r+b") as file:
        file.seek((page - 1) * sql(path, "PRAGMA page_size")[0][0])
        file.write(b"rubbish")
    with relprof.open(path) as damaged, pytest.raises(StoreError, match="damaged"):
        damaged.check()


def test_places_where_no_store_can_be(tmp_path):
    with pytest.raises(StoreError, match="not a relprof store"):
        relprof.open(tmp_path)
    with pytest.raises(StoreError, match="no folder"):
        relprof.open(tmp_path / "nowhere" / "books.db")
    with pytest.raises(StoreError, match="no store at"):
        relprof.open(tmp_path / "books.db", create=False)
    with pytest.raises(InputError, match="path of a file"):
        relprof.open("")
    assert not list(tmp_path.iterdir())


def test_a_closed_store_is_one_file_and_says_that_it_is_closed(store, path):
    profile = store.profile("me")
    profile.rate("1", 5)
    store.close()
    assert list(path.parent.iterdir()) == [path]
    with pytest.raises(StoreError, match="is closed"):
        profile.rate("2", 5)


def test_migrations_run_once_and_all_or_none(store, path, monkeypatch):
    store.profile("me").rate("1", 5)
    store.close()
    steps = [*schema.MIGRATIONS, lambda connection: connection.execute("UPDATE ratings SET value = value - 1")]
    monkeypatch.setattr(schema, "MIGRATIONS", [*steps, lambda connection: connection.execute("DROP TABLE absent")])
    with pytest.raises(StoreError):
        relprof.open(path)
    assert sql(path, "SELECT value, user_version FROM ratings, pragma_user_version") == [(5, len(steps) - 1)]
    monkeypatch.setattr(schema, "MIGRATIONS", steps)
    for _ in range(2):
        with relprof.open(path) as migrated:
            assert migrated.profile("me").ratings == {"1": 4}


@pytest.mark.parametrize("failure", [ValueError, KeyboardInterrupt])
def test_a_failed_transaction_leaves_nothing_in_the_file_or_in_memory(shop, failure):
    profile = shop.profile("sea-stories")

    def seen():
        scores = [(found.item.id, found.score) for found in profile.recommend(5)]
        return shop.totals(), list(shop.catalog), list(shop.catalog.vocabulary.terms), len(shop.community), scores

    before = seen()
    with pytest.raises(failure), shop.transaction():
        shop.catalog.add({"id": "new", "title": "Quokkas at Sea"})
        shop.catalog.correct({"id": "1", "title": "Changed"})
        shop.catalog.withdraw(before[-1][0][0])
        profile.rate("new", 5)
        shop.add_ratings([("stranger", "new", 4)])
        shop.delete_reader("gothic-nights")
        raise failure
    assert seen() == before


def test_a_failure_within_a_transaction_undoes_only_its_own_part(store, other):
    with store.transaction():
        store.catalog.add({"id": "kept", "title": "Kept"})
        with pytest.raises(InputError):
            store.add_ratings([("first", "kept", 4), ("second", "kept", 9)])
        store.profile("me").rate("kept", 5)
    assert [reader.name for reader in other.readers()] == ["me"]


def test_others_read_during_a_write_and_are_told_when_they_cannot_write(shop, other):
    with shop.transaction():
        shop.profile("me").rate("1", 5)
        assert other.profile("me").ratings == {}
        assert len(other.profile("sea-stories").recommend(3)) == 3
        with pytest.raises(BusyError, match="Another process"):
            other.profile("you").rate("1", 5)
    assert other.profile("me").ratings == {"1": 5}
    assert other.profile("you").ratings == {}


def test_a_full_disk_is_named_and_loses_nothing(store, path):
    profile = store.profile("me")
    profile.rate("1", 5)
    before = store.totals()
    store._db.run("PRAGMA max_page_count = 1")  # SQLite's own way to be out of room: no more pages than now
    with pytest.raises(StoreError, match="disk is full"):
        store.add_items({"id": f"new{n}", "title": "Words " * 500} for n in range(50))
    with pytest.raises(StoreError, match="disk is full"):
        profile.rate_many([(item, 4) for item in store.catalog.ids])
        store.add_ratings((reader, item, 4) for reader in range(100) for item in store.catalog.ids)
    assert store.totals().items == len(store.catalog) == before.items
    assert store.totals().ratings == len(profile.ratings)
    store._db.run("PRAGMA max_page_count = 1000000")
    profile.rate("2", 1)
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


OUT_OF_ROOM = """
import resource, sys, relprof
with relprof.open(sys.argv[1]) as store:
    profile = store.profile("me")
    profile.rate("1", 5)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, -1))
    try:
        for item in store.catalog.ids[1:]:
            profile.rate(item, 4)
    except relprof.RelprofError as error:
        print(error)
    print(len(profile.ratings))
"""


def test_a_write_that_the_system_refuses_is_not_confirmed(store, path):
    store.close()
    message, confirmed = start(OUT_OF_ROOM, path).communicate()[0].splitlines()
    assert "full" in message
    with relprof.open(path) as again:
        assert 1 <= len(again.profile("me").ratings) == int(confirmed) < len(again.catalog)
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


ENDLESS_WRITER = """
import itertools, sys, relprof
store = relprof.open(sys.argv[1])
books, name = store.catalog.ids[:20], sys.argv[2]
for n in itertools.count():
    reader = f"{name}-{n // 20}"
    if n % 4:
        store.profile(reader).rate(books[n % 20], n % 5 + 1)
    else:
        with store.transaction():
            store.catalog.add({"id": f"{name}-{n}", "authors": [f"Author {name} {n}"]})
            store.add_ratings([(reader, books[n % 20], n % 5 + 1), (f"{name}-buyer", f"{name}-{n}", 5)])
    print(reader, books[n % 20], n % 5 + 1, flush=True)
"""


def test_confirmed_ratings_survive_kill_9_at_random_moments(store, path):
    store.close()
    chance, confirmed = random.Random(6), []
    for turn in range(3):
        writers = [start(ENDLESS_WRITER, path, f"writer{turn}{twin}") for twin in "ab"]
        confirmed += [writer.stdout.readline() for writer in writers]
        for writer in writers:
            time.sleep(chance.uniform(0, 0.15))
            writer.kill()
        for writer in writers:
            with writer:
                confirmed += [line for line in writer.stdout if line.endswith("\n")]
            assert writer.returncode == -signal.SIGKILL
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    assert sql(path, "PRAGMA foreign_key_check") == []
    with relprof.open(path) as again:
        for reader, item, rating in map(str.split, confirmed):
            assert again.profile(reader).ratings[item] == int(rating)
        bought = {item for saved in again.saved_profiles() if "buyer" in saved.reader for item in saved.record.ratings}
        assert bought == {item for item in again.catalog.ids if item.startswith("writer")}
        assert len(again.catalog.index) == len(again.catalog)


ONE_OF_FOUR = """
import sys, relprof
me = int(sys.argv[2])
import relprof.store
print("ready", flush=True)
input()
with relprof.open(sys.argv[1]) as store:
    store.configure(learner="rocchio")
    for n in range(15):
        item = f"{me}-{n}"
        store.catalog.add({"id": item, "authors": [f"Author {item}", "Everyone"]})
        store.profile("shared").rate(item, n % 5 + 1)
        store.profile(f"own{me}").rate(item, 5)
        store.profile("shared").recommend(3)
"""


def test_four_writers_make_one_store_at_once_and_lose_nothing(path):
    writers = [start(ONE_OF_FOUR, path, number) for number in range(4)]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 4
    for writer in writers:
        print(file=writer.stdin, flush=True)
    for writer in writers:
        writer.communicate()
        assert writer.returncode == 0
    with relprof.open(path) as store:
        assert store.profile("shared").ratings == {f"{me}-{n}": n % 5 + 1 for me in range(4) for n in range(15)}
        assert len(store.profile("shared").history()) == 60
        assert [reader.ratings for reader in store.readers()] == [15, 15, 15, 15, 60]
        fresh = relprof.Catalog(list(store.catalog), store.catalog.slots)
        assert store.catalog.vocabulary.terms == fresh.vocabulary.terms
        assert (store.catalog.index.counts != fresh.index.counts).nnz == 0


def test_threads_share_a_store_whose_cache_is_too_small_for_them(store, path):
    books = store.catalog.ids[:48]
    with relprof.open(path, cache=2) as shared:

        def work(n):
            profile = shared.profile(f"reader{n % 4}")
            profile.rate(books[n], 5)
            shared.catalog.add({"id": f"new{n}", "title": f"Sea story {n}"})
            return [str(found.explanation) for found in profile.recommend(2)]

        with ThreadPoolExecutor(8) as pool:
            assert all(len(reasons) == 2 for reasons in pool.map(work, range(len(books))))
        assert len(shared._active) <= 2
    for n in range(4):
        assert set(store.profile(f"reader{n}").ratings) == set(books[n::4])


def test_a_stores_parts_pickle_without_the_file(shop, path):
    profile = shop.profile("sea-stories")
    expected = [(found.item, found.score) for found in profile.recommend(5)]
    packed = pickle.dumps(profile)
    shop.close()
    path.unlink()
    copy = pickle.loads(packed)
    assert (type(copy), type(copy.catalog)) == (relprof.Profile, relprof.Catalog)
    assert [(found.item, found.score) for found in copy.recommend(5)] == expected
    copy.catalog.add({"id": "new", "title": "Whales"})
    copy.rate("new", 5)


def test_an_old_sqlite_is_named_before_any_file_is_made(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(SetupError, match=r"SQLite 3\.35 or later"):
        relprof.open(path)
    assert not path.exists()
