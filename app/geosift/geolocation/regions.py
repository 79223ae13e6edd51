"""The regions in a data folder: building, changing, listing and opening them."""

import functools
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from geosift.errors import (
    ConflictError,
    GeosiftError,
    InvalidInputError,
    NotFoundError,
    UnavailableError,
    UnreadableDataError,
)
from geosift.files import checked_name
from geosift.geolocation.history import Counts, History, load_withdrawals, save_withdrawals
from geosift.geolocation.model import MIN_TWEETS, Model, require_enough
from geosift.geolocation.storage.backends import Backends, engine_errors
from geosift.geolocation.storage.manifest import Manifest
from geosift.geolocation.storage.versions import Versions
from geosift.geolocation.version import RegionVersion
from geosift.places.atlas.atlas import Atlas
from geosift.places.atlas.report import FOLDER
from geosift.places.maps.features import Features
from geosift.settings import Settings
from geosift.tweets.notices import Notice
from geosift.tweets.record import Tweet
from geosift_indexing import jvm

type Mapper = Callable[[Features], None]  # adds what map files hold
_RETRAIN_AT = 0.1  # of a region's tweets; until so many are new, they are only indexed


@dataclass(frozen=True)
class Change:
    manifest: Manifest
    counts: Counts


class Regions:
    def __init__(self, settings: Settings) -> None:
        self._root = settings.home / "regions"
        self._backends = Backends(settings)
        jvm.limit_heap(settings.jvm_heap_mb)
        self._opened: dict[str, RegionVersion] = {}
        self._opening = threading.Lock()

    def names(self) -> list[str]:
        folders = self._root.iterdir() if self._root.is_dir() else ()
        return sorted(folder.name for folder in folders if Versions(folder).current())

    def existing(self, name: str | None) -> str:
        """This name if there is such a region; for None, that of the only one."""
        return self._only_name() if name is None else self._current(name).parent.name

    def manifest(self, name: str) -> Manifest:
        return self._read(name, lambda folder: _manifest(name, folder))

    def open(self, name: str | None) -> RegionVersion:
        """The current version of a region, or of the only one if `name` is None."""
        name = self._only_name() if name is None else name
        region = self._opened.get(name)
        if region and region.folder == self._versions(name).current():
            return region
        with self._opening:
            self._opened = {key: old for key, old in self._opened.items() if old.folder.exists()}
            return self._read(name, lambda folder: self._load(name, folder))

    def require_free(self, name: str) -> None:
        if self._versions(name).current():
            raise ConflictError(
                f"region {name!r} exists; pass --replace (over HTTP, replace=true) to build it "
                "anew, or use region add"
            )

    def build(
        self,
        name: str,
        items: Iterable[Tweet | Notice],
        mapper: Mapper | None = None,
        *,
        replace: bool = False,
        synthetic: bool = False,
    ) -> Change:
        """From tweets, a map or both. What a region of this name has forgotten stays out."""
        with self._locked(name):
            if not replace:
                self.require_free(name)
            current = self._versions(name).current()
            history = History(withdrawals=load_withdrawals(current)) if current else History()
            counts, features = history.take(items), None
            if mapper:
                mapper(features := Features())
            else:
                require_enough(counts.added, counts.added + counts.without_geotag)
            return Change(self._write(name, history, features, synthetic=synthetic), counts)

    def add(
        self, name: str, items: Iterable[Tweet | Notice], mapper: Mapper | None = None
    ) -> Change:
        """Add geotagged tweets and map files, update tweets that are there, and obey notices."""
        with self._locked(name):
            before, history = self.manifest(name), self._read(name, History.load)
            counts, places = history.take(items), self._map_of(name)
            if mapper or counts.added or history.edits:
                features = None
                if mapper:
                    mapper(features := self._read(name, _features) if places else Features())
                elif not places:
                    require_enough(len(history), len(history))
                news = before.tweets_since_training + counts.added + history.edits
                is_fresh = news <= _RETRAIN_AT * before.tweets and not counts.removed
                keeps_training = is_fresh and before.ranked and before.ranked.trained
                manifest = self._write(
                    name,
                    history,
                    features if mapper else places,
                    self.open(name).model if keeps_training else None,
                    synthetic=before.synthetic,
                    tweets_since_training=news if keeps_training else 0,
                )
                return Change(manifest, counts)
            if counts.without_geotag and not (counts.withheld or counts.updated):
                raise InvalidInputError(
                    f"none of the {counts.without_geotag:,} tweets has an exact geotag"
                )
            save_withdrawals(self._current(name), history.withdrawals)
            return Change(before, counts)

    def forget(self, name: str, ids: Collection[str], users: Collection[str]) -> Change:
        """Rebuild without these tweets and these authors' tweets, and delete the older files."""
        with self._locked(name):
            before, history = self.manifest(name), self._read(name, History.load)
            counts, kept_map = history.forget(ids, users), self._map_of(name)
            if not counts.removed:
                raise NotFoundError(f"region {name!r} holds no tweet with that id or author")
            if len(history) < MIN_TWEETS and not kept_map:
                raise ConflictError(
                    f"nothing was forgotten: {len(history)} tweets would remain, and a "
                    f"region needs {MIN_TWEETS}. To remove them all, run: "
                    f"geosift region delete {name}"
                )
            return Change(self._write(name, history, kept_map, synthetic=before.synthetic), counts)

    def allow(self, name: str, ids: Collection[str], users: Collection[str]) -> None:
        """Let what was forgotten be added again."""
        with self._locked(name):
            withdrawals = self._read(name, load_withdrawals)
            if not (lifted := withdrawals.forgotten_as(ids, users)):
                raise NotFoundError(f"region {name!r} has not forgotten that id or author")
            save_withdrawals(self._current(name), set(withdrawals) - lifted)

    def tidy(self, name: str) -> None:
        """Delete what a killed change left behind."""
        with suppress(GeosiftError), self._locked(name):
            pass

    def delete(self, name: str) -> None:
        with self._locked(name):
            self._current(name)
            self._versions(name).clear()

    def _write(
        self,
        name: str,
        history: History,
        places: Features | Path | None,
        trained: Model | None = None,
        **about: Any,
    ) -> Manifest:
        from geosift.geolocation.learning.writing import write_version  # slow to import

        about |= {"name": name, "version": self._last_version(name) + 1}
        with self._versions(name).writing() as folder, engine_errors():
            backend = self._backends.for_new(folder)
            manifest = write_version(backend, history, places, trained, **about)
        self._backends.publish(folder)
        return manifest

    def _map_of(self, name: str) -> Path | None:
        return self._current(name) / FOLDER if self.manifest(name).map else None

    def _last_version(self, name: str) -> int:
        try:
            return self.manifest(name).version
        except NotFoundError, UnreadableDataError:
            return 0

    def _load(self, name: str, folder: Path) -> RegionVersion:
        if name not in self._opened or self._opened[name].folder != folder:
            manifest, reopen = _manifest(name, folder), functools.partial(self.open, name)
            with engine_errors():
                backend = self._backends.of(folder)
                model = Model(backend) if manifest.ranked else None
                atlas = Atlas(backend) if manifest.map else None
            self._opened[name] = RegionVersion(folder, manifest, model, atlas, reopen)
        return self._opened[name]

    def _read[T](self, name: str, read: Callable[[Path], T]) -> T:
        """Read from the current version, again if another process replaces it meanwhile."""
        while True:
            folder = self._current(name)
            try:
                return read(folder)
            except UnreadableDataError, UnavailableError:
                raise
            except Exception as error:  # numpy, Lucene and pydantic each fail in their own way
                if folder == self._current(name):
                    raise UnreadableDataError(
                        f"the files of region {name!r} are damaged ({type(error).__name__}); "
                        "restore them from a back-up, or run region build --replace"
                    ) from error

    def _current(self, name: str) -> Path:
        if folder := self._versions(name).current():
            return folder
        raise NotFoundError(f"there is no region {name!r}; {self._choices()}")

    def _only_name(self) -> str:
        names = self.names()
        if not names:
            raise NotFoundError(self._choices())
        if len(names) > 1:
            raise InvalidInputError(f"region: say which to use; {self._choices()}")
        return names[0]

    def _choices(self) -> str:
        if names := self.names():
            return f"the regions are {', '.join(names)}"
        return "no region has been built yet: run geosift region build, or geosift demo"

    def _locked(self, name: str) -> AbstractContextManager[None]:
        return self._versions(name).locked(self._backends.discard)

    def _versions(self, name: str) -> Versions:
        return Versions(self._root / checked_name("region", name))


def _features(folder: Path) -> Features:
    return Features.load(folder / FOLDER)


def _manifest(name: str, folder: Path) -> Manifest:
    """The folder names a region, so that a copied or renamed one answers under its new name."""
    return Manifest.load(folder).model_copy(update={"name": name})
