"""What a network asks of those who hold its posts, and the messages in which it asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from geosift.tweets.identity import is_row_number
from geosift.tweets.networks.nested import Json, dig


class Ask(Enum):
    DELETE_POST = auto()
    DELETE_AUTHOR = auto()
    RESTORE_AUTHOR = auto()
    UNPLACE_POST = auto()
    UNPLACE_AUTHOR = auto()


@dataclass(frozen=True, slots=True)
class Notice:
    ask: Ask
    subject: str  # the id of a post or an author
    up_to: int = 0  # for UNPLACE_AUTHOR: the id of the last post that loses its position


_EVERY_POST = 2**63 - 1
_TWITTER_ACCOUNTS = {
    f"user_{undone}{change}": Ask.RESTORE_AUTHOR if undone else Ask.DELETE_AUTHOR
    for change in ("delete", "protect", "suspend")
    for undone in ("", "un")
}
_BLUESKY_GONE = ("deleted", "deactivated", "suspended", "takendown")
_TELLTALES = (b'delete"', b"scrub_geo", b'protect"', b'suspend"', b'drop"', b'"active"')
_EDITED = re.compile(rb'tweet_ids"\s*:\s*\[\s*"?\d+"?\s*,')


def may_hold_notice(json_text: bytes) -> bool:
    """Far quicker than parsing it."""
    return any(word in json_text for word in _TELLTALES) or bool(_EDITED.search(json_text))


def notices_in(message: Json) -> Iterator[Notice]:
    """Those of Twitter's streams and compliance jobs, and Jetstream's on accounts."""
    match message:
        case {"delete": dict(about)} | {"drop": dict(about)}:
            if post := _id(about.get("status") or about.get("tweet")):
                yield Notice(Ask.DELETE_POST, post)
        case {"tweet_edit": dict(about)}:
            yield from earlier_versions(
                about.get("edit_tweet_ids"), _id(about.get("tweet") or about)
            )
        case {"scrub_geo": dict(about)}:
            names = ("up_to_status_id_str", "up_to_status_id", "up_to_tweet_id")
            last = str(next(filter(None, map(about.get, names)), ""))
            if author := _id(about.get("user")) or _id(about, "user_id"):
                yield Notice(Ask.UNPLACE_AUTHOR, author, serial_number(last) or _EVERY_POST)
        case {"action": "delete", "reason": "scrub_geo", "id": subject}:
            yield Notice(Ask.UNPLACE_POST, str(subject))
        case {"action": "delete", "id": subject}:
            # A compliance job's result does not say whether it checked tweets or accounts.
            yield Notice(Ask.DELETE_POST, str(subject))
            if not is_row_number(str(subject)):
                yield Notice(Ask.DELETE_AUTHOR, str(subject))
        case {"did": str(author), "account": {"active": True}}:
            yield Notice(Ask.RESTORE_AUTHOR, author)
        case {"did": str(author), "account": {"status": status}} if status in _BLUESKY_GONE:
            yield Notice(Ask.DELETE_AUTHOR, author)
        case _:
            for name in message.keys() & _TWITTER_ACCOUNTS.keys():
                if author := _id(dig(message, name, "user") or message[name]):
                    yield Notice(_TWITTER_ACCOUNTS[name], author)


def earlier_versions(history: Any, current: Any) -> list[Notice]:
    """Twitter gives each edit an id of its own, and lists them from the oldest."""
    ids = list(map(str, history)) if isinstance(history, list) else []
    earlier = ids[: ids.index(str(current))] if str(current) in ids else []
    return [Notice(Ask.DELETE_POST, key) for key in earlier]


def serial_number(post_id: str) -> int:
    """Twitter's ids grow with time. Any other id gives 0."""
    return min(int(post_id), _EVERY_POST) if post_id.isdecimal() and len(post_id) < 21 else 0


def _id(owner: Any, name: str = "id") -> str:
    return str(dig(owner, f"{name}_str") or dig(owner, name) or "")
