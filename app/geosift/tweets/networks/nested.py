"""Reaching into values whose shape is not guaranteed."""

import re
from collections.abc import Collection
from typing import Any

from geosift.tweets.values import box_around, literal

type Json = dict[str, Any]

_INDEX = re.compile(r"\.[0-9]{1,3}\b")


def dig(value: Any, *path: str) -> Any:
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def reach(value: Any, *path: str) -> Any:
    """Like `dig`, but a list of objects on the way gives a list."""
    if path and isinstance(value, list):
        return [dig(item, *path) for item in value]
    return reach(dig(value, path[0]), *path[1:]) if path else value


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


def rebuilt(columns: Json, names: Collection[str]) -> Json:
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
    for name in {name.partition(".")[0] for name in names if _INDEX.search(name)}:
        post[name] = _with_lists(post.get(name))
    return post


def _with_lists(value: Any, depth: int = 8) -> Any:
    """A flattened list has its positions as keys."""
    if not isinstance(value, dict) or not depth:
        return value
    inner = {key: _with_lists(each, depth - 1) for key, each in value.items()}
    is_list = inner and all(_INDEX.fullmatch(f".{key}") for key in inner)
    return [inner[key] for key in sorted(inner, key=int)] if is_list else inner
