"""Taking the streets, addresses and spots from rows that each have a shape."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from geosift.places.kinds import Kind
from geosift.places.maps.columns import MapColumns
from geosift.places.maps.features import Features, extents, house_number
from geosift.tweets.values import mend_text

_ADDRESS = re.compile(r"(\d{1,6})(?:-\d+|[A-Za-z]\b)?\s+([^,#]+)")
_NOT_ROADS = ("H", "R", "L", "P")  # TIGER/Line's classes for water, rails, pipes and boundaries
_LARGEST_LANDMARK_KM = 0.25
_FAME = 0.5  # someone thought these worth a list


@dataclass(frozen=True)
class Rows:
    cells: Mapping[str, Sequence[Any]]  # by column
    shapes: Any  # an array of shapely's, in WGS 84, with None for no shape

    def texts(self, column: str | None) -> list[str]:
        """Blank where there is none."""
        values = self.cells.get(column or "", [None] * len(self.shapes))
        return [_text(value) for value in values]


def take(rows: Rows, columns: MapColumns, into: Features) -> None:
    dimension = np.where(shapely.is_empty(rows.shapes), -1, shapely.get_dimensions(rows.shapes))
    is_used = np.zeros(len(dimension), bool)
    for kind, taker in ((dimension == 1, _streets), ((dimension == 0) | (dimension == 2), _spots)):
        if kind.any():
            is_used[taker(rows, columns, np.flatnonzero(kind).tolist(), into)] = True
    into.left_out["with no position"] += int((dimension < 0).sum())
    into.left_out["with no name or address"] += int((~is_used & (dimension >= 0)).sum())


def _streets(rows: Rows, columns: MapColumns, at: list[int], into: Features) -> list[int]:
    names = _in_full(
        rows, columns, columns.names[0] if columns.names else columns.others.get("street")
    )
    classes = rows.texts("MTFCC")
    at = [row for row in at if names[row] and not classes[row].startswith(_NOT_ROADS)]
    into.add_streets([names[row] for row in at], rows.shapes[at])

    ends = {"from": 0, "to": 1}
    for field, column in columns.others.items():
        if (share := ends.get(field.rpartition("_")[2])) is not None:
            numbers = list(map(house_number, rows.texts(column)))
            numbered = [row for row in at if numbers[row]]
            points = shapely.line_interpolate_point(rows.shapes[numbered], share, normalized=True)
            into.add_addresses(
                [names[row] for row in numbered],
                [numbers[row] or 0 for row in numbered],
                *extents(points)[:2],
            )
    _members(rows, columns, at, into)
    return at


def _spots(rows: Rows, columns: MapColumns, at: list[int], into: Features) -> list[int]:
    lat, lon, radius_km = extents(rows.shapes)
    addresses = _addresses(rows, columns)
    numbered = [row for row in at if row in addresses]
    into.add_addresses(
        [addresses[row][1] for row in numbered],
        [addresses[row][0] for row in numbered],
        lat[numbered],
        lon[numbered],
    )

    used = set(numbered)
    is_town = "PLACEFP" in rows.cells or "COUSUBFP" in rows.cells  # TIGER/Line's
    of_postcodes = not columns.names and not numbered and "postcode" in columns.others
    for column in [columns.others["postcode"]] if of_postcodes else columns.names:
        if column == columns.others.get("street"):
            continue
        names = rows.texts(column)
        named = [row for row in at if names[row]]
        kinds = [
            Kind.POSTCODE
            if of_postcodes or names[row].isdecimal()
            else Kind.TOWN
            if is_town
            else Kind.AREA
            if radius_km[row] > _LARGEST_LANDMARK_KM
            else Kind.LANDMARK
            for row in named
        ]
        into.add_spots(
            [names[row] for row in named], kinds, [_FAME] * len(named), rows.shapes[named]
        )
        used.update(named)
    if not of_postcodes:
        _members(rows, columns, sorted(used), into)
    return list(used)


def _addresses(rows: Rows, columns: MapColumns) -> dict[int, tuple[int, str]]:
    """The number and street of each row that has both."""
    if "number" in columns.others and "street" in columns.others:
        numbers = map(house_number, rows.texts(columns.others["number"]))
        pairs = enumerate(
            zip(numbers, _in_full(rows, columns, columns.others["street"]), strict=True)
        )
        return {
            row: (number, street)
            for row, (number, street) in pairs
            if number is not None and street
        }
    whole = map(
        _ADDRESS.match, rows.texts(columns.others.get("address") or columns.others.get("street"))
    )
    return {row: (int(found[1]), found[2].strip()) for row, found in enumerate(whole) if found}


def _in_full(rows: Rows, columns: MapColumns, column: str | None) -> list[str]:
    """Many cities keep a street's direction and type in columns of their own."""
    names = rows.texts(column)
    if columns.others.keys().isdisjoint(("direction", "type")):
        return names
    befores, afters = (rows.texts(columns.others.get(part)) for part in ("direction", "type"))
    return [
        name
        and " ".join(
            filter(
                None,
                [
                    "" if name.startswith(f"{before} ") else before,
                    name,
                    "" if name.endswith(f" {after}") else after,
                ],
            )
        )
        for before, name, after in zip(befores, names, afters, strict=True)
    ]


def _members(rows: Rows, columns: MapColumns, at: list[int], into: Features) -> None:
    for field, kind in (("postcode", Kind.POSTCODE), ("town", Kind.TOWN)):
        if field in columns.others:
            names = rows.texts(columns.others[field])
            into.add_members(kind, [names[row] for row in at], *extents(rows.shapes[at])[:2])


def _text(value: Any) -> str:
    if type(value) is str:
        return mend_text(" ".join(value[:200].split()))
    return "" if value is None or value != value else str(value).removesuffix(".0")
