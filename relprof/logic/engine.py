"""Ask the Prolog modules in prolog/ a question, from any thread or forked process.

One daemon thread runs every request, so Prolog never sees two at once and Ctrl-C reaches the caller at once.
A request runs in a transaction: if it fails, throws or is interrupted, its asserts and retracts are undone.
"""

import itertools
import json
import math
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeAlias

from relprof.errors import InputError, RelprofError
from relprof.logic.swipl import PROLOG_DIR, Swipl
from relprof.logic.terms import quote

__all__ = ["PROLOG_DIR", "Cache", "PrologError", "Refusal", "ask", "version"]

_decode = json.JSONDecoder(strict=False).decode
_numbers = itertools.count(1)


class PrologError(RelprofError, RuntimeError):
    """A request failed or raised an error in Prolog."""


class Refusal(InputError):
    """A module threw `refusal(Detail)`: it understood the request and turned it down."""

    def __init__(self, detail: Any) -> None:
        super().__init__(detail)
        self.detail = detail


def ask(module: str, request: str, seconds: float = math.inf) -> Any:
    """Run `Module:answer(Request, Reply)` from prolog/MODULE.pl, and return Reply as bridge.pl converts it.

    Write the request with `terms.compound`, so that users' text stays text. `module` may also be an absolute path,
    without the `.pl`. After `seconds`, a request that has set a deadline is reminded of it.
    """
    job, worker, deadline = _Job(module, request), _worker, time.monotonic() + seconds
    try:
        worker.start()
        worker.jobs.put(job)
        while not job.finished.acquire(timeout=0.1):  # an endless wait would not see Ctrl-C on every system
            if time.monotonic() >= deadline:
                worker.remind(job)
    except BaseException:
        job.abandoned = True
        worker.interrupt(job)
        raise
    if isinstance(job.outcome, Exception):
        raise job.outcome
    match _decode((job.outcome or b"{}").decode(errors="surrogatepass")):
        case {"reply": [reply]}:
            return reply
        case {"refusal": [detail]}:
            raise Refusal(detail)
        case other:
            raise PrologError(f"Prolog could not answer a request to {module}: {other.get('error', ['aborted'])[0]}")


def version() -> str:
    """SWI-Prolog's version, such as "9.0.4". Starts it, so raises SetupError if it cannot be used."""
    ask("bridge/bridge", "ping")
    return _swipl().version


Rebuild: TypeAlias = Callable[[int], str | Iterable[str] | None]


class Cache:
    """What one Python object keeps in a Prolog module, filed under an integer id.

    It starts stale, and is stale again after pickling, copying, a fork, or any exception while it is in use. A stale
    cache gets a new id on its next use, and `rebuild(id)` gives the request or requests that fill it. The module
    must answer `free(Id)`, which it is sent for each id that is no longer used.
    """

    def __init__(self, module: str) -> None:
        self.module = module
        self._lease: _Lease | None = None

    def __reduce__(self) -> tuple[type["Cache"], tuple[str]]:
        return Cache, (self.module,)

    @property
    def valid(self) -> bool:
        lease = self._lease
        return lease is not None and lease.worker is _worker

    @contextmanager
    def using(self, rebuild: Rebuild) -> Iterator[int]:
        """The id of a filled cache. Change Prolog's state and Python's inside the block, so they cannot drift apart."""
        lease = self._lease
        if lease is None or lease.worker is not _worker:
            lease = _Lease(self.module)
            requests = rebuild(lease.id) or ()
            for request in [requests] if isinstance(requests, str) else requests:
                ask(self.module, request)
            self._lease = lease
        try:
            yield lease.id
        except BaseException:
            self._lease = None
            raise

    def ask(self, request: Callable[[int], str], rebuild: Rebuild) -> Any:
        """The reply to `request(id)`."""
        with self.using(rebuild) as cache_id:
            return ask(self.module, request(cache_id))


class _Lease:
    """One id, freed in Prolog when the last reference to it goes."""

    def __init__(self, module: str) -> None:
        self.id, self.worker = next(_numbers), _worker
        self._farewell = _Job(module, f"free({self.id})")

    def __del__(self) -> None:
        # A finaliser can run on any thread at any moment. SimpleQueue.put is safe there; waiting for Prolog is not.
        if hasattr(self, "_farewell") and _worker is not None:  # globals are cleared at exit
            _worker.jobs.put(self._farewell)


class _Job:
    def __init__(self, module: str, request: str) -> None:
        self.serial = next(_numbers)
        try:
            self.command = f"ask({self.serial},{_source(module)},{request})".encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[error.start : error.end]!r} is not valid Unicode text.") from None
        self.outcome: bytes | Exception | None = None
        self.abandoned = False
        self.finished = threading.Lock()
        self.finished.acquire()


@cache
def _source(module: str) -> str:
    return quote((PROLOG_DIR / f"{module}.pl").as_posix())


@cache
def _swipl() -> Swipl:
    return Swipl()


class _Worker:
    """This process's Prolog thread."""

    def __init__(self) -> None:
        self.jobs: SimpleQueue[_Job] = SimpleQueue()
        self.in_prolog = threading.Lock()
        self.signalling = threading.Lock()
        self._claimed = threading.Lock()
        self._running: _Job | None = None
        self._prolog_thread = 0

    def start(self) -> None:
        if not self._claimed.locked():
            threading.Thread(target=self._work, name="relprof-prolog", daemon=True).start()

    def interrupt(self, job: _Job) -> None:
        if self._running is job:
            threading.Thread(target=self._signal, args=(job,), name="relprof-interrupt", daemon=True).start()

    def remind(self, job: _Job) -> None:
        if self._running is job:
            threading.Thread(target=self._tell, args=(f"remind({self._prolog_thread})",), daemon=True).start()

    def _work(self) -> None:
        if not self._claimed.acquire(blocking=False):  # several callers may have started a thread at once
            return
        while True:
            job = self.jobs.get()
            with self.in_prolog:
                self._running = job
                try:
                    self._prolog_thread = self._prolog_thread or _swipl().attach()
                    if not job.abandoned:
                        job.outcome = _swipl().serve(job.command)
                except Exception as error:
                    job.outcome = error
                self._running = None
            job.finished.release()

    def _signal(self, job: _Job) -> None:
        # A signal is ignored until the request proper has begun, so repeat it.
        while self._running is job:
            self._tell(f"interrupt({self._prolog_thread},{job.serial})")
            job.finished.acquire(timeout=0.05)

    def _tell(self, command: str) -> None:
        if self._prolog_thread:
            with self.signalling:
                _swipl().attach()
                _swipl().serve(command.encode())
                _swipl().detach()

    def pause(self) -> None:
        self.in_prolog.acquire()
        self.signalling.acquire()

    def resume(self) -> None:
        self.signalling.release()
        self.in_prolog.release()


_worker = _Worker()


def _replace_worker() -> None:
    global _worker
    _worker = _Worker()


if hasattr(os, "register_at_fork"):
    # The child must inherit an idle Prolog, and has none of its parent's threads.
    os.register_at_fork(
        before=lambda: _worker.pause(), after_in_parent=lambda: _worker.resume(), after_in_child=_replace_worker
    )
