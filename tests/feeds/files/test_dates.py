import datetime as dt

import pytest

from fairline.catalog.leagues import new_league
from fairline.domain.errors import InvalidInputError
from fairline.feeds.files.dates import DateColumn
from fairline.feeds.files.formats import open_text

HEADER = "date;home_team;away_team\n"


def read(*dates):
    table = open_text("games.csv", HEADER + "".join(f"{date};A;B\n" for date in dates)).table
    return list(map(DateColumn(table, "date", new_league("nfl")).day_and_kickoff, table))


@pytest.mark.parametrize(
    "form",
    [
        "Sun, {}.09.2024",
        "Sun {}/09/2024",
        "Sun 09/{}/2024",
        "20:20 {}.09.2024",
        "8:20 PM {}/09/24",
        "{} 09 2024",
        "'{}.09.2024",
        "{}. 9. 2024.",
        "{}.09.2024, Sunday",
        "Sun 2024/09/{}",
        "202409{}",
        "Sun, Sept. {}th, 2024",
    ],
)
def test_day_and_month_keep_their_order_whatever_stands_beside_them(form):
    days = [day for day, _ in read(form.format("08"), form.format("15"))]
    assert days == [dt.date(2024, 9, 8), dt.date(2024, 9, 15)]


@pytest.mark.parametrize("text", ["Sun 08/09/2024", "08/09-2024", "2024/15/09", "45543"])
def test_a_date_that_would_need_a_guess_is_refused(text):
    with pytest.raises(InvalidInputError, match="line 2: date"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "2024-09-08T17:20:00.000Z",
        "2024-09-08 13:20 -04:00",
        "2024-09-08 13:20 UTC-4",
        "2024-09-08 17:20 UTC",
        "Sun Sep 08 2024 13:20:00 GMT-0400",
        "8 Sep 2024 19:20 GMT+2",
        "08.09.2024 13.20",
        "08.09.2024, 13.20.00",
        "8 Sep 2024 13.20",
        "13:20 08.09.2024",
        "2024-09-08,13:20",
        "08.09.2024,13:20",
    ],
)
def test_one_moment_is_read_alike_in_each_spelling(text):
    assert read(text)[0][1] == dt.datetime(2024, 9, 8, 17, 20, tzinfo=dt.UTC)


@pytest.mark.parametrize("form", ["13-Sep-{}", "9/13/{}"])
def test_a_short_year_is_from_1969_to_2068(form):
    assert [day.year for day, _ in read(form.format(69), form.format(68))] == [1969, 2068]


def test_joined_files_may_repeat_the_header_with_its_byte_order_mark():
    assert len(read("2024-09-08", "\ufeffdate;home_team;away_team\n2024-09-15")) == 2
