"""Listening on a socket."""

import errno
import socket
import threading
from typing import Self, cast

import uvicorn
from fastapi import FastAPI

from relprof.errors import InputError
from relprof.store import Store
from relprof.web.app import create_app
from relprof.web.guard import is_loopback

_LAST_SECONDS = 5  # for a client that is still sending or receiving


class _Uvicorn(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn alone would wait for every request, however slow."""
        cast(FastAPI, self.config.app).state.in_flight.stop()
        await super().shutdown(sockets)


class Server:
    """A server of the page and the API. It listens at once: `run` serves until Ctrl-C, and `with` serves from a thread.

    Args:
        store: The open store to answer from.
        host: The address to listen on. Any but loopback needs a token.
        port: 0 takes any free port.
        token: What clients must send as a bearer token. Without one, only this machine is served.
        demo: Whether the page says that nothing is kept.
        workers: How many processes answer the API. With 0, one thread of this process does.

    Attributes:
        url: Where it listens, with the port that it got.
        app: The ASGI application.

    Example:
        >>> from urllib.request import urlopen
        >>> import relprof
        >>> from relprof.web import Server
        >>> with relprof.open("shop.db") as store, Server(store) as server, urlopen(f"{server.url}/healthz") as reply:
        ...     reply.read()
        b'{"status":"ok"}'
    """

    def __init__(
        self,
        store: Store,
        host: str = "127.0.0.1",
        port: int = 0,
        token: str | None = None,
        *,
        demo: bool = False,
        workers: int = 0,
    ) -> None:
        if token is None and not is_loopback(host):
            raise InputError(
                f"On {host!r}, other machines could read and change every profile. "
                "Set an access token in RELPROF_TOKEN or with --token, or leave the host out."
            )
        self.app = create_app(store, token, demo=demo, workers=workers)
        # No access log: its addresses would be a record of what each reader looked at, which outlives their erasure.
        config = uvicorn.Config(
            self.app,
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_LAST_SECONDS,
        )
        self._server = _Uvicorn(config)
        self._socket = _listen(host, port)
        self._thread = threading.Thread(target=self.run, daemon=True)
        shown = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{self._socket.getsockname()[1]}"

    def run(self) -> None:
        """Serve until Ctrl-C."""
        with self._socket:
            self._server.run([self._socket])

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port, or any free one with 0.") from None
        raise InputError(f"Cannot listen on {host!r}, port {port}: {error}.") from None
    # Connections inherit this. Without it an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
