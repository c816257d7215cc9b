from datetime import UTC, datetime

import pandas as pd
import pytest

from relprof.errors import InputError
from relprof.formats import ItemRef, parse_scale, read_ratings


def ratings(*values):
    return [{"user": "ann", "item": number, "rating": value} for number, value in enumerate(values)]


def dated(*dates):
    return [row | {"date": date} for row, date in zip(ratings(*[5] * len(dates)), dates, strict=True)]


def days(table):
    return [row.time and f"{datetime.fromtimestamp(row.time, UTC):%Y-%m-%d}" for row in table]


def test_a_plain_table(saved):
    table = read_ratings(saved("userId;movieId;rating;timestamp\n01;007;4,5;1600000000\n2;7;;\n"))
    assert (table.scale, table.scale_origin) == ((1, 5), "data")
    assert list(table) == [
        (2, "01", ItemRef("007"), 4.5, 1.6e9, (1, 5), ""),
        (3, "2", ItemRef("7"), None, None, (1, 5), ""),
    ]


def test_a_frame_with_times():
    frame = pd.DataFrame(dated("2021-03-04", None)).astype({"date": "datetime64[ns]"})
    assert days(read_ratings(frame)) == ["2021-03-04", None]


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        ([1, 3, 5], (1, 5)),
        ([4, 2], (1, 5)),
        ([0.5, 5], (0.5, 5)),
        ([2, 7, 10], (1, 10)),
        (["3/10", "4/10"], (1, 10)),
        ([0, 1], (0, 1)),
        ([True, True], (0, 1)),
        ([-1, 1], (-1, 1)),
    ],
)
def test_evident_scales(values, scale):
    assert read_ratings(ratings(*values)).scale == scale


@pytest.mark.parametrize("values", [[1, 2, 3], [0, 3, 5], [0, 9], [3, 7], [20, 95], [4] * 50, [4, 5] * 9 + [10]])
def test_doubtful_scales_are_asked_for(values):
    with pytest.raises(InputError, match=r"\(row \d+\).*in doubt.*--scale"):
        read_ratings(ratings(*values))


def test_zero_is_unrated_only_below_the_scale():
    assert [row.rating for row in read_ratings(ratings(0, 5), scale="1-5")] == [None, 5]
    assert [row.rating for row in read_ratings(ratings(0, 5), scale=(0, 5))] == [0, 5]


def test_spellings_of_a_rating():
    values = ["4", "4.0", " 4,0 ", "4/5", "4 stars", "4 out of 5", "★★★★☆", "４", "4e0"]
    assert [row.rating for row in read_ratings(ratings(*values), scale="1-5")] == [4] * len(values)


def test_scales_as_text():
    assert [parse_scale(text) for text in ("1-10", "0.5 to 5", "-1-1")] == [(1, 10), (0.5, 5), (-1, 1)]
    for bad in ("5", "5-1", "one-five", (1, float("inf")), (1, 2, 3), 5):
        with pytest.raises(InputError, match="not a scale"):
            parse_scale(bad)


def test_each_row_may_give_its_scale(saved):
    table = read_ratings(saved("user,item,rating,scale\nann,1,4,1-5\nbo,1,9,1-10\n"))
    assert [(row.rating, row.scale) for row in table] == [(4, (1, 5)), (9, (1, 10))]


def test_book_crossing(saved):
    text = '"User-ID";"ISBN";"Book-Rating"\n"1";"0306406152";"0"\n"1";"3";"4"\n'
    table = read_ratings(saved(text))
    assert (table.scale, table.scale_origin) == ((1, 10), "format")
    expected = [(ItemRef("0306406152", isbn="9780306406157"), None), (ItemRef("isbn:3"), 4)]
    assert [(row.item, row.rating) for row in table] == expected


def test_a_purchase_log_is_likes(saved):
    table = read_ratings(saved("id,customer_id,product_id,quantity,price\n1,ann,9,2,4.99\n"))
    assert (table.scale_origin, [(row.item.id, row.rating) for row in table]) == ("likes", [("9", 5)])


def test_ratings_under_a_strange_name_are_not_taken_for_likes(saved):
    path = saved("user,item,Bewertung\nann,1,1\nann,2,5\n")
    with pytest.raises(InputError, match="'Bewertung' may hold ratings"):
        read_ratings(path)
    assert [row.rating for row in read_ratings(path, columns={"rating": "Bewertung"})] == [1, 5]
    assert [row.rating for row in read_ratings(path, likes=True)] == [5, 5]


def test_a_catalogue_is_not_taken_for_purchases(saved):
    with pytest.raises(InputError, match="Import it as items"):
        read_ratings(saved("id,title,description\n1,Fog,A ferry.\n"), user="me")


