"""What a tweet reports: flooding, destruction, lost power, or a call for help."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from app.relevance.tag import Tag
from app.relevance.text.encoder import readable
from app.relevance.text.spelling import folded
from app.relevance.text.templates import is_routine
from indexing.columns import Ints

_THING = (
    r"(?:trees?|branch(?:es)?|limbs?|palms?|oaks?|fences?|roofs?|walls?|signs?|poles?|cranes?|"
    r"wires|windows?|houses?|homes?|buildings?|bridges?|docks?|piers?|schools?|shingles)"
)
_THEN = r"(?: [\w']+){0,3}? "
_OUR = r"(?:the|my|our|a)"
_POWER = r"(?:power|electricity|electric)"
_REPORTS = {
    Tag.FLOOD: (
        r"flood(?:ed|ing|s|waters?)?|under ?water|submerged|inunda\w+|overflow\w*|burst its banks",
        r"(?:high|standing) water|reports storm surge|surge (?:is |has )?(?:came|coming|here|up)",
        r"(?:feet|foot|ft|inches|knee deep|waist deep) (?:of |in )?water",
        r"water (?:level )?(?:is |was |keeps )?(?:rising|up|over\w*|\w+ing (?:in|up))",
        rf"water in {_OUR} (?:house|home|streets?|basement|garage|road)",
        r"(?:street|road|yard|lot) (?:is|was) (?:now )?a (?:river|lake)",
    ),
    Tag.DESTRUCTION: (
        r"damage[ds]?|destr(?:oyed|uction)|devastation|debris|rubble|wreck(?:age|ed)|collapse[ds]?",
        r"uprooted|toppled|flattened|leveled|downed|treesdown|destruid\w+",
        r"danos(?! (?:tu|su|un|una|el|la|hoy|fuerzas?)\b)|arbol(?:es)? caidos?",  # also "give us"
        rf"{_THING}{_THEN}(?:fell|fallen|to fall|snapped|blown|blew|ripped|torn|caved|shattered)",
        rf"{_THING} (?:is |are |was |were |came |went |all )*(?:down|gone|burn(?:ed|t)|breaking)",
        rf"(?:fallen|broken|snapped|overturned|lost){_THEN}{_THING}",
        rf"(?:knock\w*|took|blew|ripped|tore|brought) (?:down|off|over|out){_THEN}{_THING}",
        rf"trees? (?:on|across|through|blocking) (?:{_OUR} )?(?:house|roof|car|road|street|power)",
        r"(?:roads?|bridges?|streets?|highway) (?:is |are )?(?:closed|blocked|impassable|washed)",
        r"(?:road closed|closed|blocked) due to (?:weather|hurricane|storm|high winds?) (?:in|on)",
    ),
    Tag.POWER: (
        rf"(?:no|without|w/o|lost|losing|out of|lack of|goes the|knocked out)(?: \w+)? ?{_POWER}",
        rf"(?:don't|doesn't|do not) (?:even )?have {_POWER}",
        rf"{_POWER}(?:'s| is| was| has| just| went| goes| still| finally| been| now)* "
        r"(?:out|off|gone|down|cuts?|failure|loss|flicker\w*)",
        r"(?:power)?outages?|black ?outs?|no lights|sin (?:luz|electricidad)|apagon(?:es)?",
        r"power ?lines?(?: are| is)? down|down(?:ed)? power ?lines?",
        r"transformers? (?:just )?(?:blew|explod\w+|blowing)",
    ),
    Tag.HELP: (
        r"(?:please|pls|plz) (?:send )?(?:help|rescue)|(?:help|rescue) (?:us|me)(?! \w)|sos",
        r"(?:send|needs?|needing) (?:\w+ )?(?:help|rescue|assistance)(?![^.!]{0,40}\?)",
        r"needs? (?:a boat|an ambulance|insulin|oxygen|medical|to be rescued)",
        r"(?:help|rescue|volunteers|donations|supplies) (?:is |are )?needed",
        r"(?:urgently|desperately) needs?|auxilio|necesit\w+ ayuda",
        r"trapped|(?:am|are|is|'m|'re|people|family) stranded",
        rf"stuck (?:on|in) {_OUR} (?:roof|attic)",
    ),
}
_PATTERNS = {tag: re.compile(rf"\b(?:{'|'.join(ways)})\b") for tag, ways in _REPORTS.items()}
# Most tweets have none of these, and are spared the patterns above.
_HINT = re.compile(
    "flood|water|subm|inund|surge|overf|bank|river|lake|dama|destr|devas|debri|rubb|wreck|collap|"
    "uproot|topp|flatt|level|down|danos|arbol|fell|fall|snap|blow|blew|ripp|tor[ne]|cave|shatt|burn|"
    "gone|break|broke|overt|lost|knock|took|brought|tree|closed|block|impass|wash|power|electr|"
    "outage|black|lights|transf|luz|apag|help|rescue|assist|need|trap|strand|sos|stuck|auxil|ayuda"
)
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
    """Each text's Tag bits. What is denied or only feared sets none, nor does a routine post."""
    return np.array(list(map(_tags, texts)), int)


@functools.lru_cache(maxsize=10_000)  # the text model asks about a batch just before the tags do
def _tags(text: str) -> int:
    if not _HINT.search(folded(text)):
        return 0
    words = folded(readable(text))
    tags = sum(
        tag for tag, pattern in _PATTERNS.items() if any(map(_holds, pattern.finditer(words)))
    )
    return 0 if tags and is_routine(text) else tags


def _holds(found: re.Match[str]) -> bool:
    before = found.string[max(found.start() - 60, 0) : found.start()]
    return not _DENIED_OR_FEARED.search(before) and not _OTHER_SENSE.match(
        found.string, found.end()
    )
