"""Requests that end early: when nobody waits for the answer any more, or when the server stops."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relprof.web.problems import problem

_LAST_SECONDS = 2  # for a change to be saved once the server is told to stop


class Cancellation:
    """ASGI middleware. A question or an import is cancelled when its client goes. Any other change is seen through."""

    def __init__(self, app: ASGIApp, in_flight: "InFlight") -> None:
        self.app, self.in_flight = app, in_flight

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, is_answered = await receive(), False  # the guard has read the body whole

        async def noting(message: Message) -> None:
            nonlocal is_answered
            is_answered = True
            await send(message)

        async def watch() -> None:
            await receive()
            if not is_answered and is_cancellable:
                work.cancel()

        is_cancellable = scope["method"] == "GET" or scope["path"].endswith(("/recommendations", "/imports"))
        work = asyncio.ensure_future(self.app(scope, replaying(request), noting))
        watcher = asyncio.create_task(watch())
        self.in_flight[work] = is_cancellable
        try:
            await work
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            if not is_answered:
                await problem(503, "The server is stopping.", {"Retry-After": "5"})(scope, receive, send)
        finally:
            watcher.cancel()
            del self.in_flight[work]


class InFlight(dict["asyncio.Future[None]", bool]):
    """The requests being answered, and whether each may be dropped."""

    def stop(self) -> None:
        for work, is_cancellable in self.items():
            asyncio.get_running_loop().call_later(0 if is_cancellable else _LAST_SECONDS, work.cancel)


def replaying(request: Message, then: Receive | None = None) -> Receive:
    """Gives a request that has been read already, and after it what `then` gives, or nothing for ever."""
    unread = [request]

    async def receive() -> Message:
        return unread.pop() if unread else await (then or asyncio.Future)()

    return receive
