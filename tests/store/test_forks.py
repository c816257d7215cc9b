"""Each shape runs in a process of its own, since pytest's has threads."""

import os
import subprocess
import sys

import pytest

import relprof

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

START = """
import multiprocessing, os, sys, threading, relprof
path, forking = sys.argv[1], multiprocessing.get_context("fork")
opened, closed = forking.Barrier(2), forking.Event()
store = relprof.open(path)
store.profile("parent").rate("1", 5)

def rate_after_the_parent_has_closed(rate):
    rate("1")
    opened.wait(60)
    closed.wait(60)
    for item in "2345":
        rate(item)

def with_its_own(*_):
    own = relprof.open(path).profile("child")
    rate_after_the_parent_has_closed(lambda item: own.rate(item, 4))

def close():
    opened.wait(60)
    store.close()
    closed.set()

def in_a_child(work, meanwhile=close):
    child = forking.Process(target=work, daemon=True)
    child.start()
    meanwhile()
    child.join(60)
    assert child.exitcode == 0
"""
SHAPES = {
    "a child that opens its own": "in_a_child(with_its_own)",
    "a child that uses its parent's": """
profile = store.profile("child")
in_a_child(lambda: rate_after_the_parent_has_closed(lambda item: profile.rate(item, 4)))
""",
    "a pool": """
with forking.Pool(2) as pool:
    done = pool.map_async(with_its_own, [0])
    close()
    done.get(60)
""",
    "a server that loads the app and then forks": """
from fastapi.testclient import TestClient
from relprof.web import create_app
client = TestClient(create_app(store), base_url="http://127.0.0.1", client=("127.0.0.1", 1))
client.get("/api/store").raise_for_status()
put = lambda item: client.put(f"/api/users/child/ratings/{item}", json={"rating": 4}).raise_for_status()
in_a_child(lambda: rate_after_the_parent_has_closed(put))
""",
    "a fork while another thread writes": """
writing = threading.Event()
def write():
    with store.transaction():
        writing.set()
        store.add_ratings((reader, "1", 3) for reader in range(500))
threading.Thread(target=write).start()
writing.wait()
in_a_child(with_its_own)
""",
}
WITHIN_A_TRANSACTION = """
try:
    with store.transaction():
        store.profile("parent").rate("2", 5)
        if not os.fork():
            relprof.open(path)
        os.wait()
except relprof.RelprofError as error:
    print(error)
"""


def run(script, path):
    done = subprocess.run([sys.executable, "-c", START + script, path], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("shape", SHAPES)
def test_what_a_forked_child_confirms_is_kept(store, path, shape):
    store.close()
    run(SHAPES[shape], path)
    with relprof.open(path) as again:
        again.check()
        assert again.profile("child").ratings == dict.fromkeys("12345", 4)
        assert again.profile("parent").ratings == {"1": 5}


def test_a_child_forked_within_a_transaction_is_refused_and_harms_nothing(store, path):
    store.close()
    assert "forked in the middle of a transaction" in run(WITHIN_A_TRANSACTION, path)
    with relprof.open(path) as again:
        assert again.profile("parent").ratings == {"1": 5, "2": 5}
