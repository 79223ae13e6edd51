"""geosift's own results, whose `lat` and `lon` are often not a geotag."""

from app.tweets.networks.nested import Json

MARKS = ({"location_source", "geo_score"}, {"vote_share", "method", "precision"})


def fields_of(row: Json) -> Json:
    if "geotag" in (row.get("location_source"), row.get("method")):
        return {}
    return {"lat": row.get("input_lat"), "lon": row.get("input_lon")}
