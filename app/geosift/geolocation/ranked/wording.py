"""What a tweet's wording says beyond its words."""

import re
from collections.abc import Sequence
from enum import IntEnum

from geosift_indexing.analysis import analyse

_VENUE = re.compile(
    r"(?:^I'm at |@ |\(at )([^@()\n]{2,80}?)(?= w/ | \(|\)| in [^,]{1,40}, | ?http|$)"
)
_NAME = r"[A-Z][\w.'-]{0,30}(?: [A-Z][\w.'-]{0,30}){0,3}"
_TOWN_AND_AREA = re.compile(
    rf"({_NAME}|(?<=#)\w{{1,40}}), ([A-Z]{{2}}|[A-Z][a-z]+(?: [A-Z][a-z]+)?)\b"
)
_TAG = re.compile(r"[#@](\w+)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|_")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")


class Style(IntEnum):
    """How a tweet was probably made. Each app attaches a different kind of point."""

    PLAIN = 0
    REPLY = 1
    LINK = 2
    CUT_CAPTION = 3  # a photo's caption, cut before any venue
    PHOTO_AT_VENUE = 4
    CHECK_IN = 5
    JOB_AD = 6


AUTOMATIC_STYLES = frozenset({Style.PHOTO_AT_VENUE, Style.CHECK_IN, Style.JOB_AD})


def style_of(text: str) -> Style:
    if text.startswith("I'm at ") or "(@ " in text:
        return Style.CHECK_IN
    if " @ " in text or text.startswith("@ "):
        return Style.PHOTO_AT_VENUE
    lower = text.lower()
    if "#job" in lower or "#hiring" in lower:
        return Style.JOB_AD
    if "http" not in text:
        return Style.REPLY if text.startswith("@") else Style.PLAIN
    if "(at " in text:
        return Style.CHECK_IN
    if "@ " in text:
        return Style.PHOTO_AT_VENUE
    return Style.CUT_CAPTION if "… http" in text else Style.LINK


def venue_of(text: str) -> str:
    """The name after "@" or "I'm at", as photo and check-in apps write it; else empty."""
    found = _VENUE.search(text)
    return found[1] if found else ""


def town_of(text: str) -> tuple[str, str]:
    """The last "Town, Area" in the text, such as ("Tampa", "FL"); else empty."""
    found = _TOWN_AND_AREA.findall(text.rpartition("@ ")[2]) if ", " in text else []
    return found[-1] if found else ("", "")


def clue_terms(
    texts: Sequence[str], terms: Sequence[str]
) -> tuple[list[str], list[str], list[bool]]:
    """Each text's terms, the one of them that is its whole venue, and whether it has any words.

    They are the paper's `terms` and more: the words inside #tags and @names, the venue, and emoji.
    """
    tags = [_HUMP.sub(" ", " ".join(_TAG.findall(text))) for text in texts]
    places = [venue_of(text) or _town_of_ad(text) for text in texts]
    parts = list(dict.fromkeys(filter(None, [*tags, *places])))
    analysed = {"": ""} | dict(zip(parts, analyse(parts), strict=True))
    words = [f"{own} {analysed[spelt]}".strip() for own, spelt in zip(terms, tags, strict=True)]
    wholes = [(venue := analysed[place]) and f"={venue.replace(' ', '=')}" for place in places]
    marked = list(map(_with_marks, texts, words, wholes, strict=True))
    return marked, wholes, list(map(bool, words))


def _town_of_ad(text: str) -> str:
    """As a tag spells it, since ads write it both ways."""
    return town_of(text)[0].replace(" ", "") if style_of(text) is Style.JOB_AD else ""


def _with_marks(text: str, terms: str, venue: str) -> str:
    if venue:  # whole, then word by word; "=" tells them from the same words in a sentence
        terms += f" {venue}{venue.replace('=', ' =')}"
    return terms if text.isascii() else " ".join([terms, *dict.fromkeys(_EMOJI.findall(text))])
