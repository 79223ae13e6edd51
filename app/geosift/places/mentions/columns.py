"""What texts name, as columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import PRECISE, Kind
from geosift.places.mentions.choices import Choice
from geosift.places.mentions.finding import Named, places_named
from geosift_indexing import boxes
from geosift_indexing.columns import Columns, Floats, Texts

_ADDRESS_COLUMN = re.compile(r"(?<!mail.)(?<!ip.)(?<!mail)address|intersection", re.IGNORECASE)


@dataclass(frozen=True)
class Mention(Columns):
    """The most precise place that each text names. Its point is NaN if no map resolves it."""

    mention: Texts
    mention_kind: Floats
    mention_lat: Floats
    mention_lon: Floats
    mention_radius_km: Floats

    def shown(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """The rows that name a place, each with its `MentionFields`."""
        rows = np.flatnonzero(~np.isnan(self.mention_kind))
        columns = [rows.tolist(), *(column.tolist() for column in vars(self[rows]).values())]
        for row, written, kind, *circle in zip(*columns, strict=True):
            values = written, Kind(kind).label, *(None if each != each else each for each in circle)
            yield row, dict(zip(vars(self), values, strict=True))


@dataclass(frozen=True)
class Pins(Columns):
    """The likeliest place that the map does resolve. With none, the confidence is 0."""

    label: Texts
    kind: Floats
    lat: Floats
    lon: Floats
    radius_km: Floats
    confidence: Floats


def with_addresses(text: str, extra: Mapping[str, Any] | None) -> str:
    """A table such as a 311 export has the place in a column of its own."""
    addresses = [
        f"at {value}\n" for name, value in (extra or {}).items() if _ADDRESS_COLUMN.search(name)
    ]
    return "".join([*addresses, text]) if addresses else text


def find(texts: Sequence[str], box: Floats, atlas: Atlas | None) -> tuple[Mention, Pins]:
    """`box` holds each text's place box, or NaN."""
    circles = zip(*boxes.centre(box), boxes.reach_km(box), strict=True) if atlas else ()
    hints = [
        Choice(*circle, 1, "", Kind.AREA) if circle[0] == circle[0] else None for circle in circles
    ]
    found = places_named(texts, atlas, hints)
    return Mention.from_rows(list(map(_mention, found))), Pins.from_rows(list(map(_pin, found)))


def _mention(named: list[Named]) -> tuple[Any, ...]:
    if not named:
        return (None,) * 5
    best = min(named, key=_vagueness)
    return (
        best.written,
        best.kind,
        *(map(round, best.place[:3], (6, 6, 3), strict=True) if best.place else (None,) * 3),
    )


def _vagueness(named: Named) -> tuple[float, ...]:
    """An address says most even with no pin. Among the rest, a place on the map goes first."""
    return named.kind not in PRECISE, -named.confidence, named.kind


def _pin(named: list[Named]) -> tuple[Any, ...]:
    best = max(named, key=lambda each: each.confidence, default=None)
    if not best or not best.place:
        return *(None,) * 5, 0
    return best.place.label, best.kind, *best.place[:3], best.confidence
