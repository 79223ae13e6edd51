"""An event's track and weather."""

from collections.abc import Sequence

import numpy as np
import sqlalchemy as sa

from geosift.events.storage.schema import state, weather
from geosift.events.storage.state import advance
from geosift.events.storage.statements import upsert
from geosift.relevance.geo.track import Fix, with_radii
from geosift.relevance.geo.weather_files import Reading
from geosift_indexing.columns import HOUR, Floats


def read_track(connection: sa.Connection) -> list[Fix]:
    fixes = connection.execute(sa.select(state.c.track)).scalar_one()
    return with_radii(sorted(map(Fix.model_validate, fixes), key=lambda fix: fix.time))


def put_track(connection: sa.Connection, track: Sequence[Fix]) -> None:
    connection.execute(state.update().values(track=[fix.model_dump(mode="json") for fix in track]))
    advance(connection, rescorings=1)


def read_weather(connection: sa.Connection) -> Floats:
    """Rows of latitude, longitude, time, wind and rain."""
    return np.array(list(map(tuple, connection.execute(sa.select(weather)))), float)


def put_weather(connection: sa.Connection, readings: Sequence[Reading]) -> None:
    """They replace what their stations had for those hours, so that a correction holds.

    Wind and rain may come in separate files, so a blank does not replace a value.
    """
    start = sa.bindparam("start", type_=sa.Double)
    in_hour = weather.update().where(
        weather.c.lat == sa.bindparam("north"),
        weather.c.lon == sa.bindparam("east"),
        weather.c.time >= start,
        weather.c.time < start + HOUR,
    )
    has_any = connection.scalar(sa.select(sa.exists().select_from(weather)))
    for name in ("wind_mph", "rain_in"):
        rows = [(r.lat, r.lon, r.time.timestamp(), getattr(r, name)) for r in readings]
        rows = [row for row in rows if row[-1] is not None]
        if rows and has_any:
            hours = [
                {"north": lat, "east": lon, "start": at - at % HOUR} for lat, lon, at, _ in rows
            ]
            connection.execute(in_hour.values({name: None}), hours)
        keys, table = ["lat", "lon", "time"], np.array(rows, float).reshape(-1, 4)
        upsert(connection, weather, keys, dict(zip([*keys, name], table.T, strict=True)))
    connection.execute(
        weather.delete().where(weather.c.wind_mph.is_(None), weather.c.rain_in.is_(None))
    )
    advance(connection, rescorings=1)
