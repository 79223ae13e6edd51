"""Times as files spell them."""

import functools
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any

from dateutil import parser

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"\s*(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}\b")
_CLOCK = re.compile(r"\s*\d{1,2}:\d\d")
_NO_YEAR = datetime(1, 1, 1)  # so that a missing year is noticed, not taken from today
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_YEARS = range(1840, 2200)  # storms' tracks go back that far
_COMPACT = re.compile(r"\d{8}|20[0-3]\d[01]\d[0-3]\d(?:\d\d){1,3}")  # as in 2017091013
_TWITTER = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_HOUR, _LONGEST_FORECAST = timedelta(hours=1), timedelta(days=7)
# Those with one usual meaning. CST, IST and BST have several.
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"CET": 1, "CEST": 2, "JST": 9, "AEST": 10, "AEDT": 11}


class _UnknownZoneError(Exception):
    pass


def parse_time(value: Any, day_first: bool | None = None, zone: tzinfo = UTC) -> datetime:
    """A time in UTC, from text or a number. `zone` is that of a time that names none."""
    text = str(value).strip()
    try:
        time = value if isinstance(value, datetime) else _parse(text, day_first, zone)
        time = (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(UTC)
        if time.year in _YEARS:
            return time
    except _UnknownZoneError as unknown:
        raise ValueError(f"{unknown} is not one known zone; pass --timezone") from None
    except ValueError, ArithmeticError, OSError:
        pass
    raise ValueError(f"{text[:40]!r} is not a time that can be read; write 2017-09-10T13:10:00Z")


def is_local(value: Any) -> bool:
    """Whether it has a time of day, and names no zone."""
    try:
        return ":" in str(value) and parse_time(value) != parse_time(value, zone=timezone(_HOUR))
    except ValueError:
        return False


def with_clock(date: Any, clock: str) -> Any:
    """A date and a time of day from two columns as one value, unless the date has its own."""
    is_bare = isinstance(date, str) and ":" not in date and not (date.isdigit() and len(date) > 8)
    return f"{date} {clock}" if is_bare and _CLOCK.match(clock) else date


def starts_with_day_or_month(value: Any) -> bool:
    return isinstance(value, str) and _DAY_AND_MONTH.match(value) is not None


def is_ambiguous(value: Any) -> bool:
    """Whether day and month could be either way round, as in 03/04/2017."""
    first, second = _day_and_month(value)
    return first != second and max(first, second) <= 12


def shows_day_first(value: Any) -> bool | None:
    """True for 13/04/2017, False for 04/13/2017, and None if the value does not tell."""
    first, second = _day_and_month(value)
    return first > 12 if (first > 12) != (second > 12) else None


def only_order_that_has_passed(values: Iterable[Any]) -> bool | None:
    """Whether the day comes first, if only one order keeps these dates out of the future."""
    dates, soon = set(filter(is_ambiguous, values)), datetime.now(UTC) + _LONGEST_FORECAST
    try:
        fitting = [
            day_first
            for day_first in (True, False)
            if all(parse_time(date, day_first) < soon for date in dates)
        ]
    except ValueError:
        return None
    return fitting[0] if len(fitting) == 1 else None


def _day_and_month(value: Any) -> tuple[int, int]:
    date = _DAY_AND_MONTH.match(value) if isinstance(value, str) else None
    return (int(date[1]), int(date[2])) if date else (0, 0)


def _parse(text: str, day_first: bool | None, zone: tzinfo) -> datetime:
    if ":" not in text and _NUMBER.fullmatch(text) and not _COMPACT.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    # dateutil reads this too, at a thirtieth of the speed.
    if text[:1].isalpha() and (twitter := _TWITTER.fullmatch(text)):
        month, day, clock, offset, year = twitter.groups()
        text = f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{clock}{offset}"
    try:
        return datetime.fromisoformat(text.rstrip(";").replace("+00:00Z", "Z"))  # twarc writes both
    except ValueError:
        return _parse_freely(text[:80], day_first, zone)


@functools.lru_cache(maxsize=4_096)
def _parse_freely(text: str, day_first: bool | None, zone: tzinfo) -> datetime:
    def offset_of(name: str | None, seconds: int | None) -> int | None:
        if not name or seconds is not None:
            return seconds
        summer_and_winter = (datetime(2020, month, 1, tzinfo=zone) for month in (1, 7))
        hours = _ZONES | {
            t.tzname(): (t.utcoffset() or timedelta()) / _HOUR for t in summer_and_winter
        }
        if name not in hours:
            raise _UnknownZoneError(name)
        return int(hours[name] * 3600)

    # dateutil would apply day_first to 2017/03/04 too, and read GMT-4 as four hours east.
    swap = bool(day_first and _DAY_AND_MONTH.match(text))
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)
    if text.isdigit():
        text = text.ljust(len("20170910131000"), "0")
    return parser.parse(text, default=_NO_YEAR, dayfirst=swap, tzinfos=offset_of)


def _from_number(number: float) -> datetime:
    """Since 1995, a spreadsheet's days and Unix seconds and milliseconds have not overlapped."""
    if 35_000 < number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if not 8e8 < number < 1e20:
        raise ValueError(number)
    while number > 1e11:  # milliseconds, or finer
        number /= 1000
    return datetime.fromtimestamp(number, UTC)
