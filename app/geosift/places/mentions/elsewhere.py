"""Whether a text puts its place in a town that is not on the map."""

from haversine import haversine

from geosift.places import geonames
from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import Kind
from geosift.places.mentions.choices import Choice
from geosift.places.mentions.phrase import Phrase
from geosift.places.mentions.sentence import Sentence

GAP = 3  # words; a town that comes this soon after a place says where that is
_POSTAL_KM = 40  # an address may bear the name of a town that is this far away


def is_in_another_town(sentence: Sentence, phrase: Phrase, place: Choice, atlas: Atlas) -> bool:
    keys, is_spot = sentence.keys, not phrase.streets
    for start in range(phrase.end, phrase.end + GAP):
        is_within = keys[start - 1] in ("in", "en")
        is_next = start == phrase.end + (keys[phrase.end] in ("|", ",", "-"))
        is_set_off = keys[start - 1] in (",", "-") or (is_next and (is_spot or phrase.number))
        # A bare hashtag is as often a storm that has a town's name, such as #Harvey or #Florence.
        is_set_off = is_set_off and (not sentence.words[start].is_tag or keys[start + 1] == ",")
        if not (is_within or (is_set_off and sentence.is_proper(start))):
            continue
        names = [" ".join(keys[start:end]) for end in range(start + 3, start, -1)]
        if any(name in atlas.area_keys for name in names):
            return False
        for size, name in zip((3, 2, 1), names, strict=True):
            if towns := geonames.by_key().get(name):
                return not any(_reaches(town, place) for town in towns)
            if name in geonames.areas() and len(name) > 2:
                return name not in atlas.states
            has_state = keys[start + size] == "," and keys[start + size + 1] in geonames.areas()
            if has_state and is_spot and sentence.is_proper(start + size + 1):
                return True  # a shop's other branch, in a town too small for GeoNames
    return False


def _reaches(town: geonames.Town, place: Choice) -> bool:
    reach_km = 1.5 * town.radius_km if place.kind is Kind.LANDMARK else _POSTAL_KM
    return (
        haversine((town.lat, town.lon), place[:2], check=False)
        <= max(reach_km, town.radius_km) + place.radius_km
    )
