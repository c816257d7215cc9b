"""The sizes past which a file is refused. docs/files.md states them."""

from relprof.errors import InputError

MAX_FILE_BYTES = 16 * 2**30  # for files that are streamed, before and after decompression
MAX_LOADED_BYTES = 2**30  # for workbooks and JSON arrays, which are loaded whole
MAX_CELL_CHARS = 1_000_000
MAX_LINE_CHARS = 4 * MAX_CELL_CHARS
MAX_ID_CHARS = 200
MAX_COLUMNS = 10_000
MAX_SHEET_CELLS = 50_000_000
HEADER_ROWS = 50  # how far down the header may be


def too_big(file: object, limit: int) -> InputError:
    return InputError(f"{file} holds more than the limit of {limit / 2**30:g} GiB. Split it into smaller CSV files.")
