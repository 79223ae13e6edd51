"""What the files of tracks have in common."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from geosift.errors import InvalidInputError
from geosift.options import wrapped
from geosift.tweets.rows import Row

_KM_PER_NAUTICAL_MILE = 1.852


@dataclass(frozen=True)
class StormRows:
    names: list[str]  # its id, name and year, then any other names
    rows: Iterable[Row]


def one_storm(storms: Iterable[StormRows], wanted: str | None) -> list[Row]:
    """`wanted` is an id, a name, or a name and a year."""
    words = set(re.findall(r"[A-Z0-9]+", (wanted or "").upper()))
    found, rows = [], []
    for storm in storms:
        if words <= set(re.findall(r"[A-Z0-9]+", " ".join(storm.names).upper())):
            found.append(" ".join(storm.names[:2]))
            rows = list(storm.rows) if len(found) == 1 else []
    if not found:
        raise InvalidInputError(f"it holds no storm {wanted!r}" if wanted else "it holds no track")
    if len(found) > 1:
        raise InvalidInputError(
            f"it holds {len(found):,} such storms, the last being {', '.join(found[-4:])}; pick "
            "one with --storm (over HTTP, storm), by id or by name and year"
        )
    return rows


def degrees(text: str, per_degree: int = 1) -> float:
    """From 80.2W and the like."""
    return wrapped(float(text[:-1]) / per_degree * {"N": 1, "E": 1, "S": -1, "W": -1}[text[-1]])


def moment(digits: str) -> datetime:
    return datetime.strptime(digits, "%Y%m%d%H%M").replace(tzinfo=UTC)


def positive(text: str) -> float | None:
    """What is unknown is blank, 0 or negative."""
    return float(text) if str(text).strip() and float(text) > 0 else None


def radii_km(nautical_miles: Iterable[str]) -> list[float]:
    return [(positive(radius) or 0) * _KM_PER_NAUTICAL_MILE for radius in nautical_miles]
