"""Tables kept as text: CSV with any common separator, JSON Lines and JSON arrays. Any of them may be gzipped."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from relprof.errors import InputError
from relprof.formats import limits
from relprof.formats.cells import BadCell
from relprof.formats.table import Row, Table, below_header, header_score, trimmed

SEPARATORS = ",\t;|"


class TextFile:
    """A file's lines, as often as they are wanted, within the limits."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        with self._bytes() as stream:
            self.head = stream.read(2**20)
        self.encoding = encoding or "utf-8-sig"
        self.errors = "strict"

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as raw:
            zipped = raw.peek(2).startswith(b"\x1f\x8b")
            try:
                yield gzip.open(raw) if zipped else raw  # type: ignore[misc]
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(f"{self.path} is a damaged gzip file: {error}.") from None

    def first_lines(self) -> list[str]:
        return list(
            islice(io.StringIO(self.head.decode(self.encoding, "replace"), newline=""), 20 * limits.HEADER_ROWS)
        )

    def lines(self) -> Iterator[str]:
        with self._bytes() as raw, io.TextIOWrapper(raw, self.encoding, self.errors, newline="") as stream:
            size = 0
            for number, line in enumerate(iter(partial(stream.readline, limits.MAX_LINE_CHARS), ""), 1):
                size += len(line)
                if len(line) == limits.MAX_LINE_CHARS:
                    raise InputError(f"{self.path}, line {number}: over the limit of {len(line):,} characters a line.")
                yield line


def read_text(path: Path, known: Set[str], encoding: str | None) -> Table:
    file = TextFile(path, encoding)
    return _read_delimited(file, known)


def _read_delimited(file: TextFile, known: Set[str]) -> Table:
    top = [(number, line) for number, line in enumerate(file.first_lines(), 1) if line.strip(SEPARATORS + " \r\n")]
    if not top:
        raise InputError(f"{file.path} is empty.")
    candidates = [
        (header_score(cells, known), -number, len(cells), separator, cells)
        for number, line in top[: limits.HEADER_ROWS]
        for separator in SEPARATORS
        for cells in [next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))]
    ]
    _, above, _, separator, cells = max(candidates, key=lambda candidate: candidate[:3])
    header = trimmed(cells)

    def read(wanted: Set[int]) -> Iterator[tuple[int, Sequence[str] | BadCell]]:
        return below_header(_quoted_rows(file, separator, -above), header)

    return Table(str(file.path), "TSV" if separator == "\t" else "CSV", header, read)


def _quoted_rows(file: TextFile, separator: str, header_line: int) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARS))
    reader = csv.reader(islice(file.lines(), header_line, None), delimiter=separator, skipinitialspace=True)
    line = header_line + 1
    for cells in reader:
        yield line, cells
        line = header_line + reader.line_num + 1
