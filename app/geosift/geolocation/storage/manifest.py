"""What a version of a region says about itself."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import orjson
from pydantic import BaseModel, Field

from geosift.errors import UnreadableDataError
from geosift.geolocation.ranked.report import RankedReport
from geosift.places.atlas.report import MapReport

FORMAT = 2
_FILE = "manifest.json"


class Manifest(BaseModel):
    name: str
    format: int = FORMAT
    version: int = Field(description="1 at first; one more with each change.")
    built_at: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    synthetic: bool = Field(description="Whether it holds generated tweets.")
    tweets: int
    tweets_since_training: int = Field(0, description="Added or updated, but only indexed.")
    authors: int
    cells: int
    bbox: tuple[float, float, float, float] = Field(description="West, south, east, north.")
    first_tweet_at: datetime | None
    last_tweet_at: datetime | None
    ranked: RankedReport | None = Field(description="Null with a map and too few tweets.")
    map: MapReport | None = None

    @property
    def headline(self) -> str:
        kind = "synthetic tweets" if self.synthetic else "tweets"
        size = f"{self.tweets:,} {kind} by {self.authors:,} authors in {self.cells:,} cells"
        if not self.ranked:
            size = f"{self.tweets} {kind}, too few to learn from" if self.tweets else ""
        parts = [f"a map of {self.map.headline}" if self.map else "", size]
        return f"{self.name}: {'; '.join(filter(None, parts))}"

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = orjson.loads((folder / _FILE).read_bytes())
        if stored["format"] > FORMAT:
            raise UnreadableDataError(
                f"region {folder.parent.name!r} was written by a newer geosift (format "
                f"{stored['format']}; this one reads up to {FORMAT}). Upgrade geosift"
            )
        return cls.model_validate(stored)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(indent=2), "utf-8")
