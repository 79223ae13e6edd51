"""What a region keeps of a tweet. It takes a quarter of a `Tweet`'s memory."""

import functools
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
        return _as_json(said) + b"\n"

    def as_hit(self) -> str:
        """What the index keeps of it, to show when it is found."""
        shown = {"id": self.id, "user": self.user, "created_at": self.created_at, "text": self.text}
        return _as_json(shown).decode()


_kept_of = operator.attrgetter(*Geotagged._fields)
# orjson does not know pandas' subclass of datetime.
_as_json = functools.partial(orjson.dumps, default=datetime.isoformat, option=orjson.OPT_UTC_Z)


def in_time_order(tweets: Iterable[Geotagged]) -> list[Geotagged]:
    """Tweets without a time count as the oldest, in the order given."""
    return sorted(tweets, key=lambda tweet: tweet.created_at.timestamp() if tweet.created_at else 0)
