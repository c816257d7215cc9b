"""The one shape that every source is read into: a header, and numbered rows of text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from copy import copy
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from relprof.errors import InputError
from relprof.formats.cells import BadCell, shown
from relprof.formats.columns import key, listing, names_of
from relprof.formats.sites import Site, recognise

Row = tuple[int, Sequence[str]]
Progress = Callable[[str, int, int | None], None]  # what is being done, how much is done, and out of how much

_BATCH = 2048  # rows
_TOTALS = ("Total", "TOTAL", "Totals", "TOTALS", "Total:", "Grand Total", "Grand total", "Sum", "SUM")
_VALUE = re.compile(r"\d[\d.,/: -]*|\d+::.*")  # a number or a date, which no column is called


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
    site: Site | None = None

    def __post_init__(self) -> None:
        self.site = self.site or recognise(self.header)


def header_score(cells: Iterable[str], known: Set[str]) -> int:
    """How much a row looks like a header: the number of column names in it that mean something."""
    return len({key(cell) for cell in cells if len(cell) < 100} & known)


def check_header(name: str, header: Sequence[str], known: Set[str]) -> None:
    """Refuse a first row that is data, for which no option helps, or in which no name means anything."""
    score = header_score(header, known)
    advice = "a first row that names the columns, such as id,title or user,item,rating."
    if score < 2 and any(_VALUE.fullmatch(cell) and key(cell) not in known for cell in header):
        raise InputError(f"{name} has no header: {shown(', '.join(header))} is a row of data. Add {advice}")
    if known and not score:
        raise InputError(
            f"{name} has no header, or none with a name that relprof knows. {listing(header)} "
            f"If those are names, pick from them with --column OURS=THEIRS. If not, add {advice}"
        )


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


class TableReader(ABC):
    """What catalogues and ratings have in common. Each pass reads the source again, a row at a time."""

    def __init__(self, table: Table, places: dict[str, list[int]], skip_bad: bool) -> None:
        self._table, self._places, self._skip_bad = table, places, skip_bad
        self._used = {place for found in places.values() for place in found}
        self.name = table.name
        self.encoding = table.encoding
        site = table.site
        self.format = f"{'an' if site.name[0] in 'AEIOU' else 'a'} {site.name} export" if site else table.format
        self.is_site_export = bool(site and site.columns)  # one person's, that is
        self.columns = {ours: table.header[found[0]] for ours, found in places.items()}
        self.left_out = [name for place, name in enumerate(table.header) if name and place not in self._used]
        self.skipped: list[Skipped] = []  # the bad rows of the latest pass
        self.progress: Progress = lambda what, done, total: None
        self._short = self._first_short = self._deleted = 0

    @abstractmethod
    def __iter__(self) -> Iterator[Any]: ...

    def notes(self) -> list[str]:
        """What the latest pass left out or filled in, as sentences."""
        notes = [f"Columns left out: {names_of(self.left_out)}."] if self.left_out else []
        if self._deleted:
            notes.append(f"Rows left out because they are marked as deleted: {self._deleted:,}.")
        if self._short:
            notes.append(
                f"Rows shorter than the header, read as if their last cells were empty: {self._short:,}, "
                f"the first on {self._table.unit} {self._first_short}."
            )
        return notes

    def skipping_helps(self) -> bool:
        """Whether any row would be left if the bad ones were skipped."""
        lenient = copy(self)
        lenient._skip_bad, lenient.progress = True, lambda what, done, total: None
        return any(True for _ in lenient)

    def where(self, line: int) -> str:
        return f"{self.name}, {self._table.unit} {line}"

    def reject(self, line: int, cause: object) -> None:
        """Treat a row as bad: list it if bad rows are skipped, and otherwise stop."""
        if not self._skip_bad:
            raise BadRowError(f"{self.where(line)}: {cause}.") from None
        self.skipped.append(Skipped(line, str(cause)))

    def _column_batches(self) -> Iterator[tuple[list[int], dict[int, list[str]], dict[int, object]]]:
        """Many rows at a time: their lines, the used columns by place, and by line why other rows cannot be used."""
        faults: dict[int, object] = {}
        rows, width, is_full = self._rows(faults.__setitem__), len(self._table.header), True
        while is_full:
            lines: list[int] = []
            cells: list[str] = []
            for line, row in islice(rows, _BATCH):
                lines.append(line)
                cells += row
            yield lines, {place: cells[place::width] for place in self._used}, faults.copy()
            faults.clear()
            is_full = len(lines) == _BATCH

    def _rows(self, reject: Callable[[int, object], None]) -> Iterator[Row]:
        next_report = 0
        self._short = self._first_short = self._deleted = 0
        deleted = self._places.get("deleted")
        # A site writes every cell. Only tabs at the end of a line get lost, to editors.
        is_strict = self.is_site_export and self._table.format == "CSV"
        for line, cells in self._table.read(self._used):
            if line >= next_report:
                self.progress("Reading", line, self._table.length)
                next_report = line + 1000
            if isinstance(cells, BadCell):
                reject(line, cells)
            elif cells[-1] is ABSENT and is_strict:
                filled = sum(cell is not ABSENT for cell in cells)
                reject(line, f"it is shorter than the header, and fills {filled} of {len(cells)} columns")
            elif deleted and cells[deleted[0]].strip().lower() == "true":
                self._deleted += 1
            else:
                if cells[-1] is ABSENT:
                    self._short, self._first_short = self._short + 1, self._first_short or line
                yield line, cells
        self.progress("Finishing", 0, None)
