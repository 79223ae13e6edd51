"""Finding the tags of a text."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from geosift.relevance.tags import TAGS
from geosift.relevance.text.encoder import readable
from geosift.relevance.text.templates import is_routine
from geosift.tweets.spelling import folded
from geosift_indexing.columns import Ints

_WORDED = [tag for tag in TAGS if tag.patterns]
_PATTERNS = {tag.bit: re.compile(rf"\b(?:{'|'.join(tag.patterns)})\b") for tag in _WORDED}
_HINT = re.compile("|".join(tag.hints for tag in _WORDED))
_DENIED_OR_FEARED = re.compile(
    r"\b(?:no|not|never|\w+n't|without|zero|if|in case|before|might|may|could|will|would|gonna|"
    r"expect\w*|possible|potential|risk of|prepar\w+|ready for|hop(?:e|ing)|pray\w*|avoid|prevent|"
    r"forecast\w*|until|when|storm is)(?: [\w']+){0,3} ?$"
)
_OTHER_SENSE = re.compile(
    r" ?(?:(?:warning|watch|advisory|statement|insurance|zone|risk|threat|control|prone|victim|"
    r"relief|expected|(?:is )?possible)|with (?:emails|messages|love|memories|calls))"
)


def tags_of(texts: Sequence[str]) -> Ints:
    """Each text's tags, as bits. What is denied or only feared sets none, nor does an ad."""
    return np.array(list(map(_tags, texts)), int)


@functools.lru_cache(maxsize=10_000)  # the text model asks about a batch just before the tags do
def _tags(text: str) -> int:
    if not _HINT.search(folded(text)):
        return 0
    words = folded(readable(text))
    tags = sum(
        bit for bit, pattern in _PATTERNS.items() if any(map(_holds, pattern.finditer(words)))
    )
    return 0 if tags and is_routine(text) else tags


def _holds(found: re.Match[str]) -> bool:
    before = found.string[max(found.start() - 60, 0) : found.start()]
    return not _DENIED_OR_FEARED.search(before) and not _OTHER_SENSE.match(
        found.string, found.end()
    )
