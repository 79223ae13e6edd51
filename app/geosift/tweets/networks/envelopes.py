"""The posts and notices inside a JSON value: a page, a stream's message or a map feature."""

import json
from collections.abc import Iterator
from typing import Any

from geosift.tweets.networks import bluesky, mastodon, twitter, wrappers
from geosift.tweets.networks.nested import Json, dig, known, objects
from geosift.tweets.notices import Ask, Notice, notices_in
from geosift.tweets.rows import Row

_LISTS = ("data", "statuses", "tweets", "results", "posts", "feed", "features")
_IGNORED = frozenset(
    {"limit", "status_withheld", "user_withheld", "disconnect", "warning"}
    | {"withheld", "undrop", "user_profile_modification"}
    | {"errors", "meta", "__twarc"}  # version 2: a stream's error, a page with no results
)


def rows_in(value: Any, where: str) -> Iterator[Row]:
    """A row for each post and each notice that asks something of us."""
    match value:
        case {"_id": {"$oid": _}}:
            yield from rows_in(wrappers.from_mongo(value), where)
        case {"text": _} | {"full_text": _}:
            yield Row(where, value)
        case list():
            for number, item in enumerate(value, start=1):
                yield from rows_in(
                    None if isinstance(item, list) else item, f"{where}, item {number}"
                )
        case dict() if notices := list(notices_in(value)):
            yield from (Row(where, notice=notice) for notice in notices)
        case {
            "_source": dict(post)
        }:  # Elasticsearch's hits, and the action lines of its bulk files
            yield from rows_in(post, where)
        case {"hits": {"hits": list(hits)}}:
            yield from rows_in(hits, where)
        case {"index": dict()} | {"create": dict()} if len(value) == 1:
            pass
        case {"source_platform": _, "data": dict(post)}:  # Zeeschuimer's
            yield from rows_in(post, where)
        case {"rest_id": _, "legacy": dict()} | {"tweet": {"legacy": dict()}}:
            yield Row(where, wrappers.from_graphql(value))
        case {"kind": "Listing", "data": {"children": list(posts)}}:  # Reddit's
            yield from rows_in([dig(each, "data") for each in posts], where)
        case {"messages": list(messages)}:  # a Telegram chat; service messages tell who joined
            said = (each for each in objects(messages) if each.get("type") != "service")
            yield from (Row(where, each | known({"chat_id": value.get("id")})) for each in said)
        case {"type": "Feature"}:
            named = {"id": value["id"]} if isinstance(value.get("id"), str) else {}
            [properties] = objects([value.get("properties")]) or [{}]
            yield Row(where, named | properties | {"geometry": value.get("geometry")})
        case {"post": dict(post), "reason": reason}:  # an item of a Bluesky feed
            yield Row(where, post | {"reason": reason})
        case {"tweet": dict(post)} | {"post": dict(post)}:  # an archive's; Bluesky's feeds
            yield Row(where, post)
        case {"$type": "message", "payload": dict(message)}:  # Jetstream, version 2
            yield from (Row(where, notice=notice) for notice in notices_in(message))
            yield from _commit(message.get("did"), message, message.get("time"), where)
        case {"$type": "error"}:
            pass
        case {"did": did, "kind": _}:  # and version 1
            [commit] = objects([value.get("commit")]) or [{}]
            yield from _commit(did, commit, value.get("time_us"), where)
        case {"event": "delete", "payload": key}:  # Mastodon's stream
            yield Row(where, notice=Notice(Ask.DELETE_POST, mastodon.alias_of(key)))
        case {"event": "update" | "status.update", "payload": payload}:
            yield from rows_in(_unquoted(payload), where)
        case {"event": _, "stream": _} | {"event": _, "payload": _}:
            pass  # notifications and private conversations
        case dict():
            yield from _page(value, where)
        case _:
            yield Row(where, error='a tweet must be a JSON object, such as {"text": "..."}')


def _commit(did: Any, commit: Json, seen_at: Any, where: str) -> Iterator[Row]:
    about = bluesky.of_commit(did, commit, seen_at)
    if about and commit.get("operation") == "delete":
        yield Row(where, notice=Notice(Ask.DELETE_POST, about["uri"]))
    elif about:
        yield Row(where, about)


def _page(value: Json, where: str) -> Iterator[Row]:
    lists = (value[name] for name in _LISTS if isinstance(value.get(name), list | dict))
    items = next(lists, None)
    if items is not None and (items == [] or objects(items) or isinstance(items, dict)):
        posts = twitter.with_includes(objects(items) or objects([items]), value.get("includes"))
        for row in rows_in(posts[0] if len(posts) == 1 else posts, where):
            row.page_keys = value.keys()
            yield row
    elif not value or not value.keys() <= _IGNORED:
        yield Row(where, value)


def _unquoted(payload: Any) -> Any:
    try:
        return json.loads(payload) if isinstance(payload, str) else payload
    except ValueError:
        return None
