"""The thread on which a process answers from its store, and how work on it is stopped."""

import asyncio
import ctypes
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial, wraps
from typing import Generic, ParamSpec, TypeVar

_GRACE_SECONDS = 0.2  # a profile that is stopped must be learned again, so quick work is left to finish

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


class _Cancelled(BaseException):
    """Like Ctrl-C, it passes every `except Exception`, and leaves the store and Prolog as they were."""


class _Stoppable(Generic[_Answer]):
    def __init__(self, work: Callable[[], _Answer]) -> None:
        self._work, self._lock = work, threading.Lock()
        self._thread: int | None = None

    def run(self) -> _Answer:
        self._thread = threading.get_ident()
        try:
            return self._work()
        finally:
            with self._lock:
                self._thread = None

    def stop(self) -> None:
        with self._lock:
            if self._thread is not None:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), ctypes.py_object(_Cancelled))


@cache
def _executor(process: int) -> ThreadPoolExecutor:
    """One thread for each process, since a forked child has none of its parent's.

    A store serves one thread at a time anyway. With just one, the event loop stays free to notice a client's going.
    """
    return ThreadPoolExecutor(1, "relprof-web")


def on_store_thread(route: Callable[_Arguments, _Answer]) -> Callable[_Arguments, Awaitable[_Answer]]:
    """Run a route on that thread. If its task is cancelled, the task ends once the route has stopped."""

    @wraps(route)
    async def queued(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Answer:
        work = _Stoppable(partial(route, *args, **kwargs))
        submitted = _executor(os.getpid()).submit(work.run)
        answer = asyncio.wrap_future(submitted)
        try:
            await asyncio.wait([answer])
        except asyncio.CancelledError:
            if not submitted.cancel():
                await asyncio.wait([answer], timeout=_GRACE_SECONDS)
                work.stop()
                with suppress(_Cancelled, Exception):
                    await answer
            raise
        return answer.result()

    return queued
