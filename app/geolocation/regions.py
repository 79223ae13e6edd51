"""The regions in a data folder: building, changing, listing and opening them."""

import functools
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from app.errors import (
    ConflictError,
    InvalidInputError,
    NotFoundError,
    UnavailableError,
    UnreadableDataError,
)
from app.files import checked_name
from app.geolocation.authors import are_by, bylines
from app.geolocation.model import MIN_TWEETS, Model, in_time_order, require_enough
from app.geolocation.storage.backends import Backends, engine_errors
from app.geolocation.storage.manifest import Manifest, bounding_box
from app.geolocation.storage.versions import Versions
from app.settings import Settings
from app.tweets.record import Tweet
from indexing import jvm
from indexing.backend import EngineError

_SOURCE = "tweets.jsonl"
_SOURCE_FIELDS = {"id", "user", "user_id", "created_at", "lat", "lon", "text", "is_retweet"}


@dataclass(frozen=True)
class Region:
    folder: Path
    manifest: Manifest
    model: Model
    reopen: Callable[[], Region]

    def ask[T](self, question: Callable[[Model], T]) -> T:
        """OpenSearch drops a replaced version's indexes at once. The new version then answers."""
        with engine_errors():
            try:
                return question(self.model)
            except EngineError:
                if (current := self.reopen()).folder == self.folder:
                    raise
        return current.ask(question)


@dataclass(frozen=True)
class Change:
    manifest: Manifest
    added: int = 0
    updated: int = 0
    removed: int = 0
    without_geotag: int = 0


