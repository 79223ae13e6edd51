"""A text or a name as keys: one for each word, whatever its case, accents or abbreviation."""

import functools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex
from wordfreq import get_frequency_dict

from geosift.places.vocabulary import FILLERS, GLUED_TYPES, KEYS, ORDINALS, TENS
from geosift.tweets.spelling import folded

BREAK = "|"  # for whatever no name runs across
SIGNS = frozenset({BREAK, ",", "-", "/", "@"})
_NO_NAME = SIGNS | FILLERS
_PIECE = re.compile(rf"(?:(?i:mc|{'|'.join(TENS)}) )?\S+|\n")
_PART = regex.compile(
    r"""(?P<other>https?://.*|www\..*|@\w+|[$£€]\d[\d.,]*|\d+(?:[.,:]\d+)+\w*|\d+%|&(?:lt|gt);)
    |(?P<sign>&amp;|[&/@,]|^[-–—]+$)
    |(?P<number>\d+)(?P<ordinal>(?i:st|nd|rd|th)(?!\p{Ll}{2})|(?i:st|nd|rd|th)(?=and|ave|st))?
    |(?P<word>\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?)(?P<dot>\.)?
    |(?P<joint>[-–_#'’"\ ])
    |(?P<other>.)""",
    regex.VERBOSE | regex.DOTALL,
)
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
_LANGUAGES = ("en", "es")
_LONGEST_ABBREVIATION = 4

type Splitter = Callable[[str], Sequence[str]]


class Word(NamedTuple):
    """The same object serves every text that has its piece, so offsets are within the piece."""

    key: str
    start: int = 0
    end: int = 0
    spelt: str = ""  # in lower case; blank for a number
    is_capital: bool = False
    is_ordinal: bool = False
    is_tag: bool = False
    is_attached: bool = False  # nothing stands between it and the word before
    is_namelike: bool = False  # it could be in a name that no map has
    rarity: float = 0


def words_in(text: str, split_tag: Splitter | None = None) -> list[Word]:
    """`split_tag` parts the words of a hashtag that has no capitals to show them."""
    return [
        word
        for piece in _PIECE.findall(text)
        for word in (_parts(piece, split_tag) if piece[0] == "#" else _parts(piece))
    ]


def spans_in(text: str, split_tag: Splitter | None = None) -> list[tuple[int, int]]:
    """Where each of its words starts and ends in the text."""
    return [
        (piece.start() + word.start, piece.start() + word.end)
        for piece in _PIECE.finditer(text)
        for word in words_in(piece[0], split_tag)
    ]


def keys_of(name: str) -> list[str]:
    """Of a name on a map, whose punctuation means nothing."""
    return [word.key for word in words_in(name) if word.key not in (BREAK, ",", "-", "/")]


def rarity(word: str) -> float:
    """Minus log10 of how often it is written: 1.3 for "the", 3.8 for "market", and at most 6."""
    english, spanish = _frequencies()
    return -math.log10(max(english.get(word, 0), spanish.get(word, 0), 1e-6))


@functools.cache
def _frequencies() -> list[dict[str, float]]:
    return [get_frequency_dict(language, "small") for language in _LANGUAGES]


@functools.lru_cache(maxsize=100_000)
def _parts(piece: str, split_tag: Splitter | None = None) -> list[Word]:
    is_tag, words = piece[0] == "#", list[Word]()
    for key, start, end, spelt, is_capital, is_ordinal in _bare_parts(piece, split_tag):
        before = words[-1] if words else Word(BREAK, end=-1)
        if before.key in TENS and is_ordinal and len(key) == 1:  # forty second
            key, start = str(TENS[before.key] + int(key)), words.pop().start
        elif before.key == "mc" and spelt.isalpha():  # MC KEAN
            key = spelt = f"mc{spelt}"
            start = words.pop().start
        traits = is_capital, is_ordinal, is_tag, before.end == start
        is_namelike = bool(spelt) and key not in _NO_NAME
        words.append(Word(key, start, end, spelt, *traits, is_namelike, rarity(spelt)))
    return words


def _bare_parts(
    piece: str, split_tag: Splitter | None
) -> Iterator[tuple[str, int, int, str, bool, bool]]:
    """The first six fields of each word."""
    for part in _PART.finditer(piece):
        (start, end), kind = part.span(), part.lastgroup
        if kind in ("word", "dot"):
            for spelt, is_capital, size in _spellings(part["word"], piece[0] == "#", split_tag):
                number = ORDINALS.get(spelt)
                key = str(number) if number else KEYS.get(spelt, spelt)
                end = min(start + size, part.end("word"))
                yield key, start, end, spelt, is_capital, bool(number)
                start = end
            is_abbreviated = len(spelt) <= (_LONGEST_ABBREVIATION if spelt in KEYS else 2)
            if kind == "dot" and not is_abbreviated:
                yield BREAK, end, end + 1, "", False, False
        elif kind in ("number", "ordinal") and len(key := part["number"]) < 7 and key.isascii():
            is_ordinal = kind == "ordinal"
            key = key.removeprefix("0") if is_ordinal and len(key) == 2 else key  # 05TH
            yield key, start, end, "", False, is_ordinal
        elif kind == "sign":
            sign = part[0]
            key = "and" if sign[0] == "&" else sign if sign in "/@," else "-"
            yield key, start, end, sign[0], False, False
        elif kind != "joint":
            yield BREAK, start, end, "", False, False


def _spellings(word: str, is_tag: bool, split_tag: Splitter | None) -> list[tuple[str, bool, int]]:
    """Each word that is run together in this one: in lower case, whether capital, its length."""
    parts: Sequence[str] = _HUMP.split(word) if is_tag else [word]
    if split_tag and (word.islower() or word.isupper()):
        parts = split_tag(word.lower())
    found = []
    for part in parts:
        spelt, is_capital = folded(part).replace("'", ""), part[0].isupper()
        ending = spelt.endswith(GLUED_TYPES) and next(filter(spelt.endswith, GLUED_TYPES))
        if ending and len(spelt) > len(ending) + 1:
            stem = len(spelt) - len(ending)
            found += [(spelt[:stem], is_capital, stem), (ending, is_capital, len(part))]
        else:
            found.append((spelt, is_capital, len(part)))
    return found
