"""Which worker process answers which request, so that no reader waits for another's slow work."""

import asyncio
import logging
import re
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from time import monotonic
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relprof.web.problems import problem
from relprof.web.workers import Worker, WorkerError

# A reader who moves to another worker is learned again there, which costs about ten requests.
PATIENCE_SECONDS = 0.1  # behind other readers, while another worker has nothing to do
STALL_SECONDS = 1.0  # behind any one request. If every worker is on such a request, another is started
MOST_EXTRA = 4

_READER = re.compile(r"/api/users/([^/]+)")
_REMEMBERED = 10_000  # readers whose last worker is known


@dataclass(eq=False)
class _Request:
    reader: str | None
    granted: "asyncio.Future[Worker]" = field(default_factory=asyncio.Future)
    came: float = field(default_factory=monotonic)
    began: float = inf

    @property
    def seconds(self) -> float:
        return monotonic() - self.began


class Pool:
    """A reader goes back to the worker that has their profile learned, unless that would keep them waiting."""

    def __init__(self, size: int, setup: Any) -> None:
        self._size, self._setup = size, setup
        self._ready: dict[Worker, _Request | None] = {}  # each with the request that it is on
        self._starting: dict[Worker, asyncio.Task[None]] = {}
        self._waiting: list[_Request] = []
        self._affinity: OrderedDict[str | None, Worker] = OrderedDict()
        self._timer: asyncio.TimerHandle | None = None

    async def __aenter__(self) -> None:
        self._assign()

    async def __aexit__(self, *_: object) -> None:
        self._size = 0
        workers = [*self._ready, *self._starting]
        for task in self._starting.values():
            task.cancel()
        self._ready.clear()
        await asyncio.gather(*(worker.close() for worker in workers))

    async def answer(self, scope: Scope, body: Message) -> list[Message]:
        named = _READER.match(scope["path"])
        request = _Request(named[1] if named else None)
        self._waiting.append(request)
        try:
            self._assign()
            return await (await request.granted).answer(scope, body)
        finally:
            with suppress(ValueError):
                self._waiting.remove(request)
            self._ready |= {worker: None for worker, other in self._ready.items() if other is request}
            self._assign()

    def _assign(self) -> None:
        self._ready = {worker: request for worker, request in self._ready.items() if not worker.has_ended}
        for may_steal in (False, True):  # an idle worker takes another's reader only if none of its own is waiting
            for request in list(self._waiting):
                if not request.granted.done() and (worker := self._choose(request, may_steal)):
                    self._grant(request, worker)
        self._start_missing()
        if self._timer:
            self._timer.cancel()
        if self._waiting:
            self._timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS / 4, self._assign)

    def _choose(self, request: _Request, may_steal: bool) -> Worker | None:
        idle = [worker for worker, other in self._ready.items() if other is None]
        working = sum(other.seconds <= STALL_SECONDS for other in self._ready.values() if other)
        if not idle or working >= self._size or self._is_at_quota(request.reader):  # extra workers only stand in
            return None
        if (preferred := self._affinity.get(request.reader)) in idle:
            return preferred
        ahead = self._ready.get(preferred) if preferred else None
        if ahead is None or request.reader is None or ahead.seconds > STALL_SECONDS:
            return idle[0]
        is_impatient = ahead.reader != request.reader and monotonic() - request.came > PATIENCE_SECONDS
        return idle[0] if may_steal and is_impatient else None

    def _is_at_quota(self, reader: str | None) -> bool:
        """One reader never has the last worker as well."""
        held = sum(request.reader == reader for request in self._ready.values() if request)
        return reader is not None and held >= max(1, len(self._ready) - 1)

    def _grant(self, request: _Request, worker: Worker) -> None:
        self._waiting.remove(request)
        self._ready.pop(worker)  # to the end, so that the next newcomer gets the worker that was idle longest
        self._ready[worker], request.began = request, monotonic()
        self._affinity[request.reader] = worker
        self._affinity.move_to_end(request.reader)
        if len(self._affinity) > _REMEMBERED:
            self._affinity.popitem(last=False)
        request.granted.set_result(worker)

    def _start_missing(self) -> None:
        is_stalled = all(request and request.seconds > STALL_SECONDS for request in self._ready.values())
        is_needed = is_stalled and not all(self._is_at_quota(request.reader) for request in self._waiting)
        wanted = max(self._size, min(len(self._ready) + is_needed, self._size + MOST_EXTRA))
        for _ in range(wanted - len(self._ready) - len(self._starting)):
            worker = Worker()
            self._starting[worker] = asyncio.create_task(self._start(worker))

    async def _start(self, worker: Worker) -> None:
        try:
            await worker.start(self._setup)
        except (WorkerError, OSError) as error:
            logging.getLogger("uvicorn.error").error("A worker could not start: %s", error)
            await worker.close()
            for request in [] if self._ready else self._waiting:
                if not request.granted.done():
                    request.granted.set_exception(WorkerError(str(error)))
            await asyncio.sleep(1)  # before the next attempt
        else:
            self._ready[worker] = None
        del self._starting[worker]
        self._assign()


class Forwarding:
    """ASGI middleware that passes the API's requests to a pool."""

    def __init__(self, app: ASGIApp, pool: Pool) -> None:
        self.app, self.pool = app, pool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/api/"):
            return await self.app(scope, receive, send)
        try:
            for message in await self.pool.answer(scope, await receive()):
                await send(message)
        except WorkerError as error:
            await problem(503, str(error), {"Retry-After": "5"})(scope, receive, send)
