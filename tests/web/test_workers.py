"""No reader waits for another, and work stops when nobody waits for it."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest

import relprof
from relprof.store import StoredProfile
from relprof.web import Server

SEA = "/api/users/sea-stories"
# Workers import this as they start. Asking what would change a verdict then takes for ever, and leaves a trace.
ENDLESS = """
import os, pathlib
from relprof.profile import Profile

def endless(self, item, *_):
    trace = pathlib.Path(os.environ["TRACES"], self.user)
    with self._asking():
        try:
            trace.write_text(str(os.getpid()))
            while True:
                pass
        finally:
            trace.unlink()

Profile.what_would_change = endless
"""


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@contextmanager
def asking(url, address):
    """A client that sends a question, and leaves with the block."""
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as client:
        client.sendall(f"GET {address} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        yield client


@pytest.fixture
def slowed(tmp_path, monkeypatch):
    """Gives the process that is on a reader's endless question, or None."""
    (tmp_path / "sitecustomize.py").write_text(ENDLESS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("TRACES", str(tmp_path))

    def process(reader):
        try:
            return int((tmp_path / reader).read_text())
        except (FileNotFoundError, ValueError):
            return None

    return process


@contextmanager
def serving(path, workers):
    with (
        relprof.open(path) as store,
        Server(store, workers=workers) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as http,
    ):
        yield server, http


def test_slow_work_holds_up_nobody_and_stops_when_its_client_goes(store, slowed):
    with serving(store.path, 3) as (server, http):
        with asking(server.url, f"{SEA}/counterfactuals/1"):
            worker = until(lambda: slowed("sea-stories"))
            assert http.put(f"{SEA}/ratings/1", json={"rating": 2}).is_success  # not even the same reader
            with asking(server.url, f"{SEA}/counterfactuals/2"), asking(server.url, f"{SEA}/counterfactuals/3"):
                assert http.put("/api/users/ann/ratings/1", json={"rating": 5}).is_success
                assert http.get("/api/users/ann/recommendations").is_success
                assert http.get("/api/users/nobody/rules").status_code == 404
        until(lambda: not slowed("sea-stories"))
        assert psutil.pid_exists(worker)
        assert http.get(f"{SEA}/ratings?items=1").json()["ratings"][0]["rating"] == 2


def test_a_stalled_pool_grows_and_a_dead_worker_is_replaced(store, slowed):
    with serving(store.path, 1) as (_, http), ThreadPoolExecutor(1) as threads:
        slow = threads.submit(http.get, f"{SEA}/counterfactuals/1")
        worker = until(lambda: slowed("sea-stories"))
        assert http.put("/api/users/ann/ratings/1", json={"rating": 5}).is_success
        psutil.Process(worker).kill()
        assert (slow.result().status_code, "worker process ended" in slow.result().text) == (503, True)
        assert http.get(f"{SEA}/recommendations").is_success


def test_stopping_does_not_wait_for_slow_work_and_leaves_no_process(store, slowed):
    with ThreadPoolExecutor(1) as threads, relprof.open(store.path) as own:
        with Server(own, workers=1) as server:
            slow = threads.submit(httpx.get, f"{server.url}{SEA}/counterfactuals/1", trust_env=False, timeout=60)
            worker = until(lambda: slowed("sea-stories"))
        assert (slow.result().status_code, slow.result().json()["detail"]) == (503, "The server is stopping.")
    assert not psutil.pid_exists(worker)


def test_ctrl_c_stops_the_command_in_the_middle_of_slow_work(store, slowed):
    command = [sys.executable, "-m", "relprof", "serve", "--workers", "1", "--port", "0", "--db", store.path]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            with asking(child.stdout.readline().split()[-1], f"{SEA}/counterfactuals/1"):
                worker = until(lambda: slowed("sea-stories"))
                child.send_signal(signal.SIGINT)
                assert (child.wait(60), child.stderr.read()) == (0, "Ctrl-C stops it.\n")
        finally:
            child.kill()
    assert not psutil.pid_exists(worker)


def test_sixteen_clients_of_two_workers_lose_no_rating(store):
    def rate(item):
        return http.put(f"/api/users/reader{item % 3}/ratings/{item}", json={"rating": 1 + item % 5})

    with serving(store.path, 2) as (_, http), ThreadPoolExecutor(16) as threads:
        assert all(response.is_success for response in threads.map(rate, range(1, 49)))
    saved = {item: rating for number in range(3) for item, rating in store.profile(f"reader{number}").ratings.items()}
    assert saved == {str(item): 1 + item % 5 for item in range(1, 49)}


def test_a_store_that_workers_cannot_open_is_named(store):
    with relprof.open(store.path.with_name("gone.db")) as gone:
        gone.path.unlink()
        with Server(gone, workers=1) as server:
            response = httpx.get(f"{server.url}/api/store", trust_env=False, timeout=60)
    assert (response.status_code, "There is no store" in response.text) == (503, True)


def test_without_workers_a_question_stops_too_and_a_rating_does_not(server, http, store, monkeypatch):
    entered, stopped = threading.Event(), threading.Event()

    def endless(*_):
        try:
            entered.set()
            while True:
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr(StoredProfile, "what_would_change", endless)
    with asking(server.url, f"{SEA}/counterfactuals/1"):
        assert entered.wait(60)
        with pytest.raises(httpx.ReadTimeout):  # it is in the queue when its client leaves
            http.put("/api/users/ann/ratings/1", json={"rating": 5}, timeout=httpx.Timeout(60, read=0.2))
    assert stopped.wait(60)
    until(lambda: store.profile("ann").ratings)
