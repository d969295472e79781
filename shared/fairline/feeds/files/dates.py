"""Dates and times as people and spreadsheets write them."""

import datetime as dt
import re
from functools import cached_property, lru_cache

from dateutil import parser, tz

from fairline.domain.row_checks import YEARS
from fairline.domain.sports import League
from fairline.feeds.files.spelling import SpellingError
from fairline.feeds.files.table import Cells, Table

NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{4}|\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
DOTTED_TIME = re.compile(r"(?<= )\d\d?(\.\d\d){1,2}(?!\d)")
ZONE_BEFORE_OFFSET = re.compile(r"(UTC|GMT) ?(?=[+-]\d)", re.IGNORECASE)
LATEST_SHORT_YEAR = 2068
TELLING_MIDNIGHTS = 5
UNLIKE_DEFAULTS = (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 3))  # noqa: DTZ001


class _Words(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """dateutil's own rule moves with today's date."""
        if century_specified or year >= 100:
            return year
        return LATEST_SHORT_YEAR - (LATEST_SHORT_YEAR - year) % 100


_WORDS = _Words()


class DateColumn:
    """Reads one column, in which day and month must come in the same order throughout."""

    def __init__(
        self, table: Table, column: str, league: League, *, usually_day_first: bool = False
    ) -> None:
        self._table, self._column, self._league = table, column, league
        self._usually_day_first = usually_day_first
        self._read: dict[str, dt.datetime] = {}

    def day_and_kickoff(self, cells: Cells) -> tuple[dt.date, dt.datetime | None]:
        """A midnight with no zone is only a date, as spreadsheets and pandas write one."""
        written = self._written(cells)
        if written is None:
            raise cells.error(self._column, "is missing")
        if written.time() == dt.time() and (written.tzinfo is None or self._holds_only_days):
            return written.date(), None
        moment = self._in_utc(written)
        return self._league.day_of(moment), moment

    def moment(self, cells: Cells) -> dt.datetime | None:
        written = self._written(cells)
        if written and not re.search(r"\d[:T]\d", cells.text(self._column) or ""):
            raise cells.error(self._column, "needs a time of day, as in 2024-09-08 13:00")
        return written and self._in_utc(written)

    def _in_utc(self, written: dt.datetime) -> dt.datetime:
        if written.tzinfo is None:
            return self._league.moment_of(written.date(), written.time())
        return written.astimezone(dt.UTC)

    def _written(self, cells: Cells) -> dt.datetime | None:
        text = cells.text(self._column)
        if text is not None and text not in self._read:
            try:
                self._read[text] = self._parse(text)
            except SpellingError as error:
                raise cells.error(self._column, error) from None
            except (ValueError, OverflowError):
                raise cells.error(self._column, "is not a date like 2024-09-08") from None
        return None if text is None else self._read[text]

    def _parse(self, text: str) -> dt.datetime:
        if numeric := _numeric_date(text):
            before = text[: numeric.start()].strip("' ,")
            after = re.sub(r"^[,. ]+", " ", text[numeric.end() :])
            text = f"{self._day_of(*numeric.groups())}{after} {before}".strip()
        text = DOTTED_TIME.sub(lambda time: time[0].replace(".", ":"), text)
        try:
            written = dt.datetime.fromisoformat(text)
        except ValueError:
            # dateutil would guess, row by row, which of the numbers is the month.
            if not (numeric or _names_a_month(text)):
                raise
            written = _spelled_out(text)
        if written.year not in YEARS:
            raise SpellingError(f"is not in the years {YEARS[0]} to {YEARS[-1]}")
        return written

    def _day_of(self, first: str, mark: str, second: str, last: str) -> dt.date:
        if len(first) == 4:
            return dt.date(int(first), int(second), int(last))
        if mark == "-" and len(last) < 4:
            raise SpellingError("could have its year first or last. Write all four digits.")
        day_first = mark == "." or int(first) == int(second) or self._day_first
        day, month = (first, second) if day_first else (second, first)
        return dt.date(_WORDS.convertyear(int(last), len(last) == 4), int(month), int(day))

    @cached_property
    def _holds_only_days(self) -> bool:
        """Exports stamp plain dates with midnight UTC, which is also an evening's kick-off."""
        days = set()
        for written in filter(None, map(self._written, self._table)):
            if written.time() != dt.time():
                return False
            days.add(written.date())
        return len(days) >= TELLING_MIDNIGHTS

    @cached_property
    def _day_first(self) -> bool:
        matches = (_numeric_date(cells.text(self._column) or "") for cells in self._table)
        pairs = {(int(m[1]), int(m[3])) for m in matches if m and len(m[1]) <= 2}
        orders = {first > 12 for first, second in pairs if max(first, second) > 12}
        if not orders and self._usually_day_first:
            return True
        if len(orders) != 1:
            others = "disagree" if orders else "do not tell"
            raise SpellingError(
                f"could have the day or the month first, and the file's other dates {others}. "
                "Write dates like 2024-09-08."
            )
        return orders.pop()


def kickoff_at(cells: Cells, column: str, day: dt.date, clocks: League) -> dt.datetime | None:
    """From a column that holds a time of day alone."""
    text = cells.text(column)
    if text is None:
        return None
    try:
        return clocks.moment_of(day, _time_of_day(text))
    except (ValueError, OverflowError):
        raise cells.error(column, "is not a time of day like 19:30") from None


@lru_cache(maxsize=1024)
def _time_of_day(text: str) -> dt.time:
    written = _spelled_out(f"2000-01-01 {text}")
    if ":" not in text or written.tzinfo:
        raise ValueError(text)
    return written.time()


def _numeric_date(text: str) -> re.Match[str] | None:
    """Wherever it stands: a weekday or a time may come first."""
    numeric = NUMERIC_DATE.search(text)
    return None if numeric is None or _names_a_month(text) else numeric


def _names_a_month(text: str) -> bool:
    return any(map(_WORDS.month, re.findall(r"[A-Za-z]{3,}", text)))


def _spelled_out(text: str) -> dt.datetime:
    # dateutil reads UTC-4 as POSIX does, as four hours ahead. People mean four behind.
    text = ZONE_BEFORE_OFFSET.sub("", text)
    # It fills in what is missing. With two unlike defaults, that shows.
    one, other = (parser.parse(text, _WORDS, default=d, tzinfos=_zone) for d in UNLIKE_DEFAULTS)
    if one != other:
        raise ValueError(text)
    return one


def _zone(name: str | None, offset: int | None) -> dt.tzinfo | None:
    if name and offset is None:
        raise SpellingError(f"names the zone {name}. Give an offset like -04:00, or none.")
    return None if offset is None else tz.tzoffset(None, offset)
