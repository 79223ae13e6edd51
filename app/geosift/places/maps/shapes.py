"""The rows of shapefiles, GeoPackages, GeoJSON and tables, with their shapes in WGS 84."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyproj
import shapely

from geosift.errors import InvalidInputError
from geosift.places.maps.layers import Rows
from geosift.tweets.columns import TWEETS, Layout
from geosift.tweets.input_files import InputFile
from geosift.tweets.rows import Row
from geosift.tweets.values import plain_decimal

_AT_ONCE = 50_000
_TABLE = Layout(
    {
        "y": (*TWEETS.aliases["lat"], "y", "point_y", "y_coord", "northing"),
        "x": (*TWEETS.aliases["lon"], "x", "point_x", "x_coord", "easting"),
        "shape": ("geometry", "wkt", "the_geom", "geom", "shape"),
    },
    ("y", "shape"),
)
TABLE_FIELDS = tuple(_TABLE.aliases)
_NAMED_CRS = re.compile(r'"crs"\s*:\s*\{[^{}]*\{\s*"name"\s*:\s*"([\w:.]+)"')


def vector_layers(path: Path, crs: str | None) -> Iterator[tuple[str, Iterator[Rows]]]:
    """Each layer's name and rows, for a shapefile or a GeoPackage."""
    import pyogrio  # slow to import

    def rows(layer: str) -> Iterator[Rows]:
        with pyogrio.open_arrow(path, layer=layer, batch_size=_AT_ONCE, use_pyarrow=True) as (
            about,
            batches,
        ):
            for batch in batches:
                cells = batch.to_pydict()
                shapes = shapely.from_wkb(
                    cells.pop(about["geometry_name"] or "wkb_geometry"), on_invalid="ignore"
                )
                yield Rows(cells, _in_degrees(shapes, about["crs"] or crs))

    try:
        yield from ((name, rows(name)) for name, shape in pyogrio.list_layers(path) if shape)
    except pyogrio.errors.DataSourceError as error:
        raise InvalidInputError(
            f"cannot be read: {str(error).replace(str(path.parent), '')}"
        ) from None


def table_rows(file: InputFile, chosen: dict[str, str], crs: str | None) -> Iterator[Rows]:
    """For GeoJSON, and for tables with coordinates or shapes in a column."""
    with file.open() as content:
        if not content.is_binary and (
            named := _NAMED_CRS.search("".join(content.head(12))[:2_000])
        ):
            crs = named[1]
        layout = _TABLE.choosing({field: chosen[field] for field in chosen.keys() & _TABLE.aliases})
        for rows in itertools.batched(content.columns(layout), _AT_ONCE):
            names = tuple(dict.fromkeys(itertools.chain.from_iterable(row.columns for row in rows)))
            cells = {name: [row.columns.get(name) for row in rows] for name in names}
            where = {field: cells.pop(name) for field, name in layout.match(names).items()}
            if not where:
                raise InvalidInputError(rows[0].error or "it has no coordinates or shapes")
            yield Rows(cells, _in_degrees(_shapes(where, rows), crs))


def _shapes(where: dict[str, list[Any]], rows: tuple[Row, ...]) -> Any:
    shapes = np.array(list(map(_shape, where.get("shape", [None] * len(rows)))), object)
    if "x" in where and "y" in where:
        x, y = (np.array(list(map(_number, where[axis]))) for axis in "xy")
        has_point = shapely.is_missing(shapes) & np.isfinite(x + y) & ((x != 0) | (y != 0))
        shapes[has_point] = shapely.points(x[has_point], y[has_point])
    return shapes


def _shape(value: Any) -> Any:
    match value:
        case dict():
            return shapely.from_geojson(orjson.dumps(value), on_invalid="ignore")
        case bytes():
            return shapely.from_wkb(value, on_invalid="ignore")
        case str():
            return shapely.from_wkt(value, on_invalid="ignore")
    return None


def _number(value: Any) -> float:
    try:
        return float(plain_decimal(str(value)))
    except ValueError:
        return np.nan


def _in_degrees(shapes: Any, crs: str | None) -> Any:
    if crs:
        try:
            convert = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform
        except pyproj.exceptions.ProjError:
            raise InvalidInputError(
                f"crs: {crs[:40]!r} is unknown; write it like EPSG:2272"
            ) from None
        shapes = shapely.transform(shapes, convert, interleaved=False)
    west, south, east, north = np.abs(shapely.bounds(shapes)).T
    is_astray = (np.fmax(west, east) > 180) | (np.fmax(south, north) > 90)
    if is_astray.sum() > np.count_nonzero(~np.isnan(west)) / 2:
        raise InvalidInputError(
            "its coordinates are not degrees; name their projection, as in --crs EPSG:2272"
        )
    shapes[is_astray] = None
    return shapes
