"""Mastodon's statuses."""

from html.parser import HTMLParser
from typing import Any

from app.tweets.networks.nested import Json, dig, objects, reposted

MARKS = ({"account", "content", "media_attachments"}, {"account", "content", "reblog"})
_ACCOUNT = {
    "user": "acct",
    "user_id": "id",
    "followers_count": "followers_count",
    "friends_count": "following_count",
    "statuses_count": "statuses_count",
    "account_created_at": "created_at",
}


def fields_of(status: Json) -> Json:
    shown = status["reblog"] if isinstance(status.get("reblog"), dict) else status
    parts = shown.get("spoiler_text"), _plain(shown.get("content"))
    text = "\n\n".join(part for part in parts if part and isinstance(part, str))
    fields = {field: dig(status, "account", name) for field, name in _ACCOUNT.items()}
    fields["images"] = [
        item.get("url" if item.get("type") == "image" else "preview_url")
        for item in objects(shown.get("media_attachments"))
    ]
    if shown is status:
        return fields | {"text": text}
    return fields | reposted(dig(shown, "account", "acct"), text)


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts.append({"p": "\n\n", "br": "\n", "li": "\n"}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.parts.append(data)


def _plain(content: Any) -> str:
    words = _Words()
    words.feed(str(content or "").replace("<![", "<!"))  # the parser asserts on a bad section
    words.close()
    return "".join(words.parts).strip()
