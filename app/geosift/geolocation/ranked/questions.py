"""Tweets as `ranked` reads them."""

import functools
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.queries import Queries
from geosift.geolocation.ranked.wording import clue_terms, style_of
from geosift_indexing import boxes
from geosift_indexing.columns import Columns, Floats, Ints, Mask, Texts
from geosift_indexing.posts import NOBODY

TOWN_KM = 50


@dataclass(frozen=True)
class Questions(Columns):
    terms: Texts
    venue: Texts
    has_words: Mask
    style: NDArray[np.int8]
    author: Ints
    names_author: Mask
    time: Floats
    box: Floats

    @classmethod
    def of(cls, queries: Queries, analysed: Texts) -> Self:
        """With the paper's terms of each. A retweet's text is someone else's, so it is not read."""
        texts, own = (
            np.where(queries.is_retweet, "", each).tolist() for each in (queries.texts, analysed)
        )
        terms, venues, has_words = clue_terms(texts, own)
        return cls(
            np.array(terms, object),
            np.array(venues, object),
            np.array(has_words),
            np.array(list(map(style_of, texts)), np.int8),
            queries.author,
            queries.names_author,
            queries.time,
            queries.box,
        )

    @functools.cached_property
    def reach_km(self) -> Floats:
        """Of the place box, from centre to corner; TOWN_KM if it is wider or there is none."""
        return np.fmin(boxes.reach_km(self.box), TOWN_KM)

    def anonymous(self) -> Self:
        nobody = np.full(len(self), NOBODY)
        return replace(self, author=nobody, names_author=np.zeros(len(self), bool))
