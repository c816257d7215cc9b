from datetime import UTC, datetime

import pytest

from relprof.errors import InputError
from relprof.formats import read_ratings


def times(*dates, **options):
    rows = [{"user": "ann", "item": number, "rating": 5, "date": date} for number, date in enumerate(dates)]
    found = (row.time for row in read_ratings(rows, **options))
    return [time and f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M}" for time in found]


@pytest.mark.parametrize(
    "date",
    [
        *(
            "2024-01-31 10:00 GMT-0800",
            "31 Jan 2024 20:00 UTC+2",
            "31 Jan 2024 23:30 GMT+05:30",
            "31/01/2024 18:00 GMT",
        ),
        *("Wed Jan 31 2024 10:00:00 GMT-0800 (Pacific Standard Time)", "Wed, 31 Jan 2024 10:00:00 -0800"),
        *("2024-01-31 10:00 PST", "1/31/2024 1:00 PM EST", "31.01.2024 19:00 CET", "2024-01-31T10:00−08:00"),
        *(202401311800, "20240131180000", "20240131T180000Z", 45322.75, 1706724000),
    ],
)
def test_spellings_of_a_moment(date):
    assert times(date) == ["2024-01-31 18:00"]


def test_numbers_of_several_kinds_in_one_column():
    days = ["2024-01-31", "2023-01-01", "2024-01-31", "2024-02-01", "2024-03-01"]
    assert times(20240131, 2023, 45322, 202402, "2024-03-01") == [f"{day} 00:00" for day in days]


@pytest.mark.parametrize("date", [31012024, 20241331, 20240100, 240131, 7])
def test_a_number_that_is_no_date_is_not_a_day_in_1970(date):
    with pytest.raises(InputError, match=f"row 2: '{date}' is not a date"):
        times(20240131, date)


def test_a_zone_with_several_meanings_is_named():
    with pytest.raises(InputError, match="time zone 'IST'"):
        times("2024-01-31 10:00 IST")


def test_the_order_of_day_month_and_year_is_not_guessed():
    assert times("01.02.2024", "01.31.2024")[0] == "2024-01-02 00:00"
    assert times("Fri 01/02/2024", "Tue 13/02/2024")[0] == "2024-02-01 00:00"
    with pytest.raises(InputError, match="day or the month first"):
        times("01 02 2024")
    with pytest.raises(InputError, match="day or the year first"):
        times("24-01-31", "24-01-59")
    assert times("24-01-31", dates="ymd") == ["2024-01-31 00:00"]


@pytest.mark.parametrize("date", ["0101-01-01T00:00:00+00:00", "0100-12-31T17:00:00-07:00", "0000-00-00", "[]", "0"])
def test_ways_to_say_no_date(date):
    assert times(date) == [None]
