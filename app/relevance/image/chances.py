"""What a model makes of pictures, and the scores and tags that follow."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.relevance.tag import Tag
from indexing.posts import Columns

TAGS = {"flood": Tag.FLOOD, "wind": Tag.WIND, "destruction": Tag.DESTRUCTION}
LABELS = ("related", *TAGS)  # the order of every model's outputs
LIKELY = 0.5


@dataclass(frozen=True)
class Chances(Columns):
    """NaN for a picture that was not scored, and for the tags of one that is not related."""

    p_related: NDArray[np.float64]
    p_flood: NDArray[np.float64]
    p_wind: NDArray[np.float64]
    p_destruction: NDArray[np.float64]

    def tag_bits(self) -> NDArray[np.int64]:
        found = [(getattr(self, f"p_{name}") >= LIKELY) * tag.value for name, tag in TAGS.items()]
        return np.sum(found, axis=0)
