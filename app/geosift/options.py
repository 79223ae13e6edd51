"""Kinds of option that several commands and routes take."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

_FURTHEST_LON = 3_600


def comma_separated(value: Any) -> Any:
    """Lets a list be given as "a,b", or as ["a,b", "c"] by a repeated parameter."""
    parts = [value] if isinstance(value, str) else value
    if isinstance(parts, list) and all(isinstance(part, str) for part in parts):
        return [item.strip() for part in parts for item in part.split(",") if item.strip()]
    return value


def _degrees(*limits: int) -> AfterValidator:
    def check(values: list[float]) -> list[float]:
        in_range = (abs(value) <= most for value, most in zip(values, limits, strict=True))
        if len(values) != len(limits) or not all(in_range):
            raise ValueError(f"write {'LAT,LON' if len(limits) == 2 else 'W,S,E,N'} in degrees")
        return values

    return AfterValidator(check)


def _on_the_globe(box: list[float]) -> list[float]:
    """A map that has been panned around the world goes on counting past 180."""
    west, south, east, north = box
    if south > north:
        raise ValueError("south is above north; the order is W,S,E,N")
    if east - west >= 360:
        return [-180, south, 180, north]
    return [wrapped(west), south, wrapped(east), north]


def _checked_column(choice: str) -> str:
    if not re.fullmatch(r"\w+=(?!0+$).+", choice):
        raise ValueError("write FIELD=COLUMN, with a column's name or its position from 1")
    return choice


def _as_pairs(choices: Any) -> Any:
    return list(map("=".join, choices.items())) if isinstance(choices, Mapping) else choices


def wrapped(lon: float) -> float:
    return lon if abs(lon) <= 180 else round((lon + 180) % 360 - 180, 6)


def by_field(choices: Iterable[str]) -> dict[str, str]:
    return {choice.partition("=")[0]: choice.partition("=")[2] for choice in choices}


Commas = BeforeValidator(comma_separated)
Box = Annotated[
    list[float],
    Commas,
    _degrees(_FURTHEST_LON, 90, _FURTHEST_LON, 90),
    AfterValidator(_on_the_globe),
]
Point = Annotated[list[float], Commas, _degrees(90, _FURTHEST_LON)]
ColumnChoices = Annotated[
    list[Annotated[str, AfterValidator(_checked_column)]], BeforeValidator(_as_pairs)
]
