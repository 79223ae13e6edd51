"""Tweets as `ranked` reads them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from app.geolocation.queries import Queries
from app.geolocation.ranked.wording import clue_terms, style_of
from indexing.posts import NOBODY, Columns


@dataclass(frozen=True)
class Questions(Columns):
    terms: NDArray[np.object_]
    has_words: NDArray[np.bool_]
    style: NDArray[np.int8]
    author: NDArray[np.int64]
    names_author: NDArray[np.bool_]
    time: NDArray[np.float64]
    box: NDArray[np.float64]

    @classmethod
    def of(cls, queries: Queries) -> Self:
        """A retweet's text is someone else's, and is left unread."""
        borrowed = zip(queries.texts, queries.is_retweet.tolist(), strict=True)
        texts = ["" if is_retweet else text for text, is_retweet in borrowed]
        terms, has_words = clue_terms(texts)
        return cls(
            np.array(terms, object),
            np.array(has_words),
            np.array(list(map(style_of, texts)), np.int8),
            queries.author,
            queries.names_author,
            queries.time,
            queries.box,
        )

    def anonymous(self) -> Self:
        nobody = np.full(len(self), NOBODY)
        return replace(self, author=nobody, names_author=np.zeros(len(self), bool))
