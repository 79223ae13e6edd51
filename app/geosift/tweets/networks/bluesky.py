"""Bluesky's posts: as its API shows them, and as Jetstream sends them."""

from typing import Any

from geosift.tweets.networks.nested import Json, dig, objects, reposted

MARKS = ({"uri", "record"},)
POSTS = "app.bsky.feed.post"
_IMAGES = "https://cdn.bsky.app/img/feed_fullsize/plain"
_VIDEOS = "https://video.bsky.app/watch"


def fields_of(post: Json) -> Json:
    record, author = post["record"], post.get("author")
    fields = account_of(author) | {
        "id": post["uri"],
        "created_at": _dated(record),
        "seen_at": post.get("indexedAt"),
        "edited_at": post.get("editedAt"),
        "text": _text(record),
        "images": _images(post, dig(author, "did")),
    }
    if not isinstance(sharer := dig(post, "reason", "by"), dict):
        return fields
    key = post["reason"].get("uri") or f"{post['uri']}#repost-by-{sharer.get('did')}"
    when = {"created_at": post["reason"].get("indexedAt"), "seen_at": None, "edited_at": None}
    source = fields["user"] or fields["user_id"]
    return fields | account_of(sharer) | when | {"id": key} | reposted(source, fields["text"])


def account_of(profile: Any) -> Json:
    """Only a full profile has counts, and it leaves out `verification` if there is none."""
    status, followers = (
        dig(profile, "verification", "verifiedStatus"),
        dig(profile, "followersCount"),
    )
    return {
        "user": dig(profile, "handle"),
        "user_id": dig(profile, "did"),
        "account_created_at": _dated(profile),
        "followers_count": followers,
        "friends_count": dig(profile, "followsCount"),
        "statuses_count": dig(profile, "postsCount"),
        "verified": status == "valid" if status or followers is not None else None,
    }


def of_commit(did: Any, commit: Json, seen_at: Any) -> Json | None:
    """The post that a Jetstream commit is about. None for a like, a follow and so on."""
    if commit.get("collection") != POSTS:
        return None
    uri = f"at://{did}/{POSTS}/{commit.get('rkey')}"
    times = {
        "indexedAt": seen_at,
        "editedAt": seen_at if commit.get("operation") == "update" else None,
    }
    return {"uri": uri, "author": {"did": did}, "record": commit.get("record")} | times


def all_words(record: Any) -> str:
    """Its text, what its pictures are said to show, and its tags."""
    parts = dig(record, "text"), *_descriptions(record), *_tags(record)
    return "\n".join(part for part in parts if part and isinstance(part, str))


def _text(record: Any) -> Any:
    """Tags can stand outside the text, and a post may say everything in a picture's description."""
    if not isinstance(text := dig(record, "text"), str):
        return text
    text = text or "\n".join(_descriptions(record))
    return " ".join([text, *(tag for tag in _tags(record) if tag.lower() not in text.lower())])


def _tags(record: Any) -> list[str]:
    tags = dig(record, "tags")
    return [f"#{tag}" for tag in tags if isinstance(tag, str)] if isinstance(tags, list) else []


def _descriptions(record: Any) -> list[str]:
    if not (embed := dig(record, "embed")):
        return []
    media = dig(embed, "media") or embed
    given = (dig(item, "alt") for item in (media, *_pictures(media)))
    return [each for each in given if each and isinstance(each, str)]


def _dated(value: Any) -> Any:
    """Clients write their own dates, and some write the year 0."""
    date = dig(value, "createdAt")
    return date if str(date).startswith("20") else None


def _pictures(media: Any) -> list[Json]:
    return objects(dig(media, "images") or dig(media, "items"))


def _images(post: Json, did: Any) -> list[Any]:
    """A video gives its still."""
    embed = post.get("embed") or dig(post, "record", "embed")
    media = dig(embed, "media") or embed
    video = dig(media, "video", "ref", "$link")
    return [dig(media, "thumbnail") or (video and f"{_VIDEOS}/{did}/{video}/thumbnail.jpg")] + [
        image.get("fullsize") or f"{_IMAGES}/{did}/{dig(image, 'image', 'ref', '$link')}@jpeg"
        for image in _pictures(media)
    ]
