"""snscrape's tweets."""

import re

from geosift.tweets.networks.nested import Json, dig, known, objects, reposted

MARKS = ({"renderedContent"}, {"retweetedTweet"})
_ACCOUNT = {
    "user": "username",
    "user_id": "id",
    "followers_count": "followersCount",
    "friends_count": "friendsCount",
    "statuses_count": "statusesCount",
    "account_created_at": "created",
    "verified": "verified",
}


def fields_of(tweet: Json) -> Json:
    original = tweet.get("retweetedTweet")
    media = objects(tweet.get("media") or dig(original, "media"))
    fields = known({field: dig(tweet, "user", name) for field, name in _ACCOUNT.items()})
    fields["images"] = [item.get("fullUrl") or item.get("thumbnailUrl") for item in media]
    if isinstance(original, dict):
        text = original.get("rawContent") or original.get("content")
        return fields | reposted(dig(original, "user", "username"), text)
    return fields | {"lat": None, "lon": None} if _is_corner(tweet) else fields


def _is_corner(tweet: Json) -> bool:
    """For a tweet with a place and no point, it writes a corner of the place's box as the point.

    Since May 2015, that is what Twitter's own apps have nearly always sent.
    """
    is_own_app = re.match(r"Twitter (for|Web)|TweetDeck", str(tweet.get("sourceLabel")))
    is_area = dig(tweet, "place", "type") not in (None, "poi")
    return bool(is_area and is_own_app and str(tweet.get("date")) > "2015-05")
