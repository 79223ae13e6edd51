"""The names that people give to fields, in tables and flat JSON."""

import functools
import re
from dataclasses import dataclass

from app.tweets.record import Tweet

_ALIASES: dict[str, tuple[str, ...]] = {
    "id": ("id_str", "tweet_id", "status_id", "id"),
    "user": ("screen_name", "user_screen_name", "username", "user", "handle", "author"),
    "user_id": ("user_id_str", "user_id", "author_id"),
    "created_at": ("created_at", "timestamp", "datetime", "date", "time"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "longitude", "lng", "long"),
    "text": ("full_text", "text", "tweet_text", "tweet", "content"),
    "images": ("images", "image", "photos", "photo", "image_url", "image_path", "media_urls"),
}


@dataclass(frozen=True, eq=False)
class Layout:
    """The fields of a kind of table, with their names in order of preference."""

    aliases: dict[str, tuple[str, ...]]
    telltale: str  # the field by which the header is known

    def match(self, names: tuple[str, ...]) -> dict[str, str]:
        """For each field that one of these columns holds, that column's name."""
        return _match(self, names)


CLOCK = {"clock": ("time", "time_utc")}  # for a table that has the date in another column
TWEETS = Layout(
    {field: _ALIASES.get(field, (field,)) for field in Tweet.model_fields} | CLOCK, "text"
)


@functools.lru_cache(maxsize=256)
def _match(layout: Layout, names: tuple[str, ...]) -> dict[str, str]:
    by_key = {_key(name): name for name in reversed(names)}
    matched = {}
    for field, aliases in layout.aliases.items():
        if key := next((key for key in map(_key, aliases) if key in by_key), None):
            matched[field] = by_key[key]
    return matched


def _key(name: str) -> str:
    """Case, spaces and punctuation are ignored."""
    return re.sub(r"[\W_]+", "", name).casefold()
