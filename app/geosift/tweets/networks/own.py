"""geosift's own results, whose `lat` and `lon` are often not a geotag."""

from geosift.tweets.networks.nested import Json
from geosift.tweets.values import literal

MARKS = ({"location_source", "geo_score"}, {"vote_share", "method", "precision"})
_LABELS = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}
_CENTROID_RADII = ("10", "10.0")


def fields_of(row: Json) -> Json:
    fields: Json = {}
    if "location_source" in row:  # an event's export
        fields = {"is_own": True, "mark": _LABELS.get(str(row.get("label")).strip().lower())}
        for name in ("marks", "corrections"):
            given = row.get(name)
            fields[name] = literal(given) if isinstance(given, str) and given else given
    if "geotag" in (row.get("location_source"), row.get("method")) or _is_on_centroid(row):
        return fields
    return fields | {"lat": row.get("input_lat"), "lon": row.get("input_lon")}


def _is_on_centroid(row: Json) -> bool:
    """In an export of format 1, only its radius shows that a place was given as a point."""
    is_place = row.get("location_source") == "place"
    return is_place and "input_lat" not in row and str(row.get("radius_km")) in _CENTROID_RADII
