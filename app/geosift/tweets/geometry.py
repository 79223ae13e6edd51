"""A position that is given as one value: GeoJSON, WKT, WKB, an object or a pair."""

import re
import struct
from typing import Any

from geosift.tweets.networks.nested import Json, box_of, dig

NESTING = frozenset({"geometry", "WKT", "wkt", "location", "coordinates", "geo"})
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE]-?\d+)?")
# A byte order, then the code of a point, with or without a height and a measure.
_WKB_POINTS = {
    struct.pack(f"{order}BI", order == "<", code): f"{order}5xdd"
    for order in "<>"
    for code in (1, 1001, 2001, 3001, 0x80000001)
}


def fields_of(post: Json, *, is_placed: bool) -> Json:
    """`is_placed` says that other columns hold the position."""
    for name in ("geometry", "WKT", "wkt"):
        if found := _of_geometry(post.get(name)):
            return found
    if is_placed:
        return {}
    for name in ("coordinates", "geo", "location"):
        match post.get(name):
            case (
                {"lat": lat, "lon": lon}
                | {"lat": lat, "lng": lon}
                | {"latitude": lat, "longitude": lon}
            ):
                return {"lat": lat, "lon": lon}
    if len(_numbers(post.get("coordinates"))) == 2:
        raise ValueError(
            "coordinates: latitude and longitude could be either way round; pass "
            "--column lat_lon=coordinates or --column lon_lat=coordinates"
        )
    return {}


def of_pair(lat_lon: Any, lon_lat: Any) -> Json:
    numbers = _numbers(lat_lon) or _numbers(lon_lat)[::-1]
    if numbers and len(numbers) != 2:
        raise ValueError(f"{str(lat_lon or lon_lat)[:40]!r} is not a pair of coordinates")
    return dict(zip(("lat", "lon"), numbers, strict=False))


def _of_geometry(value: Any) -> Json:
    match value:
        case {"type": "Point", "coordinates": [lon, lat, *_]}:
            pass
        case {"type": "MultiPoint", "coordinates": [[lon, lat, *_]]}:
            pass
        case {"type": "Polygon"}:
            return {"place_bbox": box_of(dig(value, "coordinates"))}
        case str() if value.upper().startswith("POINT") and len(_numbers(value)) > 1:
            lon, lat, *_ = _numbers(value)
        case bytes() if value[:5] in _WKB_POINTS and len(value) >= 21:
            lon, lat = struct.unpack_from(_WKB_POINTS[value[:5]], value)
        case {"x": lon, "y": lat}:  # GeoParquet's own encoding
            pass
        case _:
            return {}
    return {"lat": lat, "lon": lon}


def _numbers(value: Any) -> list[Any]:
    if isinstance(value, str):
        return _NUMBER.findall(value)
    return value if isinstance(value, list) else []
