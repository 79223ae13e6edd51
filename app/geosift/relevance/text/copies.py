"""Which tweets are one report. When in doubt they are two, since a copy is hidden."""

import re
from dataclasses import dataclass
from typing import Self

import regex
from xxhash import xxh3_64_intdigest

from geosift.tweets.spelling import folded

_RETWEET = re.compile(r"rt @([\w.@-]*\w):? ?")
# Those to whom it is sent, unless they are what it is about; a credit; a link that is no map.
_TRIMMINGS = re.compile(
    r"^\W?(?:@[\w.@-]+[\s,:]+)+(?!(?:is|are|was|were|has|have|needs?|and)\b|[\s@])"
    r"|\bvia @\w+|http(?!\S*(?:maps|w3w|what3words|osm))\S*|&amp;"
)
_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my|we|us|our|estamos|estoy|mi|nuestr[oa]s?)\b")
_DISTRESS = re.compile(r"help|rescu|trap|stuck|strand|need|\bsos\b|ayud|auxilio|atrapad|socorro")
_ADDRESS = re.compile(r"\d(?: \w+){1,3} (?:st|street|rd|road|ave|avenue|dr|drive|ln|lane|blvd)\b")
_SHORT_WORDS, _OPENING_CHARS = 8, 40


@dataclass(frozen=True, slots=True)
class Wording:
    author: str  # of a retweet: whoever wrote it first
    words: str
    is_cut: bool  # a retweet whose end is missing

    @classmethod
    def of(cls, text: str, author: str) -> Self:
        plain, is_cut = folded(text), False
        if retweet := _RETWEET.match(plain):
            author, plain = retweet[1], plain[retweet.end() :]
            if is_cut := plain.endswith("..."):
                plain = plain.rpartition(" ")[0] or plain
        return cls(author, " ".join(_WORD.findall(_TRIMMINGS.sub(" ", plain))) or plain, is_cut)

    @property
    def opening(self) -> int:
        """Equal for a tweet and its retweets, even those that are cut short."""
        return _hash(folded(self.author), self.words[:_OPENING_CHARS])

    def fingerprint(self, position: str) -> int:
        """Equal for copies: the same words, from the same position if they have one."""
        return _hash(folded(self.author) if self._is_personal() else "", self.words, position)

    def is_retweet_of(self, other: Wording) -> bool:
        return other.words.startswith(self.words) if self.is_cut else other.words == self.words

    def _is_personal(self) -> bool:
        """Neighbours who each write "power is out" or "we are trapped" are not copying."""
        if self.words.count(" ") + 1 < _SHORT_WORDS:
            return True
        is_own = _FIRST_PERSON.search(self.words) and not _ADDRESS.search(self.words)
        return bool(is_own and _DISTRESS.search(self.words))


def _hash(*parts: str) -> int:
    """Small enough for a float to hold exactly."""
    return xxh3_64_intdigest("\n".join(parts).encode()) >> 11
