"""Worker processes on this machine.

loky starts them afresh without importing the caller's script, so scripts need no `__main__` guard and notebooks work.
"""

import gc
import os
import pickle
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

from relprof.runner.pool import WorkerError

__all__ = ["cpu_count", "processes"]

# Each core has a worker, so a library's own threads would only compete with them.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# loky would take a catalogue and its bounded caches for a leak, and restart the worker with a warning.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


class _Processes:
    def __init__(self, executor: ProcessPoolExecutor, count: int, folder: Path) -> None:
        self._executor, self._count, self._folder = executor, count, folder
        self._shared = 0

    def share(self, packed: bytes) -> None:
        self._shared += 1
        (self._folder / str(self._shared)).write_bytes(packed)

    def submit(self, task: Any) -> Future[Any]:
        return self._executor.submit(_run, self._folder / str(self._shared), task)

    def size(self) -> int:
        return self._count


@contextmanager
def processes(count: int) -> Iterator[_Processes]:
    with TemporaryDirectory(prefix="relprof-") as folder:
        executor = ProcessPoolExecutor(count, initializer=_boot, initargs=(os.getpid(), folder), env=_ENVIRONMENT)
        try:
            executor.submit(int)  # the first task is what starts the processes
            yield _Processes(executor, count, Path(folder))
        except BrokenProcessPool as error:
            raise WorkerError("A worker process died, perhaps for lack of memory. Try fewer workers.") from error
        finally:
            executor.shutdown(kill_workers=True)  # they hold nothing worth a tidy exit


def _boot(coordinator: int, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the coordinator's to handle
    threading.Thread(target=_exit_after, args=(coordinator, folder), daemon=True).start()
    import_module("relprof.profile")  # with numpy and scipy, while the coordinator is still busy


def _exit_after(coordinator: int, folder: str) -> None:
    """Leave nothing behind if the coordinator is killed."""
    while os.getppid() == coordinator or os.name == "nt":  # Windows does not report a parent's death this way
        time.sleep(0.5)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _run(shared: Path, task: Any) -> Any:
    return _load(shared)(task)


@lru_cache(maxsize=1)
def _load(shared: Path) -> Callable[[Any], Any]:
    gc.disable()
    with shared.open("rb") as file:
        work = pickle.load(file)
    gc.freeze()  # the catalogue's objects live to the end: spare the collector from walking them
    gc.enable()
    return work
