"""Posts as databases and X's own pages wrap them."""

from typing import Any

from geosift.tweets.networks.nested import Json, dig, known


def from_mongo(value: Any) -> Any:
    """Extended JSON writes a long number or a date as an object with one key."""
    if isinstance(value, list):
        return list(map(from_mongo, value))
    if not isinstance(value, dict):
        return value
    match list(value.items()):
        case [
            (
                "$numberLong"
                | "$numberInt"
                | "$numberDouble"
                | "$numberDecimal"
                | "$oid"
                | "$date",
                inner,
            )
        ]:
            return from_mongo(inner)
    return {key: from_mongo(inner) for key, inner in value.items()}


def from_graphql(result: Json) -> Json:
    """As version 1.1 of the API had it, which `legacy` mostly still is."""
    result = _object(result.get("tweet")) or result  # one with limited visibility is wrapped again
    tweet, user = (
        _object(result.get("legacy")),
        _object(dig(result, "core", "user_results", "result")),
    )
    original = _object(dig(tweet, "retweeted_status_result", "result"))
    return tweet | known(
        {
            "id_str": result.get("rest_id"),
            "user": _object(user.get("legacy"))
            | _object(user.get("core"))
            | {"id_str": user.get("rest_id")},
            "full_text": dig(result, "note_tweet", "note_tweet_results", "result", "text"),
            "retweeted_status": from_graphql(original) if original else None,
            "entities": _object(tweet.get("entities")),
        }
    )


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
