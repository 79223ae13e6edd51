"""Times as files spell them."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil import parser

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"\s*(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}\b")
_CLOCK = re.compile(r"\s*\d{1,2}:\d\d")
_NO_YEAR = datetime(1, 1, 1)  # so that a missing year is noticed, not taken from today
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_YEARS = range(1970, 2200)


def parse_time(value: Any, day_first: bool | None = None) -> datetime:
    """A time in UTC, from text or a number. A time without a zone is taken as UTC."""
    text = str(value).strip()
    try:
        time = _parse(text, day_first)
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        if time.year in _YEARS:
            return time
    except (ValueError, ArithmeticError, OSError):
        pass
    raise ValueError(f"{text[:40]!r} is not a time that can be read; write 2017-09-10T13:10:00Z")


def with_clock(date: Any, clock: str) -> Any:
    """A date and a time of day from two columns as one value, unless the date has its own."""
    is_bare = isinstance(date, str) and ":" not in date and not (date.isdigit() and len(date) > 8)
    return f"{date} {clock}" if is_bare and _CLOCK.match(clock) else date


def is_ambiguous(value: Any) -> bool:
    """Whether day and month could be either way round, as in 03/04/2017."""
    first, second = _day_and_month(value)
    return first != second and max(first, second) <= 12


def shows_day_first(value: Any) -> bool | None:
    """True for 13/04/2017, False for 04/13/2017, and None if the value does not tell."""
    first, second = _day_and_month(value)
    return first > 12 if (first > 12) != (second > 12) else None


def _day_and_month(value: Any) -> tuple[int, int]:
    date = _DAY_AND_MONTH.match(value) if isinstance(value, str) else None
    return (int(date[1]), int(date[2])) if date else (0, 0)


def _parse(text: str, day_first: bool | None) -> datetime:
    if _NUMBER.fullmatch(text) and not (text.isdigit() and len(text) == len("20170910")):
        return _from_number(float(text.replace(",", ".")))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        # dateutil would apply day_first to 2017/03/04 too.
        swap = bool(day_first and _DAY_AND_MONTH.match(text))
        return parser.parse(text[:80], default=_NO_YEAR, dayfirst=swap, tzinfos=_offset)


def _from_number(number: float) -> datetime:
    """Since 1995, a spreadsheet's days and Unix seconds and milliseconds have not overlapped."""
    if 35_000 < number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 8e8:
        raise ValueError(number)
    return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)


def _offset(zone: str | None, offset: int | None) -> int | None:
    if zone and offset is None:  # CST is three different zones
        raise ValueError(zone)
    return offset
