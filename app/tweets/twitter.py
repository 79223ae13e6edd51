"""The nested parts of tweets as Twitter's API delivers them, in versions 1.1 and 2.

Location is only ever read from the tweet itself, never from one that it retweets or quotes.
"""

from typing import Any

Json = dict[str, Any]
Includes = dict[tuple[str, str], Json]

_NOTICES = frozenset(
    {"delete", "scrub_geo", "limit", "status_withheld", "user_withheld", "disconnect", "warning"}
    | {"errors", "meta"}  # version 2: a stream's error, a page with no results
)
_NESTED = frozenset(
    {"geo", "coordinates", "place", "extended_tweet", "retweeted_status"}
    | {
        "author_id",
        "referenced_tweets",
        "note_tweet",
        "entities",
        "extended_entities",
        "attachments",
    }
)


def unwrap(value: Json) -> tuple[list[Json], Includes]:
    """The tweets in an object, and the users, places and tweets that they refer to by id."""
    if "text" in value:
        return [value], {}
    if value and value.keys() - {"__twarc"} <= _NOTICES:
        return [], {}
    page = value.get("data", value.get("statuses"))
    tweets = [page] if isinstance(page, dict) else _objects(page)
    includes = {
        (kind, str(item.get("id", item.get("media_key")))): item
        for kind in ("users", "places", "tweets", "media")
        for item in _objects(_dig(value, "includes", kind))
    }
    return tweets if tweets or page == [] else [value], includes


def nested_fields(tweet: Json, includes: Includes) -> Json:
    """The fields of a Tweet that are found below the top level."""
    has_account = isinstance(tweet.get("user") or tweet.get("author"), dict)
    if not has_account and _NESTED.isdisjoint(tweet):
        return {}
    account = _account(tweet, includes)
    found = account | _point(tweet) | _text(tweet, includes) | {"place_bbox": _box(tweet, includes)}
    found["images"] = _images(tweet, includes) or None
    known = {name: value for name, value in found.items() if value is not None}
    return {"user": None} | known if has_account else known


def _account(tweet: Json, includes: Includes) -> Json:
    user = (
        tweet.get("user") or tweet.get("author") or _included(includes, "users", tweet, "author_id")
    )
    if not isinstance(user, dict):
        return {}
    counts = user.get("public_metrics", user)
    return {
        "user": user.get("screen_name") or user.get("username"),
        "user_id": user.get("id_str") or user.get("id"),
        "followers_count": _dig(counts, "followers_count"),
        "friends_count": _dig(counts, "friends_count" if counts is user else "following_count"),
        "statuses_count": _dig(counts, "statuses_count" if counts is user else "tweet_count"),
        "account_created_at": user.get("created_at"),
        "verified": user.get("verified"),
        "verified_type": user.get("verified_type"),
    }


def _point(tweet: Json) -> Json:
    match _dig(tweet, "coordinates", "coordinates"), _dig(tweet, "geo", "coordinates"):
        case ([lon, lat], _) | (_, {"coordinates": [lon, lat]}):
            return {"lat": lat, "lon": lon}
        case (_, [lat, lon]):  # version 1.1's older field has them the other way round
            return {"lat": lat, "lon": lon}
    return {}


def _box(tweet: Json, includes: Includes) -> Any:
    geo = tweet.get("geo")
    place = _included(includes, "places", geo, "place_id") or geo  # twarc merges the two
    if box := _dig(place, "geo", "bbox"):
        return box
    try:
        lons, lats = zip(*tweet["place"]["bounding_box"]["coordinates"][0], strict=True)
        return [edge(map(float, degrees)) for edge in (min, max) for degrees in (lons, lats)]
    except (LookupError, TypeError, ValueError, OverflowError):
        return None


def _text(tweet: Json, includes: Includes) -> Json:
    original, text = _retweeted(tweet, includes), _full_text(tweet)
    if not isinstance(original, dict):
        return {"text": text}
    # A retweet's own text is cut short; its "RT @name:" and the original's text are not.
    credit, colon, _ = str(text).partition(": ")
    if colon and credit.startswith("RT @") and (whole := _full_text(original)):
        text = f"{credit}: {whole}"
    return {"text": text, "is_retweet": True}


def _images(tweet: Json, includes: Includes) -> list[Any]:
    """A video gives its still."""
    for source in (tweet, _retweeted(tweet, includes)):
        whole = _dig(source, "extended_tweet") or source
        keys = _dig(source, "attachments", "media_keys")
        media = (
            _dig(whole, "extended_entities", "media")
            or _dig(whole, "entities", "media")
            or _dig(source, "attachments", "media")
            or (isinstance(keys, list) and [includes.get(("media", str(key))) for key in keys])
        )
        if urls := [
            url
            for item in _objects(media)
            if (
                url := item.get("media_url_https")
                or item.get("preview_image_url")
                or item.get("url")
            )
        ]:
            return urls
    return []


def _retweeted(tweet: Json, includes: Includes) -> Any:
    for reference in _objects(tweet.get("referenced_tweets")):
        if reference.get("type") == "retweeted":
            return _included(includes, "tweets", reference, "id") or reference
    return tweet.get("retweeted_status")


def _full_text(tweet: Json) -> Any:
    return (
        _dig(tweet, "extended_tweet", "full_text")
        or _dig(tweet, "note_tweet", "text")
        or tweet.get("full_text")
        or tweet.get("text")
    )


def _included(includes: Includes, kind: str, referrer: Any, key: str) -> Json | None:
    return includes.get((kind, str(_dig(referrer, key)))) if includes else None


def _dig(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
