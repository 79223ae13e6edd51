"""The places on the map that a phrase could mean."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from haversine import haversine

from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import Kind
from geosift.places.mentions.numbering import along_street
from geosift.places.mentions.phrase import Phrase
from geosift.places.mentions.streets import Street
from geosift.places.street_names import ROUTE, StreetName
from geosift_indexing.sphere import distance_km

_CROSSING_KM, _OTHER_TYPE, _OTHER_DIRECTION = 0.05, 0.1, 0.05
_BYWAY, _BYWAYS = 0.3, ("aly", "ct", "pl", "ter", "cir", "walk", "path")  # these are said in full
_OUTSKIRTS = 0.25  # people mean a town's streets, more than all the land within its boundary
_MOST_CHOICES, _MOST_PAIRED, _NEAR_MISS_KM = 300, 20, 0.25


class Choice(NamedTuple):
    lat: float
    lon: float
    radius_km: float
    weight: float  # 1 if all that the phrase says fits it
    label: str
    kind: Kind
    fame: float = 0
    street: int | None = None  # for a whole street, its number

    def km_from(self, other: Choice) -> float:
        return haversine(self[:2], other[:2], check=False)


def choices_for(phrase: Phrase, atlas: Atlas) -> list[Choice]:
    match phrase.kind, phrase.streets:
        case Kind.ADDRESS, [said]:
            return _addresses(atlas, said, phrase.number)
        case Kind.STREET, [said]:
            return [_whole(atlas, street, weight) for street, weight in _streets(atlas, said)]
        case Kind.STRETCH, [_, *more] if phrase.number:
            exits = _spots(atlas, f"exit {phrase.number}")
            return exits or (_crossings(atlas, *phrase.streets, kind=Kind.STRETCH) if more else [])
        case _, [one, other]:
            return _crossings(atlas, one, other, kind=phrase.kind) or _near_misses(atlas, phrase)
        case _, [main, one, other]:
            return list(_stretches(atlas, main, one, other))
    return [spot for spot in _spots(atlas, phrase.key) if spot.kind is not Kind.STRETCH]


def _fit(street: Street, known: StreetName) -> float:
    """People leave out a street's type and direction, and sometimes get them wrong."""
    said = street.name
    if said.core.isdecimal() and (said.type == ROUTE) != (known.type == ROUTE):
        return (
            0
            if (said.type and known.type) or street.is_ordinal
            else 1
            if said.type != ROUTE
            else 0.3
        )
    if said.type:
        by_type = 1 if said.type == known.type else _OTHER_TYPE if known.type else 0.5
        if said.core.isdecimal() and by_type == _OTHER_TYPE:
            return 0  # 3rd Street is never taken for 3rd Avenue
    else:
        by_type = _BYWAY if known.type in _BYWAYS else 1
    is_either_way = said.type == ROUTE or said.direction in ("", known.direction)
    return by_type * (1 if is_either_way else 0.5 if not known.direction else _OTHER_DIRECTION)


def _streets(atlas: Atlas, said: Street) -> list[tuple[int, float]]:
    rows = atlas.cores.get(said.name.core, range(0))[:_MOST_CHOICES]
    return [(row, fit) for row in rows if (fit := _fit(said, atlas.street_names[row]))]


def _whole(atlas: Atlas, street: int, weight: float) -> Choice:
    lat, lon, radius_km, *_ = atlas.streets[street].item()
    return Choice(
        lat, lon, radius_km, weight, atlas.street_labels[street], Kind.STREET, street=street
    )


def _addresses(atlas: Atlas, said: Street, number: int) -> list[Choice]:
    """A street that has the number outweighs by far one on which it has to be guessed."""
    found = [
        (circle, fit, support, f"{number} {atlas.street_labels[street]}")
        for street, fit in _streets(atlas, said)
        for *circle, support in along_street(atlas, street, number)
    ]
    best = max((fit * support for _, fit, support, _ in found), default=0)
    return [
        Choice(lat, lon, km, fit * support * min(support / best, 1) ** 2, label, Kind.ADDRESS)
        for (lat, lon, km), fit, support, label in found
    ]


def _crossings(atlas: Atlas, one: Street, other: Street, *, kind: Kind) -> list[Choice]:
    names, labels = atlas.street_names, atlas.street_labels
    return [
        # That the two cross at all vouches for them, so a wrong type or direction costs less.
        Choice(lat, lon, _CROSSING_KM, fit**0.5, f"{labels[a]} & {labels[b]}", kind)
        for a, b, lat, lon in atlas.crossings(one.name.core, other.name.core)[:_MOST_CHOICES]
        if (fit := _fit(one, names[a]) * _fit(other, names[b]))
    ]


def _near_misses(atlas: Atlas, phrase: Phrase) -> list[Choice]:
    """Where two streets come close: a map of address points has no lines that could cross."""
    if not phrase.stands_alone:
        return []
    found = []
    ones, others = (_streets(atlas, said)[:_MOST_PAIRED] for said in phrase.streets)
    for (one, one_fit), (other, other_fit) in itertools.product(ones, others):
        a, b = _whole(atlas, one, one_fit), _whole(atlas, other, other_fit)
        if one != other and a.km_from(b) < a.radius_km + b.radius_km + _NEAR_MISS_KM:
            ours, theirs = atlas.points_of(one), atlas.points_of(other)
            km = distance_km(
                ours["lat"][:, None], ours["lon"][:, None], theirs["lat"], theirs["lon"]
            )
            if km.min() < _NEAR_MISS_KM:
                row, column = np.unravel_index(km.argmin(), km.shape)
                lat, lon = np.mean([ours[row].item(), theirs[column].item()], axis=0).tolist()
                label, weight = f"{a.label} & {b.label}", a.weight * b.weight / 2
                found.append(Choice(lat, lon, _NEAR_MISS_KM, weight, label, phrase.kind))
    return found


def _stretches(atlas: Atlas, main: Street, one: Street, other: Street) -> Iterator[Choice]:
    starts, ends = (_crossings(atlas, main, cross, kind=Kind.STRETCH) for cross in (one, other))
    for start in starts if ends else ():
        end = min(ends, key=start.km_from)
        lat, lon = np.mean([start[:2], end[:2]], axis=0).tolist()
        km, label = start.km_from(end), f"{start.label} to {end.label}"
        yield Choice(
            lat,
            lon,
            km / 2 + _CROSSING_KM,
            start.weight * end.weight / (1 + km / 5),
            label,
            Kind.STRETCH,
        )


def _spots(atlas: Atlas, key: str) -> list[Choice]:
    rows = atlas.spot_keys.get(key, range(0))[:_MOST_CHOICES]
    found = [
        Choice(lat, lon, max(km, _CROSSING_KM), 3 ** (fame - 1), label, Kind(kind), fame)
        for label, (kind, fame, lat, lon, km) in zip(
            atlas.spot_labels[rows.start : rows.stop],
            atlas.spots[rows.start : rows.stop].tolist(),
            strict=True,
        )
    ]
    towns = [choice for choice in found if choice.kind is Kind.TOWN]
    return [
        choice._replace(weight=choice.weight * _OUTSKIRTS)
        if choice.kind is Kind.TOWN and any(_lies_in(town, choice) for town in towns)
        else choice
        for choice in found
    ]


def _lies_in(small: Choice, large: Choice) -> bool:
    return small.radius_km < large.radius_km > small.km_from(large)
