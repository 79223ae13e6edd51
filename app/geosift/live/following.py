"""A thread for each source and alert of each event, so that no failure holds up another."""

import contextlib
import functools
import logging
import threading
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from geosift.errors import GeosiftError
from geosift.events.definition import Definition
from geosift.events.event import StoredEvent
from geosift.events.storage.state import read_definition
from geosift.live.alerts.alerts import Alerts
from geosift.live.retrying import cause_of, pause_after
from geosift.live.sources import iem, jetstream, mastodon, nhc, profiles
from geosift.live.sources.follower import Follower

if TYPE_CHECKING:
    from geosift.workspace import Workspace

type Work = Callable[[threading.Event], None]  # it ends when the event is set

SOURCES: dict[str, Callable[..., None]] = {
    "bluesky": jetstream.follow,
    "bluesky-profiles": profiles.follow,
    "mastodon": mastodon.follow,
    "nhc": nhc.follow,
    "weather": iem.follow,
}
_CHECK_SECONDS, _ALERT_SECONDS, _GRACE_SECONDS = 0.5, 0.2, 3


@contextlib.contextmanager
def following(space: Workspace, only: str | None = None) -> Iterator[None]:
    """Every event, or only one. A change to an event's sources or alerts takes effect by itself."""
    ending = threading.Event()
    thread = threading.Thread(
        target=_Overseer(space, only).run, args=[ending], name="following", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        ending.set()
        thread.join(2 * _GRACE_SECONDS)


@dataclass(frozen=True)
class _Running:
    thread: threading.Thread
    stop: threading.Event
    basis: Hashable  # when this changes, the work starts anew


class _Overseer:
    def __init__(self, space: Workspace, only: str | None) -> None:
        self._space, self._only = space, only
        self._running: dict[tuple[str, str], _Running] = {}
        self._locks: dict[str, FileLock] = {}

    def run(self, ending: threading.Event) -> None:
        while not ending.is_set():
            try:
                self._check()
            except GeosiftError, OSError:  # the database or the disk may come back
                logging.getLogger(__name__).exception("the events cannot be followed")
                ending.wait(20 * _CHECK_SECONDS)
            ending.wait(_CHECK_SECONDS)
        for each in self._running.values():
            each.stop.set()
        for each in self._running.values():
            each.thread.join(_GRACE_SECONDS / len(self._running))
        for lock in self._locks.values():
            lock.release()

    def _check(self) -> None:
        wanted: dict[tuple[str, str], tuple[Hashable, Work]] = {}
        for name in self._space.events.names():
            if self._only in (None, name):
                with contextlib.suppress(GeosiftError):  # requests to it will say what is wrong
                    works = dict(self._works_of(self._space.events.open(name)))
                    if works and self._is_ours(name):
                        wanted |= {(name, key): each for key, each in works.items()}
        for key, each in list(self._running.items()):
            if key not in wanted or wanted[key][0] != each.basis:
                each.stop.set()
            if not each.thread.is_alive():
                del self._running[key]
        for key in wanted.keys() - self._running.keys():
            (basis, work), stop = wanted[key], threading.Event()
            thread = threading.Thread(target=work, args=[stop], name=key[1], daemon=True)
            self._running[key] = _Running(thread, stop, basis)
            thread.start()

    def _works_of(self, event: StoredEvent) -> Iterator[tuple[str, tuple[Hashable, Work]]]:
        with event.database.reading() as connection:
            definition = read_definition(connection)
        basis = event, tuple(definition.terms), definition.region
        for name in definition.source_names:
            yield name, (basis, functools.partial(self._follow, event, definition, name))
        alerts = Alerts(event, self._space.settings)
        for alert in alerts.all():
            yield (
                f"alert {alert.name}",
                (event, functools.partial(_keep_sending, alerts, alert.name)),
            )

    def _is_ours(self, name: str) -> bool:
        """Replicas share the data folder. The lock passes on when its holder dies."""
        if name not in self._locks:
            lock = FileLock(self._space.settings.home / "following" / f"{name}.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                return False
            self._locks[name] = lock
        return True

    def _follow(
        self, event: StoredEvent, definition: Definition, name: str, stop: threading.Event
    ) -> None:
        kind, *arguments = name.split()
        with contextlib.suppress(GeosiftError):  # it is started again
            follower = Follower(self._space, event, definition, name, stop)
            follower.run(functools.partial(SOURCES[kind], follower, *arguments))


def _keep_sending(alerts: Alerts, name: str, stop: threading.Event) -> None:
    failures, seconds = 0, 0.0
    while not stop.wait(max(seconds, _ALERT_SECONDS)):
        try:
            failures, seconds = 0, alerts.send_news(name)
        except Exception as error:
            failures, seconds = failures + 1, pause_after(failures + 1, error)
            with contextlib.suppress(GeosiftError):
                alerts.note_failure(name, cause_of(error))
