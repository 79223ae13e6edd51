"""The phrases that seem to be a landmark, an area, a postcode or a town to someone with no map."""

import functools
from collections.abc import Iterator

from geosift.places import geonames
from geosift.places.kinds import Kind
from geosift.places.mentions.phrase import Phrase
from geosift.places.mentions.sentence import Sentence
from geosift.places.mentions.spots import evidence_of
from geosift.places.vocabulary import AREA_HEADS, FILLERS, LANDMARK_HEADS, UNITS

_HEADS = dict.fromkeys(LANDMARK_HEADS, Kind.LANDMARK) | dict.fromkeys(AREA_HEADS, Kind.AREA)
_LONGEST = 6  # words
_WITHIN = ("in", "en", "near", "around")
_BEFORE_POSTCODE = ("in", "en", "zip", "code", "over", "zipcode")
_RARE = 4.6
_CITY = 100_000  # people; a smaller town's name is more often someone's or something's


def name_phrases(sentence: Sentence) -> list[Phrase]:
    names, found = list(_proper_names(sentence)), list(_postcodes(sentence))
    phrases = [_phrase(sentence, start, end) for start, end in names]
    for step in (
        (-1, 1) if any(phrases) else ()
    ):  # each name in "Polk, Walker and Waller County" is an area
        for at in range(len(names))[::step][1:]:
            (start, end), known = names[at], phrases[at - step]
            is_place = known and known.stands_alone and known.kind >= Kind.AREA
            is_open = not (own := phrases[at]) or not own.stands_alone
            if (
                is_place
                and is_open
                and _are_listed(sentence, *sorted([names[at], names[at - step]]))
            ):
                key = " ".join(sentence.keys[start:end])
                evidence = evidence_of(sentence, start, end)
                phrases[at] = Phrase(Kind.AREA, start, end, evidence, key not in _states(), key=key)
    return [*found, *filter(None, phrases)]


def _are_listed(sentence: Sentence, one: tuple[int, int], other: tuple[int, int]) -> bool:
    between = sentence.keys[one[1] : other[0]]
    return sentence.has_case and between in ([","], ["and"], [",", "and"], ["or"])


def _postcodes(sentence: Sentence) -> Iterator[Phrase]:
    keys, words = sentence.keys, sentence.words
    for at, key in enumerate(keys):
        if len(key) == 5 and key.isdecimal() and keys[at + 1] not in UNITS:
            follows_name = sentence.is_proper(at - 1 - (keys[at - 1] == ","))
            if (keys[at - 1] in _BEFORE_POSTCODE or follows_name) and not words[at].is_attached:
                yield Phrase(Kind.POSTCODE, at, at + 1, 1.5, True, key=key)


def _proper_names(sentence: Sentence) -> Iterator[tuple[int, int]]:
    end = 0
    for start, word in enumerate(sentence.words):
        if word.is_capital and start >= end and word.is_namelike:
            end = start + 1
            while end - start < _LONGEST and sentence.continues_name(end):
                end += 1
            yield start, end


def _phrase(sentence: Sentence, start: int, end: int) -> Phrase | None:
    keys, cue = sentence.keys, sentence.cue_before(start)
    is_plain = not cue and keys[end] != "," and keys[end] not in _states()
    if end == start + 1 and is_plain and keys[end] not in _HEADS:
        return None  # most are, such as a sentence's first word
    is_rare = any(word.rarity > _RARE for word in sentence.words[start:end])
    furthest = end if is_rare or (cue and sentence.has_case) else end - 1  # "Hobby airport"
    if last := next((at for at in range(furthest, start, -1) if keys[at] in _HEADS), None):
        kind, is_titled = _HEADS[keys[last]], not sentence.has_case and not cue and last - start > 2
        end = last + (not keys[last].startswith("area"))
        key, evidence = " ".join(keys[start:end]), evidence_of(sentence, start, end)
        return Phrase(kind, start, end, evidence, not is_titled, key=key)

    state = end - 1 if end - start > 1 and keys[end - 1] in _states() else end + (keys[end] == ",")
    has_state = keys[state] in _states() and sentence.words[state].is_capital
    end = min(end, state) if has_state else end
    key, is_tag = " ".join(keys[start:end]), sentence.words[start].is_tag
    is_within = keys[start - 1] in _WITHIN
    people = max((town.population for town in geonames.by_key().get(key, ())), default=0)
    if people and (has_state or (is_within and not is_tag) or (people > _CITY and cue and is_rare)):
        return Phrase(Kind.TOWN, start, end, 1 + has_state, True, key=key)
    if is_rare and sentence.has_case and cue:
        # Only a map that has it, perhaps with a typo, can say whether other such names are places.
        is_place = (is_within or cue == 1) and not is_tag and len(key) > 2 and key not in _states()
        kind = Kind.AREA if is_within else Kind.LANDMARK
        return Phrase(kind, start, end, evidence_of(sentence, start, end), is_place, key=key)
    return None


@functools.cache
def _states() -> frozenset[str]:
    return frozenset(name for name in geonames.areas() if " " not in name) - FILLERS
