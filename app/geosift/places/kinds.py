"""The kinds of place that a text can name."""

from enum import IntEnum


class Kind(IntEnum):
    """The most precise first. Their numbers are stored."""

    ADDRESS = 0
    CROSSING = 1
    STRETCH = 2
    LANDMARK = 3
    STREET = 4
    AREA = 5
    POSTCODE = 6
    TOWN = 7

    @property
    def label(self) -> str:
        return self.name.lower()


PRECISE = (Kind.ADDRESS, Kind.CROSSING, Kind.STRETCH)
