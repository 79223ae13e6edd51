"""Which tweets of a snapshot meet each condition of a filter."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift.errors import InvalidInputError
from geosift.events.positions import LocationSource
from geosift.events.reading.filters import SCORES, Conditions, seconds_of
from geosift.events.reading.snapshot import Snapshot
from geosift.events.search import query
from geosift.events.search.tokens import Tokens
from geosift.relevance.tags import bits_of
from geosift_indexing import boxes
from geosift_indexing.columns import Columns, Floats, Ints, Mask
from geosift_indexing.sphere import distance_km

_NEAR_KM = 10


def masks(
    snapshot: Snapshot,
    wanted: Conditions,
    search: Callable[[Tokens], Ints],
    likely: Callable[[tuple[str, ...], float], Ints],
) -> dict[str, Mask]:
    """By the condition's name. NaN compares as false, so what is unknown fails.

    `search` and `likely` ask the database for the arrivals that have some words, or some chance.
    """
    found = {
        f"min_{score}": getattr(snapshot, f"{score}_score") >= least
        for score in SCORES
        if (least := getattr(wanted, f"min_{score}"))
    }
    if wanted.min_urgency:
        found["min_urgency"] = snapshot.urgency >= wanted.min_urgency
    if wanted.min_chance and not wanted.tag:
        raise InvalidInputError("min_chance: needs a tag")
    if wanted.tag and wanted.min_chance:
        passing = likely(tuple(wanted.tag), wanted.min_chance)
        found["tag"] = np.isin(snapshot.arrival.astype(int), passing, kind="table")
    elif wanted.tag:
        found["tag"] = snapshot.tags.astype(int) & bits_of(wanted.tag) > 0
    if wanted.q and wanted.q.strip():
        arrivals = snapshot.arrival.astype(int)
        matches = query.matching(wanted.q, lambda run: np.isin(arrivals, search(run), kind="table"))
        found["q"] = np.zeros(len(snapshot), bool) if matches is None else matches
    if wanted.bbox:
        found["bbox"] = boxes.holds(np.array(wanted.bbox), snapshot.lat, snapshot.lon, 0)
    if wanted.near:
        found["near"] = _near(snapshot, *wanted.near, km=wanted.within_km or _NEAR_KM)
    elif wanted.within_km:
        raise InvalidInputError("within_km: needs near=LAT,LON")
    if wanted.since:
        found["since"] = snapshot.created_at >= seconds_of(wanted.since)
    if wanted.until:
        found["until"] = snapshot.created_at < seconds_of(wanted.until)
    if wanted.location_source:
        source = snapshot.location_source
        kinds = [
            np.isnan(source) if name == "none" else source == LocationSource[name.upper()].value
            for name in wanted.location_source
        ]
        found["location_source"] = np.logical_or.reduce(kinds)
    if wanted.automated is not None:
        found["automated"] = snapshot.automated == wanted.automated
    if wanted.duplicates is False:
        found["duplicates"] = np.ones(len(snapshot), bool)  # `all_of` applies it, after the rest
    return found


def all_of(snapshot: Snapshot, found: dict[str, Mask], but: str = "") -> Mask:
    passing = np.ones(len(snapshot), bool)
    for name, mask in found.items():
        if name != but:
            passing &= mask
    if "duplicates" in found and but != "duplicates":
        rows = np.flatnonzero(passing)
        passing[rows[Copies.of(snapshot, rows).repeats()]] = False
    return passing


@dataclass(frozen=True)
class Copies(Columns):
    """What tells which of some tweets repeat each other. They are in order of arrival."""

    fingerprint: Floats
    is_retweet: Floats
    created_at: Floats

    @classmethod
    def of(cls, snapshot: Snapshot, rows: Ints) -> Self:
        return cls(*(getattr(snapshot, name)[rows] for name in cls.kinds()))

    def repeats(self) -> Ints:
        """Of each group of copies, all but the earliest that is not a retweet."""
        rows = self.fingerprint.argsort()
        is_twin = np.diff(self.fingerprint[rows], prepend=np.nan, append=np.nan) == 0
        rows = rows[is_twin[1:] | is_twin[:-1]]  # most have no copy, and are spared the slow sort
        times = np.nan_to_num(self.created_at[rows], nan=-np.inf)
        rows = rows[np.lexsort([rows, times, self.is_retweet[rows], self.fingerprint[rows]])]
        return rows[1:][np.diff(self.fingerprint[rows]) == 0]


def _near(snapshot: Snapshot, lat: float, lon: float, *, km: float) -> Mask:
    near = np.abs(snapshot.lat - lat) <= km / 111  # cheap, and rules most out
    near[near] = distance_km(snapshot.lat[near], snapshot.lon[near], lat, lon) <= km
    return near
