"""JSON Lines and JSON arrays: one object a row."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from relprof.errors import InputError
from relprof.formats import limits
from relprof.formats.cells import BadCell
from relprof.formats.table import Table
from relprof.formats.text import TextFile
from relprof.formats.typed import from_records

NOT_JSON = ("```", "//", "#")  # lines that people leave around their data


def read_json(file: TextFile) -> Table | None:
    """None if the file is not JSON."""
    start = re.sub(r"\A(\s*(```|//|#).*)*\s*", "", file.head)
    if start.startswith("{"):
        table = from_records(str(file.path), "JSON Lines", partial(_json_lines, file), "line")
        table.length = file.length
    elif re.match(r"\[\s*[{\]]", start):
        records = _json_array(file)
        table = from_records(str(file.path), "JSON", lambda: enumerate(records, 1), "record")
    else:
        return None
    table.encoding = file.encoding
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
