"""The runs of words that could be a street's name, by a map's names or by their shape."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from geosift.places.atlas.atlas import Atlas
from geosift.places.mentions.sentence import Sentence
from geosift.places.street_names import ROUTE, StreetName
from geosift.places.vocabulary import (
    ALONG,
    BOUND,
    DIRECTIONS,
    HOMELY_TYPES,
    JOINS,
    LEADING_TYPES,
    PARTICLES,
    ROUTES,
    TYPES,
    UNITS,
)

_LONGEST_CORE = 3  # words, of a name that no map has
_ROUTE_ENDINGS = BOUND | DIRECTIONS | {"fwy", ROUTE, "loop"}
_AFFIXES = TYPES | DIRECTIONS | ALONG | PARTICLES
_COMPANY = _AFFIXES | JOINS | {"btwn", "from", "to", "blk", "exit", ","}
_ANCHORS = TYPES | ALONG | JOINS | {"btwn", "from"}  # with none of these and no number, no street
_RARE = 5.5


class Street(NamedTuple):
    start: int
    end: int
    name: StreetName
    is_known: bool  # its core is on the map
    is_evident: bool  # it would be taken for a street by someone with no map
    is_proper: bool  # it is written like a name
    is_ordinal: bool  # as "3rd" is, which no highway is called
    evidence: float  # that it is a street's name; see `phrase.sureness`


def streets_in(sentence: Sentence, atlas: Atlas | None) -> list[Street]:
    keys, cores = sentence.keys, atlas.cores if atlas else {}
    if _ANCHORS.isdisjoint(keys) and not any(map(str.isdecimal, keys)):
        return []
    found = [
        street
        for at, key in enumerate(keys)
        if key.isdecimal()
        for street in _numbered(sentence, at, is_known=key in cores)
    ]
    if "ave" in keys:
        found += _lettered(sentence, cores)
    spans = {*_shaped_cores(sentence), *(_known_cores(sentence, atlas) if atlas else ())}
    # A name alone cannot be half of a crossing.
    company = _COMPANY if len(spans) > 1 or found else _AFFIXES
    return found + [
        _with_affixes(sentence, at, end, is_known=" ".join(keys[at:end]) in cores)
        for at, end in sorted(spans)
        if _is_company(keys[at - 1], company) or _is_company(keys[end], company)
    ]


def _is_company(neighbour: str, company: frozenset[str]) -> bool:
    """A bare name is nothing without a word beside it that could make it part of a phrase."""
    return neighbour in company or neighbour.isdecimal() or neighbour in ("a", "b", "c", "d")


def _lettered(sentence: Sentence, cores: Container[str]) -> Iterator[Street]:
    """As in "Avenue N"."""
    for at, word in enumerate(sentence.words):
        is_letter = word.is_capital and len(word.spelt) == 1
        if is_letter and sentence.keys[at - 1] == "ave" and not sentence.is_proper(at - 2):
            name = StreetName(word.key, "ave")
            yield Street(at - 1, at + 1, name, word.key in cores, True, True, False, 1.8)


def _known_cores(sentence: Sentence, atlas: Atlas) -> Iterator[tuple[int, int]]:
    keys, openings = sentence.keys, atlas.core_openings
    for at in [at for at, key in enumerate(keys) if key in openings]:
        core, end, word = keys[at], at + 1, sentence.words[at]
        while core in openings:
            if (
                core in atlas.cores
                and (end > at + 1 or (word.is_namelike and not word.is_ordinal))
                and (core not in DIRECTIONS or len(word.spelt) > 2 or keys[end] in TYPES)
                and not _is_start_of_longer(sentence, end)
            ):
                yield at, end
            core, end = f"{core} {keys[end]}", end + 1


def _shaped_cores(sentence: Sentence) -> Iterator[tuple[int, int]]:
    keys, has_type = sentence.keys, not TYPES.isdisjoint(sentence.keys)
    for at, word in enumerate(sentence.words):
        if (
            word.is_namelike
            and (word.is_capital or has_type or word.rarity > _RARE)
            and not word.is_ordinal
            and (word.key not in DIRECTIONS or keys[at + 1] in TYPES)
        ):
            for end in _shaped_ends(sentence, at, has_type):
                yield at, end


def _shaped_ends(sentence: Sentence, at: int, has_type: bool) -> Iterator[int]:
    keys, is_proper = sentence.keys, True
    for end in range(at + 1, at + _LONGEST_CORE + 1):
        is_proper &= sentence.words[end - 1].is_capital
        if (
            (has_type and keys[end] in TYPES)
            or (is_proper and not sentence.continues_name(end))
            or (
                end == at + 1
                and (keys[at - 1] in LEADING_TYPES or sentence.words[at].rarity > _RARE)
            )
        ):
            yield end
        word = sentence.words[end]
        is_type = keys[end] in TYPES and keys[end] not in HOMELY_TYPES
        if is_type or not word.is_namelike or (word.is_tag and not word.is_attached):
            return


def _is_start_of_longer(sentence: Sentence, end: int) -> bool:
    """As "Broad" is of "Broad Axe Lane"."""
    keys = sentence.keys
    is_more = sentence.is_proper(end) and keys[end] not in TYPES and keys[end] not in DIRECTIONS
    return is_more and keys[end + 1] in TYPES and not sentence.words[end].is_tag


def _numbered(sentence: Sentence, at: int, *, is_known: bool) -> list[Street]:
    """As in "W 42nd St", "I-10 eastbound" and a bare "288"."""
    keys, word, start = sentence.keys, sentence.words[at], at
    if keys[at + 1] in UNITS and not word.is_ordinal:
        return []
    while keys[start - 1] in ROUTES and at - start < 2 and not word.is_ordinal:
        start -= 1
    before = sentence.words[start]
    is_route = start < at and (before.is_capital or before.key not in ("i", "us", "state"))
    if is_route or (keys[at + 1] in ("fwy", *BOUND) and not word.is_ordinal):
        start, end = start if is_route else at, at + 1
        while keys[end] in _ROUTE_ENDINGS and end - at < 3:
            end += 1
        is_evident = before.key not in ("ny", "nj", "tx", "pa", "fl") and len(word.key) < 5
        return [
            Street(
                start,
                end,
                StreetName(word.key, ROUTE),
                is_known,
                is_evident,
                True,
                False,
                1 + is_evident,
            )
        ]
    return [_with_affixes(sentence, at, at + 1, is_known=is_known)] if len(word.key) < 4 else []


def _with_affixes(sentence: Sentence, first: int, last: int, *, is_known: bool) -> Street:
    """From the words of a core."""
    keys, core = sentence.keys, sentence.words[first:last]
    start, end, kind, direction = first, last, "", ""
    if keys[end] in TYPES:
        kind, end = keys[end], end + 1
    else:
        lead = start - 1 - (keys[start - 1] in PARTICLES) - (keys[start - 2] in PARTICLES)
        if keys[lead] in LEADING_TYPES and (
            lead == 0 or not sentence.words[lead - 1].is_namelike or keys[lead] != "ave"
        ):
            kind, start = keys[lead], lead
    if keys[start - 1] in DIRECTIONS and not (keys[start - 1] == "w" and keys[start] == "/"):
        direction, start = keys[start - 1], start - 1
    elif (
        keys[end] in DIRECTIONS
        and (kind or keys[first].isdecimal())
        and keys[end + 1] != "of"
        and (keys[end], keys[end + 1]) != ("w", "/")
    ):
        direction, end = keys[end], end + 1

    is_number = keys[first].isdecimal()
    is_proper = all(word.is_capital or word.is_ordinal for word in core)
    if is_number:
        own = 0.3 if not core[0].is_ordinal else 0.6 if core[0].spelt else 0.9
    else:
        own = min(sum(max(word.rarity - 2.6, 0.3) for word in core if word.spelt) / 2, 1.5)
        own += 0.3 * (is_proper and sentence.has_case)
    written_type = sentence.words[last if end > last and keys[last] == kind else start]
    is_plain_type = kind not in HOMELY_TYPES or written_type.is_capital
    is_plain_type &= written_type.spelt != "saint"
    evidence = own + (0 if not kind else 1.2 if is_plain_type else 0.4) + 0.5 * bool(direction)
    is_evident = bool(kind) and is_plain_type and (is_proper or (is_number and bool(direction)))
    name = StreetName(" ".join(keys[first:last]), kind, direction)
    return Street(start, end, name, is_known, is_evident, is_proper, core[0].is_ordinal, evidence)
