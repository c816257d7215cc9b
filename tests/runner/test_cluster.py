"""A real scheduler and real worker processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from distributed import Client

from relprof import runner, sample
from relprof.batch import recommend_all
from relprof.evaluate import evaluate
from relprof.evaluate.figures import QUALITY, SIZES
from relprof.learners import learner
from relprof.learners.base import Learner

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PROLOG_LEARNER = "inthelex"


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def launch(self, *args):
        """Each in a folder of its own, where it finds none of the coordinator's files."""
        home = self.folder / str(len(self.processes))
        home.mkdir()
        command = [sys.executable, "-m", "dask", *args, *LOOPBACK]
        environment = os.environ | {"TMPDIR": str(home), "OMP_NUM_THREADS": "1"}
        self.processes.append(subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL))

    def start(self):
        found = self.folder / "scheduler.json"
        self.launch("scheduler", "--port", "0", "--scheduler-file", str(found))
        self.address = json.loads(until(lambda: found.exists() and found.read_text()))["address"]
        self.client = Client(self.address, set_as_default=False)

    def staff(self):
        """Bring the workers up to two."""
        for _ in range(2 - len(self.living())):
            self.launch("worker", self.address, "--nthreads", "1", "--no-nanny")
        until(lambda: len(self.client.nthreads()) == 2)

    def living(self):
        return [worker for worker in self.processes[1:] if worker.poll() is None]

    def held(self):
        on_workers = self.client.run(lambda dask_worker: list(dask_worker.plugins)).values()
        on_scheduler = self.client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.worker_plugins))
        return [name for names in (on_scheduler, *on_workers) for name in names if name.startswith("relprof")]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        with cluster.client:
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(running):
    running.staff()
    return running


@pytest.fixture(scope="module")
def books():
    """Enough readers for several tasks a worker."""
    ratings = {f"{name}-{n}": rated[n : n + 12] for name, rated in sample.ratings().items() for n in (0, 8, 16, 24)}
    return sample.catalog(), ratings


def test_batch_equals_the_local_one(cluster, books, tmp_path):
    recommend_all(*books, out=tmp_path / "local.csv", learner=PROLOG_LEARNER, n=3, workers=1)
    summary = recommend_all(*books, out=tmp_path / "far.csv", learner=PROLOG_LEARNER, n=3, scheduler=cluster.address)
    assert summary.rows == 96
    assert (tmp_path / "far.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()
    assert not cluster.held()


def test_evaluate_equals_the_local_one_and_leaves_a_given_client_open(cluster, books):
    options = {"learners": [PROLOG_LEARNER, "rocchio"], "folds": 2, "readers": 6, "curves": False}
    reports = evaluate(*books, **options, workers=1), evaluate(*books, **options, scheduler=cluster.client)
    local, far = ([[row[name] for name in ("user", *QUALITY, *SIZES)] for row in each.rows()] for each in reports)
    assert far == local
    assert cluster.client.status == "running"


def test_each_worker_receives_the_work_once(cluster):
    class Work:
        calls = 0

        def __call__(self, task):
            self.calls += 1
            time.sleep(0.02)
            return os.getpid(), self.calls

    with runner.start(scheduler=cluster.address) as run:
        firsts = [process for process, calls in run.map(Work(), range(30)) if calls == 1]
    assert sorted(firsts) == sorted(worker.pid for worker in cluster.living())


def test_a_vanished_coordinator_leaves_nothing_on_the_cluster(cluster):
    script = (
        "import os, sys; from relprof import runner\n"
        "with runner.start(scheduler=sys.argv[1]) as run:\n"
        "    print(next(run.map(abs, [-7])), flush=True); os._exit(1)"
    )
    assert subprocess.run([sys.executable, "-c", script, cluster.address], capture_output=True).stdout == b"7\n"
    assert until(lambda: not cluster.held())


def test_a_worker_killed_midway_changes_nothing(cluster, books, tmp_path):
    victim = cluster.living()[0]

    @dataclass(frozen=True)
    class Doomed(Learner):
        """Kills one worker as it starts on its second reader, with a task half done."""

        name = "doomed"
        victim: int
        mark: Path

        def start(self, history):
            if os.getpid() == self.victim:
                if self.mark.exists():
                    os.kill(self.victim, 9)
                self.mark.touch()
            return learner(PROLOG_LEARNER).start(history)

    doomed = Doomed(victim.pid, tmp_path / "mark")
    recommend_all(*books, out=tmp_path / "local.csv", learner=doomed, n=3, workers=1)
    recommend_all(*books, out=tmp_path / "far.csv", learner=doomed, n=3, scheduler=cluster.address)
    assert victim.wait(30) == -9
    assert (tmp_path / "far.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_losing_the_scheduler_is_an_error_not_a_hang(running):
    """The last to use the cluster."""
    with pytest.raises(runner.WorkerError, match="connection"), runner.start(scheduler=running.address) as run:
        for _ in run.map(time.sleep, [0] + [0.5] * 100):
            running.processes[0].kill()


def test_no_scheduler(monkeypatch):
    monkeypatch.setattr("relprof.runner.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and never listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(runner.WorkerError, match="No Dask scheduler answers"), runner.start(scheduler=address):
            pass
