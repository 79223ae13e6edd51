"""Wind and rain in the paper's units, from columns that name theirs."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, model_validator

from geosift.tweets.rows import Row
from geosift.tweets.values import Decimal

WindUnit = Literal["mph", "kt", "ms", "kmh"]
RainUnit = Literal["in", "mm"]

MPH_PER = {"mph": 1.0, "kt": 1.150779, "ms": 2.236936, "kmh": 0.621371}
_INCHES_PER = {"in": 1.0, "mm": 1 / 25.4}
_SPELLINGS = {
    "kt": ("kt", "kts", "knots"),
    "ms": ("ms", "mps"),
    "kmh": ("kmh", "kph"),
    "in": ("in", "inches"),
}
_MISSING = {-9999, -999, -99}  # as NOAA's files mark it
_MARKS = {"T": 0, "M": None}  # a trace; missing


def _aliases(names: tuple[str, ...], units: dict[str, float]) -> dict[str, tuple[str, ...]]:
    return {names[0]: names} | {
        f"{names[0]}_{unit}": tuple(f"{n}_{s}" for n in names for s in _SPELLINGS.get(unit, [unit]))
        for unit in units
    }


WIND_COLUMNS = _aliases(("wind", "wind_speed", "max_wind"), MPH_PER)
RAIN_COLUMNS = _aliases(("rain", "rainfall", "precipitation", "precip"), _INCHES_PER)


def with_units(
    rows: Iterable[Row], wind: WindUnit | None, rain: RainUnit | None = None
) -> Iterator[Row]:
    for row in rows:
        row.fields |= {"wind_unit": wind, "rain_unit": rain}
        yield row


class Measured(BaseModel):
    """A row whose wind and rain come as `wind_ms`, or as `wind` with a `wind_unit`, and so on."""

    @model_validator(mode="before")
    @classmethod
    def _convert(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {
            "wind_mph": _amount(fields, "wind", MPH_PER),
            "rain_in": _amount(fields, "rain", _INCHES_PER),
        }


class _Number(BaseModel):
    value: Decimal


def _amount(fields: dict[str, Any], name: str, factors: dict[str, float]) -> float | None:
    given = [(fields[key], unit) for unit in factors if (key := f"{name}_{unit}") in fields]
    if not given and name in fields:
        if not fields.get(f"{name}_unit"):
            raise ValueError(
                f"{name}: the unit is not stated; name the column "
                f"{' or '.join(f'{name}_{unit}' for unit in factors)}, or pass --{name}-unit "
                f"(over HTTP, {name}_unit)"
            )
        given = [(fields[name], fields[f"{name}_unit"])]
    for value, unit in given:
        try:
            number = _MARKS[value] if value in _MARKS else _Number(value=value).value
        except ValueError, TypeError:
            raise ValueError(f"{name}: {value!r} is not a number") from None
        if number is not None and number not in _MISSING:
            return number * factors[unit]
    return None
