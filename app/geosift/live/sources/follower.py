"""Keeping one source going, with its cursor and its health."""

import contextlib
import threading
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import sqlalchemy as sa

from geosift.errors import GeosiftError
from geosift.events.definition import Definition
from geosift.events.event import StoredEvent
from geosift.events.storage import sources
from geosift.events.storage.sources import HEARTBEAT_SECONDS, Cursor, Gap
from geosift.live.retrying import cause_of, pause_after
from geosift.tweets.rows import Row

if TYPE_CHECKING:
    from geosift.workspace import Workspace

_GAPS_KEPT = 50


class Follower:
    def __init__(
        self,
        space: Workspace,
        event: StoredEvent,
        definition: Definition,
        name: str,
        stop: threading.Event,
    ) -> None:
        self.space, self.settings, self.event, self.definition = (
            space,
            space.settings,
            event,
            definition,
        )
        self._stop, self._failures, self._saved_at = stop, 0, 0.0
        with event.database.reading() as connection:
            self.cursor, self._health = sources.read(connection, name)

    @property
    def is_running(self) -> bool:
        return not self._stop.is_set()

    def run(self, follow: Callable[[], None]) -> None:
        self._health.state = "connecting"
        while self.is_running:
            try:
                self._save()
                follow()
            except Exception as error:
                if self.is_running:
                    self._fail(error)
        self._health.state = "stopped"
        with contextlib.suppress(GeosiftError):
            self._save()

    def deliver(self, rows: Sequence[Row], cursor: Cursor, newest: datetime | None = None) -> None:
        """The cursor is stored with the rows that it covers. `newest` dates the last message."""
        is_routine = self._health.state == "following" and (not rows and self._is_saved_within(1))
        self._health.state, self._failures = "following", 0
        if newest:
            self._health.last_message_at = now = datetime.now(UTC)
            self._health.lag_s = round(max((now - newest).total_seconds(), 0), 1)
        if rows:
            self.event.add(
                [rows], live=True, along=lambda connection: self._put(connection, cursor)
            )
        self.cursor = cursor
        if not rows and not is_routine:
            self._save()

    def report_gap(self, since: datetime | None, until: datetime, cause: str) -> None:
        gaps = [*self._health.gaps, Gap(since=since, until=until, cause=cause)]
        self._health.gaps = gaps[-_GAPS_KEPT:]
        self._saved_at = 0

    def rest(self, seconds: float) -> bool:
        """Returns whether to go on."""
        end = time.monotonic() + seconds
        while not self._stop.wait(min(max(end - time.monotonic(), 0), HEARTBEAT_SECONDS)):
            if not self._is_saved_within(HEARTBEAT_SECONDS):
                with contextlib.suppress(GeosiftError):  # the database may be what is failing
                    self._save()
            if time.monotonic() >= end:
                return True
        return False

    def _fail(self, error: Exception) -> None:
        self._failures, self._saved_at, health = self._failures + 1, 0, self._health
        health.state, health.last_error = "failing", cause_of(error)
        health.last_error_at = datetime.now(UTC)
        self.rest(0)
        self.rest(pause_after(self._failures, error))

    def _is_saved_within(self, seconds: float) -> bool:
        return time.time() < self._saved_at + seconds

    def _save(self) -> None:
        with self.event.database.writing() as connection:
            self._put(connection, self.cursor)

    def _put(self, connection: sa.Connection, cursor: Cursor) -> None:
        self._health.checked_at, self._saved_at = datetime.now(UTC), time.time()
        sources.put(connection, cursor, self._health)
