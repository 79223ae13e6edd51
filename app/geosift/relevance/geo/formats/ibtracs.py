"""IBTrACS, the archive of every basin's storms, as a table."""

import itertools
from collections.abc import Iterable, Iterator

from geosift.options import wrapped
from geosift.relevance.geo.formats.storms import StormRows, positive, radii_km
from geosift.relevance.geo.track import RADII_KNOTS
from geosift.tweets.rows import Row

_NAMES = ("sid", "name", "season", "usa_atcf_id")
_RADII = [f"usa_r{knots}_{side}" for knots in RADII_KNOTS for side in ("ne", "se", "sw", "nw")]
# The United States' one-minute winds come first, as they are what the other formats hold.
_AGENCIES = ("usa", "wmo")
_MEASURES = [f"{agency}_{what}" for agency in _AGENCIES for what in ("wind", "pres")]
COLUMNS = {name: (name,) for name in (*_NAMES, *_MEASURES, *_RADII)}


def holds(row: Row) -> bool:
    return "sid" in row.fields and "season" in row.fields


def storms(rows: Iterable[Row]) -> Iterator[StormRows]:
    sid = ""

    def storm_of(row: Row) -> str:
        nonlocal sid
        if row.fields.get("time"):  # any other row stays with its neighbours
            sid = row.fields["sid"]
        return sid

    for key, group in itertools.groupby(rows, storm_of):
        if str(key).strip():  # the line of units has none
            own = list(group)
            names = (str(row.fields.get(name, "")) for row in own for name in _NAMES)
            yield StormRows(list(dict.fromkeys(names)), map(_converted, own))


def _converted(row: Row) -> Row:
    given = row.fields
    try:
        wind, pressure = (
            next(filter(None, (positive(given.get(f"{by}_{what}", "")) for by in _AGENCIES)), None)
            for what in ("wind", "pres")
        )
        row.fields = given | {
            "is_utc": True,
            "lon": wrapped(float(given["lon"])),
            "wind_kt": wind,
            "pressure_mb": pressure,
            "radii_km": radii_km(given.get(name, "") for name in _RADII),
        }
    except (ValueError, LookupError, TypeError) as error:
        row.error = row.error or f"not an IBTrACS row ({error})"
    return row
