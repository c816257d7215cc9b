"""The page and the HTTP API."""

import gc
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from relprof import sample
from relprof.cli.options import Db, open_store
from relprof.cli.output import note, say
from relprof.errors import InputError

if TYPE_CHECKING:
    from relprof.store import Store


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="RELPROF_TOKEN", metavar="TEXT", help="Needed by every route but the health check."),
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help="Processes that answer, each with its own memory.")
    ] = 3,
    demo: Annotated[bool, typer.Option("--demo", help="Serve the bundled sample. Nothing is kept.")] = False,
    browse: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
    db: Db = None,
) -> None:
    """Serve the page, where a user watches their rules form, and the HTTP API, until Ctrl-C.

    Examples:
        relprof serve --demo --open
        relprof serve --port 8080 --workers 8
        RELPROF_TOKEN=$(cat token.txt) relprof serve --host 0.0.0.0
    """
    import webbrowser

    from relprof.web import Server

    gc.freeze()  # or each full collection walks all that was imported, in the middle of some request
    if demo and db:
        raise InputError("--demo serves the bundled sample and --db your own store. Give one of them.")
    with _until_stopped(), _sample_store() if demo else open_store(db) as store:
        server, size = Server(store, host, port, token, demo=demo, workers=workers), store.totals().items
        say(f"Serving {'the sample' if demo else store.path}, with {size:,} items, at {server.url}")
        note("Ctrl-C stops it." + " In a browser, give any name, and the token as the password." * bool(token))
        if browse:
            webbrowser.open(server.url)
        server.run()


@contextmanager
def _until_stopped() -> Iterator[None]:
    """A service manager's signal ends the server as Ctrl-C does: with the store closed, and as a success."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _sample_store() -> Iterator["Store"]:
    from relprof.store import Store

    with TemporaryDirectory(prefix="relprof-demo-") as folder, Store(Path(folder, "demo.db")) as store:
        catalog = sample.catalog()
        store.add_items(catalog, catalog.slots)
        store.add_ratings((reader, *row) for reader, rows in sample.ratings().items() for row in rows)
        yield store
