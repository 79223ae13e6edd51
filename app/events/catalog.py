"""The events in a data folder."""

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

from app.errors import ConflictError, NotFoundError
from app.events.definition import Definition
from app.events.event import Event, Refitter
from app.events.schema import state
from app.files import checked_name, flush
from app.geolocation.regions import Regions
from app.relevance.geo.track import Fix
from app.relevance.geo.weather_files import Reading
from app.settings import Settings


class Events:
    def __init__(
        self, settings: Settings, regions: Regions | None = None, refitter: Refitter | None = None
    ) -> None:
        self._root = settings.home / "events"
        self._settings, self._refitter = settings, refitter
        self._regions = regions or Regions(settings)
        self._opened: dict[str, Event] = {}

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._root.glob("*.db"))

    def open(self, name: str) -> Event:
        path = self._path(name)
        if not path.exists():
            self._opened.pop(name, None)
            others = (
                f"the events are {', '.join(self.names())}"
                if self.names()
                else "run geosift event create"
            )
            raise NotFoundError(f"there is no event {name!r}; {others}")
        if name not in self._opened:
            self._opened[name] = Event(path, self._regions, self._settings, self._refitter)
        return self._opened[name]

    def create(
        self,
        name: str,
        definition: Definition,
        track: Sequence[Fix] = (),
        weather: Sequence[Reading] = (),
    ) -> Event:
        """It appears whole, ready to score its first tweet, or not at all."""
        path = self._path(name)
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._root, prefix=".new-") as scratch:
            draft = Path(scratch, path.name)
            draft.touch()
            event = Event(draft, self._regions, self._settings)
            with event.database.writing() as connection:
                zeros = dict.fromkeys(state.c.keys(), 0)
                connection.execute(state.insert().values(zeros).values(definition={}, track=[]))
            event.update(definition, track, weather)
            try:
                path.hardlink_to(draft)
            except FileExistsError:
                raise ConflictError(
                    f"event {name!r} exists; use event update to change it"
                ) from None
        flush(self._root, self._root.parent)
        return self.open(name)

    def delete(self, name: str) -> None:
        path = self._path(name)
        if not path.exists():
            self.open(name)
        self._opened.pop(name, None)
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                path.with_name(path.name + suffix).unlink()

    def _path(self, name: str) -> Path:
        return self._root / f"{checked_name('event', name)}.db"
