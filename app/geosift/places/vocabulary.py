"""The words that place names are made of. Each has one key, which all its spellings share."""


def _keys(table: str) -> dict[str, str]:
    """From entries like `st/street/str`, whose first spelling is the key."""
    return {word: entry.partition("/")[0] for entry in table.split() for word in entry.split("/")}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# As the US Postal Service abbreviates them, and as dispatchers do.
_PLAIN_TYPES = _keys(
    "st/street/str/saint/strasse ave/avenue/av/aven/avenida/avda rd/road "
    "blvd/boulevard/bl/bulevar dr/drive ln/lane pkwy/parkway/pky/pwy hwy/highway fwy/freeway/frwy "
    "expy/expressway/expwy tpke/turnpike ter/terrace/terr cir/circle ct/court aly/alley "
    "cswy/causeway tollway spdwy/speedway/spdway calle carrera weg gasse allee rue"
)
# These end a street's name too, but are everyday words.
_HOMELY_TYPES = _keys("way/wy pl/place trl/trail/tr pike loop walk row run pass path cv/cove xing")
TYPES = frozenset({*_PLAIN_TYPES.values(), *_HOMELY_TYPES.values()})
HOMELY_TYPES = frozenset({*_HOMELY_TYPES.values(), "dr", "ct", "cir"})
LEADING_TYPES = _set("calle ave carrera rue blvd")
NUMBER_FOLLOWS = _set("calle carrera rue weg gasse allee")
GLUED_TYPES = ("strasse", "str", "gasse", "weg", "allee", "platz")  # as in Landstrasse
PARTICLES = _set("de del la el los las of the du des")

_DIRECTIONS = _keys(
    "n/north/norte s/south/sur e/east w/west/oeste ne/northeast nw/northwest se/southeast "
    "sw/southwest"
)
DIRECTIONS = frozenset(_DIRECTIONS.values())
BOUND = _set("nb sb eb wb ib ob northbound southbound eastbound westbound inbound outbound")
ROUTES = _set("i ih interstate us sh sr fm rm cr hwy rte state loop beltway spur tx pa ny nj fl")

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_SPANISH_ORDINALS = "primera segunda tercera cuarta quinta sexta septima octava novena decima"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
TENS = {word: 10 * number for number, word in enumerate(_TENS.split(), start=2)}
ORDINALS = {
    word: number
    for words in (_ORDINALS, _SPANISH_ORDINALS)
    for number, word in enumerate(words.split(), start=1)
} | {f"{word[:-1]}ieth": number for word, number in TENS.items()}

KEYS = (
    _PLAIN_TYPES
    | _HOMELY_TYPES
    | _DIRECTIONS
    | _keys(
        "sq/square mt/mount ft/fort ctr/center/centre/cntr hts/heights/hgts crk/creek rte/route/rt "
        "theater/theatre univ/university elem/elementary rec/recreation bldg/building jr/junior "
        "apts/apartments hosp/hospital intl/international natl/national blk/block/cuadra "
        "btwn/between/btw/bet/betw/entre exit/salida/ausfahrt and/und/& plz/plaza/platz brg/bridge"
    )
)

# The words before a place, and those between two streets that cross.
CUES = _set("at @ near by outside inside in on to from off around along en por cerca bei am an im")
ALONG = _set("on off along down por near across")  # before a street
STRONG_CUES = _set("at @ near outside corner intersection address esquina direccion ecke bei")
JOINS = _set("and / at @ y x - near con esquina ecke")
LOOSE_JOINS = _set("at @ near")  # which a few other words may come before
ARTICLES = _set("the of la el de der dem")

LANDMARK_HEADS = _set(
    "ctr church school elem high academy univ college hosp airport stadium arena station mall plz "
    "sq library museum theater hotel inn brg dam levee reservoir bayou crk river lake apts tower "
    "hall mosque temple synagogue cathedral market pier terminal tunnel zoo cemetery fairgrounds "
    "hs reservoirs condos condominiums lofts field dome clinic campus gym"
)
AREA_HEADS = _set(
    "county co parish subdivision neighborhood district ward hts gardens village estates park "
    "forest grove oaks pines plantation ranch hills woods meadows harbor island beach city town "
    "township counties subdivisions area areas peninsula isd"
)

# These are in no name that only its shape gives away.
FILLERS = _set(
    "a an the and or but if of in on at to from by for with near off up down out over under into "
    "is are was were be been am has have had do does did will can cant not no yes so as it its "
    "this that these those there here i im me my we us our you your he she his her they their "
    "them who what when where why how all any some more just now still please pls need needs help "
    "rt via amp btwn blk exit y en de del el la los las un una por para con que es mi se al hay "
    "der die das im ist today tonight tomorrow yesterday monday tuesday wednesday thursday friday "
    "saturday sunday closed open flooded flooding rescue breaking update sos urgent hurricane "
    "storm ramp frontage shoulder feeder mainlane mainlanes overpass underpass"
)
ROAD_PARTS = _set("overpass underpass brg feeder frontage ramp exit") | BOUND
UNITS = _set(
    "am pm ft feet foot inch inches mile miles mi km mph min mins minute minutes hour hours hr "
    "hrs day days week weeks month months year years yr yrs people ppl kids adults children "
    "families homes houses cars boats times percent dollars points pts followers star lane lanes "
    "yard yards k m"
)
