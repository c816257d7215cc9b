"""Tables whose cells have types: DataFrames, Parquet files, workbooks and lists of dicts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import repeat
from typing import Any

from relprof.errors import InputError
from relprof.formats.cells import BadCell, to_cell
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

    return _from_batches("The DataFrame", "DataFrame", frame.columns, batches)


def _from_batches(
    name: str, format: str, columns: list[str], batches: Callable[[list[str]], Iterable[Mapping[str, list[Any]]]]
) -> Table:
    def read(wanted: Set[int]) -> Iterator[tuple[int, Sequence[str]]]:
        done = 0
        for batch in batches([columns[place] for place in wanted]):
            cells = [map(to_cell, batch[column]) if column in batch else repeat("") for column in columns]
            for done, row in enumerate(zip(*cells, strict=False), done + 1):  # noqa: B020
                if any(row):
                    yield done, row

    return Table(name, format, [str(column).strip() for column in columns], read, "row")


def from_records(name: str, format: str, records: Callable[[], Iterable[tuple[int, Any]]], unit: str) -> Table:
    """Numbered dicts. Any of them may leave keys out, so a first pass collects the header."""
    keys: dict[Any, None] = {}
    for _, record in records():
        if isinstance(record, Mapping) and not record.keys() <= keys.keys():
            keys.update(dict.fromkeys(record))
    if not keys:
        raise InputError(f"{name} has no rows: each must map column names to values.")
    columns = list(keys)

    def read(wanted: Set[int]) -> Iterator[tuple[int, Sequence[str] | BadCell]]:
        for line, record in records():
            if isinstance(record, Mapping):
                cells = [""] * len(columns)
                for place in wanted:
                    cells[place] = to_cell(record.get(columns[place]))
                if any(cells):
                    yield line, cells
            else:
                yield line, record if isinstance(record, BadCell) else BadCell("it does not map names to values")

    return Table(name, format, [str(column).strip() for column in columns], read, unit)
