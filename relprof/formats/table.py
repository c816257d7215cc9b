"""The one shape that every source is read into: a header, and numbered rows of text."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from relprof.errors import InputError
from relprof.formats.cells import BadCell
from relprof.formats.columns import key

Row = tuple[int, Sequence[str]]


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

    def where(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"

    def reject(self, line: int, cause: object, skipped: list[Skipped] | None) -> None:
        """Add a bad row to the list of skipped ones or, without such a list, stop."""
        if skipped is None:
            raise BadRowError(f"{self.where(line)}: {cause}.") from None
        skipped.append(Skipped(line, str(cause)))


def header_score(cells: Iterable[str], known: Set[str]) -> int:
    """How much a row looks like a header: the number of column names in it that mean something."""
    return len({key(cell) for cell in cells if len(cell) < 100} & known)


def below_header(rows: Iterable[Row], header: Sequence[str]) -> Iterator[tuple[int, Sequence[str] | BadCell]]:
    """The rows that hold data, each as wide as the header: no empty rows, and no repeats of the header."""
    width, first = len(header), header[0]
    for line, cells in rows:
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                yield line, BadCell(f"it has {len(cells)} cells and the header has {width}; is a separator unquoted?")
                continue
            if len(cells) == 1 and cells[0].startswith("```"):  # pasted with its code fence
                continue
            cells = [*cells[:width], *[ABSENT] * (width - len(cells))]
        lead = cells[0].strip()
        if not lead and not any(map(str.strip, cells)):
            continue
        if lead.lstrip("\ufeff") == first and list(map(key, cells)) == list(
            map(key, header)
        ):  # files joined end to end
            continue
        yield line, cells


def trimmed(header: Iterable[str]) -> list[str]:
    """A header without padding, and without the unnamed columns at its end."""
    names = [name.strip() for name in header]
    while len(names) > 1 and not names[-1]:
        names.pop()
    return names
