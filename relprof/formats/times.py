"""Dates and times as people write them, read as seconds since 1970. One without a zone is taken as UTC."""

import re
import warnings
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property, lru_cache

from relprof.errors import InputError
from relprof.formats.cells import BadCell, clean, is_missing, shown

ORDERS = ("dmy", "mdy", "ymd")
DAY = 86_400
SERIAL_OF_1970 = 25_569  # spreadsheets count days from the end of 1899

_NUMBER = re.compile(r"\d{1,19}([.,]\d+)?([eE]\+?[01]?\d)?")
_SHORT_DATE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_UNSET = datetime(1, 1, 1)


class AmbiguousDate(Exception):
    """A date that reads two ways. Unlike a bad cell it is never skipped, since an option settles it."""


class Clock:
    """Reads one file's dates. What a single date leaves open, such as 01/02/2024, the file's other dates decide."""

    def __init__(self, all_dates: Callable[[], Iterable[str]], order: str | None = None) -> None:
        if order not in (None, *ORDERS):
            raise InputError(f"The order of dates must be {', '.join(ORDERS[:-1])} or {ORDERS[-1]}, not {order!r}.")
        self._all_dates = all_dates
        self._given_order = order
        self.seconds = lru_cache(maxsize=2**14)(self._seconds)

    def _seconds(self, cell: str) -> float | None:
        if len(cell) == 10 and cell.isdecimal():  # a Unix time: the usual case in big files, and never the same twice
            return float(cell)
        text = clean(cell)
        try:
            if _NUMBER.fullmatch(text):
                return self._from_number(float(text.replace(",", ".")))
            if is_missing(text) or text.startswith(("0000-", "0001-", "0101-")):  # programs' ways to say no date
                return None
            return _timestamp(self._from_words(text))
        except (ValueError, OverflowError):
            raise BadCell(f"{shown(text)} is not a date") from None

    def _from_words(self, text: str) -> datetime:
        try:
            return datetime.fromisoformat(text.replace("/", "-"))
        except ValueError:
            if len(text) > 80:
                raise
        from dateutil import parser

        order = self._order_of(text)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a zone's name, such as PST, is not understood and counts as UTC
            moment = parser.parse(text, default=_UNSET, dayfirst=order == "dmy", yearfirst=order == "ymd")
        if moment.year == _UNSET.year:
            raise ValueError("no year")
        return moment

    def _order_of(self, text: str) -> str | None:
        if not (date := _SHORT_DATE.search(text)) or re.match(r"\d{4}", text):
            return None
        if self._given_order and int(date[1 if self._given_order == "mdy" else 3]) > 12:
            raise ValueError("no such month")  # dateutil would swap it with the day
        if order := self._given_order or _evident_order(date) or self._usual_order:
            return order
        if int(date[1]) == int(date[3]):
            return "dmy"
        raise AmbiguousDate(
            f"{shown(text)} could have the day or the month first, and the other dates do not settle it. "
            "Say which with --dates dmy or --dates mdy"
        )

    @cached_property
    def _usual_order(self) -> str | None:
        dates = (_SHORT_DATE.match(clean(cell)) for cell in self._all_dates())
        orders = {_evident_order(date) for date in dates if date} - {None}
        return orders.pop() if len(orders) == 1 else None

    def _from_number(self, number: float) -> float | None:
        if 1900e10 <= number <= 2200e10:
            return _timestamp(datetime.strptime(str(int(number)), "%Y%m%d%H%M%S"))
        if number >= 1e8:
            while number >= 1e11:  # milli-, micro- or nanoseconds
                number /= 1000
            return number
        low, high = self._small_numbers
        if not number:
            return None
        if low >= 1900 and high <= 2200:
            return _timestamp(datetime(int(number), 1, 1))
        if low >= 10_000 and high <= 80_000:
            return round((number - SERIAL_OF_1970) * DAY, 0)
        if low >= 1900_01_01 and high <= 2200_12_31:
            return _timestamp(datetime.strptime(str(int(number)), "%Y%m%d"))
        return number  # a counter: only the order matters

    @cached_property
    def _small_numbers(self) -> tuple[float, float]:
        """The range of the numbers that are too small for Unix times, which tells years from serial days."""
        numbers = (float(text.replace(",", ".")) for text in map(clean, self._all_dates()) if _NUMBER.fullmatch(text))
        small = {number for number in numbers if 0 < number < 1e8}
        return min(small, default=0), max(small, default=0)


def _evident_order(date: re.Match[str]) -> str | None:
    if int(date[3]) > 12:
        return "mdy"
    return "dmy" if int(date[1]) > 12 or date[2] == "." else None


def _timestamp(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
