"""Telling a tweet that comes again from another tweet with the same id, and merging the former.

Ids collide: files number their rows from 1, and each network counts on its own. A tweet whose id
belongs to another gets that id with `~` and a hash after it.
"""

import re
from collections.abc import Callable, Collection
from typing import Any

from xxhash import xxh32_hexdigest

from geosift.tweets.record import Tweet
from geosift.tweets.values import plain_handle

_ROW_NUMBER_DIGITS = 7
_SUFFIX = re.compile(r"~[0-9a-f]{8}$")
_CUT = re.compile(r"\S*…(?: https?://\S+)?$")


def is_row_number(key: str) -> bool:
    """Whether the id is too small to be a network's."""
    return len(key) <= _ROW_NUMBER_DIGITS and key.isdecimal()


def are_numbered(tweets: Collection[Tweet]) -> bool:
    """Whether their ids only count the rows of a file."""
    return all(is_row_number(t.id or "") for t in tweets) and len({t.id for t in tweets}) > 1


def without_suffix(key: str) -> str:
    return _SUFFIX.sub("", key)


def spare_keys(tweet: Tweet) -> list[str]:
    """For when its own is taken. The first is found even by a row that has only the text."""
    whole = (tweet.text, tweet.user, tweet.user_id, tweet.created_at, tweet.lat, tweet.lon)
    return [f"{tweet.key}~{xxh32_hexdigest(repr(part).encode())}" for part in (tweet.text, whole)]


def key_among(held: Callable[[str], Tweet | None], tweet: Tweet, *, is_numbered: bool) -> str:
    """The key of the held tweet that this one repeats or edits, or else a free one."""
    own = tweet.key
    if not is_row_number(own) and not held(own):
        return own
    keys, is_numbered = [own, *spare_keys(tweet)], is_numbered and is_row_number(own)
    same = (key for key in keys[::-1] if (old := held(key)) and _is_same(old, tweet, is_numbered))
    return next(same, None) or next((key for key in keys if not held(key)), keys[-1])


def _is_same(old: Tweet, new: Tweet, is_numbered: bool) -> bool:
    """Of two tweets with one id. A row number proves nothing, so the rest must do that."""
    author, time = _have_one_author(old, new), _agree(old.created_at, new.created_at)
    if old.text == new.text:
        point = _agree(old.lat and round(old.lat, 4), new.lat and round(new.lat, 4))
        # A time alone may differ since the file was first read in the wrong zone.
        return not is_numbered or False not in (author, point, author or time)
    if is_numbered:
        return bool(author and time)
    return time is not False if author is None else author


def news_in(new: Tweet, old: Tweet) -> dict[str, Any]:
    """The fields in which a tweet that comes again replaces what is held."""
    said = {name: value for name, value in new if value is not None}
    said = {name: said[name] for name in said.keys() & new.model_fields_set - {"id"}}
    if old.extra and new.extra:
        said["extra"] = old.extra | new.extra
    is_outdated = old.edited_at and (not new.edited_at or new.edited_at < old.edited_at)
    if is_outdated:
        return {name: said[name] for name in said.keys() - {"text", "images", "edited_at"}}
    if (cut := _CUT.search(new.text[-300:])) and old.text.startswith(new.text[: -len(cut[0])]):
        del said["text"]
    if not new.images and not new.edited_at and said.get("text", old.text) == old.text:
        said.pop("images", None)  # many tools write an empty list when they did not look
    if new.edited_at and old.created_at:
        said.pop("created_at", None)
    return said


def _have_one_author(old: Tweet, new: Tweet) -> bool | None:
    """None if nothing tells. An id outranks a handle, which can change."""
    by_id = _agree(old.user_id, new.user_id)
    by_handle = _agree(plain_handle(old.user), plain_handle(new.user))
    if by_id is None or (by_id and is_row_number(old.user_id or "") and by_handle is False):
        return by_handle
    return by_id


def _agree(one: object, other: object) -> bool | None:
    return one == other if one and other else None
