"""The names that people give to a tweet's fields, in tables and flat JSON."""

import functools
import re

from app.tweets.record import Tweet

# In order of preference. Case, spaces and punctuation are ignored.
_ALIASES: dict[str, tuple[str, ...]] = {
    "id": ("id_str", "tweet_id", "status_id", "id"),
    "user": ("screen_name", "user_screen_name", "username", "user", "handle", "author"),
    "user_id": ("user_id_str", "user_id", "author_id"),
    "created_at": ("created_at", "timestamp", "datetime", "date", "time"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "longitude", "lng", "long"),
    "text": ("full_text", "text", "tweet_text", "tweet", "content"),
}


@functools.lru_cache(maxsize=256)
def match_columns(names: tuple[str, ...]) -> dict[str, str]:
    """For each field of a Tweet that one of these columns holds, that column's name."""
    by_key = {_key(name): name for name in reversed(names)}
    matched = {}
    for field in Tweet.model_fields:
        keys = (_key(alias) for alias in _ALIASES.get(field, (field,)))
        if key := next((key for key in keys if key in by_key), None):
            matched[field] = by_key[key]
    return matched


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()
