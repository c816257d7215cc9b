"""The server's side of a worker process, which answers one request at a time from a store of its own."""

import asyncio
import os
import pickle
import sys
from contextlib import suppress
from typing import Any

from starlette.types import Message, Scope

from relprof.errors import RelprofError

LENGTH_BYTES = 8  # before each pickle that a worker sends
STOP = "stop"  # sent to a worker in place of a request

_SENT = ("type", "http_version", "method", "scheme", "path", "raw_path", "root_path", "query_string", "headers")
_LAST_SECONDS = 2  # to end by itself, before it is killed


class WorkerError(RelprofError):
    """A worker process ended without answering."""


class Worker:
    """Threads would not do: they share the interpreter's lock, the store's and the one Prolog engine."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    @property
    def has_ended(self) -> bool:
        return self._process is not None and self._process.returncode is not None

    async def start(self, setup: Any) -> None:
        """Returns once it can answer. `setup` is what `worker_main.serve` reads first."""
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "relprof.web.worker_main"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the server, which then ends its workers
        )
        self._write(setup)
        if failure := await self._read():
            raise WorkerError(failure)

    async def answer(self, scope: Scope, request: Message) -> list[Message]:
        """If this is cancelled, it ends once the worker is free again."""
        self._write(({name: scope[name] for name in _SENT if name in scope}, request))
        reply = asyncio.create_task(self._read())
        try:
            return await asyncio.shield(reply)
        except asyncio.CancelledError:
            self._write(STOP)
            await self._within_limit(reply)
            raise

    async def close(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            await self._within_limit(asyncio.create_task(self._process.wait()))

    async def _within_limit(self, ending: "asyncio.Task[Any]") -> None:
        """One long call into a library cannot be interrupted. The store loses nothing to a kill."""
        assert self._process
        await asyncio.wait([ending], timeout=_LAST_SECONDS)
        with suppress(ProcessLookupError, WorkerError):
            if not ending.done():
                self._process.kill()
            await ending

    def _write(self, message: Any) -> None:
        assert self._process and self._process.stdin
        self._process.stdin.write(pickle.dumps(message))

    async def _read(self) -> Any:
        assert self._process and self._process.stdout
        try:
            length = int.from_bytes(await self._process.stdout.readexactly(LENGTH_BYTES))
            return pickle.loads(await self._process.stdout.readexactly(length))
        except asyncio.IncompleteReadError:
            code = await self._process.wait()
            raise WorkerError(f"A worker process ended with code {code} before it answered. Try again.") from None
