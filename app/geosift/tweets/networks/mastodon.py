"""Mastodon's statuses. Each server numbers posts and accounts in its own way, so neither number
identifies one: a post is known by its `uri`, and an account as `name@server`.
"""

import re
from typing import Any

from geosift.tweets.markup import without_tags
from geosift.tweets.networks.nested import Json, dig, known, objects, reposted
from geosift.tweets.notices import Ask, Notice
from geosift.tweets.values import mend_text

MARKS = ({"account", "content", "media_attachments"}, {"account", "content", "reblog"})
_ACCOUNT = {
    "followers_count": "followers_count",
    "friends_count": "following_count",
    "statuses_count": "statuses_count",
    "account_created_at": "created_at",
}
_NOT_PUBLIC = ("private", "direct")
_HIDDEN = -1  # a count that the account does not show
_SERVER = re.compile(r"https?://([^/]+)")


def fields_of(status: Json) -> Json:
    shown = status["reblog"] if isinstance(status.get("reblog"), dict) else status
    key, author = status.get("uri") or status.get("id"), _author(status)
    if status.get("visibility") in _NOT_PUBLIC or shown.get("visibility") in _NOT_PUBLIC:
        return {"is_private": True, "notices": [Notice(Ask.DELETE_POST, str(key))]}
    parts = shown.get("spoiler_text"), without_tags(str(shown.get("content") or ""))
    text = "\n\n".join(part for part in parts if part and isinstance(part, str))
    fields = {field: dig(status, "account", name) for field, name in _ACCOUNT.items()}
    fields = {field: value for field, value in fields.items() if value != _HIDDEN}
    fields |= {"id": key, "user": author, "user_id": author}
    fields |= known({"alias": alias_of(status["id"]) if status.get("id") else None})
    fields["images"] = [
        item.get("url" if item.get("type") == "image" else "preview_url")
        for item in objects(shown.get("media_attachments"))
    ]
    if shown is status:
        return fields | {"text": text}
    return fields | reposted(_author(shown), text)


def alias_of(local_id: Any) -> str:
    """A delete notice gives only the number that the post has on the stream's own server."""
    return mend_text(f"mastodon:{local_id!s:.64}")


def _author(status: Json) -> Any:
    """A server names its own accounts without itself."""
    name = dig(status, "account", "acct")
    server = _SERVER.match(str(status.get("uri") or dig(status, "account", "url")))
    return f"{name}@{server[1]}" if name and server and "@" not in str(name) else name
