"""How well `ranked` did on a region's own newest tweets."""

from pydantic import BaseModel, Field

from app.geolocation.metrics import Quality


class AtThreshold(BaseModel):
    min_confidence: float
    with_author: Quality
    text_only: Quality


class RankedReport(BaseModel):
    trained: bool = Field(description="False if the region is too small: a fixed rule then ranks.")
    held_out_tweets: int = Field(description="The newest tweets, on which `accuracy` was measured.")
    accuracy: list[AtThreshold]
