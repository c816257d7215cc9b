import os
import signal
import subprocess
import sys

import psutil
import pytest
from nbclient import NotebookClient
from nbformat import v4

from relprof import runner
from relprof.errors import InputError


def test_the_work_reaches_each_worker_once_and_blas_has_one_thread():
    class Work:  # local, so that it can only travel by value, as a notebook's classes do
        def __init__(self):
            self.calls = 0

        def __call__(self, task):
            self.calls += 1
            return task, os.getpid(), self.calls, os.environ["OPENBLAS_NUM_THREADS"]

    with runner.start(2) as run:
        tasks, processes, calls, threads = zip(*run.map(Work(), range(40)), strict=True)
    assert sorted(tasks) == list(range(40))
    assert os.getpid() not in processes and set(threads) == {"1"}
    assert calls.count(1) == len(set(processes))
    assert not any(map(psutil.pid_exists, processes))


def test_tasks_are_drawn_only_as_they_are_needed_and_errors_come_back():
    drawn = []

    def refuse(task):
        raise InputError(f"No {task}.")

    with pytest.raises(InputError, match="No "), runner.start(2) as run:
        list(run.map(refuse, (drawn.append(n) or n for n in range(1000))))
    assert len(drawn) < 10


def test_a_lone_worker_is_this_process():
    with runner.start(8, most=1) as run:
        assert list(run.map(lambda task: os.getpid(), [1])) == [os.getpid()]


def test_a_dead_worker_is_an_error_not_a_hang():
    with pytest.raises(runner.WorkerError, match="died"), runner.start(2) as run:
        list(run.map(lambda task: os.kill(os.getpid(), signal.SIGKILL), range(3)))


def test_a_script_needs_no_main_guard_and_leaves_nothing_behind_if_killed(tmp_path):
    script, temporary = tmp_path / "script.py", tmp_path / "temporary"
    temporary.mkdir()
    script.write_text(
        "import os, time\n"
        "from relprof import runner\n"
        "print('top of the script', flush=True)\n"
        "with runner.start(2) as run:\n"
        "    for pid in run.map(lambda seconds: time.sleep(seconds) or os.getpid(), [0, 600, 600]):\n"
        "        print(pid, flush=True)\n"
    )
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True, env=environment) as coordinator:
        first, second = coordinator.stdout.readline(), coordinator.stdout.readline()
        children = psutil.Process(coordinator.pid).children()
        coordinator.kill()
        assert coordinator.stdout.read() == ""  # it ends once every child has let go of the pipe
    assert first == "top of the script\n" and int(second) in [child.pid for child in children]
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 0}, "at least 1"),
        ({"workers": 1.5}, "whole number"),
        ({"workers": 2, "scheduler": "tcp://127.0.0.1:8786"}, "not both"),
        ({"scheduler": " "}, "an address such as"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message), runner.start(**options):
        pass


def test_a_notebook_gets_workers_a_bar_and_a_table():
    code = (
        "from relprof import sample\n"
        "from relprof.evaluate import evaluate\n"
        "evaluate(sample.CATALOG, sample.RATINGS, 'rocchio', readers=2, folds=2, workers=2)"
    )
    notebook = v4.new_notebook(cells=[v4.new_code_cell(code)])
    *printed, shown = NotebookClient(notebook, timeout=None, startup_timeout=120).execute().cells[0].outputs
    assert "2/2" in "".join(output.text for output in printed)
    assert "<table>" in shown.data["text/html"]
