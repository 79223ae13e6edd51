"""One version of a region, open and ready to answer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from geosift.errors import InvalidInputError
from geosift.geolocation.answers import Answers
from geosift.geolocation.authors import Authors
from geosift.geolocation.model import Model
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.named_places import with_pins
from geosift.geolocation.storage.backends import engine_errors
from geosift.geolocation.storage.manifest import Manifest
from geosift.places.atlas.atlas import Atlas
from geosift.places.mentions.columns import Pins
from geosift_indexing.backend import EngineError


@dataclass(frozen=True)
class RegionVersion:
    """It has a model of its tweets, an atlas of its map, or both."""

    folder: Path
    manifest: Manifest
    model: Model | None
    atlas: Atlas | None
    reopen: Callable[[], RegionVersion]

    def ask[T](self, question: Callable[[RegionVersion], T]) -> T:
        """OpenSearch drops a replaced version's indexes at once. The new version then answers."""
        with engine_errors():
            try:
                return question(self)
            except EngineError:
                if (current := self.reopen()).folder == self.folder:
                    raise
        return current.ask(question)

    def check(self) -> None:
        """Fails if its indexes are out of reach."""
        for part in (self.model, self.atlas):
            if part:
                part.check()

    @property
    def authors(self) -> Authors:
        return self.model.authors if self.model else Authors.of([])

    @property
    def centroids(self) -> frozenset[tuple[float, float]]:
        return self.model.centroids if self.model else frozenset()

    def model_for(self, purpose: str) -> Model:
        if not self.model:
            raise InvalidInputError(
                f"{purpose} needs geotagged tweets, and region {self.manifest.name!r} has only a "
                "map; use method ranked, or add tweets with region add"
            )
        return self.model

    def ranked(self, queries: Queries, options: LocateOptions, pins: Pins) -> Answers:
        """`pins` are the places on the map that the texts name."""
        learnt = self.model.answer(queries, options) if self.model else None
        return learnt if learnt and not self.atlas else with_pins(learnt, pins, queries, options)
