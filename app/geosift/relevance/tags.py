"""What a tweet can report. The tagger, filters, the API and the viewer all follow this table."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Tag:
    name: str
    bit: int  # stored with each tweet's scores, so it never changes
    colour: str
    urgency: int = 0  # of a tweet that surely has this tag, before any urgent words
    is_impact: bool = True  # it passes the filter `impact`
    cut: float = 0.35  # the least chance that gives the tag

    @property
    def chance_field(self) -> str:
        return f"{self.name}_chance"


# The most urgent first. The tagger's outputs are in this order.
TAGS = (
    Tag("help", 8, "#be185d", urgency=60, cut=0.3),  # a missed call costs more than a false one
    Tag("casualty", 64, "#7e22ce", urgency=35),
    Tag("fire", 128, "#b91c1c", urgency=30),
    Tag("flood", 1, "#0274b3", urgency=25),
    Tag("destruction", 2, "#c2410c", urgency=20),
    Tag("road", 32, "#57534e", urgency=15),
    Tag("power", 4, "#8a6a00", urgency=10),
    Tag("wind", 16, "#0f766e", urgency=5, is_impact=False),
    Tag("shelter", 256, "#4338ca", is_impact=False),
    Tag("donation", 512, "#0e7490", is_impact=False),
    Tag("cleared", 1024, "#15803d", is_impact=False),
)
NAMES = tuple(tag.name for tag in TAGS)
BITS = {tag.name: tag.bit for tag in sorted(TAGS, key=lambda tag: tag.bit)}
HELP = NAMES.index("help")
# What makes a call for help urgent, each with the share of the way to 100 that it adds.
CUES = {"trapped": 0.4, "water": 0.35, "child": 0.25, "old": 0.25, "medical": 0.45}


def bits_of(names: Iterable[str]) -> int:
    return sum(BITS[name] for name in set(names))


@functools.cache
def names_in(bits: float) -> list[str]:
    return [name for name, bit in BITS.items() if int(bits) & bit]
