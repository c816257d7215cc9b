"""A worker process. It reads requests from the server on standard input, and ends when that closes."""

import asyncio
import gc
import logging
import os
import pickle
import sys
import threading
from contextlib import suppress
from typing import Any, BinaryIO

from starlette.types import ASGIApp, Message, Scope

from relprof.errors import RelprofError
from relprof.store import Store
from relprof.web.app import create_api
from relprof.web.cancellation import replaying
from relprof.web.workers import LENGTH_BYTES, STOP


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    def reply(message: Any) -> None:
        data = pickle.dumps(message)
        replies.write(len(data).to_bytes(LENGTH_BYTES) + data)
        replies.flush()

    async def answer_all(app: ASGIApp) -> None:
        loop, inbox = asyncio.get_running_loop(), asyncio.Queue[Any]()

        def listen() -> None:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    loop.call_soon_threadsafe(inbox.put_nowait, pickle.load(requests))
            loop.call_soon_threadsafe(inbox.put_nowait, None)

        threading.Thread(target=listen, daemon=True).start()
        work: asyncio.Task[list[Message]] | None = None
        while (message := await inbox.get()) is not None:
            if message != STOP:
                work = asyncio.create_task(_answer(app, *message))
                work.add_done_callback(lambda done: finish([] if done.cancelled() else done.result()))
            elif work:
                work.cancel()

    def finish(messages: list[Message]) -> None:
        with suppress(BrokenPipeError):  # the server was killed
            reply(messages)

    open_store, demo = pickle.load(requests)
    try:
        store = open_store()
    except RelprofError as error:
        reply(str(error))
        return
    with store:
        app = create_api(store, demo)
        _warm_up(store)
        gc.freeze()  # or each full collection walks all that was imported, in the middle of some request
        reply(None)
        asyncio.run(answer_all(app))


async def _answer(app: ASGIApp, scope: Scope, request: Message) -> list[Message]:
    messages = []

    async def send(message: Message) -> None:
        messages.append(message)

    try:
        await app(scope, replaying(request), send)
    except Exception:  # the application has answered with a 500
        logging.exception("A request failed.")
    return messages


def _warm_up(store: Store) -> None:
    """Work out what all readers share, so that one who is passed to this process need not wait for it."""
    with suppress(RelprofError):
        for item in store.search(limit=1):
            nobody = store.profile("no reader in particular")
            trial = nobody.preview(nobody.learner)
            trial.rate(item, trial.scale.high)
            trial.recommend(1).to_dict()


if __name__ == "__main__":
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the replies
    with suppress(BrokenPipeError, EOFError), pipe:
        serve(sys.stdin.buffer, pipe)
