"""Pictures scored on their own, outside any event."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from geosift.relevance.image.chances import LIKELY, TAGS, Chances
from geosift.relevance.image.classifier import classifier
from geosift.relevance.image.problems import ADVICE, Problem
from geosift.relevance.image.thumbnails import Picture
from geosift.relevance.tags import names_in
from geosift.settings import Settings


class ScoredPicture(BaseModel):
    file: str | None
    image_score: float | None = Field(None, description="100 times the chance of being related.")
    related: bool | None = None
    p_flood: float | None = Field(None, description="Like the next two, only if it is related.")
    p_wind: float | None = None
    p_destruction: float | None = None
    tags: list[str] = []
    reason: Problem | None = Field(None, description="Why the score is null.")
    error: str | None = None


def score_pictures(
    names: Sequence[str | None], pictures: Sequence[Picture], settings: Settings, model: str | None
) -> list[ScoredPicture]:
    """One result each. The model is loaded only if a picture needs it."""
    usable = [picture for picture in pictures if isinstance(picture, bytes)]
    scored = iter(_fields(classifier(settings, model)(usable)) if usable else [])
    return [
        ScoredPicture(file=name, reason=picture, error=f"the picture is {ADVICE[picture]}")
        if isinstance(picture, Problem)
        else ScoredPicture(file=name, **next(scored))
        for name, picture in zip(names, pictures, strict=True)
    ]


def _fields(chances: Chances) -> list[dict[str, Any]]:
    columns = {
        "image_score": (100 * chances.p_related).round(1),
        "related": chances.p_related >= LIKELY,
        **{f"p_{name}": getattr(chances, f"p_{name}") for name in TAGS},
    }
    return [
        {name: values[row].item() for name, values in columns.items() if not np.isnan(values[row])}
        | {"tags": names_in(bits)}
        for row, bits in enumerate(chances.tag_bits())
    ]
