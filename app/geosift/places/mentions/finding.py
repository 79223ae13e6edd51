"""From texts to the places that they name."""

from collections.abc import Sequence
from typing import NamedTuple

from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import PRECISE, Kind
from geosift.places.mentions.choices import Choice, choices_for
from geosift.places.mentions.elsewhere import GAP, is_in_another_town
from geosift.places.mentions.names import name_phrases
from geosift.places.mentions.phrase import FAME, LEAST_EVIDENCE, Phrase, sureness
from geosift.places.mentions.sentence import Sentence
from geosift.places.mentions.settling import is_within, settled
from geosift.places.mentions.spots import spot_phrases
from geosift.places.mentions.street_phrases import street_phrases
from geosift.places.mentions.typos import mend

# How often a post is about, or from, a place of each kind that it surely names.
_PRESENCE = {
    Kind.ADDRESS: 0.97,
    Kind.CROSSING: 0.97,
    Kind.STRETCH: 0.95,
    Kind.LANDMARK: 0.9,
    Kind.STREET: 0.6,
    Kind.AREA: 0.9,
    Kind.POSTCODE: 0.85,
    Kind.TOWN: 0.7,
}
# By fame. A shop's other branches may be missing from the map, or lie beyond its edge.
_BRANCHES = {-1: 0.4, 0: 0.58, 0.5: 0.9}
_ONE_WORD = 0.6  # such a name is shared by much else
_RESOLVED_WORDS, _MOST_PLACES = 2.5, 12
_FULL_SUPPORT = 0.25  # a choice of less weight than this casts doubt on its phrase


class Named(NamedTuple):
    """A place that a text names. `place` is None if no map resolves it."""

    written: str
    start: int  # in the text
    kind: Kind
    place: Choice | None
    confidence: float  # that the post belongs within 1 km of `place`


class _Reading(NamedTuple):
    phrase: Phrase
    choices: list[Choice]
    sureness: float


def places_named(
    texts: Sequence[str], atlas: Atlas | None, hints: Sequence[Choice | None] = ()
) -> list[list[Named]]:
    """For each text, in its order. A hint is where else the post is known to be, roughly."""
    sentences = [Sentence(text, atlas) for text in texts]
    phrases = [
        [
            *street_phrases(each, atlas),
            *(spot_phrases(each, atlas) if atlas else ()),
            *name_phrases(each),
        ]
        for each in sentences
    ]
    if atlas:
        mend(phrases, atlas)
    return [
        _named(sentence, own, atlas, hint) if own else []
        for sentence, own, hint in zip(
            sentences, phrases, hints or [None] * len(texts), strict=True
        )
    ]


def _named(
    sentence: Sentence, phrases: list[Phrase], atlas: Atlas | None, hint: Choice | None
) -> list[Named]:
    readings = _apart([reading for phrase in phrases if (reading := _reading(phrase, atlas))])
    alone = [
        settled(each.choices, [], atlas) if atlas and each.choices else None for each in readings
    ]
    found = []
    for reading in readings:
        phrase, place = reading.phrase, None
        if atlas and reading.choices:
            others = [
                (each, at)
                for each, at in zip(readings, alone, strict=True)
                if at and each is not reading
            ]
            context = [at for _, at in others if at.kind is not Kind.STREET] + [hint] * bool(hint)
            place = settled(reading.choices, context, atlas)  # type: ignore[arg-type]
            if place and _is_elsewhere(sentence, phrase, place, others, atlas):
                place = None
        if place or phrase.stands_alone or phrase.kind in PRECISE:
            kind = phrase.kind if phrase.streets or not place else place.kind
            confidence = reading.sureness * _presence(phrase, place, kind) if place else 0
            start, end = sentence.span(phrase.start, phrase.end)
            found.append(Named(sentence.text[start:end], start, kind, place, confidence))
    return found


def _presence(phrase: Phrase, place: Choice, kind: Kind) -> float:
    chance = _PRESENCE[kind] * min(1, (0.9 / place.radius_km) ** 1.3)
    if kind is Kind.LANDMARK:
        chance *= _BRANCHES.get(place.fame, 1) * (1 if " " in phrase.key else _ONE_WORD)
    return chance


def _reading(phrase: Phrase, atlas: Atlas | None) -> _Reading | None:
    is_known = atlas and all(
        street.is_known for street in phrase.streets[: 1 if phrase.number else 3]
    )
    choices = (
        choices_for(phrase, atlas)
        if atlas and is_known and phrase.evidence > LEAST_EVIDENCE
        else []
    )
    if choices:
        best = max(choices, key=lambda choice: choice.weight)
        doubt = 1 - min(best.weight / _FULL_SUPPORT, 1) if phrase.streets else 0
        chance = sureness(phrase.evidence + FAME * best.fame - 2 * doubt)
        chance *= 1 - doubt / 2
        if chance >= 0.5:
            return _Reading(phrase, choices, chance)
    return _Reading(phrase, [], 0) if phrase.stands_alone else None


def _apart(readings: list[_Reading]) -> list[_Reading]:
    """Of those that overlap, the longest; but one that the map has beats one a little longer."""

    def merit(reading: _Reading) -> tuple[float, float]:
        phrase = reading.phrase
        is_whole = bool(reading.choices) and phrase.kind is not Kind.STREET
        is_whole |= phrase.kind is Kind.STRETCH  # its two ends may cross, but that is not meant
        return phrase.end - phrase.start + _RESOLVED_WORDS * is_whole + 0.5 * bool(
            reading.choices
        ), reading.sureness

    kept: list[_Reading] = []
    for reading in sorted(readings, key=merit, reverse=True):
        start, end = reading.phrase.start, reading.phrase.end
        if all(end <= other.phrase.start or other.phrase.end <= start for other in kept):
            kept.append(reading)
    return sorted(
        sorted(kept, key=lambda each: each.phrase.kind)[:_MOST_PLACES],
        key=lambda each: each.phrase.start,
    )


def _is_elsewhere(
    sentence: Sentence,
    phrase: Phrase,
    place: Choice,
    others: list[tuple[_Reading, Choice]],
    atlas: Atlas,
) -> bool:
    """As in "12 Main St, Boston": what follows names a town or a postcode that it is not in."""
    return is_in_another_town(sentence, phrase, place, atlas) or any(
        0 <= other.phrase.start - phrase.end < GAP
        and at.kind in (Kind.TOWN, Kind.POSTCODE)
        and not any(
            is_within(place, it._replace(radius_km=3 * it.radius_km)) for it in other.choices
        )
        for other, at in others
    )
