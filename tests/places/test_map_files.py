import shutil

import numpy as np
import osmium
import pyogrio.raw
import pyproj
import pytest
import shapely

from geosift.errors import InvalidInputError
from tests.places import county

_TO_GRID = pyproj.Transformer.from_crs(4326, 27700, always_xy=True).transform


def vector_file(path, column="FULLNAME"):
    lines = shapely.transform(list(county.STREETS.values()), _TO_GRID, interleaved=False)
    names = [np.array(list(county.STREETS), object)]
    pyogrio.raw.write(
        path, shapely.to_wkb(lines), names, [column], geometry_type="LineString", crs="EPSG:27700"
    )
    return path


def zipped_shapefile(folder):
    (inner := folder / "inner").mkdir()
    vector_file(inner / "roads.shp")
    return shutil.make_archive(folder / "roads", "zip", inner)


def wkt_table(folder):
    rows = [f'{name};"{line.wkt}"' for name, line in county.STREETS.items()]
    (path := folder / "roads.csv").write_text("\r\n".join(["Street Name;WKT", *rows]), "utf-16")
    return path


def osm_file(folder):
    with osmium.SimpleWriter(path := folder / "county.osm.pbf") as writer:
        points = [point for line in county.STREETS.values() for point in line.coords]
        for number, point in enumerate(points, 1):
            writer.add_node(osmium.osm.mutable.Node(id=number, location=point))
        for number, name in enumerate(county.STREETS, 1):
            tags, nodes = {"highway": "residential", "name": name}, [2 * number - 1, 2 * number]
            writer.add_way(osmium.osm.mutable.Way(id=number, nodes=nodes, tags=tags))
    return path


@pytest.mark.parametrize(
    "write",
    [
        county.geojson,
        zipped_shapefile,
        wkt_table,
        osm_file,
        lambda folder: vector_file(folder / "roads.shp"),
        lambda folder: vector_file(folder / "roads.gpkg"),
    ],
)
def test_every_format_and_projection_gives_the_same_crossing(space, tmp_path, write):
    region = space.build_region("r", places=[write(tmp_path)])
    found = region.locate("crash at 5th & Market")
    assert county.blocks_from((10, 5), found.lat, found.lon) < 0.1
    is_credited = any("OpenStreetMap" in credit for credit in region.manifest.map.credits)
    assert is_credited == (write is osm_file)


def test_an_unknown_column_is_named_by_an_option(space, tmp_path):
    path = county.geojson(tmp_path, column="BEZ")
    with pytest.raises(InvalidInputError, match=r"\(BEZ\).*--map-column name="):
        space.build_region("r", places=path)
    assert (
        space.build_region("r", places=path, map_column={"name": "BEZ"}).manifest.map.streets == 12
    )


def test_a_typeset_minus_sign_is_a_minus(space, tmp_path):
    (path := tmp_path / "points.csv").write_text(
        "LON,LAT,NUMBER,STREET\n\u221275.5,40,12,Oak St", "utf-8"
    )
    assert space.build_region("r", places=path).locate("help at 12 Oak St").lon == -75.5


def test_a_table_in_another_projection_needs_it_named(space, tmp_path):
    east, north = _TO_GRID(*county.at(1, 1)[::-1])
    (path := tmp_path / "a.csv").write_text(f"x,y,address\n{east},{north},12 Quarry Rd")
    with pytest.raises(InvalidInputError, match="--crs"):
        space.build_region("r", places=path)
    found = space.build_region("r", places=path, crs="EPSG:27700").locate("at 12 Quarry Road")
    assert county.blocks_from((1, 1), found.lat, found.lon) < 0.1


def test_what_lies_outside_the_box_is_left_out_and_counted(space, tmp_path, notes):
    region = space.build_region("r", places=county.geojson(tmp_path), bbox="-5.1,49.9,-4.8,50.2")
    assert "left out of the map: 2 outside the box" in notes
    assert region.locate("tree on Larkspur Ln").mention_lat == pytest.approx(50.1)


@pytest.mark.parametrize("write", [osm_file, zipped_shapefile, lambda f: vector_file(f / "a.gpkg")])
def test_a_file_that_is_cut_short_is_refused_and_builds_nothing(space, tmp_path, write):
    with open(write(tmp_path), "r+b") as file:  # noqa: PTH123
        file.truncate(150)
    with pytest.raises(InvalidInputError, match=r"cut short|cannot be read"):
        space.build_region("r", places=file.name)
    assert space.regions.names() == []
