"""What a tweet reports: flooding, destruction, lost power, or a call for help."""

import re
from collections.abc import Sequence
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from app.relevance.text.encoder import readable
from app.relevance.text.templates import is_routine


class Tag(IntFlag):
    FLOOD = 1
    DESTRUCTION = 2
    POWER = 4
    HELP = 8


_THINGS = (
    r"(?:trees?|branch(?:es)?|limbs?|palms?|oaks?|fences?|roofs?|walls?|signs?|poles?|cranes?|"
    r"lines|wires|windows?|houses?|homes?|buildings?|bridges?|docks?|piers?|schools?|shingles)"
)
_UP_TO_3 = r"(?:\s+[\w']+){0,3}?\s+"
_POWER = r"(?:power|electricity|electric)"
_REPORTS = {
    Tag.FLOOD: (
        r"flood(?:ed|ing|s|waters?)?|under ?water|submerged|inundat\w+|inunda\w+|high water|"
        r"(?:storm )?surge (?:is|has|came|coming|in|on|at|of)|overflow\w+|burst its banks|"
        r"(?:feet|foot|ft|inches|knee deep|waist deep) (?:of |in )?water|standing water|"
        r"water (?:is |was |keeps )?(?:rising|coming in|pouring in|up to|over the|in (?:the|my|our) "
        r"(?:house|home|streets?|basement|garage|road))|"
        r"(?:street|road|yard|lot) (?:is|was) (?:now )?a (?:river|lake)"
    ),
    Tag.DESTRUCTION: (
        r"damag(?:e|ed|es)|destr(?:oyed|uction)|devastation|debris|rubble|wreckage|collaps(?:ed?|es)|"
        r"uprooted|toppled|flattened|leveled|downed|daños|destru[iy]\w+|[aá]rbol(?:es)? ca[ií]dos?|"
        rf"{_THINGS}{_UP_TO_3}(?:down(?! to\b| the\b| here\b| south\b)|fell|fallen|snapped|"
        r"blown|blew|ripped|torn|caved|shattered|burn(?:ed|t))|"
        rf"(?:fallen|broken|snapped|blown|lost|(?:knock|took|blew|ripp|tor)\w* (?:down|off|over|out)){_UP_TO_3}{_THINGS}|"
        r"trees? (?:on|across|through|in|blocking) (?:the|my|our|a) (?:house|roof|car|road|street)|"
        r"(?:roads?|bridges?|streets?|highway) (?:is |are )?(?:closed|blocked|impassable|washed out)|"
        r"closed due to (?:flood\w*|weather|hurricane|storm|high winds?|fallen)"
    ),
    Tag.POWER: (
        rf"(?:no|without|w/o|lost|lose|out of|goes the|knocked out){_UP_TO_3.replace('3', '1')}{_POWER}|"
        rf"no{_POWER}|{_POWER}(?:'s| is| was| has| just| went| goes| still| finally| been| now| gone)*"
        r" (?:out|off|gone|down|outages?|cuts?|failure|loss|flicker\w*)|outages?|black ?outs?|"
        r"power ?lines?(?: are| is)? down|down(?:ed)? power ?lines?|no lights|"
        r"transformers? (?:just )?(?:blew|explod\w+|blowing)|sin (?:luz|electricidad)|apag[oó]n"
    ),
    Tag.HELP: (
        r"(?:please|pls|plz) (?:send )?(?:help|rescue)|(?:send|need|needs|needing) "
        r"(?:\w+ )?(?:help|rescue|assistance|a boat|an ambulance|insulin|oxygen|medical)|"
        r"(?:help|rescue|volunteers|donations|supplies) (?:is |are )?needed|(?:help|rescue) (?:us|me)(?! \w)|"
        r"trapped|stranded|sos|stuck (?:on|in) (?:the|my|our) (?:roof|attic|car)|"
        r"(?:urgently|desperately) needs?|needs? to be rescued|in need of|auxilio|necesit\w+ ayuda"
    ),
}
_PATTERNS = {tag: re.compile(rf"\b(?:{words})\b") for tag, words in _REPORTS.items()}
# Most tweets have none of these, and are spared the patterns above.
_HINT = re.compile(
    "flood|water|subm|inund|surge|overf|bank|river|lake|dama|destr|devas|debri|rubb|wreck|collap|"
    "uproot|topp|flatt|level|down|daño|rbol|fell|fall|snap|blow|blew|ripp|tor[ne]|cave|shatt|burn|"
    "broke|lost|knock|took|tree|closed|block|impass|wash|power|electr|outage|black|lights|transf|"
    "luz|apag|help|rescue|need|trap|strand|sos|stuck|auxil|ayuda"
)
_NOT_SO = re.compile(
    r"\b(?:no|not|never|n't|without|zero|if|in case|before|might|may|could|will|would|gonna|expect\w*|"
    r"possible|potential|risk of|prepar\w+|hop(?:e|ing)|pray\w*|avoid|prevent|forecast\w*|don't|didn't|"
    r"haven't|won't|until)\b(?: [\w']+){0,3} ?$"
)
_ONLY_FEARED = re.compile(
    r" ?(?:warning|watch|advisory|statement|insurance|zone|risk|threat|control|is possible|possible|"
    r"expected|with (?:emails|messages|love|memories|calls))"
)


def tags_of(texts: Sequence[str]) -> NDArray[np.int64]:
    """Each text's Tag bits. What is denied, feared or only a routine reading sets none."""
    return np.array([_tags(text) if _HINT.search(text.lower()) else 0 for text in texts], int)


def _tags(text: str) -> int:
    words, tags = readable(text).lower().replace("’", "'"), 0
    for tag, pattern in _PATTERNS.items():
        for found in pattern.finditer(words):
            before = words[max(found.start() - 60, 0) : found.start()]
            if not _NOT_SO.search(before) and not _ONLY_FEARED.match(words, found.end()):
                tags |= tag.value
                break
    return 0 if tags and is_routine(text) else tags
