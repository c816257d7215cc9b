"""What one cell can hold: an id, a number, an ISBN, a list of names, marked-up text."""

import ast
import html
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from math import isfinite
from typing import Any, Literal, Self

import regex

from relprof.formats.limits import MAX_CELL_CHARS, MAX_ID_CHARS

MISSING = frozenset({"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n", "<na>"})
NO_DATE = re.compile(r"0(000|001|10[01])-\d")  # as programs write it. Calibre's is 0101-01-01, moved by the time zone

_FORMULA = re.compile(r"['\s]*[-=+@＝＋－＠]|'*[\t\r]")
_SUFFIXES = r"jr|sr|ii|iii|iv|ph\.? ?d|m\.?d|esq|inc|ltd|llc|co"
_SUFFIX = re.compile(rf"({_SUFFIXES})\.?", re.IGNORECASE)
_COMMA_BETWEEN_NAMES = re.compile(rf",(?! ?(?:{_SUFFIXES})\.? ?(?:,|$))", re.IGNORECASE)
_PARTICLES = frozenset({"da", "de", "del", "della", "den", "der", "di", "dos", "du", "la", "le", "st.", "van", "von"})
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+[eE]\+\d+")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
_GROUPED_NUMBER = re.compile(r"\d{1,3}([, .'\u00a0\u202f]\d{3})+")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_DOTTED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([. \u00a0\u202f]\d{3})+,\d+")
_CURRENCY = re.compile(r"^[$€£¥₹]\s?|\s?[$€£¥₹]$")
_YES_OR_NO = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
_DECIMAL = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
# A spreadsheet takes an ISBN for a number, and groups its digits or gives it an exponent.
_AROUND_ISBN = re.compile(r"^isbn(-?1[03])?:?|\.0$|[-\s\[\]'.,]|(?<=\d{12})e\+?12$", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_MANY_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")
_ENTITY = re.compile(r"&#?\w{2,8};")


class BadCell(ValueError):
    """Why a row cannot be used. The reader that catches it adds the file and the line."""


class ListCell(str):
    """The text of a cell that was a real list (in JSON, Parquet or a DataFrame), so its parts need no guessing."""

    parts: tuple[str, ...]

    def __new__(cls, parts: Iterable[str]) -> Self:
        parts = tuple(filter(None, parts))
        cell = super().__new__(cls, "; ".join(parts))
        cell.parts = parts
        return cell


def to_cell(value: Any) -> str:
    """A typed value as the text that a CSV file would hold."""
    if type(value) is str:
        return guarded(value) if value.startswith(("'", "=")) else value
    if type(value) is int:
        return str(value)
    if value is None:
        return ""
    if isinstance(value, float | Decimal):
        number = float(value)
        return "" if number != number else str(int(number)) if number.is_integer() else repr(number)
    if isinstance(value, date):
        return "" if value != value else value.isoformat()  # pandas' NaT
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping):
        return to_cell(value["name"]) if "name" in value else ListCell(map(to_cell, value.values()))
    if isinstance(value, set | frozenset):
        return ListCell(sorted(map(to_cell, value)))
    if isinstance(value, list | tuple):
        return ListCell(map(to_cell, value))
    if hasattr(value, "tolist"):
        return to_cell(value.tolist())
    return "" if type(value).__name__ == "NAType" else str(value)


def clean(cell: str) -> str:
    """A cell without padding, control characters, or the two wrappings that keep a spreadsheet from evaluating it."""
    if not cell.isprintable() and _CONTROL.search(cell):
        cell = _CONTROL.sub("", _COLOUR_CODE.sub("", cell))
    text = normalized("NFC", cell.strip())
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:
        return text[2:-1]
    if text.startswith("'") and _starts_formula(text):
        return text[1:]
    return text


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Unicode's normal form. It takes quadratic time in the accents on one letter, so those past 30 are dropped."""
    if len(text) > 1000 and not text.isascii():
        text = _MANY_MARKS.sub(r"\1", text)
    return unicodedata.normalize(form, text)


def guarded(text: str) -> str:
    """Text that a spreadsheet will not evaluate, and that `clean` turns back."""
    return f"'{text}" if _starts_formula(text) else text


def _starts_formula(text: str) -> bool:
    """Whether the text needs a guarding apostrophe. Guards are looked past, so that adding one can be undone."""
    return _FORMULA.match(text) is not None


