"""Spreadsheet workbooks: xlsx, and also xls and ods, which the same library reads."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import islice
from pathlib import Path
from typing import Any

from relprof.errors import InputError, suggest
from relprof.formats import limits
from relprof.formats.cells import to_cell
from relprof.formats.table import Row, Table, below_header, check_header, header_score, trimmed


def read_workbook(path: Path, known: Set[str], fits: Callable[[Sequence[str]], bool], sheet: str | None) -> Table:
    """The sheet that is named, else the one visible sheet whose header fits."""
    import python_calamine as calamine

    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        with path.open("rb") as stream:  # by content: given a path, the library goes by the file's extension
            book = calamine.CalamineWorkbook.from_filelike(stream)
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"{path} has no sheet {sheet!r}.{suggest(sheet, book.sheet_names)}")
        visible = [each.name for each in book.sheets_metadata if each.visible == calamine.SheetVisibleEnum.Visible]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False)
            for name in (visible if sheet is None else [sheet])
        }
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a workbook that can be read ({error}). Unpack it if it is a zip.") from None
    tables = {name: _table(f"{path}, sheet {name!r}", cells, known) for name, cells in sheets.items() if cells.height}
    if not tables:
        raise InputError(f"{path} is empty.")
    fitting = [name for name, table in tables.items() if fits(table.header)]
    if len(fitting) > 1:
        raise InputError(f"{path} has several sheets that fit: {', '.join(map(repr, fitting))}. Pick one with --sheet.")
    table = tables[next(iter(fitting or tables))]
    check_header(table.name, table.header, known)
    return table


def _check_size(path: Path) -> None:
    """A sheet is loaded as a full grid, so one stray cell far from the data can take all the memory there is."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_LOADED_BYTES:
            raise limits.too_big(path, limits.MAX_LOADED_BYTES)
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            height = width = 0
            with archive.open(name) as xml:
                while chunk := xml.read(2**24):
                    filled = re.findall(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*[^/<>]?(?<!/)>', chunk)
                    height = max(height, int(filled[-1][1]) if filled else 0)
                    width = max([width, *map(_column_number, {letters for letters, _ in filled})])
            if height * width > limits.MAX_SHEET_CELLS:
                raise InputError(
                    f"{path} has a sheet of {height:,} rows by {width:,} columns, over the limit of "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the data, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _table(name: str, sheet: Any, known: Set[str]) -> Table:
    from python_calamine import CellError

    def text(cell: Any) -> str:
        return cell if isinstance(cell, str) else cell.value if isinstance(cell, CellError) else to_cell(cell)

    def rows() -> Iterator[Row]:
        for number, row in enumerate(sheet.iter_rows(preserve_errors=True), 1):
            yield number, list(map(text, row))

    top = islice((row for row in rows() if any(row[1])), limits.HEADER_ROWS)
    header_row, cells = max(top, key=lambda row: header_score(row[1], known), default=(0, [""]))
    header = trimmed(cells)

    def data() -> Iterator[Row]:  # a note beside the table is no part of it
        return ((number, row[: len(header)]) for number, row in islice(rows(), header_row, None))

    return Table(name, "Excel", header, lambda wanted: below_header(data(), header), "row", length=sheet.total_height)