def test_user_names_the_reader_or_picks_one(saved):
    with pytest.raises(InputError, match="--user"):
        read_ratings(saved("item,rating\n1,5\n"))
    assert [row.reader for row in read_ratings(saved("item,rating\n1,5\n"), user="me")] == ["me"]
    path = saved("user,item,rating\nanna,1,5\n35,2,2\n")
    assert [row.item.id for row in read_ratings(path, user=35)] == ["2"]
    with pytest.raises(InputError, match="Did you mean 'anna'"):
        list(read_ratings(path, user="ana"))


def test_bad_rows_are_named_or_listed(saved):
    path = saved(
        "user,item,rating,date\nann,1,5,\nann,2,6,\nann,3,good,\n,4,5,\nann,,5,\nann,6\nann,7,5,soon\nann,8,1,\n"
    )
    with pytest.raises(InputError, match=r"file\.csv, line 3: the rating '6' is outside the scale 1-5"):
        list(read_ratings(path, scale="1-5"))
    table = read_ratings(path, scale="1-5", skip_bad=True)
    assert [row.item.id for row in table] == ["1", "8"]
    causes = ["outside", "not a number", "reader", "no item", "ends before", "not a date"]
    assert [line for line, _ in table.skipped] == [3, 4, 5, 6, 7, 8]
    assert all(cause in row.cause for cause, row in zip(causes, table.skipped, strict=True))


@pytest.mark.parametrize(
    "date",
    [
        *("2021-01-31", "2021/01/31", "2021/1/31", "2021.01.31", "2021-01-31T10:00:00Z", "2021-02-01 01:00+02:00"),
        *("31/01/2021", "1/31/2021", "31/1/21", "31.01.2021", "1/31/2021 3:05 PM", "31 Jan 2021", "31-Jan-21"),
        *(
            "January 31, 2021",
            "Sun Jan 31 10:00:00 -0800 2021",
            "20210131",
            "20210131100000",
            44227,
            1612051200,
            1612051200000,
        ),
    ],
)
def test_spellings_of_a_date(date):
    assert days(read_ratings(dated(date))) == ["2021-01-31"]


def test_the_other_dates_or_the_option_settle_day_and_month():
    assert days(read_ratings(dated("01/02/2024", "13/02/2024")))[0] == "2024-02-01"
    assert days(read_ratings(dated("01/02/2024", "02/13/2024")))[0] == "2024-01-02"
    assert days(read_ratings(dated("01/02/2024"), dates="mdy")) == ["2024-01-02"]
    for dates in (["01/02/2024"], ["01/02/2024", "13/02/2024", "02/13/2024"]):
        with pytest.raises(InputError, match=r"row 1: '01/02/2024' could have the day or the month first.*--dates"):
            list(read_ratings(dated(*dates), skip_bad=True))


def test_a_date_against_the_given_order_is_bad():
    with pytest.raises(InputError, match="'02/13/2024' is not a date"):
        list(read_ratings(dated("02/13/2024"), dates="dmy"))


@pytest.mark.parametrize("date", ["9" * 400, "1e99", "2021-02-30", "March", "10:30"])
def test_what_is_no_date(date):
    with pytest.raises(InputError, match="is not a date"):
        list(read_ratings(dated(date)))


def test_a_counter_keeps_its_order():
    assert [row.time for row in read_ratings(dated(5, 2000, 45000))] == [5, 2000, 45000]


@pytest.mark.parametrize("scale", [None, "1-5"])
def test_faults_are_named_in_order_all_through_a_long_file(saved, scale):
    rows = [f"r{n % 7},{n},{1 + n % 5},{1_500_000_000 + n}" for n in range(5000)]
    faults = {10: "r0,10,x,", 11: "r0,11,4,,one,two", 2047: ",2047,4,", 2048: "r0,2048,4,soon", 4999: "r0,4999"}
    path = saved("\n".join(["user,item,rating,time", *(faults.get(n, row) for n, row in enumerate(rows))]))
    with pytest.raises(InputError, match="line 12: the rating 'x' is not a number"):
        list(read_ratings(path, scale=scale))
    table = read_ratings(path, scale=scale, skip_bad=True)
    for _ in range(2):
        found = [f"{row.reader},{row.item.id},{row.rating:.0f},{row.time:.0f}" for row in table]
        assert found == [row for n, row in enumerate(rows) if n not in faults]
        assert [row.line for row in table.skipped] == [n + 2 for n in faults]


def test_a_time_past_the_last_year_is_a_bad_row():
    with pytest.raises(InputError, match="row 1: '9999-12-31T23:00-05:00' is not a date"):
        list(read_ratings(dated("9999-12-31T23:00-05:00")))


def test_progress_can_stop_the_reading_that_finds_the_scale():
    def stop(stage, done, total):
        if done > 1000:
            raise TimeoutError(done)

    with pytest.raises(TimeoutError, match="1001"):
        read_ratings(ratings(*[5] * 3000), progress=stop)
