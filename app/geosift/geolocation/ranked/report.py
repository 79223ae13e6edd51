"""How well `ranked` did on a region's own newest tweets."""

from typing import Self

import numpy as np
from pydantic import BaseModel, Field

from geosift.geolocation.metrics import Quality, quality
from geosift_indexing.columns import Floats

_THRESHOLDS = (0, 0.3, 0.5, 0.7, 0.9)


class AtThreshold(BaseModel):
    min_confidence: float
    with_author: Quality
    text_only: Quality


class RankedReport(BaseModel):
    trained: bool = Field(description="False if the region is too small: its confidence is rough.")
    held_out_tweets: int = Field(description="The newest tweets, on which `accuracy` was measured.")
    accuracy: list[AtThreshold]

    @classmethod
    def of(cls, km: Floats, confidence: Floats, *, trained: bool) -> Self:
        """From the held-out tweets with their authors, followed by the same without."""
        rows = []
        for least in _THRESHOLDS:
            named, anonymous = map(quality, np.split(np.where(confidence >= least, km, np.nan), 2))
            rows.append(AtThreshold(min_confidence=least, with_author=named, text_only=anonymous))
        return cls(trained=trained, held_out_tweets=len(km) // 2, accuracy=rows)
