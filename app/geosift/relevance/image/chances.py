"""What a model makes of pictures, and the scores and tags that follow."""

from dataclasses import dataclass

import numpy as np

from geosift.relevance.tags import BITS
from geosift_indexing.columns import Columns, Floats, Ints

TAGS = ("flood", "wind", "destruction")  # those that a picture can show
LABELS = ("related", *TAGS)  # the order of every model's outputs
LIKELY = 0.5


@dataclass(frozen=True)
class Chances(Columns):
    """NaN for a picture that was not scored, and for the tags of one that is not related."""

    p_related: Floats
    p_flood: Floats
    p_wind: Floats
    p_destruction: Floats

    def tag_bits(self) -> Ints:
        found = [(getattr(self, f"p_{name}") >= LIKELY) * BITS[name] for name in TAGS]
        return np.sum(found, axis=0)
