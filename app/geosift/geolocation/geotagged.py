"""What a region keeps of a tweet. It takes a quarter of a `Tweet`'s memory."""

import operator
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple, Self

import orjson

from geosift.tweets.record import Tweet


class Geotagged(NamedTuple):
    id: str | None
    user: str | None
    user_id: str | None
    created_at: datetime | None
    lat: float
    lon: float
    text: str
    is_retweet: bool
    edited_at: datetime | None

    @classmethod
    def of(cls, tweet: Tweet) -> Self:
        return cls._make(_kept_of(tweet))

    @property
    def place_bbox(self) -> None:
        """Twitter derives it from the geotag, so it would give that away."""

    def as_tweet(self) -> Tweet:
        return Tweet.model_construct(**self._asdict())

    def as_line(self) -> bytes:
        given = zip(self._fields, self, strict=True)
        said = {name: value for name, value in given if value is not None and value is not False}
        return orjson.dumps(said, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


_kept_of = operator.attrgetter(*Geotagged._fields)


def in_time_order(tweets: Iterable[Geotagged]) -> list[Geotagged]:
    """Tweets without a time count as the oldest, in the order given."""
    return sorted(tweets, key=lambda tweet: tweet.created_at.timestamp() if tweet.created_at else 0)
