"""Open any source as a Table. A file's format is told from its content, since names are often wrong."""

import os
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

from relprof.errors import InputError
from relprof.formats.table import Table
from relprof.formats.text import read_text
from relprof.formats.typed import from_frame, from_records


def open_table(source: Any, known: Set[str], encoding: str | None = None, sheet: str | None = None) -> Table:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        return read_text(path, known, encoding)
    if not isinstance(source, list | tuple):
        import narwhals as nw

        frame = nw.from_native(source, pass_through=True)
        if isinstance(frame, nw.DataFrame | nw.LazyFrame):
            return from_frame(frame)
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes):
        raise InputError(f"Expected a path, a DataFrame or a list of dicts, not {type(source).__name__}.")
    rows = list(source) if iter(source) is source else source
    return from_records("The list", "list", lambda: enumerate(rows, 1), "row")
