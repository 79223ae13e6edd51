"""HarveyNER (Chen, Xu, Zhang and Huang 2022): tweets whose places its authors have marked."""

import gzip
import re
from dataclasses import dataclass

from benchmarks.harness import REAL_DATA

type Span = tuple[int, int]

# The files hold tokens, so these undo the spaces that their tokeniser added.
_JOINS_LEFT = re.compile(r"[,.!?:;)%]+|n't|'\w{1,2}|amp")
_JOINS_RIGHT = ("#", "(", "$")
_HOUSE_NUMBER = re.compile(
    r"(?<![\w/-])(\d{3,5})(?: block(?: of)?)? (?=[A-Za-z]|\d+(?:st|nd|rd|th))"
)
_NOT_A_HOUSE = re.compile(
    r"\b(?:fm|hwy|highway|loop|sh|us|tx|cr|road|i|ih|spur|beltway|texas|apt|and|at|@)\W*$", re.I
)
_HIGHWAYS = {"610", "288", "290", "249", "225", "146", "1960", "2920", "1093", "529"}


@dataclass(frozen=True)
class Marked:
    text: str
    places: tuple[Span, ...]

    @property
    def addresses(self) -> tuple[Span, ...]:
        """The marked places that hold a house number and then a name."""
        return tuple(
            (start, end)
            for start, end in self.places
            if any(
                found[1] not in _HIGHWAYS
                and not _NOT_A_HOUSE.search(self.text[start : found.start()])
                for found in _HOUSE_NUMBER.finditer(self.text, start, end)
            )
        )


def tweets(part: str) -> list[Marked]:
    """The distinct texts of `train` or `dev`."""
    lines = gzip.decompress((REAL_DATA / f"places/harveyner_{part}.bio.gz").read_bytes()).decode()
    marked = map(_marked, lines.strip().split("\n\n"))
    return list({each.text: each for each in marked}.values())


def _marked(block: str) -> Marked:
    text, last, places = "", "", list[Span]()
    for token, _, tag in (line.rpartition(" ") for line in block.splitlines()[1:]):
        if text and not _JOINS_LEFT.fullmatch(token) and last not in _JOINS_RIGHT:
            text += " "
        start, text, last = len(text), text + token, token
        if tag != "O":
            places.append((places.pop()[0] if tag[0] == "I" and places else start, len(text)))
    return Marked(text, tuple(places))
