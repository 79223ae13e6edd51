"""Reaching into values whose shape is not guaranteed."""

from collections.abc import Iterable
from typing import Any

from geosift.tweets.values import box_around, literal

type Json = dict[str, Any]


def dig(value: Any, *path: str) -> Any:
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def known(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def reposted(author: Any, text: Any) -> Json:
    """The fields of a repost, in the form of a retweet."""
    whole = f"RT @{author}: {text}" if author and isinstance(text, str) else text
    return known({"text": whole}) | {
        "is_retweet": True,
        "lat": None,
        "lon": None,
        "place_bbox": None,
    }


def box_of(rings: Any) -> list[float] | None:
    try:
        return box_around(rings[0])
    except LookupError, TypeError, ValueError, OverflowError:
        return None


def rebuilt(columns: Json, names: Iterable[str]) -> Json:
    """Undoes a table's flattening of these columns: dotted names, and objects printed in cells."""
    post = dict(columns)
    for name in names:
        value = columns[name]
        if isinstance(value, str) and value[:1] in ("{", "["):
            value = post[name] = literal(value)
        if "." in name and value not in ("", None):
            *path, last = name.split(".")
            owner = post
            for key in path:
                inner = owner.get(key)
                owner[key] = owner = dict(inner) if isinstance(inner, dict) else {}
            owner[last] = value
    return post
