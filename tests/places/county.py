"""An invented county. Positions are in blocks of about 110 m, north and east of its corner."""

import orjson
import shapely

from geosift_indexing.sphere import distance_km

CORNER = (50.0, -5.0)


def at(north, east):
    return CORNER[0] + north / 1000, CORNER[1] + east / 640


def blocks_from(point, lat, lon):
    return float(distance_km(*at(*point), lat, lon)) / 0.111


def _line(*points):
    return shapely.LineString([at(*point)[::-1] for point in points])


def _point(north, east):
    return shapely.Point(at(north, east)[::-1])


STREETS = {
    "Tidewater Road": _line((0, 0), (0, 60)),
    "Market Street": _line((10, 0), (10, 20)),
    "Church Street": _line((20, 0), (20, 8)),
    "McKean Avenue": _line((30, 0), (30, 20)),
    "N 3rd Street": _line((0, 3), (30, 3)),
    "N 5th Street": _line((0, 5), (30, 5)),
    "42nd Street": _line((0, 18), (30, 18)),
    "Imperial Valley Drive": _line((-10, 40), (10, 40)),
    "State Route 3": _line((-10, 50), (10, 50)),
    "Calle Jacaranda": _line((-5, 10), (0, 10)),
}
TWINS = [("Larkspur Lane", _line((north, 0), (north, 4))) for north in (100, 300)]
ADDRESSES = [
    (100, "Tidewater Rd", 0, 0),
    (1100, "Tidewater Rd", 0, 10),
    (5100, "Tidewater Rd", 0, 50),
]
SPOTS = {
    "Heron Bay Elementary School": _point(15, 15),
    "Hope": _point(25, 10),
    "Kestrel Heights": _point(100, 2).buffer(0.006),
    "Wrenfield": _point(300, 2).buffer(0.006),
}
SHAPES = [*STREETS.items(), *TWINS, *SPOTS.items()]


def geojson(folder, shapes=SHAPES, column="name"):
    features = [
        {"type": "Feature", "properties": {column: name}, "geometry": shape.__geo_interface__}
        for name, shape in shapes
    ]
    path = folder / "county.geojson"
    path.write_bytes(orjson.dumps({"type": "FeatureCollection", "features": features}))
    return path


def address_table(folder):
    rows = [
        f"{at(*point)[1]},{at(*point)[0]},{n},{street},77001" for n, street, *point in ADDRESSES
    ]
    (path := folder / "addresses.csv").write_text(
        "\n".join(["LON,LAT,NUMBER,STREET,POSTCODE", *rows])
    )
    return path


def files(folder):
    return [geojson(folder), address_table(folder)]