def shown(text: str) -> str:
    """A cell for a message: quoted, escaped and short."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def is_missing(text: str) -> bool:
    return len(text) < 5 and text.lower() in MISSING


def check_size(cells: Iterable[str]) -> None:
    if max(map(len, cells), default=0) > MAX_CELL_CHARS:
        raise BadCell(f"a cell is over the limit of {MAX_CELL_CHARS:,} characters")


def parse_id(cell: str) -> str:
    """An id as written, leading zeros included."""
    if len(cell) > MAX_ID_CHARS:
        raise BadCell(f"the id {shown(cell)} is over the limit of {MAX_ID_CHARS} characters")
    if cell.isascii() and cell.isalnum():
        return cell
    text = clean(cell)
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise BadCell(f"{text} is a spreadsheet's error, not an id")
    if _ROUNDED_NUMBER.fullmatch(text):
        raise BadCell(f"the id {text!r} was rounded by a spreadsheet; format that column as text and save it again")
    if text.endswith(".0") and text[:-2].isdecimal():  # pandas writes a column of integers with a gap this way
        return text[:-2]
    return text


def parse_whole(cell: str) -> int | None:
    """A whole number, or None for anything else."""
    if cell.isdecimal() and len(cell) <= 18:
        return int(cell)
    text = clean(cell).replace("−", "-")
    if _GROUPED_NUMBER.fullmatch(text):
        text = re.sub(r"\D", "", text)
    found = re.fullmatch(r"([-+]?\d{1,18})([.,]0+)?", text)
    return int(found[1]) if found else None


def parse_number(cell: str) -> int | float | None:
    """A finite number, or None for a missing one. A comma is decimal unless it parts groups of three digits."""
    text = clean(cell).replace("−", "-")
    if is_missing(text):
        return None
    digits = _CURRENCY.sub("", text)
    if _DOTTED_THOUSANDS.fullmatch(digits):
        digits = re.sub(r"[.\s]", "", digits)
    digits = digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else ".")
    if not _DECIMAL.fullmatch(digits) or not isfinite(number := float(digits)):
        raise BadCell(f"{shown(text)} is not a number")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def parse_yes_or_no(cell: str) -> bool | None:
    if is_missing(text := clean(cell)):
        return None
    if text.lower() not in _YES_OR_NO:
        raise BadCell(f"{shown(text)} is neither yes nor no")
    return _YES_OR_NO[text.lower()]


def parse_year(cell: str) -> int | None:
    """A year, given alone or as part of a date."""
    year = parse_whole(cell)
    if year is None and not NO_DATE.match(cell) and (found := re.search(r"(?<!\d)\d{4}(?!\d)", cell)):
        year = int(found[0])
    return year if year and abs(year) < 10_000 else None


def parse_isbn(cell: str) -> str | None:
    """The thirteen digits of an ISBN in either length, or None unless its check digit is right."""
    from stdnum import isbn

    text = cell if cell.isdecimal() else _AROUND_ISBN.sub("", clean(cell))
    if not 7 <= len(text) <= 13 or len(set(text)) == 1:
        return None
    try:
        return isbn.validate(text.zfill(10), convert=True)  # spreadsheets drop leading zeros
    except ValueError:
        return None


def one_line(cell: str) -> str:
    """A title or a name, with single spaces."""
    return " ".join(unescaped(clean(cell)).split())


def unescaped(text: str) -> str:
    """Text with its HTML entities resolved. Only whole ones are: "R&reg" is not markup."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def split_names(text: str, kind: str = "names", joint: str | None = None) -> tuple[str, ...]:
    """The distinct people (kind "names") or labels (kind "tags") in one cell, in order.

    `joint` is what stands between two people, where the format leaves no doubt of it.
    """
    parts = text.parts if isinstance(text, ListCell) else _written_list(text)
    parts = _split(one_line(text), kind, joint) if parts is None else (" ".join(clean(part).split()) for part in parts)
    return tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def _written_list(text: str) -> Iterable[str] | None:
    """The parts of a list that was saved as JSON or by Python."""
    if text.startswith(("['", '["', "[]")):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about stray backslashes
            return [to_cell(part) for part in ast.literal_eval(text)]
    return None


def _split(text: str, kind: str, joint: str | None) -> Iterable[str]:
    if is_missing(text) or text == "(no genres listed)":
        return ()
    if joint == ",":
        return _COMMA_BETWEEN_NAMES.split(text)
    separator = joint or ("|" if "|" in text else ";" if ";" in text else None)
    if kind == "tags":
        return text.split(separator or ",")
    if separator:
        return map(first_name_first, text.split(separator))
    for conjunction in (" & ", " and "):
        sides = text.split(conjunction)
        if len(sides) > 1 and all(len(side.split()) > 1 for side in sides):  # not "Simon & Schuster"
            return [name for side in sides for name in _split_at_commas(side)]
    return _split_at_commas(text)


def _split_at_commas(text: str) -> list[str]:
    """Tell "Ann Lee, Bo Ray" (two people) from "Lee, Ann" (one)."""
    if "," not in text:
        return [text]
    parts = list(filter(None, map(str.strip, _COMMA_BETWEEN_NAMES.split(text))))
    if len(parts) == 2:
        last, first = (part.partition(",")[0].split() for part in parts)
        if len(last) == 1 or len(first) == 1 or last[0].lower() in _PARTICLES or first[-1].endswith("."):
            return [first_name_first(text)]
    return parts


def first_name_first(name: str) -> str:
    """Write "Lee, Ann" as "Ann Lee". Other names stay as they are."""
    if "," not in name:
        return name
    parts = [part for part in map(str.strip, name.split(",")) if part]
    suffixes = [part for part in parts if _SUFFIX.fullmatch(part)]
    names = [part for part in parts if not _SUFFIX.fullmatch(part)]
    return " ".join([names[1], names[0], *suffixes]) if len(names) == 2 else name
