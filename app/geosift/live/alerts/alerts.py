"""An event's alerts. Each reads a change feed, and remembers what it has told of."""

import functools
import re
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

import numpy as np
import sqlalchemy as sa

from geosift.errors import ConflictError, NotFoundError, UnavailableError
from geosift.events.event import StoredEvent
from geosift.events.feeds import NOW, Change, Page, Reading
from geosift.events.incidents import board
from geosift.events.incidents.work import CLOSED
from geosift.events.reading.records import Record, iso
from geosift.events.storage.schema import alerted, alerts
from geosift.events.storage.statements import upsert
from geosift.files import checked_name
from geosift.live.alerts import message
from geosift.live.alerts.rule import Alert, Rule
from geosift.live.network import public_only, require_public
from geosift.settings import Settings
from geosift_indexing.columns import DAY

_FRESH_SECONDS = DAY  # an older post is from an archive
_RISE = 10  # in urgency, for which an incident is told of again
_IS_HOST = re.compile(r"[.:]|^localhost$")  # for some services, a token stands in its place
_PAGE, _MOST_LISTED = 5_000, 500


class Alerts:
    def __init__(self, event: StoredEvent, settings: Settings) -> None:
        self._event, self._database, self._settings = event, event.database, settings
        self._unrecorded: dict[str, Callable[[], None]] = {}

    def all(self) -> list[Alert]:
        with self._database.reading() as connection:
            return list(map(_shown, connection.execute(sa.select(alerts).order_by(alerts.c.name))))

    def put(self, name: str, rule: Rule, *, is_trusted: bool) -> Alert:
        """What passes already is not news. Replacing only its target keeps what it has to send."""
        self._service(rule, is_trusted)
        row = {"rule": rule.model_dump(), "is_trusted": is_trusted, "last_error": None}
        is_it = alerts.c.name == checked_name("alert", name)
        with self._database.writing() as connection:
            before = connection.scalar(sa.select(alerts.c.rule).where(is_it))
            if before and Rule(**before).subscription == rule.subscription:
                connection.execute(alerts.update().where(is_it).values(row))
                return _shown(self._row(connection, name))
        cursor = self._event.feeds.read(Reading(**dict(rule.subscription), after=NOW)).after
        with self._event.view() as view:
            if rule.of == "incidents":
                ranking = board.passing(view, rule.subscription)
                subjects, levels = ranking.number, ranking.urgency
            else:
                subjects = view.snapshot.arrival[view.passing(rule.subscription)].astype(int)
                levels = np.zeros(len(subjects))
        with self._database.writing() as connection:
            self._remove(connection, name)
            connection.execute(alerts.insert().values(row | {"name": name, "cursor": cursor}))
            _remember(connection, name, dict(zip(subjects.tolist(), levels.tolist(), strict=True)))
            return _shown(self._row(connection, name))

    def delete(self, name: str) -> None:
        with self._database.writing() as connection:
            self._row(connection, name)
            self._remove(connection, name)

    def test(self, name: str) -> None:
        with self._database.reading() as connection:
            row = self._row(connection, name)
        service = self._service(Rule(**row.rule), row.is_trusted)
        self._send(service, row, f"{self._event.name}, {name}: a test", "This alert works.")

    def send_news(self, name: str) -> float:
        """One message for all that is new, if anything is. Returns the seconds to wait then."""
        self._record(name)  # or else a full disk would have the last message sent again and again
        with self._database.reading() as connection:
            row = self._row(connection, name)
        rule, cursor = Rule(**row.rule), row.cursor
        levels, listed = dict[int, float](), list[Record]()
        for page in self._pages(rule, row.cursor):
            news, cursor = self._news(name, page.changes), page.after
            levels |= {each.subject: _level(each.record) for each in news if each.record}
            listed += [each.record for each in news if each.record]
            listed = sorted(listed, key=lambda record: -(record["urgency"] or 0))[:_MOST_LISTED]
        if listed:
            service = self._service(rule, row.is_trusted)
            title = message.title(self._event.name, name, rule.of, len(levels))
            room = service.body_maxlen - len(title) - 2
            text = message.body(listed, len(levels), room, phone_numbers=rule.phone_numbers)
            self._send(service, row, title, text)
        if cursor != row.cursor:
            sent = {"last_sent_at": time.time(), "last_error": None} if listed else {}
            self._unrecorded[name] = functools.partial(
                self._move_on, row, levels, cursor=cursor, **sent
            )
            self._record(name)
        return rule.gap_s if listed else 0

    def note_failure(self, name: str, cause: str) -> None:
        with self._database.writing() as connection:
            connection.execute(
                alerts.update().where(alerts.c.name == name).values(last_error=cause)
            )

    def _record(self, name: str) -> None:
        if write := self._unrecorded.get(name):
            write()
            del self._unrecorded[name]

    def _move_on(self, row: Any, levels: dict[int, float], **columns: Any) -> None:
        unchanged = (alerts.c.name == row.name) & (alerts.c.cursor == row.cursor)
        with self._database.writing() as connection:
            if connection.execute(alerts.update().where(unchanged).values(columns)).rowcount:
                _remember(connection, row.name, levels)

    def _pages(self, rule: Rule, after: str | None) -> Iterator[Page]:
        while True:
            try:
                page = self._event.feeds.read(
                    Reading(**dict(rule.subscription), after=after, limit=_PAGE)
                )
            except ConflictError:  # the cursor has expired, but nothing is told of twice
                after = None
                continue
            yield page
            if not page.has_more:
                return
            after = page.after

    def _news(self, name: str, changes: list[Change]) -> list[Change]:
        fresh = [each for each in changes if each.record and _is_pressing(each.record)]
        if not fresh:
            return []
        query = sa.select(alerted.c.subject, alerted.c.level).where(alerted.c.alert == name)
        with self._database.reading() as connection:
            among = alerted.c.subject.in_([each.subject for each in fresh])
            told = dict(connection.execute(query.where(among)).all())
        return [
            each
            for each in fresh
            if _level(each.record or {}) >= told.get(each.subject, -_RISE) + _RISE
        ]

    def _service(self, rule: Rule, is_trusted: bool) -> Any:
        service = rule.service(is_trusted=is_trusted)
        for host in () if is_trusted else (service.host, getattr(service, "smtp_host", None)):
            if host and _IS_HOST.search(host):
                require_public(host, self._settings)
        return service

    def _send(self, service: Any, row: Any, title: str, text: str) -> None:
        from apprise import Apprise, NotifyFormat  # slow to import

        with public_only(self._settings, unless=row.is_trusted):
            if not Apprise(service, service.asset).notify(
                text, title, body_format=NotifyFormat.TEXT
            ):
                raise UnavailableError("the target refused the message, or could not be reached")

    def _row(self, connection: sa.Connection, name: str) -> Any:
        query = sa.select(alerts).where(alerts.c.name == checked_name("alert", name))
        if not (row := connection.execute(query).first()):
            raise NotFoundError(f"event {self._event.name!r} has no alert {name!r}")
        return row

    def _remove(self, connection: sa.Connection, name: str) -> None:
        connection.execute(alerts.delete().where(alerts.c.name == name))
        connection.execute(alerted.delete().where(alerted.c.alert == name))


def _is_pressing(record: Record) -> bool:
    posted = record.get("created_at") or record.get("last_at")
    is_old = posted and datetime.fromisoformat(posted).timestamp() < time.time() - _FRESH_SECONDS
    return not is_old and record.get("status") not in CLOSED and record["text"] is not None


def _level(record: Record) -> float:
    """A tweet is told of once. An incident rises with its urgency, and each time it reopens."""
    return (record["urgency"] or 0) + 100 * record["times_reopened"] if "status" in record else 0


def _remember(connection: sa.Connection, name: str, levels: dict[int, float]) -> None:
    columns = {
        "alert": [name] * len(levels),
        "subject": list(levels),
        "level": list(levels.values()),
    }
    upsert(connection, alerted, ["alert", "subject"], columns)


def _shown(row: Any) -> Alert:
    return Alert(
        **row.rule,
        name=row.name,
        service=row.rule["target"].partition(":")[0][:20],
        last_sent_at=row.last_sent_at and iso(row.last_sent_at),
        last_error=row.last_error,
    )
