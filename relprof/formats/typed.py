"""Tables whose cells have types: DataFrames, Parquet files, workbooks and lists of dicts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import repeat
from pathlib import Path
from typing import Any

from relprof.errors import InputError
from relprof.extras import require
from relprof.formats import limits
from relprof.formats.cells import BadCell, to_cell
from relprof.formats.columns import is_custom, key
from relprof.formats.table import Table

BATCH = 10_000


def from_frame(frame: Any) -> Table:
    """A narwhals DataFrame or LazyFrame."""
    import narwhals as nw

    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if getattr(nw.maybe_get_index(frame), "names", [None])[0] not in (None, *frame.columns):
        frame = nw.from_native(frame.to_native().reset_index())  # a named pandas index is a column, usually the id

    def batches(names: list[str]) -> Iterator[Mapping[str, list[Any]]]:
        for start in range(0, len(frame), BATCH):
            part = frame[start : start + BATCH]
            yield {name: part.get_column(name).to_list() for name in names}

    return _from_batches("The DataFrame", "DataFrame", frame.columns, len(frame), batches)


def read_parquet(path: Path) -> Table:
    require("parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    def batches(names: list[str]) -> Iterator[Mapping[str, list[Any]]]:
        try:
            with pq.ParquetFile(path, pre_buffer=False, buffer_size=2**20) as file:
                for batch in file.iter_batches(BATCH, columns=names):
                    yield batch.to_pydict()
        except (pa.ArrowException, OSError, OverflowError) as error:
            raise InputError(f"{path} is a damaged Parquet file: {error}") from None

    try:
        metadata = pq.read_metadata(path)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is a damaged Parquet file: {error}") from None
    if (
        sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        > limits.MAX_FILE_BYTES
    ):
        raise limits.too_big(path, limits.MAX_FILE_BYTES)
    return _from_batches(str(path), "Parquet", metadata.schema.to_arrow_schema().names, metadata.num_rows, batches)


def _from_batches(
    name: str,
    format: str,
    columns: list[str],
    length: int,
    batches: Callable[[list[str]], Iterable[Mapping[str, list[Any]]]],
) -> Table:
    def read(wanted: Set[int]) -> Iterator[tuple[int, Sequence[str]]]:
        done = 0
        for batch in batches([columns[place] for place in wanted]):
            cells = [map(to_cell, batch[column]) if column in batch else repeat("") for column in columns]
            for done, row in enumerate(zip(*cells, strict=False), done + 1):  # noqa: B020
                if any(row):
                    yield done, row

    return Table(name, format, [str(column).strip() for column in columns], read, "row", length=length)


def from_records(name: str, format: str, records: Callable[[], Iterable[tuple[int, Any]]], unit: str) -> Table:
    """Numbered dicts. Any of them may leave keys out, so a first pass collects the header."""
    spellings: dict[Any, int] = {}  # "Title" in one record and "title" in the next are one column
    places: dict[tuple[str, bool], int] = {}
    header: list[str] = []
    first_bad = None
    for line, record in records():
        if not isinstance(record, dict | Mapping):
            first_bad = first_bad or f"{name}, {unit} {line}: {_fault(record)}."
        elif not record.keys() <= spellings.keys():
            for spelling in record:
                spellings[spelling] = places.setdefault((key(str(spelling)), is_custom(str(spelling))), len(header))
                if len(places) > len(header):
                    header.append(str(spelling).strip())
            if len(spellings) > limits.MAX_COLUMNS:
                raise InputError(f"{name} has more than the limit of {limits.MAX_COLUMNS:,} columns.")
    if not header:
        raise InputError(first_bad or f"{name} is empty.")

    def read(wanted: Set[int]) -> Iterator[tuple[int, Sequence[str] | BadCell]]:
        columns = [(spelling, place) for spelling, place in spellings.items() if place in wanted]
        for line, record in records():
            if not isinstance(record, dict | Mapping):
                yield line, _fault(record)
                continue
            cells = [""] * len(header)
            try:
                for spelling, place in columns:
                    if cell := to_cell(record.get(spelling)):
                        if cells[place] and cells[place] != cell:
                            raise BadCell(f"it has two values for {header[place]!r}")
                        cells[place] = cell
            except BadCell as cause:
                yield line, cause
            except RecursionError:
                yield line, BadCell("a value is nested too deeply")
            else:
                if any(cells):
                    yield line, cells

    return Table(name, format, header, read, unit)


def _fault(record: object) -> BadCell:
    return record if isinstance(record, BadCell) else BadCell("it does not map column names to values")
