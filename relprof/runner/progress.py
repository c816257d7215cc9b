"""How many readers are done, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOG_SECONDS = 10


@contextmanager
def progress(verb: str, total: int, shown: bool | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each number of readers done.

    A terminal or a notebook gets a bar unless `shown` is False. A log gets a line now and then if it is True.
    """
    if shown is False or not ((sys.stderr and sys.stderr.isatty()) or _in_notebook()):
        yield _Log(verb, total).advance if shown else lambda count: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True, force_jupyter=False, force_terminal=True)
    columns = verb, BarColumn(), MofNCompleteColumn(), "readers", TimeRemainingColumn()
    with Progress(*columns, console=console, refresh_per_second=2, redirect_stdout=False, redirect_stderr=False) as bar:
        task = bar.add_task(verb, total=total)
        yield lambda count: bar.advance(task, count)


def _in_notebook() -> bool:
    """There, rich's own display needs ipywidgets, while a bar drawn as on a terminal just works."""
    return type(sys.stderr).__module__.startswith("ipykernel")


class _Log:
    def __init__(self, verb: str, total: int) -> None:
        self._verb, self._total, self._done = verb, total, 0
        self._written = time.monotonic()

    def advance(self, count: int) -> None:
        self._done += count
        if time.monotonic() - self._written > _LOG_SECONDS:
            print(f"{self._verb}: {self._done:,} of {self._total:,} readers", file=sys.stderr, flush=True)
            self._written = time.monotonic()
