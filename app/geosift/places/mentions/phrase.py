"""A run of words that may name a place. Phrases overlap until `finding` chooses among them.

Each has evidence, which is a sum of signs: how rare its words are, their capitals, a word such as
"at" before them. The amounts were set by hand; `benchmarks/places.py` measures what they give.
"""

import math
from typing import NamedTuple

from geosift.places.kinds import Kind
from geosift.places.mentions.streets import Street

_EVEN_ODDS, _STEEPNESS = 1.3, 3
FAME = 0.5  # the evidence that a place gains if everyone knows it
LEAST_EVIDENCE = _EVEN_ODDS - FAME  # a phrase with less cannot mean a place on the map


class Phrase(NamedTuple):
    kind: Kind
    start: int
    end: int
    evidence: float
    stands_alone: bool  # it is kept even if no map resolves it
    streets: tuple[Street, ...] = ()
    number: int = 0  # of a house or an exit
    key: str = ""  # of a place that is no street


def sureness(evidence: float) -> float:
    """The chance that a phrase means the place on the map that has its name."""
    return 1 / (1 + math.exp(_STEEPNESS * (_EVEN_ODDS - evidence)))
