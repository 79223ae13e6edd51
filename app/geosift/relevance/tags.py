"""What a tweet can report. Filters, the API and the viewer all follow this table."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Tag:
    name: str
    bit: int  # stored with each tweet's scores, so it never changes
    colour: str
    is_impact: bool = True  # it passes the filter `impact`
    patterns: tuple[str, ...] = ()  # for text that `spelling.folded` has made plain
    hints: str = ""  # any match holds one of these, which are far quicker to look for


_THING = (
    r"(?:trees?|branch(?:es)?|limbs?|palms?|oaks?|fences?|roofs?|walls?|signs?|poles?|cranes?|"
    r"wires|windows?|houses?|homes?|buildings?|bridges?|docks?|piers?|schools?|shingles)"
)
_THEN = r"(?: [\w']+){0,3}? "
_OUR = r"(?:the|my|our|a)"
_MAINS = r"(?:power|electricity|electric)"
_HELP = (
    r"(?:please|pls|plz) (?:send )?(?:help|rescue)|(?:help|rescue) (?:us|me)(?! \w)|sos",
    r"(?:send|needs?|needing) (?:\w+ )?(?:help|rescue|assistance)(?![^.!]{0,40}\?)",
    r"needs? (?:a boat|an ambulance|insulin|oxygen|medical|to be rescued)",
    r"(?:help|rescue|volunteers|donations|supplies) (?:is |are )?needed",
    r"(?:urgently|desperately) needs?|auxilio|necesit\w+ ayuda",
    r"trapped|(?:am|are|is|'m|'re|people|family) stranded",
    rf"stuck (?:on|in) {_OUR} (?:roof|attic)",
)
_FLOOD = (
    r"flood(?:ed|ing|s|waters?)?|under ?water|submerged|inunda\w+|overflow\w*|burst its banks",
    r"(?:high|standing) water|reports storm surge|surge (?:is |has )?(?:came|coming|here|up)",
    r"(?:feet|foot|ft|inches|knee deep|waist deep) (?:of |in )?water",
    r"water (?:level )?(?:is |was |keeps )?(?:rising|up|over\w*|\w+ing (?:in|up))",
    rf"water in {_OUR} (?:house|home|streets?|basement|garage|road)",
    r"(?:street|road|yard|lot) (?:is|was) (?:now )?a (?:river|lake)",
)
_DESTRUCTION = (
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
)
_POWER = (
    rf"(?:no|without|w/o|lost|losing|out of|lack of|goes the|knocked out)(?: \w+)? ?{_MAINS}",
    rf"(?:don't|doesn't|do not) (?:even )?have {_MAINS}",
    rf"{_MAINS}(?:'s| is| was| has| just| went| goes| still| finally| been| now)* "
    r"(?:out|off|gone|down|cuts?|failure|loss|flicker\w*)",
    r"(?:power)?outages?|black ?outs?|no lights|sin (?:luz|electricidad)|apagon(?:es)?",
    r"power ?lines?(?: are| is)? down|down(?:ed)? power ?lines?",
    r"transformers? (?:just )?(?:blew|explod\w+|blowing)",
)

# The most urgent first.
TAGS = (
    Tag(
        "help",
        bit=8,
        colour="#be185d",
        hints="help|rescue|assist|need|trap|strand|sos|stuck|auxil|ayuda",
        patterns=_HELP,
    ),
    Tag(
        "flood",
        bit=1,
        colour="#0274b3",
        hints="flood|water|subm|inund|surge|overf|bank|river|lake",
        patterns=_FLOOD,
    ),
    Tag(
        "destruction",
        bit=2,
        colour="#c2410c",
        hints="dama|destr|devas|debri|rubb|wreck|collap|uproot|topp|flatt|level|down|danos|arbol|"
        "fell|fall|snap|blow|blew|ripp|tor[ne]|cave|shatt|burn|gone|break|broke|overt|lost|"
        "knock|took|brought|tree|closed|block|impass|wash",
        patterns=_DESTRUCTION,
    ),
    Tag(
        "power",
        bit=4,
        colour="#8a6a00",
        hints="power|electr|outage|black|lights|transf|luz|apag",
        patterns=_POWER,
    ),
    Tag("wind", bit=16, colour="#0f766e", is_impact=False),  # only pictures show it
)
BITS = {tag.name: tag.bit for tag in sorted(TAGS, key=lambda tag: tag.bit)}


def bits_of(names: Iterable[str]) -> int:
    return sum(BITS[name] for name in set(names))


@functools.cache
def names_in(bits: float) -> list[str]:
    return [name for name, bit in BITS.items() if int(bits) & bit]
