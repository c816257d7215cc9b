"""Dates and times as people write them, read as seconds since 1970. One without a zone is taken as UTC."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from relprof.errors import InputError
from relprof.formats.cells import NO_DATE, BadCell, clean, is_missing, shown

ORDERS = ("dmy", "mdy", "ymd")
DAY = 86_400
SERIAL_OF_1970 = 25_569  # spreadsheets count days from the end of 1899
# Hours east of UTC. The American names mean what they do in RFC 2822.
ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
ZONES |= {"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}

_LONGEST_DATE = 100
_FIRST_UNIX_TIME = 1e8  # in 1973. A lower number may be a year, a spreadsheet's day or a date such as 20240131
_NUMBER = re.compile(r"\d{1,19}([.,]\d+)?([eE]\+?[01]?\d)?")
_COMPACT = re.compile(r"(19|20)(\d\d){1,6}")  # 2024, 20240131, 202401311000
_NEW_YEAR = "YYYY0101000000"  # fills up a compact date
_SHORT_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_ISO_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d(?:T\d\d:[\d:.]+)?")
# dateutil reads GMT-0800 as POSIX does, eight hours east. JavaScript, which writes it, adds the zone's name.
_AROUND_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[-+]\d)|(?<=\d{4}) \([^()]*\)$")
_UNSET = datetime(1, 1, 1)
_YEAR_1, _YEAR_10000 = -62_135_596_800, 253_402_300_800


class AmbiguousDate(Exception):
    """A date that reads two ways. Unlike a bad cell it is never skipped, since an option settles it."""


class DateParser:
    """Reads one file's dates. What a single date leaves open, such as 01/02/2024, the file's other dates decide."""

    def __init__(self, all_dates: Callable[[], Iterable[str]], order: str | None = None) -> None:
        if order not in (None, *ORDERS):
            raise InputError(f"The order of dates must be {', '.join(ORDERS[:-1])} or {ORDERS[-1]}, not {order!r}.")
        self._all_dates = all_dates
        self._given_order = order
        self._future = time.time() + 366 * DAY
        self._cached = lru_cache(maxsize=2**14)(self._seconds)

    def read(self, cells: Sequence[str]) -> tuple[NDArray[np.float64], dict[int, BadCell | AmbiguousDate]]:
        """A column's seconds, with NaN where it has none, and by row what is wrong with the cells that are no dates."""
        is_whole = np.frombuffer(bytes(map(str.isdecimal, cells)), bool)
        seconds, errors = np.full(len(cells), np.nan), dict[int, BadCell | AmbiguousDate]()
        seconds[is_whole] = np.fromiter(map(float, compress(cells, is_whole.data)), float)
        is_unix = (seconds >= _FIRST_UNIX_TIME) & (seconds < self._future)
        for row in np.flatnonzero(~is_unix).tolist():
            try:
                seconds[row] = self._cached(cells[row])
            except (BadCell, AmbiguousDate) as error:
                errors[row] = error
        return seconds, errors

    def _seconds(self, cell: str) -> float | None:
        text = clean(cell).strip("[]").replace("−", "-")
        if len(dates := _ISO_DATE.findall(text)) > 1 or (dates and "|" in text):
            text = max(dates)  # the starts and ends of several readings
        try:
            if _NUMBER.fullmatch(text):
                return self._from_number(float(text.replace(",", ".")))
            return None if is_missing(text.strip("|;")) or NO_DATE.match(text) else self._from_words(text)
        except BadCell:
            raise
        except (ValueError, OverflowError):
            raise BadCell(f"{shown(text)} is not a date") from None

    def _from_words(self, text: str) -> float:
        with suppress(ValueError):
            return _timestamp(datetime.fromisoformat(text.replace("/", "-")))
        if len(text) > _LONGEST_DATE:
            raise ValueError("too long")
        from dateutil import parser

        order = self._order_of(text)
        moment = parser.parse(
            _AROUND_OFFSET.sub("", text),
            default=_UNSET,
            dayfirst=order == "dmy",
            yearfirst=order == "ymd",
            tzinfos=_offset,
        )
        if moment.year == _UNSET.year:
            raise ValueError("no year")
        if (
            not self._given_order
            and order == "dmy"
            and _timestamp(moment) > self._future
            and not re.search(r"\d{4}", text)
        ):
            raise AmbiguousDate(
                f"{shown(text)} could have the day or the year first. Say which with --dates dmy or --dates ymd"
            )
        return _timestamp(moment)

    def _order_of(self, text: str) -> str | None:
        if not (date := _SHORT_DATE.search(text)):
            return None
        if self._given_order and int(date[1 if self._given_order == "mdy" else 3]) > 12:
            raise ValueError("no such month")  # dateutil would swap it with the day
        if order := self._given_order or _evident_order(date) or self._usual_order:
            return order
        if int(date[1]) == int(date[3]) or date[2] == ".":
            return "dmy"
        raise AmbiguousDate(
            f"{shown(text)} could have the day or the month first, and the other dates do not settle it. "
            "Say which with --dates dmy or --dates mdy"
        )

    @cached_property
    def _usual_order(self) -> str | None:
        dates = (_SHORT_DATE.search(clean(cell)) for cell in self._all_dates())
        orders = {_evident_order(date) for date in dates if date} - {None}
        return orders.pop() if len(orders) == 1 else None

    def _from_number(self, number: float) -> float | None:
        if not number:
            return None
        if number < 1e7 and self._is_counter:
            return number
        if moment := compact_date(number):
            return moment.timestamp()
        if 10_000 <= number <= 80_000:
            return round((number - SERIAL_OF_1970) * DAY, 0)
        if number < _FIRST_UNIX_TIME:
            raise ValueError("neither a year, a serial day nor a Unix time")
        while number >= 1e11:  # milli-, micro- or nanoseconds
            number /= 1000
        return round(number, 6)  # as a datetime holds it

    @cached_property
    def _is_counter(self) -> bool:
        """Whether the column only numbers the rows in order: it holds nothing but numbers, and they start low."""
        cells = {text for text in map(clean, self._all_dates()) if not is_missing(text)}
        if not all(map(_NUMBER.fullmatch, cells)):
            return False
        numbers = [float(text.replace(",", ".")) for text in cells]
        return max(numbers) < 1e7 and any(0 < number < 1900 for number in numbers)


def compact_date(number: float) -> datetime | None:
    """The moment that a number such as 20240131 spells, if it spells one."""
    if number.is_integer() and _COMPACT.fullmatch(digits := f"{number:.0f}"):
        with suppress(ValueError):
            return datetime.strptime(digits + _NEW_YEAR[len(digits) :], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    return None


def _evident_order(date: re.Match[str]) -> str | None:
    return "mdy" if int(date[3]) > 12 else "dmy" if int(date[1]) > 12 else None


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone is None or seconds is not None:
        return seconds
    if zone not in ZONES:
        raise BadCell(
            f"the time zone {zone!r} is unknown or has several meanings; write it as an offset, such as +0530"
        )
    return ZONES[zone] * 3600


def _timestamp(moment: datetime) -> float:
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if not _YEAR_1 <= seconds < _YEAR_10000:
        raise OverflowError("no datetime holds it in UTC")
    return seconds
