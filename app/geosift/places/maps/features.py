"""What is kept of map files: streets, addresses and named spots, all in WGS 84."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

from geosift.places.kinds import Kind
from geosift_indexing import boxes
from geosift_indexing.columns import Floats, Mask
from geosift_indexing.sphere import distance_km

_POINT = {"lat": pa.float64(), "lon": pa.float64()}
_SCHEMAS = {
    "streets": pa.schema({"name": pa.string(), "line": pa.binary()}),  # as WKB
    "addresses": pa.schema({"street": pa.string(), "number": pa.int32()} | _POINT),
    # `fame` is 1 for a place that everyone knows, 0 for a shop, and -1 for a chain's branch.
    "spots": pa.schema(
        {"name": pa.string(), "kind": pa.int8(), "fame": pa.float32()}
        | _POINT
        | {"radius_km": pa.float32()}
    ),
    # Points that are known to lie in a postcode or a town.
    "members": pa.schema({"name": pa.string(), "kind": pa.int8()} | _POINT),
}
_CREDITS = "credits.json"
_NUMBER = re.compile(r"\s*(\d{1,6})(?!\d)")
_SAMPLED_MEMBERS = 200  # of one postcode or town in one batch of rows


def house_number(value: object) -> int | None:
    """12 for 12, "12B" and "12-18"."""
    found = _NUMBER.match(str(value))
    return int(found[1]) if found else None


@dataclass
class Features:
    bbox: Sequence[float] | None = None  # what lies outside is left out
    credits: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by why
    parts: dict[str, list[pa.Table]] = field(
        default_factory=lambda: {name: [] for name in _SCHEMAS}
    )

    @classmethod
    def load(cls, folder: Path) -> Self:
        parts = {name: [pq.read_table(folder / f"{name}.parquet")] for name in _SCHEMAS}
        return cls(credits=orjson.loads((folder / _CREDITS).read_bytes()), parts=parts)

    def save(self, folder: Path) -> None:
        for name in _SCHEMAS:
            pq.write_table(self.table(name), folder / f"{name}.parquet", compression="zstd")
        (folder / _CREDITS).write_bytes(orjson.dumps(self.credits))

    def __len__(self) -> int:
        return sum(self.counts().values())

    def counts(self) -> Counter[str]:
        return Counter(
            {name: sum(map(len, self.parts[name])) for name in ("streets", "addresses", "spots")}
        )

    def table(self, name: str) -> pa.Table:
        """Without repeats, so that a file added twice adds nothing."""
        if len(self.parts[name]) != 1 or not self.parts[name][0].schema.metadata:
            whole = pa.concat_tables([_SCHEMAS[name].empty_table(), *self.parts[name]])
            distinct = whole.group_by(whole.column_names, use_threads=False).aggregate([])
            self.parts[name] = [distinct.replace_schema_metadata({"distinct": "yes"})]
        return self.parts[name][0]

    def credit(self, text: str) -> None:
        if text not in self.credits:
            self.credits.append(text)

    def add_streets(self, names: Sequence[str], lines: Any) -> None:
        west, south, east, north = shapely.bounds(lines).T
        is_inside = self._inside(south, west) | self._inside(north, east)
        is_inside |= self._inside((south + north) / 2, (west + east) / 2)
        self._add("streets", is_inside, name=names, line=shapely.to_wkb(shapely.force_2d(lines)))

    def add_addresses(
        self, streets: Sequence[str], numbers: Sequence[int], lat: Floats, lon: Floats
    ) -> None:
        self._add(
            "addresses", self._inside(lat, lon), street=streets, number=numbers, lat=lat, lon=lon
        )

    def add_spots(
        self,
        names: Sequence[str],
        kinds: Sequence[Kind],
        fame: Sequence[float],
        shapes: Any,
        least_km: Any = 0,
    ) -> None:
        lat, lon, radius_km = extents(shapes)
        columns = {
            "kind": list(map(int, kinds)),
            "fame": fame,
            "radius_km": np.maximum(radius_km, least_km),
        }
        self._add("spots", self._inside(lat, lon), name=names, lat=lat, lon=lon, **columns)

    def add_members(
        self, kind: Kind, names: Sequence[str | None], lat: Floats, lon: Floats
    ) -> None:
        rows: dict[str, list[int]] = {}
        for row in np.flatnonzero(self._inside(lat, lon)).tolist():
            if name := names[row]:
                rows.setdefault(
                    name[:5] if kind is Kind.POSTCODE and name[:5].isdecimal() else name, []
                ).append(row)
        some = [
            (name, row)
            for name, own in rows.items()
            for row in own[:: len(own) // _SAMPLED_MEMBERS + 1]
        ]
        at = [row for _, row in some]
        columns = {"name": [name for name, _ in some], "kind": [int(kind)] * len(at)}
        self._add("members", np.ones(len(at), bool), lat=lat[at], lon=lon[at], **columns)

    def _inside(self, lat: Floats, lon: Floats) -> Mask:
        return boxes.holds(np.array(self.bbox or (-180, -90, 180, 90), float), lat, lon, 0)

    def _add(self, table: str, is_inside: Mask, **columns: Any) -> None:
        if outside := len(is_inside) - int(is_inside.sum()):
            self.left_out["outside the box"] += outside
        schema = _SCHEMAS[table]
        rows = pa.table([pa.array(columns[each.name], each.type) for each in schema], schema=schema)
        self.parts[table].append(rows.filter(is_inside))


def extents(shapes: Any) -> tuple[Floats, Floats, Floats]:
    """Each shape's latitude and longitude, and a radius in km that holds most of it."""
    west, south, east, north = shapely.bounds(shapes).T
    lon, lat, *_ = shapely.bounds(shapely.centroid(shapes)).T
    return lat, lon, 0.35 * distance_km(south, west, north, east)
