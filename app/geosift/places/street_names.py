"""A street's name in the parts that people leave out or abbreviate separately."""

from typing import NamedTuple

from geosift.places.vocabulary import BOUND, DIRECTIONS, LEADING_TYPES, PARTICLES, ROUTES, TYPES
from geosift.places.words import keys_of

ROUTE = "hwy"  # the type of every numbered road


class StreetName(NamedTuple):
    """For example, "N Broad St" has the core "broad"; "W 42nd St" and "I-42" have the core 42."""

    core: str
    type: str = ""
    direction: str = ""

    @classmethod
    def of(cls, name: str) -> StreetName:
        keys, direction, kind = keys_of(name), "", ""
        while len(keys) > 1 and keys[-1] in BOUND:
            keys.pop()
        if len(keys) > 2 and keys[-1] in DIRECTIONS:
            direction = keys.pop()
        if len(keys) > 1 and keys[0] in DIRECTIONS and (len(keys) > 2 or keys[1] not in TYPES):
            direction = keys.pop(0)
        rest = [key for key in keys if key not in ROUTES]
        if keys and keys[0] in ROUTES and rest and rest[0].isdecimal():
            return cls(rest[0], ROUTE, direction)
        if len(keys) > 1 and keys[-1] in TYPES:
            kind = keys.pop()
        elif len(keys) > 1 and keys[0] in LEADING_TYPES:
            kind = keys.pop(0)
            while len(keys) > 1 and keys[0] in PARTICLES:
                keys.pop(0)
        return cls(" ".join(keys), kind, direction)
