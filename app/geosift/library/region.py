"""A region, for Python programs."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack, overload

from pydantic import BaseModel

from geosift.errors import InvalidInputError, validated
from geosift.geolocation.locating import Record, locate_rows, table_columns
from geosift.geolocation.location import Hit, Location
from geosift.geolocation.options import LocateOptions, SearchOptions
from geosift.geolocation.regions import Change, Mapper
from geosift.geolocation.storage.manifest import Manifest
from geosift.library.frames import Frame
from geosift.library.inputs import (
    Files,
    MapChoices,
    Names,
    One,
    Reading,
    Tweets,
    in_kind,
    is_live,
    listed,
)
from geosift.places.maps.options import MapOptions
from geosift.tweets.notices import Notice
from geosift.tweets.pipes import as_they_come
from geosift.tweets.record import Tweet
from geosift_indexing.imports import keeping_environment

with keeping_environment():
    from threadpoolctl import threadpool_limits

if TYPE_CHECKING:
    from geosift.workspace import Workspace


class LocateChoices(Reading, total=False):
    """`LocateOptions` describes them."""

    method: str
    min_confidence: float
    top_n: int
    min_share: float
    similarity: str
    explain: bool
    prefer_geotag: bool


NO_HOUSE_NUMBERS = (
    "the map has no house numbers, so most addresses will get no position. Add a file of address "
    "points to it, or TIGER/Line's addrfeat file"
)


class Region:
    """A model of a city or a county. It always answers from the region's latest version."""

    def __init__(self, space: Workspace, name: str) -> None:
        self.name, self._space = name, space
        self.change: Change | None = None  # the latest that was made through this object

    def __repr__(self) -> str:
        return f"<Region {self.manifest.headline}>"

    @property
    def manifest(self) -> Manifest:
        """Its size, extent and measured accuracy."""
        return self._space.regions.manifest(self.name)

    @overload
    def locate(self, tweets: Frame, **choices: Unpack[LocateChoices]) -> Any: ...
    @overload
    def locate(  # type: ignore[overload-overlap]
        self, tweets: str | Mapping[str, Any] | BaseModel, **choices: Unpack[LocateChoices]
    ) -> Location: ...
    @overload
    def locate(
        self, tweets: os.PathLike[str] | Iterable[One], **choices: Unpack[LocateChoices]
    ) -> list[Location]: ...
    def locate(self, tweets: Tweets, **choices: Unpack[LocateChoices]) -> Any:
        """One location for each tweet, in order. A DataFrame gives a DataFrame on its index."""
        made: dict[str, Any] = dict(choices)
        reading: Any = {name: made.pop(name) for name in made.keys() & Reading.__annotations__}
        options = validated(LocateOptions, made)
        with threadpool_limits(1, "blas"):  # idle threads would spin on the cores that Lucene needs
            return in_kind(
                tweets,
                self.records(tweets, options, **reading),
                table_columns(options),
                Location.model_validate,
            )

    def records(
        self,
        tweets: Tweets,
        options: LocateOptions,
        *,
        keep_columns: bool = False,
        **reading: Unpack[Reading],
    ) -> Iterator[Record]:
        """Like `locate`, but as a stream of plain dicts, for inputs of any size."""
        version, rows = (
            self._space.regions.open(self.name),
            self._space.reader(reading).rows(tweets, "locating"),
        )
        for some in as_they_come(rows) if is_live(tweets) else [rows]:
            yield from locate_rows(version, some, options, keep_columns=keep_columns)

    def search(self, text: str, **choices: Any) -> list[Hit]:
        """The region's tweets that are most like a text; or its cells, with `index="cells"`."""
        options = validated(SearchOptions, choices)
        hits = self._space.regions.open(self.name).ask(
            lambda now: now.model_for("search").search(text, options)
        )
        return list(map(Hit.model_validate, hits))

    def build(
        self,
        tweets: Tweets = (),
        *,
        places: Files = (),
        replace: bool = False,
        **choices: Unpack[MapChoices],
    ) -> Change:
        """Learn from geotagged tweets, from map files, or from both."""
        self.change = self._space.regions.build(
            self.name, *self._sources(tweets, places, choices), replace=replace
        )
        if replace:
            self._space.events.relocate(self.name)
        if (drawn := self.change.manifest.map) and drawn.streets and not drawn.addresses:
            self._space.note(NO_HOUSE_NUMBERS)
        return self.change

    def add(
        self, tweets: Tweets = (), *, places: Files = (), **choices: Unpack[MapChoices]
    ) -> Change:
        """Add geotagged tweets and map files. Tweets that are there are updated."""
        self.change = self._space.regions.add(self.name, *self._sources(tweets, places, choices))
        if self.change.counts.removed or places:
            self._space.events.relocate(self.name)
        return self.change

    def forget(self, *, ids: Names = (), users: Names = ()) -> Change:
        """Remove tweets, by id or by author, from every file, and keep them out."""
        with self._space.events.relocating(self.name):
            self.change = self._space.regions.forget(self.name, listed(ids), listed(users))
        return self.change

    def allow(self, *, ids: Names = (), users: Names = ()) -> None:
        """Let what was forgotten be added again."""
        self._space.regions.allow(self.name, listed(ids), listed(users))

    def delete(self) -> None:
        """With its tweets, and the positions that it gave to events."""
        self._space.regions.delete(self.name)
        self._space.events.relocate(self.name)

    def _sources(
        self, tweets: Tweets, places: Files, choices: MapChoices
    ) -> tuple[Iterable[Tweet | Notice], Mapper | None]:
        reading: Any = dict(choices)
        of_map = {name: reading.pop(name) for name in reading.keys() & MapOptions.model_fields}
        options, reader = validated(MapOptions, of_map), self._space.reader(reading)
        has_tweets = not isinstance(tweets, list | tuple) or bool(tweets)
        if not places and not has_tweets:
            raise InvalidInputError("give a map file as places, geotagged tweets, or both")
        if not places and (unused := options.model_dump(exclude_defaults=True)):
            raise InvalidInputError(f"{', '.join(unused)}: applies only to map files in places")
        items = reader.tweets_and_notices(tweets) if has_tweets else ()
        return items, functools.partial(reader.add_maps, places, options) if places else None
