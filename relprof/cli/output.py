"""All that commands print: wrapped and coloured on a terminal, plain in a pipe, or JSON.

Text is never read as markup, and loses its control characters here. Only a terminal pays for importing rich.
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from relprof.explain.display import plain

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_WIDEST = 110  # longer lines are hard to read
Span = str | tuple[str, str]  # text, or text and a rich style


class Line:
    """A paragraph. Where it wraps, it hangs clear of its `lead`."""

    def __init__(self, *spans: Span, lead: Span = "") -> None:
        self.lead, *self.spans = ((plain(s), "") if isinstance(s, str) else (plain(s[0]), s[1]) for s in (lead, *spans))

    def __str__(self) -> str:
        return "".join(text for text, _ in (self.lead, *self.spans)).rstrip()


class Table(NamedTuple):
    """Columns on a terminal. A pipe gets the rows alone, with tabs between cells."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    if_empty: str = ""  # a note in place of no rows


Block = str | Line | Table


def show(result: Any, as_json: bool = False, view: Iterable[Block] | None = None) -> None:
    """Print a result as JSON (its `to_dict()`, if it has one), or else its view, or else its `str()`."""
    if as_json:
        print(json.dumps(_data(result), indent=2 if sys.stdout.isatty() else None, default=_data_or_text))
    else:
        say(*([str(result)] if view is None else view))


def say(*blocks: Block, file: TextIO | None = None) -> None:
    file = file or sys.stdout
    for block in blocks:
        if isinstance(block, Table) and not block.rows and block.if_empty:
            note(block.if_empty)
    if not file.isatty():
        file.writelines(f"{line}\n" for block in _split(blocks) for line in _plain(block))
        return
    console = _console(file)
    for block in _split(blocks):
        if isinstance(block, Line):
            console.print(*_wrapped(block, console), sep="\n", soft_wrap=True)
        elif block.rows:
            console.print(_columns(block))


def note(text: str) -> None:
    """A remark for a person, kept out of the data on standard output."""
    sys.stdout.flush()
    say(*(Line((line, "dim")) for line in text.split("\n")), file=sys.stderr)


def complain(message: str, label: str = "Error: ") -> None:
    first, *rest = message.split("\n")
    say(Line((label, "bold red"), first), *rest, file=sys.stderr)


@contextmanager
def progress(verb: str, total: float | None = None, *, in_bytes: bool = False) -> Iterator[Callable[..., None]]:
    """A bar on a terminal's standard error, or without a total a pulse. It yields `update(done, total=None)`."""
    if not sys.stderr.isatty():
        yield lambda done, total=None: None
        return
    from rich import progress as bars

    count = bars.DownloadColumn() if in_bytes else bars.TaskProgressColumn()
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), count, bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=_console(sys.stderr), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(plain(verb), total=total)
        yield lambda done, total=None: bar.update(task, completed=done, total=total)


def _data(result: Any) -> Any:
    return result.to_dict() if hasattr(result, "to_dict") else result


def _data_or_text(value: Any) -> Any:
    for method in ("to_dict", "tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    return str(value)


def _split(blocks: Iterable[Block]) -> Iterator[Line | Table]:
    for block in blocks:
        if not isinstance(block, str):
            yield block
            continue
        for line in block.split("\n"):
            yield Line(text := line.lstrip(" "), lead=" " * (len(line) - len(text)))


def _cell(value: object) -> str:
    return "" if value is None else plain(f"{value:g}" if isinstance(value, float) else str(value))


def _plain(block: Line | Table) -> list[str]:
    return [str(block)] if isinstance(block, Line) else ["\t".join(map(_cell, row)) for row in block.rows]


def _console(file: TextIO) -> "Console":
    from rich.console import Console

    return Console(file=file, markup=False, emoji=False, highlight=False)


def _wrapped(line: Line, console: "Console") -> Iterator["Text"]:
    from rich.text import Text

    lead = Text.assemble(line.lead)
    width = max(min(console.width, _WIDEST) - lead.cell_len, 10)
    for number, text in enumerate(Text.assemble(*line.spans).wrap(console, width)):
        text.rstrip()
        yield Text.assemble(" " * lead.cell_len if number else lead, text)


def _columns(table: Table) -> Any:
    from rich.table import Table as Grid

    grid = Grid(box=None, pad_edge=False, header_style="dim")
    for name, *values in zip(table.header, *table.rows, strict=True):
        is_number = all(isinstance(value, int | float | None) for value in values)
        grid.add_column(_cell(name), justify="right" if is_number else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(_cell, row))
    return grid
