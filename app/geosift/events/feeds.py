"""Change feeds: what has begun to pass a filter, changed, or stopped passing.

A feed keeps one row for each tweet or incident that it has told of, with a digest of what it told.
Each reading first compares those rows with what passes now, and numbers the differences. So it is
exact whatever caused them: a new tweet, a refit, a copy, a changed filter or the passing of time.
"""

import itertools
import re
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import sqlalchemy as sa
from cachetools import LRUCache
from pydantic import Field

from geosift.errors import ConflictError, InvalidInputError
from geosift.events.incidents import board
from geosift.events.incidents.record import IncidentFilter
from geosift.events.reading.records import Record
from geosift.events.reading.view import View
from geosift.events.storage.database import Database
from geosift.events.storage.schema import changes, feeds, tweets
from geosift.events.storage.statements import upsert
from geosift.events.storage.store import CHUNK
from geosift_indexing.columns import DAY, HOUR, Ints

NOW = "now"  # a cursor that skips all that there is so far
KEPT_DAYS, _MOST_FEEDS = 7, 100
# The feed, the last change that was read, and the feed's last when the reader first came.
_CURSOR = re.compile(r"([0-9]{1,16})\.([0-9]{1,15})\.([0-9]{1,15})")


class Subscription(IncidentFilter):
    of: Literal["tweets", "incidents"] = "tweets"

    @property
    def key(self) -> str:
        return self.model_dump_json(include=set(Subscription.model_fields), exclude_defaults=True)


class Reading(Subscription):
    after: str | None = Field(
        None, description="The `after` of the last reply, or `now`. Without it, all that passes."
    )
    limit: int = Field(1_000, ge=1, le=10_000)


@dataclass(frozen=True)
class Change:
    subject: int
    id: str | int
    record: Record | None  # None if it is removed
    after: str

    def shown(self, of: str) -> Record:
        return {"op": "upsert" if self.record else "remove", "id": self.id, of[:-1]: self.record}


@dataclass(frozen=True)
class Page:
    changes: list[Change]
    after: str
    has_more: bool


@dataclass(frozen=True)
class _Told:
    """What a feed has told up to one change, in order of subject."""

    last: int
    subjects: Ints
    digests: Ints
    true_while: object = None  # while this stays the same, there is nothing new to tell


class Feeds:
    def __init__(
        self, database: Database, view: Callable[[], AbstractContextManager[View]]
    ) -> None:
        self._database, self._view = database, view
        self._told: LRUCache[int, _Told] = LRUCache(20)
        self._lock = threading.Lock()

    def read(self, wanted: Reading) -> Page:
        cursor = _CURSOR.fullmatch(wanted.after or "")
        if wanted.after and wanted.after != NOW and not cursor:
            raise InvalidInputError("after: pass the `after` of the last reply, unchanged")
        if wanted.status and wanted.of == "tweets":
            raise InvalidInputError("status: needs of=incidents")
        while not self._advance(wanted):
            pass  # another reader got there first
        with self._view() as view:
            feed = _row_of(view.connection, wanted)
            fresh = feed.feed, feed.last * (wanted.after == NOW), feed.last
            number, after, joined = map(int, cursor.groups()) if cursor else fresh
            if number != feed.feed or not feed.expired <= max(after, joined) <= feed.last:
                raise ConflictError(
                    f"after: it is of another filter or event, or over {KEPT_DAYS} days old; "
                    "start again without it"
                )
            return _page(view, wanted, feed, after, joined)

    def _advance(self, wanted: Subscription) -> bool:
        with self._view() as view:
            conditions, feed = view.resolve(wanted), _row_of(view.connection, wanted)
            told = self._told_by(view.connection, feed)
            clock = int(time.time()) if conditions.since or conditions.until else 0
            moment = view.revision, conditions, clock
            is_fresh = feed and time.time() < feed.used_at + HOUR
            if is_fresh and told.true_while == moment:
                return True
            subjects, digests = _passing(view, wanted)
            at = told.subjects.searchsorted(subjects).clip(max=len(told.subjects) - 1)
            is_told = len(told.subjects) and (told.subjects[at] == subjects) & (
                told.digests[at] == digests
            )
            news = np.flatnonzero(~np.broadcast_to(is_told, len(subjects)).astype(bool))
            gone = np.setdiff1d(told.subjects, subjects, assume_unique=True)
            ids = _ids(view, wanted, subjects[news])
        number = feed.feed if feed else secrets.randbits(52)
        if len(news) or len(gone) or not is_fresh:
            with self._database.writing() as connection:
                current = _row_of(connection, wanted)
                if (current and (current.feed, current.last)) != (feed and (feed.feed, feed.last)):
                    return False
                _tell(connection, number, told.last, subjects[news], digests[news], ids, gone)
                columns = {"feed": number, "subscription": wanted.key, "used_at": time.time()}
                columns |= {
                    "last": told.last + len(news) + len(gone),
                    "expired": feed.expired if feed else 0,
                }
                upsert(
                    connection, feeds, ["feed"], {name: [each] for name, each in columns.items()}
                )
                if not is_fresh:
                    _expire(connection, number)
        with self._lock:
            self._told[number] = _Told(told.last + len(news) + len(gone), subjects, digests, moment)
        return True

    def _told_by(self, connection: sa.Connection, feed: Any) -> _Told:
        with self._lock:
            told = feed and self._told.get(feed.feed)
        if told and told.last == feed.last:
            return told
        query = sa.select(changes.c.subject, changes.c.digest).order_by(changes.c.subject)
        query = query.where(
            changes.c.feed == (feed.feed if feed else -1), changes.c.digest.is_not(None)
        )
        table = np.array(list(map(tuple, connection.execute(query))), int).reshape(-1, 2)
        return _Told(feed.last if feed else 0, table[:, 0].copy(), table[:, 1].copy())


