"""Bluesky's posts: as its API shows them, and as Jetstream sends them."""

from typing import Any

from geosift.tweets.networks.nested import Json, dig, objects

MARKS = ({"uri", "record"},)
_POSTS = "app.bsky.feed.post"
_IMAGES = "https://cdn.bsky.app/img/feed_fullsize/plain"


def fields_of(post: Json) -> Json:
    record, author = post["record"], post.get("author")
    return {
        "id": post["uri"],
        "user": dig(author, "handle"),
        "user_id": dig(author, "did"),
        "created_at": _dated(record),
        "seen_at": post.get("indexedAt"),
        "edited_at": post.get("editedAt"),
        "text": dig(record, "text"),
        "account_created_at": _dated(author),
        "images": _images(post, dig(author, "did")),
    }


def of_commit(did: Any, commit: Json, seen_at: Any) -> Json | None:
    """The post that a Jetstream commit is about. None for a like, a follow and so on."""
    if commit.get("collection") != _POSTS:
        return None
    uri = f"at://{did}/{_POSTS}/{commit.get('rkey')}"
    times = {
        "indexedAt": seen_at,
        "editedAt": seen_at if commit.get("operation") == "update" else None,
    }
    return {"uri": uri, "author": {"did": did}, "record": commit.get("record")} | times


def _dated(value: Any) -> Any:
    """Clients write their own dates, and some write the year 0."""
    date = dig(value, "createdAt")
    return date if str(date).startswith("20") else None


def _images(post: Json, did: Any) -> list[Any]:
    embed = post.get("embed") or dig(post, "record", "embed")
    media = dig(embed, "media") or embed
    return [dig(media, "thumbnail")] + [
        image.get("fullsize") or f"{_IMAGES}/{did}/{dig(image, 'image', 'ref', '$link')}@jpeg"
        for image in objects(dig(media, "images"))
    ]
