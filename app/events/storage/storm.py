"""An event's track and weather."""

from collections.abc import Sequence

import numpy as np
import sqlalchemy as sa

from app.events.storage.schema import state, weather
from app.events.storage.state import advance
from app.events.storage.statements import upsert
from app.relevance.geo.track import Fix
from app.relevance.geo.weather_files import Reading
from indexing.columns import Floats


def read_track(connection: sa.Connection) -> list[Fix]:
    fixes = connection.execute(sa.select(state.c.track)).scalar_one()
    return sorted(map(Fix.model_validate, fixes), key=lambda fix: fix.time)


def put_track(connection: sa.Connection, track: Sequence[Fix]) -> None:
    connection.execute(state.update().values(track=[fix.model_dump(mode="json") for fix in track]))
    advance(connection, rescorings=1)


def read_weather(connection: sa.Connection) -> Floats:
    """Rows of latitude, longitude, time, wind and rain."""
    return np.array(list(map(tuple, connection.execute(sa.select(weather)))), float)


def put_weather(connection: sa.Connection, readings: Sequence[Reading]) -> None:
    """Wind and rain may come in separate files, so a blank does not replace a value."""
    for name in ("wind_mph", "rain_in"):
        rows = [(r.lat, r.lon, r.time.timestamp(), getattr(r, name)) for r in readings]
        table = np.array([row for row in rows if row[-1] is not None], float).reshape(-1, 4)
        keys = ["lat", "lon", "time"]
        upsert(connection, weather, keys, dict(zip([*keys, name], table.T, strict=True)))
    advance(connection, rescorings=1)
