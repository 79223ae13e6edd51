"""A tweet's image score, from the chances of its best picture."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from geosift.relevance.batch import Batch
from geosift.relevance.scale import Scale, Scaling
from geosift_indexing.columns import Floats

ImageScaling = Literal["chance", "log"]
_LEAST = 0.001  # chances are kept to three places


@dataclass(frozen=True)
class ImageScorer:
    scale: Scale | None  # None for the chance itself

    @classmethod
    def fit(cls, chances: Floats, scaling: ImageScaling) -> Self:
        if scaling == "chance":
            return cls(None)
        seen = np.unique(chances[~np.isnan(chances)].clip(_LEAST))
        return cls(Scale.fit(seen if len(seen) > 1 else np.array([_LEAST, 1]), Scaling.LOG))

    def score(self, batch: Batch) -> Floats:
        scores = self.scale(batch.p_related) if self.scale else 100 * batch.p_related
        return np.where(batch.images.astype(bool), scores, 0)
