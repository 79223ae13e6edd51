"""Mending the names that a map does not have as they are written."""

from collections.abc import Iterator

from rapidfuzz.distance import OSA

from geosift.places import geonames
from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import PRECISE
from geosift.places.mentions.phrase import LEAST_EVIDENCE, Phrase
from geosift.places.mentions.streets import Street
from geosift.places.vocabulary import DIRECTIONS, LANDMARK_HEADS
from geosift.places.words import rarity

_LEAST_LETTERS, _TWO_TYPOS_FROM = 4, 12
_NO_WORD = 5.9  # a word that is rarer than this may be a typo
_COST = 0.4  # in evidence


def mend(texts: list[list[Phrase]], atlas: Atlas) -> None:
    """Each text's phrases, in place. One search of the index serves them all."""
    doubtful = [
        (phrases, at, keys)
        for phrases in texts
        for at, phrase in enumerate(phrases)
        if phrase.evidence - _COST > LEAST_EVIDENCE and (keys := list(_doubts(phrase, atlas)))
    ]
    alike = atlas.alike(sorted({key for *_, keys in doubtful for key in keys}))
    for phrases, at, _ in doubtful:
        if (mended := _mended(phrases[at], alike, atlas)) != phrases[at]:
            phrases[at] = mended._replace(evidence=mended.evidence - _COST)


def _doubts(phrase: Phrase, atlas: Atlas) -> Iterator[str]:
    if phrase.streets:
        unknown = [street.name.core for street in phrase.streets if not street.is_known]
        if phrase.stands_alone or (phrase.kind in PRECISE and len(unknown) == 1):
            yield from filter(_may_be_typo, unknown)
    elif (key := phrase.key) not in atlas.spot_keys and key not in geonames.by_key():
        words = key.split()
        is_mostly_known = sum(word not in atlas.words for word in words) <= 1
        if is_mostly_known and (len(words) > 1 or _may_be_typo(key)):
            yield key


def _may_be_typo(key: str) -> bool:
    is_odd = (word.isalpha() and rarity(word) > _NO_WORD for word in key.split())
    return len(key) >= _LEAST_LETTERS and any(is_odd)


def _mended(phrase: Phrase, alike: dict[str, list[str]], atlas: Atlas) -> Phrase:
    if phrase.streets:
        streets = (_mended_street(street, phrase, alike, atlas) for street in phrase.streets)
        return phrase._replace(streets=tuple(streets))
    keys = (key for key in alike[phrase.key] if key in atlas.spot_keys)
    return phrase._replace(key=next((k for k in keys if _is_same_name(phrase.key, k)), phrase.key))


def _mended_street(
    street: Street, phrase: Phrase, alike: dict[str, list[str]], atlas: Atlas
) -> Street:
    core = street.name.core
    cores = [key for key in alike.get(core, ()) if key in atlas.cores and _is_typo(core, key)]
    if street.is_known or not cores or not _may_be_typo(core):
        return street
    best = max(
        cores,
        key=lambda key: any(atlas.crossings(key, other.name.core) for other in phrase.streets),
    )
    return street._replace(name=street.name._replace(core=best), is_known=True)


def _is_typo(said: str, known: str) -> bool:
    return OSA.distance(said, known) <= 1 + (len(known) >= _TWO_TYPOS_FROM)


def _is_same_name(said: str, known: str) -> bool:
    """With a typo; or without an initial, or a last word such as "School"."""
    first_words = {said.split()[0], known.split()[0]}
    if len(first_words) > 1 and first_words & DIRECTIONS:
        return False  # the S of "South Side High" is no initial, and no typo for a W
    if len(said) > _LEAST_LETTERS + 1 and _is_typo(said, known) and _may_be_typo(said):
        return True
    ours, theirs = set(said.split()), set(known.split())
    is_part = len(ours & theirs) > 1 and (ours <= theirs or theirs <= ours)
    return is_part and all(len(word) == 1 or word in LANDMARK_HEADS for word in ours ^ theirs)
