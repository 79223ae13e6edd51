"""OpenStreetMap files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import osmium
import shapely

from geosift.errors import InvalidInputError
from geosift.places.kinds import Kind
from geosift.places.maps.features import Features, house_number
from geosift.progress import counting

CREDIT = "© OpenStreetMap contributors, under the ODbL (https://www.openstreetmap.org/copyright)"
_NAMES = ("name", "alt_name", "short_name", "official_name", "loc_name", "name:en", "name:es")
_ROAD_NAMES = (*_NAMES, "ref", "name_1")
_NOT_ROADS = {"proposed", "construction", "platform", "bus_stop", "elevator", "corridor", "steps"}
_NOT_PLACES = ("highway", "waterway", "route", "power", "boundary", "barrier", "public_transport")
_SMALL_THINGS = {
    "bicycle_rental",
    "bicycle_parking",
    "atm",
    "bench",
    "post_box",
    "subway_entrance",
    "artwork",
    "information",
}
_TRADES = {"fitness_centre", "fast_food", "pharmacy", "bank", "fuel"}
_WELL_KNOWN = {
    "hospital",
    "school",
    "university",
    "college",
    "place_of_worship",
    "theatre",
    "library",
    "community_centre",
    "fire_station",
    "police",
    "townhall",
    "shelter",
    "nursing_home",
    "social_facility",
}
# What a point of each kind of `place` stands for, with its radius in km.
_PLACES = {
    "city": (Kind.TOWN, 8),
    "town": (Kind.TOWN, 3),
    "village": (Kind.TOWN, 1.2),
    "hamlet": (Kind.TOWN, 0.6),
    "borough": (Kind.AREA, 6),
    "suburb": (Kind.AREA, 2),
    "quarter": (Kind.AREA, 1),
    "neighbourhood": (Kind.AREA, 0.7),
}
_AT_ONCE = 50_000


def read_osm(path: Path, form: str, into: Features) -> None:
    """`form` is osmium's name for the file's format."""
    into.credit(CREDIT)
    batch = _Batch(into)
    try:
        for count, item in enumerate(counting(_items(path, form), "reading the map", "features")):
            batch.take(item)
            if count % _AT_ONCE == 0:
                batch = batch.flushed()
    except RuntimeError as error:
        raise InvalidInputError(f"damaged or cut short ({error})") from None
    batch.flushed()


def _items(path: Path, form: str) -> Iterator[Any]:
    wanted = osmium.filter.KeyFilter("name", "ref", "addr:housenumber")
    reader = osmium.FileProcessor(osmium.io.File(str(path), form))
    return iter(
        reader.with_areas(osmium.filter.KeyFilter("name", "addr:housenumber")).with_filter(wanted)
    )


@dataclass
class _Batch:
    """osmium's objects live only until the next is read, so their values are copied here."""

    into: Features
    streets: list[tuple[str, bytes]] = field(default_factory=list)
    addresses: list[tuple[Any, ...]] = field(default_factory=list)
    spots: list[tuple[Any, ...]] = field(default_factory=list)

    def take(self, item: Any) -> None:
        tags = dict(item.tags)
        if item.is_way() and "highway" in tags:
            return self._street(item, tags)
        points = _points(item)
        if not points:
            return None
        street = tags.get("addr:street") or tags.get("addr:place")
        if street and (number := house_number(tags.get("addr:housenumber"))) is not None:
            lon, lat = (
                (a + b) / 2 for a, b in zip(points[0], points[len(points) // 2], strict=True)
            )
            self.addresses.append(
                (street, number, lat, lon, tags.get("addr:postcode"), tags.get("addr:city"))
            )
        if tags.get("highway") == "motorway_junction" and "ref" in tags:
            self.spots.append((f"exit {house_number(tags['ref'])}", Kind.STRETCH, 0, 0.3, points))
        elif "name" in tags and (
            traits := _traits(tags, is_line=item.is_way() and not item.is_closed())
        ):
            self.spots += [(name, *traits, points) for name in _names(tags, _NAMES)]
        return None

    def flushed(self) -> _Batch:
        if self.streets:
            names, lines = zip(*self.streets, strict=True)
            self.into.add_streets(names, shapely.from_wkb(lines))
        if self.addresses:
            streets, numbers, *point, postcodes, towns = zip(*self.addresses, strict=True)
            lat, lon = np.array(point)
            self.into.add_addresses(streets, numbers, lat, lon)
            self.into.add_members(Kind.POSTCODE, postcodes, lat, lon)
            self.into.add_members(Kind.TOWN, towns, lat, lon)
        if self.spots:
            names, kinds, fame, least_km, outlines = zip(*self.spots, strict=True)
            owners = np.repeat(np.arange(len(outlines)), list(map(len, outlines)))
            shapes = shapely.multipoints(
                [point for each in outlines for point in each], indices=owners
            )
            self.into.add_spots(names, kinds, fame, shapely.envelope(shapes), least_km)
        return _Batch(self.into)

    def _street(self, way: Any, tags: dict[str, str]) -> None:
        if tags["highway"] in _NOT_ROADS:
            return
        points = _points(way)
        if len(points) < 2:
            self.into.left_out["whose points are not in the file"] += 1
        else:
            line = shapely.to_wkb(shapely.linestrings(points))
            self.streets += [(name, line) for name in _names(tags, _ROAD_NAMES)]


def _points(item: Any) -> list[tuple[float, float]]:
    """An extract may have only some of a way's nodes. A closed way comes as an area too."""
    if item.is_node():
        nodes = [item]
    elif item.is_way():
        nodes = item.nodes
    else:
        is_relation = item.is_area() and not item.from_way()
        nodes = [node for ring in item.outer_rings() for node in ring] if is_relation else []
    return [(at.lon, at.lat) for node in nodes if (at := node.location).valid()]


def _traits(tags: dict[str, str], *, is_line: bool) -> tuple[Kind, float, float] | None:
    """A named thing's kind, fame and least radius; None if no one would give it as a place."""
    if place := _PLACES.get(tags.get("place", "")):
        return place[0], 1, place[1]
    if tags.get("boundary") == "administrative":
        return Kind.TOWN if tags.get("admin_level", "") in ("6", "7", "8") else Kind.AREA, 1, 0
    if tags.get("landuse") == "residential":
        return Kind.AREA, 0.5, 0
    is_station = "station" in (tags.get("railway"), tags.get("public_transport"))
    if is_station and tags["name"][:1].isdecimal():
        return None  # whoever writes "5 Av" means the street
    is_other = "railway" in tags or any(key in tags for key in _NOT_PLACES)
    if is_line or (is_other and not is_station) or not _SMALL_THINGS.isdisjoint(tags.values()):
        return None
    if "brand" in tags:
        return Kind.LANDMARK, -1, 0
    if "shop" in tags or not _TRADES.isdisjoint(tags.values()):
        return Kind.LANDMARK, 0, 0
    is_known = "wikidata" in tags or "wikipedia" in tags
    is_public = (
        is_station or tags.get("amenity") in _WELL_KNOWN or "tourism" in tags or "leisure" in tags
    )
    return Kind.LANDMARK, 1 if is_known else 0.5 * is_public, 0


def _names(tags: dict[str, str], keys: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(name for key in keys if key in tags for name in tags[key].split(";")))
