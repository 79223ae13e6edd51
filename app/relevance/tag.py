"""What a tweet can report, in words or in a picture."""

from enum import IntFlag


class Tag(IntFlag):
    FLOOD = 1
    DESTRUCTION = 2
    POWER = 4
    HELP = 8
    WIND = 16


# The names of each combination of bits.
NAMES = [[str(tag.name).lower() for tag in Tag(bits)] for bits in range(2 ** len(Tag))]
