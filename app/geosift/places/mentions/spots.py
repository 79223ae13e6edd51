"""The phrases that name a landmark, an area, a postcode or a town on the map."""

from collections.abc import Iterator

from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import Kind
from geosift.places.mentions.phrase import Phrase
from geosift.places.mentions.sentence import Sentence
from geosift.places.vocabulary import FILLERS, UNITS


def spot_phrases(sentence: Sentence, atlas: Atlas) -> Iterator[Phrase]:
    keys, openings = sentence.keys, atlas.spot_openings
    for start in [at for at, key in enumerate(keys) if key in openings]:
        key, end = keys[start], start + 1
        while key in openings:
            if key in atlas.spot_keys and not (end == start + 1 and key in FILLERS):
                yield Phrase(
                    Kind.LANDMARK, start, end, evidence_of(sentence, start, end), False, key=key
                )
            end += keys[end] in (",", "-", "/")  # a map's names have none
            key, end = f"{key} {keys[end]}", end + 1


def evidence_of(sentence: Sentence, start: int, end: int) -> float:
    words = sentence.words[start:end]
    if len(words) == 1 and words[0].key.isdecimal():
        is_postcode = len(words[0].key) >= 4 and sentence.keys[end] not in UNITS
        return is_postcode * (1.1 + 0.5 * (len(words[0].key) == 5) + sentence.cue_before(start))
    rarities = [word.rarity if word.spelt else 4 for word in words]
    own = (
        (rarities[0] - 4.4) / 2
        if len(words) == 1
        else min(sum(rarities) - 2.6 * len(words), 4.5) / 3
    )
    is_proper = words[0].is_capital and (words[-1].is_capital or not words[-1].spelt)
    shown = (
        0.3 if words[0].is_tag else 0.4 * is_proper if sentence.has_case or len(words) > 1 else 0
    )
    # A longer name that holds a place's, as "Union Square Cafe" does, is often near that place.
    as_part = (1.5 if len(words) == 1 else 0.5) * sentence.goes_on(start, end)
    return own + shown + 0.8 * sentence.cue_before(start) - as_part