def _row_of(connection: sa.Connection, wanted: Subscription) -> Any:
    return connection.execute(sa.select(feeds).where(feeds.c.subscription == wanted.key)).first()


def _passing(view: View, wanted: Subscription) -> tuple[Ints, Ints]:
    """Their subjects, in order, and their digests."""
    if wanted.of == "incidents":
        ranking = board.passing(view, wanted)
        ranking = ranking[ranking.number.argsort()]
        return ranking.number, ranking.digest
    rows = view.snapshot[view.passing(wanted)]
    return rows.arrival.astype(int), rows.digests()


def _ids(view: View, wanted: Subscription, subjects: Ints) -> list[str]:
    if wanted.of == "incidents":
        return list(map(str, subjects.tolist()))
    query, found = sa.select(tweets.c.arrival, tweets.c.id), dict[int, str]()
    for some in itertools.batched(subjects.tolist(), CHUNK):
        found.update(view.connection.execute(query.where(tweets.c.arrival.in_(some))).all())
    return [found.get(subject, "") for subject in subjects.tolist()]


def _tell(
    connection: sa.Connection,
    feed: int,
    last: int,
    news: Ints,
    digests: Ints,
    ids: list[str],
    gone: Ints,
) -> None:
    numbers = range(last + 1, last + 1 + len(gone) + len(news))
    now, subject = time.time(), sa.bindparam("gone", type_=sa.BigInteger)
    removals = [
        {"gone": each, "number": n} for each, n in zip(gone.tolist(), numbers, strict=False)
    ]
    if removals:
        removing = changes.update().where(changes.c.feed == feed, changes.c.subject == subject)
        connection.execute(removing.values(digest=None, removed_at=now), removals)
    columns = {"feed": [feed] * len(ids), "subject": news, "number": list(numbers[len(gone) :])}
    columns |= {"id": ids, "digest": digests, "removed_at": [None] * len(ids)}
    upsert(connection, changes, ["feed", "subject"], columns)


def _expire(connection: sa.Connection, feed: int) -> None:
    """The feeds that nobody reads go, and so do this one's old removals."""
    oldest = time.time() - KEPT_DAYS * DAY
    every = connection.execute(sa.select(feeds).order_by(feeds.c.used_at.desc())).all()
    idle = [row.feed for at, row in enumerate(every) if at >= _MOST_FEEDS or row.used_at < oldest]
    for table in (changes, feeds):
        connection.execute(table.delete().where(table.c.feed.in_(idle)))
    is_old = (changes.c.feed == feed) & (changes.c.removed_at < oldest)
    if expired := connection.scalar(sa.select(sa.func.max(changes.c.number)).where(is_old)):
        connection.execute(changes.delete().where(is_old))
        connection.execute(feeds.update().where(feeds.c.feed == feed).values(expired=expired))


def _page(view: View, wanted: Reading, feed: Any, after: int, joined: int) -> Page:
    query = sa.select(changes).where(changes.c.feed == feed.feed, changes.c.number > after)
    query = query.where(changes.c.digest.is_not(None) | (changes.c.number > joined))
    rows = view.connection.execute(query.order_by(changes.c.number).limit(wanted.limit + 1)).all()
    rows, has_more = rows[: wanted.limit], len(rows) > wanted.limit
    subjects = np.array([row.subject for row in rows if row.digest is not None], int)
    read = (
        board.records(view, subjects)
        if wanted.of == "incidents"
        else view.records(subjects.astype(float))
    )
    records = {str(record["id"]): record for record in read}

    def cursor(number: int) -> str:
        return f"{feed.feed}.{number}.{joined}"

    # What was deleted a moment ago has no record, and so is told as removed.
    told = [
        Change(
            row.subject,
            row.subject if wanted.of == "incidents" else row.id,
            records.get(row.id) if row.digest is not None else None,
            cursor(row.number),
        )
        for row in rows
    ]
    return Page(told, cursor(rows[-1].number if has_more else feed.last), has_more)
