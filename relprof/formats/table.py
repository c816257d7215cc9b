"""The one shape that every source is read into: a header, and numbered rows of text."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from relprof.errors import InputError
from relprof.formats.cells import BadCell
from relprof.formats.columns import Site, key

Row = tuple[int, Sequence[str]]
Progress = Callable[[str, int, int | None], None]  # what is being done, how much is done, and out of how much

_TOTALS = ("Total", "TOTAL", "Totals", "TOTALS", "Total:", "Grand Total", "Grand total", "Sum", "SUM")


class _Absent(str):
    pass


ABSENT = _Absent()  # the empty cell that fills up a short row


class Skipped(NamedTuple):
    """A row that was left out, and why."""

    line: int
    cause: str


class BadRowError(InputError):
    """A row that cannot be used. Reading with `skip_bad` lists such rows instead."""


@dataclass
class Table:
    """`read(wanted)` starts a fresh pass. Cells outside the wanted columns may be left empty.

    A row that cannot be split into cells comes as a BadCell, so that the pass can go on after it.
    """

    name: str
    format: str
    header: Sequence[str]
    read: Callable[[Set[int]], Iterator[tuple[int, Sequence[str] | BadCell]]]
    unit: str = "line"
    encoding: str | None = None
    length: int | None = None  # roughly how many lines or rows, for a progress bar


def header_score(cells: Iterable[str], known: Set[str]) -> int:
    """How much a row looks like a header: the number of column names in it that mean something."""
    return len({key(cell) for cell in cells if len(cell) < 100} & known)


def below_header(rows: Iterable[Row], header: Sequence[str]) -> Iterator[tuple[int, Sequence[str] | BadCell]]:
    """The rows that hold data, each as wide as the header: no empty rows, and no repeats of the header."""
    width, first = len(header), header[0]
    odd_leads = {"", first, f"\ufeff{first}", *_TOTALS}
    totals = None  # a row that looks like totals is held back, since it is data if more data follows
    for line, cells in rows:
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                yield line, BadCell(f"it has {len(cells)} cells and the header has {width}; is a separator unquoted?")
                continue
            if len(cells) == 1 and cells[0].startswith("```"):  # pasted with its code fence
                continue
            cells = [*cells[:width], *[ABSENT] * (width - len(cells))]
        if cells[0].strip() in odd_leads:
            filled = list(filter(None, map(str.strip, cells)))
            if not filled or list(map(key, cells)) == list(map(key, header)):  # as in files joined end to end
                continue
            if not totals and filled[0] in _TOTALS and not any(map(str.isalpha, "".join(filled[1:]))):
                totals = line, cells
                continue
        if totals:
            yield totals
            totals = None
        yield line, cells
    if totals:
        yield totals[0], BadCell("it is a row of totals, not data")


def trimmed(header: Iterable[str]) -> list[str]:
    """A header without padding, and without the unnamed columns at its end."""
    names = [name.strip() for name in header]
    while len(names) > 1 and not names[-1]:
        names.pop()
    return names


class Reading:
    """What catalogues and ratings have in common. Each pass reads the source again, a row at a time."""

    def __init__(self, table: Table, site: Site | None, places: dict[str, list[int]], skip_bad: bool) -> None:
        self._table, self._site, self._places, self._skip_bad = table, site, places, skip_bad
        self.name = table.name
        self.encoding = table.encoding
        self.format = f"a {site.name} export" if site else table.format
        self.is_site_export = site is not None
        self.columns = {ours: table.header[found[0]] for ours, found in places.items()}
        self.skipped: list[Skipped] = []  # the bad rows of the latest pass
        self.progress: Progress = lambda what, done, total: None

    def where(self, line: int) -> str:
        return f"{self.name}, {self._table.unit} {line}"

    def reject(self, line: int, cause: object) -> None:
        """Treat a row as bad: list it if bad rows are skipped, and otherwise stop."""
        if not self._skip_bad:
            raise BadRowError(f"{self.where(line)}: {cause}.") from None
        self.skipped.append(Skipped(line, str(cause)))

    def _rows(self) -> Iterator[Row]:
        self.skipped, next_report = [], 0
        for line, cells in self._table.read({place for found in self._places.values() for place in found}):
            if line >= next_report:
                self.progress("Reading", line, self._table.length)
                next_report = line + 1000
            if isinstance(cells, BadCell):
                self.reject(line, cells)
            else:
                yield line, cells
        self.progress("Finishing", 0, None)
