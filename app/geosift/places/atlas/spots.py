"""The named places that are not streets: landmarks, areas, postcodes, towns and exits."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from geosift.places import towns
from geosift.places.atlas import tables
from geosift.places.atlas.clusters import clusters, middles, reach_km
from geosift.places.kinds import Kind
from geosift.places.words import keys_of
from geosift_indexing.backend import Rows
from geosift_indexing.sphere import distance_km

type _Spot = tuple[str, int, float, float, float, float]  # a name, then the columns of SPOT

_SAME_KM = 0.4  # the cell in which things of one name are one place
_LEAST_MEMBERS = 3
_ASIDE = re.compile(r"\s*\(.*?\)|\s+[-–|]\s.*")
_HIGH_SCHOOL = re.compile(r"\bH\.?S\.?$")
_TURNED = re.compile(r"([\w'-]+), (\w+(?: \w\.?)?) (.+)")  # as in "Moore, Cecil B. Library"


@dataclass(frozen=True)
class Spots:
    keys: list[str]  # of each spot, in order
    labels: list[str]
    spots: Rows

    @classmethod
    def of(cls, named: pa.Table, members: pa.Table, bbox: list[float]) -> Self:
        rows: list[_Spot] = [*zip(*named.to_pydict().values(), strict=True)]
        for more in (_from_members(members), _towns_in(bbox)):
            drawn = {row[0].casefold() for row in rows if row[1] >= Kind.AREA}
            rows += [row for row in more if row[0].casefold() not in drawn]
        keyed = sorted((key, *row) for row in rows for key in _keys(row[0]))
        if not keyed:
            return cls([], [], np.zeros(0, tables.SPOT))
        keys, labels, *columns = zip(*keyed, strict=True)
        kind, fame, lat, lon, radius_km = map(np.array, columns)
        number_of = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        spot = clusters(
            np.array([number_of[key] for key in keys]) * len(Kind) + kind, lat, lon, _SAME_KM
        )
        first = np.unique(spot, return_index=True)[1]
        middle, most_fame = middles(spot, lat, lon), fame[first]
        np.maximum.at(most_fame, spot, fame)
        table = [kind[first], most_fame, *middle, reach_km(spot, lat, lon, middle, radius_km)]
        return cls(
            [keys[row] for row in first],
            [labels[row] for row in first],
            np.rec.fromarrays(table, tables.SPOT),
        )


def _keys(name: str) -> set[str]:
    """Of the name as it is, and as people would say it."""
    spellings = {name, _ASIDE.sub("", name), _HIGH_SCHOOL.sub("High School", name)}
    if turned := _TURNED.fullmatch(name):
        spellings |= {turned.expand(r"\2 \1 \3"), turned.expand(r"\1 \3")}
    return {" ".join(keys_of(each)).removeprefix("the ") for each in spellings} - {""}


def _from_members(members: pa.Table) -> Iterator[_Spot]:
    points = defaultdict(list)
    for name, kind, *point in zip(*members.to_pydict().values(), strict=True):
        points[name.title(), kind].append(point)
    for (name, kind), own in points.items():
        if len(own) >= _LEAST_MEMBERS or kind == Kind.POSTCODE:
            lat, lon = np.median(own, axis=0).tolist()
            lats, lons = np.transpose(own)
            km = np.quantile(distance_km(lats, lons, lat, lon), 0.9)  # a few are mistyped
            yield name, kind, 0.5, lat, lon, max(float(km), 0.5 if len(own) >= 10 else 2)


def _towns_in(bbox: list[float]) -> Iterator[_Spot]:
    for town, radius_km in towns.with_radii(bbox):
        yield town.name, Kind.TOWN, 1, town.lat, town.lon, radius_km
