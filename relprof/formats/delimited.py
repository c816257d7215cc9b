"""CSV with any common separator, and the layouts that have no header."""

import csv
import io
import re
from collections.abc import Iterator, Sequence, Set
from functools import partial
from itertools import chain, compress, islice, tee

from relprof.errors import InputError
from relprof.formats import limits
from relprof.formats.cells import BadCell, ListCell
from relprof.formats.sites import SITES, Site, recognise
from relprof.formats.table import ABSENT, Row, Table, below_header, check_header, header_score, trimmed
from relprof.formats.text import TextFile

SEPARATORS = ",\t;|"

_UNDECODED = re.compile("[\udc80-\udcff]")
_MEND = "Retype that cell or, if the file is not UTF-8, give its encoding with --encoding"

Rows = Iterator[tuple[int, Sequence[str] | BadCell]]


def read_delimited(file: TextFile, known: Set[str], encoding: str | None) -> Table:
    """The header is the line, and the separator the character, that give the most column names that we know."""
    lines = enumerate(io.StringIO(file.head, newline=""), 1)
    top = dict(islice(((n, line) for n, line in lines if line.strip(SEPARATORS + " \r\n")), limits.HEADER_ROWS))
    if not top:
        raise InputError(f"{file.path} is empty.")
    for layout in SITES:
        if layout.line and re.fullmatch(layout.line, next(iter(top.values())).strip()):
            return _read_layout(file, layout)
    candidates = [
        (header_score(cells, known), -number, len(cells), separator, cells)
        for number, line in top.items()
        for separator in SEPARATORS
        for written in csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)
        for cells in [_unwrapped(written, separator)]
    ]
    score, line, _, separator, cells = max(candidates, key=lambda candidate: candidate[:3])
    if not score and "\0" in file.head:
        raise InputError(f"{file.path} is not a table. relprof reads CSV, TSV, JSON Lines, Parquet and Excel files.")
    header, header_line = trimmed(cells), -line
    check_header(str(file.path), header, known)
    site = recognise(header)
    is_raw = site is not None and site.raw and separator == "\t" and '"' not in top[header_line]
    is_lenient = file.has_stray_bytes or (is_raw and not file.encoding.startswith("utf-16"))
    if is_lenient:
        file = TextFile(file.path, encoding or "utf-8", "surrogateescape")

    def read(wanted: Set[int]) -> Rows:
        rows = _unquoted_rows(file, header_line) if is_raw else _quoted_rows(file, separator, header_line, len(header))
        return _decoded(below_header(rows, header), wanted, header) if is_lenient else below_header(rows, header)

    table = Table(
        str(file.path), "TSV" if separator == "\t" else "CSV", header, read, "line", file.encoding, file.length
    )
    if table.format == "CSV":
        _check_width(table)
    return table


def _check_width(table: Table) -> None:
    """Some rows may leave out their last, empty cells. If all are short, any column may be the missing one."""
    short = None
    for line, cells in table.read(set()):
        if isinstance(cells, BadCell) or cells[-1] is not ABSENT:
            return
        short = short or (line, sum(cell is not ABSENT for cell in cells))
    if short:
        raise InputError(
            f"{table.name} has rows that are all shorter than its header: line {short[0]} fills {short[1]} of "
            f"{len(table.header)} columns. Take the name of the column that they lack out of the header."
        )


def _read_layout(file: TextFile, site: Site) -> Table:
    pattern = re.compile(site.line)
    header = list(pattern.groupindex)

    def read(wanted: Set[int]) -> Rows:
        for number, line in enumerate(map(str.strip, file.lines()), 1):
            if found := pattern.fullmatch(line):
                *cells, last = found.groups()
                flagged = compress(site.flags, map(int, last[1::2]))
                yield number, [*cells, ListCell(flagged) if site.flags else last]
            elif line:
                yield number, BadCell(f"it is not in {site.name}' layout of {', '.join(header)}, as the first line is")

    return Table(str(file.path), "CSV", header, read, "line", file.encoding, file.length, site)


def _unwrapped(cells: list[str], separator: str, width: int | None = None) -> list[str]:
    """A spreadsheet that expected another separator saves a whole row as one quoted cell."""
    if len(cells) != 1 or separator not in cells[0] or "\n" in cells[0] or "\r" in cells[0]:
        return cells
    inner = next(csv.reader(cells, delimiter=separator, skipinitialspace=True))
    return inner if width in (None, len(inner)) else cells


def _unquoted_rows(file: TextFile, header_line: int) -> Iterator[Row]:
    for number, line in islice(enumerate(file.lines(), 1), header_line, None):
        yield number, line.rstrip("\r\n").split("\t")


def _decoded(rows: Rows, wanted: Set[int], header: Sequence[str]) -> Rows:
    """Bytes that are no text matter only in the columns that are read."""
    for line, cells in rows:
        broken = [] if isinstance(cells, BadCell) else [header[n] for n in wanted if _UNDECODED.search(cells[n])]
        yield line, BadCell(f"its {broken[0]!r} cannot be decoded. {_MEND}") if broken else cells


def _quoted_rows(file: TextFile, separator: str, header_line: int, width: int) -> Iterator[Row]:
    """A stray quote would swallow the rows after it without a word, so a row of several lines is checked strictly."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARS + 1))
    # Book-Crossing and MySQL write \" for a quote. In standard CSV, \" is followed by a quote or the end of a cell.
    backslashed = re.search(rf'[^\\]\\"[^"{separator}\s]', file.head) and not re.search(r'\\""\w', file.head)
    padding = re.compile(rf'" +(?=[{separator}\r\n]|$)')
    lines: Iterator[str] = islice(file.lines(), header_line, None)
    if backslashed:
        lines = (text.replace('\\"', '""') for text in lines)
    # The last, empty line gives a quote that is still open at the end of the file a second line.
    lines, unparsed = tee(chain(lines, [""]))
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader, first, done = parse(lines), header_line + 1, 0
    try:
        for cells in reader:
            if (span := reader.line_num - done) == 1:
                next(unparsed)
            else:
                next(parse([padding.sub('"', text) for text in islice(unparsed, span)], strict=True))
            yield first + done, cells if len(cells) == width else _unwrapped(cells, separator, width)
            done += span
    except csv.Error as error:
        cause = "a quote is opened and not closed"
        if "limit" in str(error):
            cause = f"a cell is over the limit of {limits.MAX_CELL_CHARS:,} characters, or {cause}"
        raise InputError(f"{file.path}, line {first + done}: {cause}.") from None
