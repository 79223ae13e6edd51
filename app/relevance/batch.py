"""Tweets as the columns that scorers read. An unknown number is NaN, and an unknown name None."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
from numpy.typing import NDArray

from app.tweets.record import Tweet, plain_handle
from indexing.posts import Columns

Floats = NDArray[np.float64]
Texts = NDArray[np.object_]


@dataclass(frozen=True)
class Batch(Columns):
    id: Texts  # the tweet's key
    user: Texts
    user_id: Texts
    text: Texts
    verified_type: Texts
    created_at: Floats  # seconds since 1970
    lat: Floats
    lon: Floats
    west: Floats
    south: Floats
    east: Floats
    north: Floats
    is_retweet: Floats
    followers_count: Floats
    friends_count: Floats
    statuses_count: Floats
    account_created_at: Floats
    verified: Floats
    label: Floats  # an analyst's mark: 1 for related, 0 for not

    @classmethod
    def of(cls, tweets: Sequence[Tweet]) -> Self:
        return cls.from_rows(
            [
                (
                    *(t.key, t.user, t.user_id, t.text, t.verified_type, _seconds(t.created_at)),
                    *(t.lat, t.lon, *(t.place_bbox or (None,) * 4), t.is_retweet),
                    *(t.followers_count, t.friends_count, t.statuses_count),
                    *(_seconds(t.account_created_at), t.verified, None),
                )
                for t in tweets
            ]
        )

    @property
    def box(self) -> Floats:
        return np.column_stack([self.west, self.south, self.east, self.north])

    @functools.cached_property
    def author(self) -> list[str]:
        """The author's id, or else handle, or else an empty string."""
        names = zip(self.user_id.tolist(), self.user.tolist(), strict=True)
        return [user_id or plain_handle(user) for user_id, user in names]


def _seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
