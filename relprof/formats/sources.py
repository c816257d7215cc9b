"""Open any source as a Table. A file's format is told from its content, since names are often wrong."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

from relprof.errors import InputError, suggest
from relprof.formats import limits
from relprof.formats.delimited import read_delimited
from relprof.formats.json_records import read_json
from relprof.formats.table import Table
from relprof.formats.text import TextFile
from relprof.formats.typed import from_frame, from_records, read_parquet
from relprof.formats.workbooks import read_workbook


def open_table(
    source: Any, known: Set[str], fits: Callable[[Sequence[str]], bool], encoding: str | None, sheet: str | None
) -> Table:
    """`known` column names tell a header from the rows above it; `fits` picks among a workbook's sheets by header."""
    if not isinstance(source, str | os.PathLike):
        return _from_memory(source)
    if isinstance(source, str) and "\n" in source:
        raise InputError("Expected the path of a file, and got several lines of text. Save them to a file first.")
    path = Path(source).expanduser()
    try:
        start = _first_bytes(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if start.startswith(b"PAR1"):
        return read_parquet(path)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(path, known, fits, sheet)
    file = TextFile(path, encoding)
    return read_json(file) or read_delimited(file, known, encoding)


def _first_bytes(path: Path) -> bytes:
    if not path.exists():
        neighbours = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
        raise InputError(f"There is no file {path}.{suggest(path.name, neighbours)}")
    if not path.is_file():
        raise InputError(f"{path} is {'a folder' if path.is_dir() else 'a pipe or a device'}, not a file.")
    if path.stat().st_size > limits.MAX_FILE_BYTES:
        raise limits.too_big(path, limits.MAX_FILE_BYTES)
    with path.open("rb") as stream:
        return stream.read(4)


def _from_memory(source: Any) -> Table:
    if not isinstance(source, list | tuple):
        import narwhals as nw

        try:
            frame = nw.from_native(source, pass_through=True)
        except nw.exceptions.DuplicateError:
            raise InputError("The DataFrame has two columns of one name. Rename or remove one.") from None
        if isinstance(frame, nw.DataFrame | nw.LazyFrame):
            return from_frame(frame)
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes) or hasattr(source, "read"):
        raise InputError(f"Expected a path, a DataFrame or a list of dicts, not {type(source).__name__}.")
    rows = list(source) if iter(source) is source else source
    return from_records("The list", "list", lambda: enumerate(rows, 1), "row")
