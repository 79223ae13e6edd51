"""Tweets as the columns that scorers read. An unknown number is NaN, and an unknown name None."""

import functools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, make_dataclass
from datetime import UTC, datetime
from typing import Any, Self

import numpy as np
import orjson

from geosift.relevance.image.chances import Chances
from geosift.tweets.record import TIMES, Tweet
from geosift.tweets.values import plain_handle
from geosift_indexing.columns import Columns, Floats, Texts

PICTURE_COLUMNS = ("images", "image_problem", *Chances.kinds())
ADDED_LATER = (
    "label",
    "marks",
    "corrections",
    *PICTURE_COLUMNS,
)  # what an event comes to know of a tweet
_EDGES = ("west", "south", "east", "north")  # of `place_bbox`


@dataclass(frozen=True)
class _Form:
    """How a field's values stand in a column."""

    column: Any
    store: Callable[[Any], Any] | None = None
    restore: Callable[[Any], Any] | None = None


_TIME = _Form(Floats, datetime.timestamp, lambda seconds: datetime.fromtimestamp(seconds, UTC))
_BY_JSON_TYPE = {
    "string": _Form(Texts),
    "number": _Form(Floats, restore=float),
    "integer": _Form(Floats, restore=int),
    "boolean": _Form(Floats, restore=bool),
    **dict.fromkeys(
        ("object", "array"), _Form(Texts, lambda value: orjson.dumps(value).decode(), orjson.loads)
    ),
}
_FORMS = {
    name: _TIME if name in TIMES else _BY_JSON_TYPE[schema.get("anyOf", [schema])[0]["type"]]
    for name, schema in Tweet.model_json_schema()["properties"].items()
    if name not in ("place_bbox", "images")
}
_Given: Any = make_dataclass(
    "_Given",
    [(name, form.column) for name, form in _FORMS.items()] + [(edge, Floats) for edge in _EDGES],
    bases=(Columns,),
    frozen=True,
)


@dataclass(frozen=True)
class Batch(_Given):  # type: ignore[misc]
    """A column for each field of `Tweet`, then these. Times are seconds since 1970."""

    label: Floats  # what most raters said: 1 for related, 0 for not
    marks: Texts  # what each said, as JSON
    corrections: Texts  # an analyst's word on tags, as JSON
    images: Texts  # their names, as JSON
    image_problem: Texts  # why none is scored
    p_related: Floats  # of the best picture, like the rest
    p_flood: Floats
    p_wind: Floats
    p_destruction: Floats

    @classmethod
    def of(cls, tweets: Sequence[Tweet]) -> Self:
        """`id` holds each tweet's key."""
        columns = {
            name: _converted(list(map(operator.attrgetter(name), tweets)), form.store)
            for name, form in _FORMS.items()
        }
        columns["id"] = [tweet.key for tweet in tweets]
        boxes = np.array([t.place_bbox or (None,) * 4 for t in tweets], float).reshape(-1, 4)
        columns |= zip(_EDGES, boxes.T.tolist(), strict=True)
        blank = [None] * len(tweets)
        return cls(
            **{name: np.array(columns.get(name, blank), kind) for name, kind in cls.kinds().items()}
        )

    def values(self, field: str) -> list[Any]:
        """Of a field of `Tweet`, as the tweets had them."""
        if field == "place_bbox":
            return [tuple(box) if box[0] == box[0] else None for box in self.box.tolist()]
        if field == "images":
            return [orjson.loads(names) if names else [] for names in self.images.tolist()]
        return listed(getattr(self, field), _FORMS[field].restore)

    def tweets(self) -> list[Tweet]:
        names = tuple(Tweet.model_fields)
        rows = zip(*map(self.values, names), strict=True)
        return [Tweet.model_construct(**dict(zip(names, row, strict=True))) for row in rows]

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


def listed(column: Floats | Texts, show: Callable[[Any], Any] | None) -> list[Any]:
    """With None for NaN."""
    if column.dtype == object:
        return _converted(column.tolist(), show)
    show = show or float
    return [show(value) if value == value else None for value in column.tolist()]


def _converted(values: list[Any], convert: Callable[[Any], Any] | None) -> list[Any]:
    return [None if value is None else convert(value) for value in values] if convert else values