class Regions:
    def __init__(self, settings: Settings) -> None:
        self._root = settings.home / "regions"
        self._backends = Backends(settings)
        jvm.limit_heap(settings.jvm_heap_mb)
        self._opened: dict[str, Region] = {}
        self._opening = threading.Lock()

    def names(self) -> list[str]:
        folders = self._root.iterdir() if self._root.is_dir() else ()
        return sorted(folder.name for folder in folders if Versions(folder).current())

    def manifest(self, name: str) -> Manifest:
        return self._read(name, lambda folder: _manifest(name, folder))

    def open(self, name: str | None) -> Region:
        """The current version of a region, or of the only one if `name` is None."""
        name = self._only_name() if name is None else name
        region = self._opened.get(name)
        if region and region.folder == self._versions(name).current():
            return region
        with self._opening:
            self._opened = {key: old for key, old in self._opened.items() if old.folder.exists()}
            return self._read(name, lambda folder: self._load(name, folder))

    def build(
        self,
        name: str,
        tweets: Iterable[Tweet],
        deleted: Collection[str] = (),
        *,
        replace: bool = False,
        synthetic: bool = False,
    ) -> Change:
        """`deleted` are ids to leave out, and may grow while the tweets are read."""
        with self._locked(name):
            if self._versions(name).current() and not replace:
                raise ConflictError(
                    f"region {name!r} exists; pass --replace to build it anew, or use region add"
                )
            geotagged, skipped = distinct_geotagged(tweets)
            geotagged = {key: tweet for key, tweet in geotagged.items() if key not in deleted}
            require_enough(len(geotagged), len(geotagged) + skipped)
            manifest = self._write(name, geotagged.values(), synthetic=synthetic)
        return Change(manifest, added=len(geotagged), without_geotag=skipped)

    def add(self, name: str, tweets: Iterable[Tweet], deleted: Collection[str] = ()) -> Change:
        """Add geotagged tweets; one whose key is already there replaces the old one."""
        with self._locked(name):
            before, kept = self.manifest(name), self._read(name, _source)
            new, skipped = distinct_geotagged(tweets)
            removed = len(kept.keys() & deleted)
            if not new and not removed:
                raise InvalidInputError(f"none of the {skipped:,} tweets has an exact geotag")
            staying = [tweet for key, tweet in (kept | new).items() if key not in deleted]
            require_enough(len(staying), len(staying))
            manifest = self._write(name, staying, synthetic=before.synthetic)
        updated = len(new.keys() & kept.keys())
        return Change(manifest, len(new) - updated, updated, removed, without_geotag=skipped)

    def forget(self, name: str, ids: Collection[str], users: Collection[str]) -> Change:
        """Rebuild without these tweets and these authors' tweets, and delete the older files."""
        with self._locked(name):
            before, tweets = self.manifest(name), list(self._read(name, _source).values())
            marked, unwanted = zip(tweets, are_by(users, bylines(tweets)), strict=True), set(ids)
            kept = [tweet for tweet, theirs in marked if not theirs and tweet.id not in unwanted]
            if len(kept) == len(tweets):
                raise NotFoundError(f"region {name!r} holds no tweet with that id or author")
            if len(kept) < MIN_TWEETS:
                raise ConflictError(
                    f"nothing was forgotten: {len(kept)} tweets would remain, and a region needs "
                    f"{MIN_TWEETS}. To remove them all, run: geosift region delete {name}"
                )
            manifest = self._write(name, kept, synthetic=before.synthetic)
        return Change(manifest, removed=len(tweets) - len(kept))

    def delete(self, name: str) -> None:
        with self._locked(name):
            self._current(name)
            self._versions(name).clear()

    def _write(self, name: str, tweets: Iterable[Tweet], *, synthetic: bool) -> Manifest:
        ordered = in_time_order(list(tweets))
        times = [tweet.created_at for tweet in ordered if tweet.created_at]
        with self._versions(name).writing() as folder, engine_errors():
            backend = self._backends.for_new(folder)
            with (folder / _SOURCE).open("w", encoding="utf-8") as source:
                for tweet in ordered:
                    line = tweet.model_dump_json(include=_SOURCE_FIELDS, exclude_defaults=True)
                    print(line, file=source)
            model = Model.build(backend, ordered)
            manifest = Manifest(
                name=name,
                version=self._last_version(name) + 1,
                synthetic=synthetic,
                tweets=len(ordered),
                authors=model.authors.count,
                cells=len(model.footprint),
                bbox=bounding_box(ordered),
                first_tweet_at=min(times, default=None),
                last_tweet_at=max(times, default=None),
                ranked=model.ranked.report,
            )
            manifest.save(folder)
        self._backends.publish(folder)
        return manifest

    def _last_version(self, name: str) -> int:
        try:
            return self.manifest(name).version
        except NotFoundError, UnreadableDataError:
            return 0

    def _load(self, name: str, folder: Path) -> Region:
        if name not in self._opened or self._opened[name].folder != folder:
            manifest, reopen = _manifest(name, folder), functools.partial(self.open, name)
            with engine_errors():
                self._opened[name] = Region(
                    folder, manifest, Model(self._backends.of(folder)), reopen
                )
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
        return "no region has been built yet: run geosift region build NAME FILE, or geosift demo"

    def _locked(self, name: str) -> AbstractContextManager[None]:
        return self._versions(name).locked(self._backends.discard)

    def _versions(self, name: str) -> Versions:
        return Versions(self._root / checked_name("region", name))


def distinct_geotagged(tweets: Iterable[Tweet]) -> tuple[dict[str, Tweet], int]:
    """The last geotagged tweet of each key, and how many tweets had no geotag."""
    geotagged, skipped = {}, 0
    for tweet in tweets:
        if tweet.lat is None:
            skipped += 1
        else:
            geotagged[tweet.key] = tweet
    return geotagged, skipped


def _manifest(name: str, folder: Path) -> Manifest:
    """The folder names a region, so that a copied or renamed one answers under its new name."""
    return Manifest.load(folder).model_copy(update={"name": name})


def _source(folder: Path) -> dict[str, Tweet]:
    with (folder / _SOURCE).open("rb") as source:
        return {tweet.key: tweet for tweet in map(Tweet.model_validate_json, source)}
