"""What a region keeps of a tweet, which is one line of JSON."""

import operator
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple, Self

import orjson

from geosift.tweets.record import Tweet

_SHOWN = ("id", "user", "created_at", "text")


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

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        """Only for a line that `as_line` wrote: to save time, nothing is checked."""
        said = orjson.loads(line).get
        who, point = (said("id"), said("user"), said("user_id")), (said("lat"), said("lon"))
        created_at, edited_at = _time(said("created_at")), _time(said("edited_at"))
        return cls(*who, created_at, *point, said("text"), said("is_retweet", False), edited_at)

    @property
    def place_bbox(self) -> None:
        """Twitter derives it from the geotag, so it would give that away."""

    @property
    def moment(self) -> float:
        """For sorting by time. A tweet without one counts as the oldest."""
        return self.created_at.timestamp() if self.created_at else 0

    def as_line(self) -> bytes:
        given = zip(self._fields, self, strict=True)
        said = {name: value for name, value in given if value is not None and value is not False}
        # orjson does not know pandas' subclass of datetime. Its result has spare room, hence `+`.
        return orjson.dumps(said, datetime.isoformat, orjson.OPT_UTC_Z) + b"\n"


def shown(line: str) -> dict[str, Any]:
    """What users see of a tweet that a search has found."""
    said = orjson.loads(line)
    return {name: said.get(name) for name in _SHOWN}


def in_time_order(lines: Iterable[bytes]) -> list[bytes]:
    return sorted(lines, key=lambda line: Geotagged.from_line(line).moment)


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


_kept_of = operator.attrgetter(*Geotagged._fields)
