"""Airports' reports from the Iowa Environmental Mesonet."""

import re
from collections.abc import Iterable, Iterator

from geosift.tweets.conventions import Conventions
from geosift.tweets.rows import Row

_MEASURES = {"sknt": "wind_kt", "sped": "wind_mph", "p01i": "rain_in", "p01m": "rain_mm"}
COLUMNS = {name: (name,) for name in _MEASURES}
_ABROAD = re.compile(r"(?![KP]|T[IJ]|NS)[A-Z]{4}")


def converted(rows: Iterable[Row], _: Conventions) -> Iterator[Row]:
    for row in rows:
        row.fields["airport"] = airport = str(row.fields.get("station")).strip().upper()
        # Outside the United States, reports carry no rain, and the archive writes 0.
        has_rain = not _ABROAD.fullmatch(airport)
        for given, name in _MEASURES.items():
            if given in row.fields and (has_rain or name.startswith("wind")):
                row.fields[name] = row.fields[given]
        yield row
