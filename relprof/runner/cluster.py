"""Workers of a Dask distributed cluster. They need relprof installed, and no shared disk."""

import asyncio
import pickle
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any, cast
from uuid import uuid4

from distributed import Client, KilledWorker, SchedulerPlugin, WorkerPlugin, get_worker
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError

from relprof.errors import InputError, SetupError
from relprof.runner.pool import WorkerError

_CONNECT_SECONDS = 10
_EMPTY_SECONDS = 120  # how long a cluster may have no worker


class _Work(WorkerPlugin):
    """The scheduler keeps a plugin and hands it to each worker that joins, so it outlives any worker's death."""

    def __init__(self, packed: bytes) -> None:
        self._packed, self._version = packed, version("relprof")

    def setup(self, worker: Any) -> None:
        self._lock = threading.Lock()

    def run(self, task: Any) -> Any:
        with self._lock:
            if self._packed:  # unpacked here, since `setup` would block the worker's heartbeat
                if (installed := version("relprof")) != self._version:
                    raise SetupError(f"A worker has relprof {installed}, and the coordinator {self._version}.")
                self._work, self._packed = pickle.loads(self._packed), b""
        return self._work(task)


class _Cleanup(SchedulerPlugin):
    """Frees the cluster's copies of the work if its coordinator vanishes."""

    def __init__(self, client: str, work: str) -> None:
        self._client, self._work = client, work

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self._work)
            if self._work in scheduler.worker_plugins:
                self._freeing = asyncio.create_task(scheduler.unregister_worker_plugin(None, self._work))


class _Cluster:
    def __init__(self, client: Any, cleanup: ExitStack) -> None:
        self._client, self._cleanup = client, cleanup
        self._executor = client.get_executor(pure=False)
        self._name = ""
        self._threads, self._counted, self._had_workers = 0, -float("inf"), time.monotonic()

    def share(self, packed: bytes) -> None:
        self._name = f"relprof-{uuid4().hex}"
        self._client.register_plugin(_Cleanup(self._client.id, self._name), name=self._name)
        self._client.register_plugin(_Work(packed), name=self._name)
        self._cleanup.callback(self._release, self._name)

    def submit(self, task: Any) -> Future[Any]:
        return self._executor.submit(partial(_run_relprof, self._name, task))  # so that Dask does not search the task

    def size(self) -> int:
        if (now := time.monotonic()) - self._counted > 1:
            with _translated():  # at once, lest the caller take an OSError for one of its own files'
                self._check_connected()
                self._threads, self._counted = sum(self._client.nthreads().values()), now
        if self._threads:
            self._had_workers = now
        elif now - self._had_workers > _EMPTY_SECONDS:
            raise WorkerError(f"The scheduler has had no worker for {_EMPTY_SECONDS} seconds. Start one: dask worker")
        return self._threads

    def _check_connected(self) -> None:
        if self._client.status != "running":
            raise CommClosedError(self._client.status)

    def _release(self, name: str) -> None:
        self._executor.shutdown(wait=False)  # cancels what is left
        with suppress(OSError):
            self._check_connected()
            self._client.unregister_worker_plugin(name)
            self._client.unregister_scheduler_plugin(name)


@contextmanager
def cluster(scheduler: str | Client) -> Iterator[_Cluster]:
    with ExitStack() as cleanup:
        client = scheduler if isinstance(scheduler, Client) else cleanup.enter_context(_connect(scheduler))
        with _translated():
            yield _Cluster(client, cleanup)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except KilledWorker as error:
        raise WorkerError("Several workers died on the same task, perhaps for lack of memory.") from error
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise WorkerError("The connection to the scheduler was lost.") from error


def _connect(address: str) -> Client:
    hint = f"A scheduler is a Dask Client or an address such as tcp://127.0.0.1:8786, not {address!r}."
    if not isinstance(address, str) or not address.strip():
        raise InputError(hint)
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError:
        raise InputError(hint) from None
    except OSError:
        raise WorkerError(f"No Dask scheduler answers at {address}. Start one there: dask scheduler") from None


def _run_relprof(name: str, task: Any) -> Any:
    return cast(_Work, get_worker().plugins[name]).run(task)
