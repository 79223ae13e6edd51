"""Twitter's API, versions 1.1 and 2, and an account's archive."""

from typing import Any

from geosift.tweets.networks.nested import Json, box_of, dig, known, objects, reposted
from geosift.tweets.notices import earlier_versions

NESTING = frozenset(
    {"geo", "coordinates", "place", "extended_tweet", "retweeted_status", "extended_entities"}
    | {"referenced_tweets", "note_tweet", "attachments", "entities"}
    | {"edit_history", "edit_history_tweet_ids"}
)


def fields_of(tweet: Json) -> Json:
    original = _retweeted(tweet)
    images = _images(tweet) or _images(original) or None
    found = _point(tweet) | {"text": _full_text(tweet), "place_bbox": _box(tweet), "images": images}
    fields = known(found) | _account(tweet)
    if history := tweet.get("edit_history_tweet_ids") or dig(
        tweet, "edit_history", "edit_tweet_ids"
    ):
        fields["notices"] = earlier_versions(history, tweet.get("id_str") or tweet.get("id"))
    if not isinstance(original, dict):
        return fields
    # A retweet's own text is cut short; its "RT @name:" and the original's text are not.
    credit, colon, _ = str(found["text"]).partition(": ")
    is_credited = colon and credit.startswith("RT @")
    return fields | reposted(
        credit.removeprefix("RT @"), _full_text(original) if is_credited else None
    )


def with_includes(tweets: list[Json], includes: Any) -> list[Json]:
    """A version 2 page's tweets, joined to what they refer to, as twarc flattens them."""
    by_id = {
        (kind, str(item.get("id", item.get("media_key")))): item
        for kind in ("users", "places", "tweets", "media")
        for item in objects(dig(includes, kind))
    }

    def find(kind: str, key: Any) -> Json:
        return by_id.get((kind, str(key)), {})

    def with_media(tweet: Json) -> Json:
        keys = dig(tweet, "attachments", "media_keys")
        if not isinstance(keys, list):
            return tweet
        return tweet | {"attachments": {"media": [find("media", key) for key in keys]}}

    def joined(tweet: Json) -> Json:
        place = find("places", dig(tweet, "geo", "place_id"))
        parts = {
            "author": find("users", tweet.get("author_id")),
            "geo": place and tweet["geo"] | place,
            "referenced_tweets": [
                reference | with_media(find("tweets", reference.get("id")))
                for reference in objects(tweet.get("referenced_tweets"))
            ],
        }
        return with_media(tweet) | {name: part for name, part in parts.items() if part}

    return list(map(joined, tweets)) if by_id else tweets


def _account(tweet: Json) -> Json:
    user = tweet.get("user") or tweet.get("author")
    if not isinstance(user, dict):
        return {}
    counts = user.get("public_metrics") or user
    return {"user": user.get("screen_name") or user.get("username") or user.get("handle")} | known(
        {
            "user_id": user.get("id_str") or user.get("id"),
            "followers_count": dig(counts, "followers_count"),
            "friends_count": dig(counts, "friends_count" if counts is user else "following_count"),
            "statuses_count": dig(counts, "statuses_count" if counts is user else "tweet_count"),
            "account_created_at": user.get("created_at"),
            "verified": user.get("verified"),
            "verified_type": user.get("verified_type"),
        }
    )


def _point(tweet: Json) -> Json:
    match dig(tweet, "coordinates", "coordinates"), dig(tweet, "geo", "coordinates"):
        case ([lon, lat], _) | (_, {"coordinates": [lon, lat]}):
            return {"lat": lat, "lon": lon}
        case (_, [lat, lon]):  # version 1.1's older field has them the other way round
            return {"lat": lat, "lon": lon}
    return {}


def _box(tweet: Json) -> Any:
    rings = dig(tweet, "place", "bounding_box", "coordinates")
    return box_of(rings) if rings else dig(tweet, "geo", "geo", "bbox")


def _images(tweet: Any) -> list[Any]:
    """A video gives its still."""
    whole = dig(tweet, "extended_tweet") or tweet
    media = (
        dig(whole, "extended_entities", "media")
        or dig(whole, "entities", "media")
        or dig(tweet, "attachments", "media")
    )
    return [
        url
        for item in objects(media)
        if (url := item.get("media_url_https") or item.get("preview_image_url") or item.get("url"))
    ]


def _retweeted(tweet: Json) -> Any:
    references = objects(tweet.get("referenced_tweets"))
    retweeted = (reference for reference in references if reference.get("type") == "retweeted")
    return next(retweeted, tweet.get("retweeted_status"))


def _full_text(tweet: Json) -> Any:
    return (
        dig(tweet, "extended_tweet", "full_text")
        or dig(tweet, "note_tweet", "text")
        or tweet.get("full_text")
        or tweet.get("text")
    )
