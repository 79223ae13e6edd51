"""One spelling for the ways in which people type a word."""

import re
import unicodedata

# Accents, and the vowel signs that Arabic and Hebrew usually go without. Other scripts need theirs.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\ufe0f]")
_LOOK_ALIKES = str.maketrans("’ıłøđةىیک", "'ilodهييك")


def folded(text: str) -> str:
    """In lower case, without accents, and with styled letters as plain ones."""
    if text.isascii():
        return text.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_LOOK_ALIKES)


def column_key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()
