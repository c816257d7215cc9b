"""Write tables: CSV and TSV that are safe to open in a spreadsheet, JSON Lines and Parquet."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from relprof.errors import InputError
from relprof.extras import require
from relprof.files import replacing
from relprof.formats.cells import guarded, split_names, to_cell

Rows = Iterable[Mapping[str, Any]]

FORMATS = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}
BATCH = 20_000


def write_table(
    path: str | os.PathLike[str],
    rows: Rows,
    columns: Sequence[str] | Mapping[str, type] | None = None,
    format: str | None = None,
) -> int:
    """Write rows to a file, whole or not at all. Returns how many were written.

    Args:
        path: The file. Its name ends in .csv, .tsv, .jsonl or .parquet, unless `format` is given.
        rows: An iterable of dicts.
        columns: The names to write, by default the first row's keys. If the first rows do not show Parquet every
            column's type, give a mapping from each name to str, int, float, bool, datetime or list (of strings).
        format: "csv", "tsv", "jsonl" or "parquet".

    Example:
        >>> from relprof.formats import write_table
        >>> write_table("mine.csv", [{"item": "62", "rating": 5}, {"item": "3", "rating": 2}])
        2
    """
    format = format or FORMATS.get(Path(path).suffix.lower(), "")
    if format not in FORMATS.values():
        raise InputError(f"Cannot tell which format to write {path} in. End its name in {', '.join(FORMATS)}.")
    with replacing(path) as draft:
        if format == "parquet":
            return _write_parquet(draft, rows, columns)
        # Without a byte-order mark, Excel misreads every accent.
        with draft.open("w", encoding="utf-8" if format == "jsonl" else "utf-8-sig", newline="") as stream:
            return write_text(stream, rows, columns, format)


def write_text(stream: IO[str], rows: Rows, columns: Iterable[str] | None = None, format: str = "csv") -> int:
    """Write rows to an open stream as "csv", "tsv" or "jsonl". Returns how many were written."""
    names, rows = _with_names(rows, columns)
    count = 0
    if format == "jsonl":
        for count, row in enumerate(rows, 1):  # noqa: B007
            record = {name: _json_value(row.get(name)) for name in names}
            stream.write(json.dumps(record, ensure_ascii=False, default=_plain) + "\n")
        return count
    # A spreadsheet that splits at semicolons would find new cells in unquoted text.
    writer = csv.writer(stream, delimiter="\t" if format == "tsv" else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(spreadsheet_cell, names))
    for count, row in enumerate(rows, 1):  # noqa: B007
        writer.writerow([spreadsheet_cell(row.get(name)) for name in names])
    return count


def spreadsheet_cell(value: Any) -> str | float:
    """A value as a cell that no spreadsheet evaluates, and that our readers turn back into the value."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
    return guarded(_joined(list(map(_text, value))) if isinstance(value, list | tuple) else _text(value))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else to_cell(value)


def _joined(parts: list[str]) -> str:
    text = "|".join(parts)
    if split_names(guarded(text), "names") == split_names(guarded(text), "tags") == tuple(parts):
        return text
    return json.dumps(parts, ensure_ascii=False)


def _json_value(value: Any) -> Any:
    return None if isinstance(value, float) and not abs(value) < float("inf") else value


def _plain(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else value.tolist() if hasattr(value, "tolist") else str(value)


def _with_names(rows: Rows, columns: Iterable[str] | None) -> tuple[list[str], Iterator[Mapping[str, Any]]]:
    rest = iter(rows)
    first = list(islice(rest, 1))
    return list(columns if columns is not None else first[0] if first else ()), chain(first, rest)


def _write_parquet(path: Path, rows: Rows, columns: Sequence[str] | Mapping[str, type] | None) -> int:
    require("parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrow_types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        datetime: pa.timestamp("us", "UTC"),
        list: pa.list_(pa.string()),
    }

    def type_of(name: str) -> Any:
        if isinstance(columns, Mapping):
            return arrow_types[columns[name]]
        seen = pa.array([row.get(name) for row in batch]).type
        return {pa.null(): arrow_types[str], pa.list_(pa.null()): arrow_types[list]}.get(seen, seen)

    names, rest = _with_names(rows, columns)
    batch = list(islice(rest, BATCH))
    schema = pa.schema([(name, type_of(name)) for name in names])
    count = 0
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while batch:
            # Casting refuses to lose anything, where building with the schema would cut 4.5 down to 4.
            writer.write_table(pa.table({name: [row.get(name) for row in batch] for name in names}).cast(schema))
            count += len(batch)
            batch = list(islice(rest, BATCH))
    return count
