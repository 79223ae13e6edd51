"""Tweets as the columns that the methods work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift.geolocation.authors import Authors, bylines
from geosift.geolocation.geotagged import Geotagged
from geosift.tweets.record import Tweet
from geosift_indexing.analysis import analyse
from geosift_indexing.columns import Columns, Floats, Ints, Mask, Texts

_NO_BOX = (np.nan,) * 4


@dataclass(frozen=True)
class Queries(Columns):
    """All that a method may know of a tweet. Its own coordinates are not among it."""

    texts: Texts
    author: Ints
    names_author: Mask  # true also for an author whom the region does not know
    time: Floats
    box: Floats  # west, south, east, north
    is_retweet: Mask

    @classmethod
    def of(cls, tweets: Sequence[Tweet | Geotagged], authors: Authors) -> Self:
        return cls(
            texts=np.array([tweet.text for tweet in tweets], object),
            author=authors.numbers(bylines(tweets)),
            names_author=np.array([bool(tweet.user or tweet.user_id) for tweet in tweets], bool),
            time=np.array([t.created_at and t.created_at.timestamp() for t in tweets], float),
            box=np.array([tweet.place_bbox or _NO_BOX for tweet in tweets], float).reshape(-1, 4),
            is_retweet=np.array([tweet.is_retweet for tweet in tweets], bool),
        )

    def analysed(self) -> Texts:
        """The paper's terms of each text."""
        return np.array(analyse(self.texts.tolist()), object)


def geotags(tweets: Sequence[Tweet | Geotagged]) -> tuple[Floats, Floats]:
    """The true latitudes and longitudes, for learning and measuring."""
    return np.array([t.lat for t in tweets], float), np.array([t.lon for t in tweets], float)
