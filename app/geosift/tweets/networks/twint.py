"""twint. Its `geo` is the circle that was searched, and its times are the collector's own."""

from geosift.tweets.networks.nested import Json

MARKS = ({"conversation_id", "tweet", "username"}, {"tweet", "timezone", "username", "link"})
_FIRST_ID_WITH_TIME, _ID_EPOCH_MS = 3 * 10**10, 1_288_834_974_657


def fields_of(row: Json) -> Json:
    fields: Json = {"is_retweet": str(row.get("retweet")).lower() == "true"}
    key = str(row.get("id"))
    if key.isdecimal() and len(key) < 20 and int(key) > _FIRST_ID_WITH_TIME:
        fields["created_at"] = ((int(key) >> 22) + _ID_EPOCH_MS) // 1000
    match row.get("place"):
        case {"coordinates": [lat, lon]} if not fields["is_retweet"]:
            fields |= {"lat": lat, "lon": lon}
    return fields
