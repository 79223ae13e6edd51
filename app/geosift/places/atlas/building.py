"""Writing an atlas from a map's features."""

import itertools
from pathlib import Path

import numpy as np
import orjson

from geosift.places import geonames
from geosift.places.atlas.atlas import NAMES
from geosift.places.atlas.report import REPORT, MapReport
from geosift.places.atlas.spots import Spots
from geosift.places.atlas.streets import Streets
from geosift.places.kinds import Kind
from geosift.places.maps.features import Features
from geosift.progress import Steps
from geosift.tweets.values import box_around
from geosift_indexing import boxes

_NEAR_KM = 150
_GEONAMES = "Towns from GeoNames, under CC BY 4.0"


def build(features: Features, folder: Path) -> None:
    """The features stay in the folder, so that more can be added to them."""
    folder.mkdir()
    with Steps(2) as steps:
        steps.start("joining streets")
        features.save(folder)
        streets = Streets.of(features.table("streets"), features.table("addresses"))
        steps.start("naming places")
        named = features.table("spots")
        lat, lon = (np.append(streets.points[name], named[name]) for name in ("lat", "lon"))
        bbox = box_around(itertools.product(np.unique(lon.round(3)), (lat.min(), lat.max())))
        spots = Spots.of(named, features.table("members"), bbox)
    for name in ("streets", "points", "numbers", "crossings"):
        np.save(folder / f"{name}.npy", getattr(streets, name))
    np.save(folder / "spots.npy", spots.spots)
    names = {
        "streets": list(map(tuple, streets.names)),
        "street_labels": streets.labels,
        "spots": spots.keys,
        "spot_labels": spots.labels,
        "states": sorted(_states(bbox)),
    }
    (folder / NAMES).write_bytes(orjson.dumps(names))
    kinds = np.bincount(spots.spots["kind"], minlength=len(Kind)).tolist()
    report = MapReport(
        streets=len(streets.streets),
        addresses=len(streets.numbers),
        crossings=len(streets.crossings),
        landmarks=kinds[Kind.LANDMARK],
        areas=sum(kinds[Kind.AREA :]),
        bbox=bbox,
        credits=[*features.credits, _GEONAMES],
    )
    (folder / REPORT).write_text(report.model_dump_json(), "utf-8")


def _states(bbox: list[float]) -> set[str]:
    """The states and countries in and around a box."""
    towns = list(itertools.chain.from_iterable(geonames.towns().values()))
    lat, lon = np.array([(town.lat, town.lon) for town in towns]).T
    near = itertools.compress(towns, boxes.holds(np.array(bbox), lat, lon, _NEAR_KM))
    return {name for town in near for name in town.areas}
