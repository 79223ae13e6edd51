"""Where a report says that it is, in a form that can be compared without a map."""

import itertools
import re
from typing import NamedTuple, Self

from xxhash import xxh3_64_intdigest

from geosift.places.kinds import Kind
from geosift.places.street_names import StreetName
from geosift.places.vocabulary import FILLERS, JOINS, PARTICLES, UNITS
from geosift.places.words import words_in

_UNIT = re.compile(
    r"\b(?:apt|apartment|apto|apartamento|unit|suite|ste|room|lot|bldg|building)\b[.:\s#]*"
    r"([a-z]?-?\d{1,5}[a-z]?|[b-h])\b",
    re.IGNORECASE,
)
_NUMBER_AND_WORD = re.compile(r"(?<![\w.,:$/-])\d{3,6} [^\W\d_]{3,}")
_WIDEST_LANDMARK_KM = 0.5


class Scene(NamedTuple):
    """Two scenes can be one only if their names are equal. A blank detail fits any other."""

    name: str  # a house number and the street's first word, two streets, or a landmark's point
    rest: str = ""  # of the street's name
    type: str = ""
    direction: str = ""
    unit: str = ""
    lat: float | None = None
    lon: float | None = None
    is_guess: bool = False  # it is only a number and a word, so it needs a sure scene to confirm it

    @classmethod
    def of(
        cls, text: str, mention: str | None, kind: float, lat: float, lon: float, radius_km: float
    ) -> Self | None:
        """None if the report names nothing that is small enough."""
        point = {"lat": lat, "lon": lon} if lat == lat else {}
        if mention and kind == Kind.ADDRESS:
            return cls._of_address(mention, text)._replace(**point)  # type: ignore[arg-type]
        if mention and kind in (Kind.CROSSING, Kind.STRETCH):
            parts = itertools.groupby(_keys(mention), lambda key: key in JOINS or key == "btwn")
            cores = [StreetName.of(" ".join(keys)).core for is_join, keys in parts if not is_join]
            return cls(" & ".join(sorted(cores)))._replace(**point)  # type: ignore[arg-type]
        if kind == Kind.LANDMARK and radius_km <= _WIDEST_LANDMARK_KM:
            return cls(f"{lat:.4f} {lon:.4f}")
        for found in _NUMBER_AND_WORD.findall(text):
            if _keys(found)[-1] not in FILLERS | UNITS:
                return cls._of_address(found, text)._replace(is_guess=True)
        return None

    @classmethod
    def _of_address(cls, written: str, text: str) -> Self:
        keys = _keys(written)
        numbers = [at for at, key in enumerate(keys) if key.isdecimal()] or [0]
        is_first = numbers[0] == 0 or "blk" in keys
        number = keys.pop(numbers[0] if is_first else numbers[-1])
        if "blk" in keys:
            number, keys = (
                f"{number} block",
                [key for key in keys if key not in {"blk", *PARTICLES}],
            )
        elif is_first and (letter := re.match(r"\d+-?([A-Za-z])\b", written)) and len(keys) > 1:
            number += keys.pop(0) if keys[0] == letter[1].lower() else ""
        street, unit = StreetName.of(" ".join(keys)), _UNIT.search(text)
        first, _, rest = street.core.partition(" ")
        flat = unit[1].lower().replace("-", "") if unit else ""
        return cls(f"{number} {first}", rest, street.type, street.direction, flat)

    @property
    def anchor(self) -> int:
        return xxh3_64_intdigest(self.name.encode()) >> 1

    def fits(self, other: Scene) -> bool:
        details = zip(self[1:5], other[1:5], strict=True)
        is_whole = self.type and other.type  # so Oak St is not short for Oak Hollow St
        points = zip(self[5:7], other[5:7], strict=True)
        return (
            self.name == other.name
            and (not is_whole or self.rest == other.rest)
            and all(a == b or not a or not b for a, b in details)
            and all(a is None or b is None or abs(a - b) < 0.02 for a, b in points)
        )


def _keys(words: str) -> list[str]:
    return [word.key for word in words_in(words) if word.key not in ("|", ",")]
