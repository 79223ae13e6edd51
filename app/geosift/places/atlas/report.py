"""What a region's map holds."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

FOLDER, REPORT = "map", "report.json"  # in a region's version


class MapReport(BaseModel):
    streets: int
    addresses: int
    crossings: int
    landmarks: int
    areas: int = Field(description="With postcodes and towns.")
    bbox: list[float]
    credits: list[str] = Field(description="Show these wherever you show the map's places.")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / REPORT).read_bytes())

    @property
    def headline(self) -> str:
        kinds = ("streets", "addresses", "crossings", "landmarks", "areas")
        return ", ".join(f"{count:,} {kind}" for kind in kinds if (count := getattr(self, kind)))
