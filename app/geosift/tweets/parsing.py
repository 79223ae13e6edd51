"""Turning rows into tweets."""

from collections.abc import Iterable, Iterator
from datetime import UTC, tzinfo
from typing import Any

from pydantic import TypeAdapter, ValidationError

from geosift.errors import InvalidInputError, describe
from geosift.settings import Settings
from geosift.tweets import times
from geosift.tweets.conventions import Conventions
from geosift.tweets.record import TIMES, Tweet
from geosift.tweets.rows import Row
from geosift.tweets.values import literal, mend_text
from geosift.tweets.writing import as_text

_BLANKS = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"})
_TIME_FIELDS = (*TIMES, "seen_at", "time")
_USUALLY_HANDLES = ("null", "nan")  # unless the table has them in other columns too
_ROWS_TO_LEARN_BLANKS = 100
_MAX_WAITING_ROWS = 200_000
_validate = TypeAdapter(Tweet).validator.validate_python  # without a wrapper for each row


def parse_rows(
    rows: Iterable[Row], conventions: Conventions, limits: Settings, *, is_live: bool = False
) -> Iterator[Row]:
    """The rows in order, each with a tweet, an error or a notice."""
    most = limits.max_text_chars
    for row in tidy_rows(_with_odd_handles(rows), conventions, is_live=is_live):
        if seen_at := row.fields.get("seen_at") if not row.error else None:
            # The author's own app chose the other time.
            row.fields["created_at"] = min(row.fields.get("created_at", seen_at), seen_at)
        if not row.fields.get("text") and isinstance(row.columns.get("error"), str):
            # It could not be read last time either.
            row.error = row.error or row.columns["error"] or None
        if not row.error and not row.notice:
            if "extra" in row.fields or row.unknown:
                _gather_extra(row, limits.max_extra_chars)
            try:
                row.tweet = _validate(row.fields)
            except ValidationError as invalid:
                row.error = describe(invalid.errors())
        if row.tweet and len(row.tweet.text) > most:
            row.tweet = None
            row.error = f"text: over {most:,} characters, which is GEOSIFT_MAX_TEXT_CHARS"
        yield row


def tidy_rows(
    rows: Iterable[Row], conventions: Conventions, *, is_live: bool = False
) -> Iterator[Row]:
    """The rows in order, with blank fields dropped and times parsed.

    From the first date like 03/04/2017, rows wait until another shows which number is the day.
    Live rows never wait: until the order is known, they go on without such a date.
    """
    waiting: list[Row] = []
    day_first, zone = conventions.day_first, conventions.zone
    for row in rows:
        day_first = row.fields.get("day_first") if day_first is None else day_first  # by its tool
        if day_first is None:
            doubtful = []
            for name in _TIME_FIELDS:
                if (date := row.fields.get(name)) and times.starts_with_day_or_month(date):
                    day_first = times.shows_day_first(date) if day_first is None else day_first
                    doubtful += [name] * times.is_ambiguous(date)
            if day_first is None and is_live:
                row.is_undated = bool([row.fields.pop(name) for name in doubtful])
            elif day_first is None and (waiting or doubtful):
                waiting.append(row)
                if len(waiting) > _MAX_WAITING_ROWS:
                    break
                continue
            if waiting:
                yield from (_tidy(held, day_first, zone) for held in waiting)
                waiting = []
        yield _tidy(row, day_first, zone)
    if waiting and len(waiting) <= _MAX_WAITING_ROWS:
        day_first = times.only_order_that_has_passed(
            row.fields.get(name) for row in waiting for name in _TIME_FIELDS
        )
    if waiting and day_first is not None:
        yield from (_tidy(held, day_first, zone) for held in waiting)
    elif waiting:
        date = next(filter(times.is_ambiguous, map(waiting[0].fields.get, _TIME_FIELDS)))
        raise InvalidInputError(
            f"{waiting[0].where}: in {date!r}, day and month could be either way round; "
            "pass --day-first or --month-first (over HTTP, day_first=true or false)"
        )


def _gather_extra(row: Row, most_chars: int) -> None:
    """From its unknown columns and any `extra` of an export. The longest go if they do not fit."""
    given = row.fields.pop("extra", {})
    known = literal(given) if isinstance(given, str) and given[:1] == "{" else given
    cells = known if isinstance(known, dict) else {"extra": given}
    extra = {
        mend_text(str(name)): _as_extra(value)
        for name, value in [*cells.items(), *((name, row.columns[name]) for name in row.unknown)]
        if not (value is None or value != value or value == "")
    }
    sizes = {name: len(name) + len(str(value)) for name, value in extra.items()}
    if (excess := sum(sizes.values()) - most_chars) > 0:
        for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if excess > 0:
                excess, row.is_trimmed = excess - sizes[name], True
                del extra[name]
    if extra:
        row.fields["extra"] = extra


def _as_extra(value: Any) -> Any:
    is_number = isinstance(value, int | float) and abs(value) < 2**53
    return value if is_number else mend_text(as_text(value) or "")


def _with_odd_handles(rows: Iterable[Row]) -> Iterator[Row]:
    """Marks each handle that is spelt like a blank, such as `null`, but is someone's."""
    seen_as_blanks: set[str] = set()
    for number, row in enumerate(rows):
        user = row.fields.get("user")
        is_odd = type(user) is str and user in _BLANKS and user.isalpha()
        if is_odd or number < _ROWS_TO_LEARN_BLANKS:
            cells = [cell for cell in row.columns.values() if cell in _USUALLY_HANDLES]
            seen_as_blanks.update(cell for cell in cells if cell != user or cells.count(cell) > 1)
        if is_odd:
            is_vouched_for = "is_own" in row.fields or not _is_blank(row.fields.get("user_id"))
            if is_vouched_for or (user in _USUALLY_HANDLES and user not in seen_as_blanks):
                row.fields["user"] = _Handle(user)
        yield row


class _Handle(str):
    """Never a blank, however it is spelt."""


def _is_blank(value: Any) -> bool:
    # NaN is how pandas writes a blank.
    return value.strip() in _BLANKS if type(value) is str else value is None or value != value


def _tidy(row: Row, day_first: bool | None, zone: tzinfo) -> Row:
    if row.error:
        return row
    fields = {
        name: value
        for name, value in row.fields.items()
        if not _is_blank(value) or (name == "text" and type(value) is str)
    }
    if clock := fields.pop("clock", None):
        for name in fields.keys() & {"created_at", "time"}:
            fields[name] = times.with_clock(fields[name], str(clock))
    for name in _TIME_FIELDS:
        if name in fields:
            try:
                fields[name] = times.parse_time(
                    fields[name], day_first, UTC if "is_utc" in fields else zone
                )
            except ValueError as error:
                row.error = f"{name}: {error}"
                return row
    row.fields = fields
    return row
