"""A street with a house number or a block beside it."""

from collections.abc import Iterator

from geosift.places.kinds import Kind
from geosift.places.mentions.phrase import Phrase
from geosift.places.mentions.sentence import Sentence
from geosift.places.mentions.streets import Street
from geosift.places.vocabulary import NUMBER_FOLLOWS, ROUTES, UNITS

_YEARS = range(1950, 2040)
_ROUND = 500  # a multiple of this is more often a count, as in "3000 National Guard"
_RARE_NAME = 1.2  # in evidence


def addresses(sentence: Sentence, street: Street, *, numbers_follow: bool) -> Iterator[Phrase]:
    """`numbers_follow` is whether the map's country writes the number after the street."""
    if street.is_evident or street.name.core.partition(" ")[0] not in UNITS:
        yield from _number_first(sentence, street)
        yield from _number_last(sentence, street, numbers_follow)


def _number_first(sentence: Sentence, street: Street) -> Iterator[Phrase]:
    keys, words, name = sentence.keys, sentence.words, street.name
    at = street.start - 1 - (keys[street.start - 1] in ("of", "de"))
    is_block = "blk" in (keys[at], keys[at - 1])  # "1800 block of", or "cuadra 1800 de"
    at = at if is_block else street.start - 1
    is_letter = len(words[at].spelt) == 1 and words[at].is_attached  # as in 12B
    at -= keys[at] == "blk" or (is_letter and words[at].spelt.isalpha())
    is_bare_number = name.core.isdecimal() and not (name.type or name.direction or street.is_proper)
    if is_bare_number or not _is_house_number(sentence, at) or _is_route(sentence, at):
        return

    start, number = at - (keys[at - 1] == "blk"), int(keys[at])
    cue = sentence.cue_before(start)
    is_likely = number >= 100 and (number not in _YEARS or bool(name.type))
    has_postcode = any(len(key) == 5 and key.isdecimal() for key in keys[street.end :][:4])
    evidence = street.evidence + 0.5 * cue + 0.4 * is_likely + 1.5 * is_block + has_postcode - 0.3
    is_rare = street.evidence > _RARE_NAME and not name.core.endswith("s")
    is_bare_name = (
        number > 1_000 and number % _ROUND > 0 and is_rare and not words[street.start].is_tag
    )
    stands_alone = (
        street.is_evident
        or (street.is_proper and cue == 1 and (is_likely or (sentence.has_case and is_rare)))
        or (is_likely and (has_postcode or is_block or is_bare_name))
        or (is_likely and street.is_proper and bool(name.direction))
        or (is_likely and bool(name.type) and not name.core.isdecimal() and evidence > 1.5)
    )
    middle = number + 50 * (is_block and number % 100 == 0)
    yield Phrase(Kind.ADDRESS, start, street.end, evidence, stands_alone, (street,), middle)


def _number_last(sentence: Sentence, street: Street, numbers_follow: bool) -> Iterator[Phrase]:
    keys, words, end = sentence.keys, sentence.words, street.end
    is_foreign = (
        street.name.type in NUMBER_FOLLOWS
        or words[end - 1].spelt in ("strasse", "str", "platz")
        or words[street.start].spelt == "avenida"
    )
    is_number = (
        _is_house_number(sentence, end) and len(keys[end]) < 5 and keys[end + 1] not in UNITS
    )
    if (is_foreign or street.is_known) and is_number and not street.name.core.isdecimal():
        custom = 0.4 if numbers_follow else 0 if is_foreign else -0.6
        evidence = street.evidence + 0.5 * sentence.cue_before(street.start) + custom
        number = int(keys[end])
        yield Phrase(Kind.ADDRESS, street.start, end + 1, evidence, is_foreign, (street,), number)


def _is_house_number(sentence: Sentence, at: int) -> bool:
    before, word = sentence.words[at - 1], sentence.words[at]
    is_code = word.is_attached and bool(before.spelt) and not word.is_tag  # as in E077
    area_code = sentence.words[at - 1 - (before.key == "-")]
    is_phone = len(word.key) == 4 and len(area_code.key) == 3 and area_code.key.isdecimal()
    return word.key.isdecimal() and not (word.is_ordinal or is_code or is_phone)


def _is_route(sentence: Sentence, at: int) -> bool:
    """As in "SH-99 Grand Pkwy"."""
    before = sentence.words[at - 1]
    return before.key in ROUTES and before.is_capital and len(sentence.keys[at]) < 5
