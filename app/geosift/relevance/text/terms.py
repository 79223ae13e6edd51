"""Finding an event's terms in a text."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from geosift.tweets.spelling import folded
from geosift_indexing.columns import Mask

_ENDINGS = r"(?:e?s|ed|ing)?(?![a-z])"
_LEAST_INSIDE_A_TAG = 4  # letters; "ian" would be found in #canadian
_LINK = re.compile(r"http\S+")


def mention(terms: tuple[str, ...], texts: Sequence[str]) -> Mask:
    """Which texts hold a term as a word, with any plain ending, or inside a #tag."""
    plain, exact = _patterns(terms)
    lowered = map(folded, texts)
    return np.array(
        [bool(plain.search(t) and exact.search(_LINK.sub("", t))) for t in lowered], bool
    )


def without(terms: tuple[str, ...], lowered: str) -> str:
    return _patterns(terms)[0].sub(" ", lowered)


@functools.lru_cache(maxsize=64)
def _patterns(terms: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A quick test that rules most texts out, and the exact one."""
    words = [folded(term).lstrip("#").split() for term in terms]
    spaced = "|".join(r"\s*".join(map(re.escape, term)) for term in words)
    joined = ["".join(term) for term in words]
    in_tags = [rf"#\w{{0,40}}?{re.escape(t)}" for t in joined if len(t) >= _LEAST_INSIDE_A_TAG]
    return re.compile(spaced), re.compile(
        "|".join([rf"(?<![a-z@])(?:{spaced}){_ENDINGS}", *in_tags])
    )
