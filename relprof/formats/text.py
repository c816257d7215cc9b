"""Tables kept as text: CSV with any common separator, JSON Lines and JSON arrays. Any of them may be gzipped."""

import codecs
import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator, Set
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import IO, Any

from relprof.errors import InputError
from relprof.formats import limits
from relprof.formats.cells import BadCell
from relprof.formats.columns import LIBRARYTHING, recognise
from relprof.formats.table import Row, Table, below_header, header_score, trimmed
from relprof.formats.typed import from_records

SEPARATORS = ",\t;|"
# What spreadsheets save in. Each further candidate makes a short Western file likelier to be misread.
ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le cp1252 cp1250 cp1251 cp932 cp949 gb18030".split()  # noqa: SIM905
_PLAINLY_UTF8 = re.compile(rb"\xc3[\xa0-\xbc]|\xe2\x80[\x93-\xa6]|(\xd0[\xb0-\xbf]){2}")  # accents, quotes, Cyrillic
HEAD_BYTES = 2**20
BLOCK_CHARS = 2**16
NOT_JSON = ("```", "//", "#")  # lines that people leave around their data


class TextFile:
    """A file's lines, as often as they are wanted, within the limits."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        import chardet

        self.path = path
        self.errors = "strict"
        with self._bytes() as stream:
            head = self.first_bytes = stream.read(HEAD_BYTES)
        found = chardet.detect(head, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS, compat_names=False)["encoding"]
        self.encoding = encoding or ("utf-8" if found in (None, "ascii") else found)
        try:
            self.head = head.decode(self.encoding, "replace").lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise InputError(f"{encoding!r} is not a text encoding. Try utf-8, cp1252 or utf-16.") from None

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as raw:
            try:
                yield gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw  # type: ignore[misc]
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(f"{self.path} is a damaged gzip file: {error}.") from None

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(io.StringIO(block, newline="") for block in self.blocks())

    def blocks(self, longest_line: int = limits.MAX_LINE_CHARS) -> Iterator[str]:
        """The text in runs of whole lines, so that the limits are checked once a run and not once a line."""
        with self._bytes() as raw, io.TextIOWrapper(raw, self.encoding, self.errors, newline="") as stream:
            size = ended_lines = 0
            try:
                while block := stream.read(BLOCK_CHARS):
                    rest = stream.readline(longest_line)
                    if len(rest) == longest_line:
                        line = ended_lines + block.count("\n") + 1
                        raise InputError(f"{self.path}, line {line}: over the limit of {longest_line:,} characters.")
                    block = (block if size else block.lstrip("\ufeff")) + rest
                    size, ended_lines = size + len(block), ended_lines + block.count("\n")
                    if size > limits.MAX_FILE_BYTES:
                        raise limits.too_big(self.path, limits.MAX_FILE_BYTES)
                    yield block
            except UnicodeError:
                raise InputError(
                    f"{self.path}, line {self.undecodable_line(self.encoding)}: this is not {self.encoding} text. "
                    "Save the file as UTF-8, or give its encoding, such as --encoding cp1252."
                ) from None

    def undecodable_line(self, encoding: str) -> int:
        with self._bytes() as raw, io.TextIOWrapper(raw, encoding, "replace", newline="") as stream:
            lines = iter(partial(stream.readline, limits.MAX_LINE_CHARS), "")
            return next((number for number, line in enumerate(lines, 1) if "\ufffd" in line), 1)


def read_text(path: Path, known: Set[str], encoding: str | None) -> Table:
    file = TextFile(path, encoding)
    start = re.sub(r"\A(\s*(```|//|#).*)*\s*", "", file.head)
    if start.startswith("{"):
        table = from_records(str(path), "JSON Lines", partial(_json_lines, file), "line")
    elif re.match(r"\[\s*[{\]]", start):
        records = _json_array(file)
        table = from_records(str(path), "JSON", lambda: enumerate(records, 1), "record")
    else:
        table = _read_delimited(file, known)
    if encoding is None and file.encoding.startswith("cp125") and _PLAINLY_UTF8.search(file.first_bytes):
        raise InputError(
            f"{path}, line {file.undecodable_line('utf-8')} is not UTF-8, though other lines are. "
            "Mend that line, or give the file's encoding with --encoding."
        )
    if table.format != "JSON" and not path.name.endswith(".gz"):
        table.length = file.head.count("\n") * path.stat().st_size // len(file.first_bytes) or None
    table.encoding = codecs.lookup(file.encoding).name
    return table


def _json_lines(file: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(), 1):
        if line.isspace() or line.startswith(NOT_JSON):
            continue
        try:
            yield number, json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            yield number, BadCell(f"it is not one JSON object ({getattr(error, 'msg', 'too deep or too long')})")


def _json_array(file: TextFile) -> list[Any]:
    text = io.StringIO()
    for block in file.blocks(longest_line=limits.MAX_LOADED_BYTES):
        text.write(re.sub(rf"(?m)^({'|'.join(NOT_JSON)}).*", "", block))
        if text.tell() > limits.MAX_LOADED_BYTES:
            raise limits.too_big(file.path, limits.MAX_LOADED_BYTES)
    try:
        return json.loads(text.getvalue(), strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.path} is not valid JSON: {error}.") from None


def _read_delimited(file: TextFile, known: Set[str]) -> Table:
    """The header is the line, and the separator the character, that give the most column names that we know."""
    lines = enumerate(io.StringIO(file.head, newline=""), 1)
    top = list(islice(((n, line) for n, line in lines if line.strip(SEPARATORS + " \r\n")), limits.HEADER_ROWS))
    if not top:
        raise InputError(f"{file.path} is empty.")
    candidates = [
        (header_score(cells, known), -number, len(cells), separator, cells)
        for number, line in top
        for separator in SEPARATORS
        for cells in csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)
    ]
    score, line, _, separator, cells = max(candidates, key=lambda candidate: candidate[:3])
    if not score and "\0" in file.head:
        raise InputError(f"{file.path} is not a table. relprof reads CSV, TSV, JSON Lines, Parquet and Excel files.")
    header, header_line = trimmed(cells), -line
    rows = _quoted_rows
    if separator == "\t" and recognise(header) is LIBRARYTHING and '"' not in dict(top)[header_line]:
        rows = _unquoted_rows
        if not file.encoding.lower().startswith("utf-16"):  # it writes UTF-8, and cuts some characters in half
            file.encoding, file.errors = "utf-8", "replace"
    return Table(
        str(file.path),
        "TSV" if separator == "\t" else "CSV",
        header,
        lambda wanted: below_header(rows(file, separator, header_line), header),
    )


def _unquoted_rows(file: TextFile, separator: str, header_line: int) -> Iterator[Row]:
    for number, line in islice(enumerate(file.lines(), 1), header_line, None):
        yield number, line.rstrip("\r\n").split(separator)


def _quoted_rows(file: TextFile, separator: str, header_line: int) -> Iterator[Row]:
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
            yield first + done, cells
            done += span
    except csv.Error as error:
        cause = "a quote is opened and not closed"
        if "limit" in str(error):
            cause = f"a cell is over the limit of {limits.MAX_CELL_CHARS:,} characters, or {cause}"
        raise InputError(f"{file.path}, line {first + done}: {cause}.") from None
