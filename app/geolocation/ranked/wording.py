"""What a tweet's wording says beyond its words."""

import re
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from indexing.clue_index import X
from indexing.analysis import analyse

class Style(IntEnum):
    """How a tweet was probably made. Each app attaches a different kind of point."""

    PLAIN = 0
    REPLY = 1
    LINK = 2
    CUT_CAPTION = 3  # a photo's caption, cut before any venue
    PHOTO_AT_VENUE = 4
    CHECK_IN = 5
    JOB_AD = 6


def style_of(text: str) -> Style:
    if "http" not in text:
        return Style.REPLY if text.startswith("@") else Style.PLAIN
    if text.startswith("I'm at ") or "(@ " in text or "(at " in text:
        return Style.CHECK_IN
    if "@ " in text:
        return Style.PHOTO_AT_VENUE
    lower = text.lower()
    if "#job" in lower or "#hiring" in lower:
        return Style.JOB_AD
    return Style.CUT_CAPTION if "… http" in text else Style.LINK

_VENUE = re.compile(r"(?:^I'm at |@ |\(at )([^@()\n]{2,80}?)(?= w/ | \(|\)| in [^,]+, | ?http|$)")
_TAG = re.compile(r"[#@](\w+)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|_")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")

def venue_of(text):
    m=_VENUE.search(text)
    return m[1] if m else ""

def clue_terms(texts):
    if X.get("split",0)==1: out=analyse([t+" "+" ".join(_HUMP.sub(" ",g) for g in _TAG.findall(t)) for t in texts])
    elif X.get("split",0)==2: out=analyse([_TAG.sub(lambda m:_HUMP.sub(" ",m[1]),t) for t in texts])
    elif X.get("split",0)==3: out=analyse([t.replace("#"," ").replace("@"," ") for t in texts])
    else: out=analyse(texts)
    if X.get("venue",0):
        v=analyse([venue_of(t) for t in texts])
        out=[o+(" ="+w.replace(" ","=") if w else "")+("".join(" ="+x for x in w.split()) if X["venue"]==2 else "") for o,w in zip(out,v)]
    if X.get("emoji",0):
        out=[o+" "+" ".join(dict.fromkeys(_EMOJI.findall(t))) for o,t in zip(out,texts)]
    return out
