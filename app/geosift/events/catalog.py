"""The events that a data folder, or a shared database, holds."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from geosift.errors import NotFoundError, needing_extra
from geosift.events.definition import Definition
from geosift.events.event import Refitter, StoredEvent
from geosift.events.storage.database import Databases
from geosift.events.storage.sqlite import SqliteFolder
from geosift.events.storage.state import start
from geosift.files import checked_name
from geosift.geolocation.regions import Regions
from geosift.relevance.geo.track import Fix
from geosift.relevance.geo.weather_files import Reading
from geosift.settings import Settings


class Events:
    def __init__(
        self, settings: Settings, regions: Regions | None = None, refitter: Refitter | None = None
    ) -> None:
        self._databases = _databases(settings)
        self._settings, self._refitter = settings, refitter
        self._regions = regions or Regions(settings)
        self._opened: dict[str, StoredEvent] = {}
        self._held: dict[str, ExitStack] = {}

    def names(self) -> list[str]:
        return self._databases.names()

    def open(self, name: str) -> StoredEvent:
        self._require(name)
        if name not in self._opened:
            database = self._databases.open(name)
            self._opened[name] = StoredEvent(
                database, self._regions, self._settings, self._refitter
            )
            if self._refitter:  # a server, which must go on showing calls when the disk is full
                self._held.setdefault(name, ExitStack()).enter_context(database.staying_open())
        return self._opened[name]

    def close(self) -> None:
        for name in list(self._opened):
            self._let_go(name)

    def create(
        self,
        name: str,
        definition: Definition,
        track: Sequence[Fix] = (),
        weather: Sequence[Reading] = (),
    ) -> StoredEvent:
        """It appears whole, ready to score its first tweet, or not at all."""
        with self._databases.creating(checked_name("event", name)) as draft:
            event = StoredEvent(draft, self._regions, self._settings)
            with draft.writing() as connection:
                start(connection)
            event.update(definition, track, weather)
        return self.open(name)

    def relocate(self, region: str) -> None:
        """After a region has lost someone's tweets, since its events may show their home."""
        for event in self._using(region):
            event.owe_erasure()
            event.erase()

    @contextmanager
    def relocating(self, region: str) -> Iterator[None]:
        """Around such a change. If it is killed, each event relocates when it is next used."""
        for event in self._using(region):
            event.owe_erasure()
        yield
        self.relocate(region)

    def delete(self, name: str) -> None:
        self._require(name)
        self._let_go(name)
        self._databases.delete(name)

    def _let_go(self, name: str) -> None:
        self._opened.pop(name, None)
        self._held.pop(name, ExitStack()).close()

    def _using(self, region: str) -> list[StoredEvent]:
        return [event for event in map(self.open, self.names()) if event.region == region]

    def _require(self, name: str) -> None:
        if checked_name("event", name) not in self._databases:
            self._let_go(name)
            names = ", ".join(self.names())
            others = f"the events are {names}" if names else "run geosift event create"
            raise NotFoundError(f"there is no event {name!r}; {others}")


def _databases(settings: Settings) -> Databases:
    if not settings.database_url:
        return SqliteFolder(settings.home / "events")
    with needing_extra("postgresql", "GEOSIFT_DATABASE_URL"):
        from geosift.events.storage.postgres import PostgresServer
    return PostgresServer(settings.database_url.get_secret_value())
