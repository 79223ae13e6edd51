"""Tweets as the columns that scorers read. An unknown number is NaN, and an unknown name None."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

import numpy as np

from app.relevance.image.chances import Chances
from app.tweets.record import Tweet, plain_handle
from indexing.columns import Columns, Floats, Texts

PICTURE_COLUMNS = ("images", "image_problem", *Chances.kinds())
ADDED_LATER = ("label", *PICTURE_COLUMNS)  # what an event comes to know of a tweet
_NOT_YET = (None,) * len(ADDED_LATER)


@dataclass(frozen=True)
class Batch(Columns):
    id: Texts  # the tweet's key
    user: Texts
    user_id: Texts
    text: Texts
    verified_type: Texts
    created_at: Floats  # seconds since 1970
    edited_at: Floats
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
    images: Texts  # their names, as JSON
    image_problem: Texts  # why none is scored
    p_related: Floats  # of the best picture, like the rest
    p_flood: Floats
    p_wind: Floats
    p_destruction: Floats

    @classmethod
    def of(cls, tweets: Sequence[Tweet]) -> Self:
        return cls.from_rows(
            [
                (
                    *(t.key, t.user, t.user_id, t.text, t.verified_type, _seconds(t.created_at)),
                    *(
                        _seconds(t.edited_at),
                        t.lat,
                        t.lon,
                        *(t.place_bbox or (None,) * 4),
                        t.is_retweet,
                    ),
                    *(t.followers_count, t.friends_count, t.statuses_count),
                    *(_seconds(t.account_created_at), t.verified, *_NOT_YET),
                )
                for t in tweets
            ]
        )

    def tweets(self) -> list[Tweet]:
        """As they were given, but for their pictures, and with their keys for ids."""
        columns = {
            "place_bbox": [tuple(box) if box[0] == box[0] else None for box in self.box.tolist()]
        }
        for name in Tweet.model_fields.keys() - {"images", *columns}:
            columns[name] = listed(getattr(self, name), _moment if name.endswith("_at") else float)
        rows = zip(*columns.values(), strict=True)
        return [Tweet.model_construct(**dict(zip(columns, row, strict=True))) for row in rows]

    @property
    def box(self) -> Floats:
        return np.column_stack([self.west, self.south, self.east, self.north])

    @property
    def chances(self) -> Chances:
        return Chances(self.p_related, self.p_flood, self.p_wind, self.p_destruction)

    @functools.cached_property
    def author(self) -> list[str]:
        """The author's id, or else handle, or else an empty string."""
        names = zip(self.user_id.tolist(), self.user.tolist(), strict=True)
        return [user_id or plain_handle(user) for user_id, user in names]


def listed(column: Floats | Texts, show: Callable[[float], Any]) -> list[Any]:
    """With None for NaN."""
    if column.dtype == object:
        return column.tolist()
    return [show(value) if value == value else None for value in column.tolist()]


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
