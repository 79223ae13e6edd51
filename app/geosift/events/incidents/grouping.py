"""Giving each report its incident as it is scored, inside the caller's transaction.

A report joins an incident that has a copy of it, or a report of a like need at the same scene, from
within two days. It stays there through refits, so an incident keeps its number.
"""

import itertools
import time
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import orjson
import sqlalchemy as sa

from geosift.events.fit import Scores
from geosift.events.incidents import work
from geosift.events.incidents.scene import Scene
from geosift.events.storage.schema import reports, state, tweets
from geosift.events.storage.state import State
from geosift.events.storage.statements import upsert
from geosift.events.storage.store import CHUNK, Stored
from geosift.relevance.tags import BITS, TAGS, bits_of
from geosift_indexing.columns import DAY

NEEDS = bits_of(tag.name for tag in TAGS if tag.is_impact)
_CLEARED, _HELP = BITS["cleared"], BITS["help"]
_PERILS = bits_of(["help", "casualty", "fire", "flood", "destruction"])
_WINDOW = 2 * DAY
_RELATED = 50


@dataclass(slots=True)
class _Report:
    """Or, once it is stored, all those of an incident that are alike."""

    arrival: int
    incident: int
    scene: Scene | None
    fingerprint: int
    needs: int  # the bits of its tags; 0 if it only says that trouble has ended
    first: float
    last: float
    is_active: bool = True  # false once a refit or a correction has taken its tags
    is_fixed: bool = False


def group(connection: sa.Connection, stored: Stored, scores: Scores) -> None:
    tags = scores.tags.astype(int)
    is_report = (tags & (NEEDS | _CLEARED) > 0) & (scores.text_score >= _RELATED)
    among = int(stored.arrival.min()), int(stored.arrival.max())
    query = sa.select(reports).where(reports.c.arrival.between(*among))
    held = {row.arrival: row for row in connection.execute(query)}
    rows = np.flatnonzero(is_report | np.isin(stored.arrival, list(held)))
    # A refit may be scoring tweets that have been deleted meanwhile.
    alive = sa.select(tweets.c.arrival).where(tweets.c.arrival.in_(stored.arrival[rows].tolist()))
    rows = rows[np.isin(stored.arrival[rows], connection.scalars(alive).all())]
    if not rows.size:
        return

    kept, new, worked = [], [], work.worked_on(connection) if held else set()
    for row in rows.tolist():
        report = _report(stored, scores, row)
        if (old := held.get(report.arrival)) and not _has_moved(connection, report, old):
            is_active = bool(is_report[row] or old.is_fixed or old.incident in worked)
            kept.append(
                replace(
                    report, incident=old.incident, is_active=is_active, is_fixed=bool(old.is_fixed)
                )
            )
        elif is_report[row] or old:
            new.append(report)
    _write(connection, kept)
    # News that trouble has ended comes last, since it can only join.
    new.sort(key=lambda report: (not report.needs, not report.scene, report.first, report.arrival))
    connection.execute(
        reports.delete().where(reports.c.arrival.in_(held.keys() & {r.arrival for r in new}))
    )
    grouper = _Grouper(connection, new)
    _write(connection, list(filter(grouper.place, new)))
    connection.execute(state.update().values(last_incident=grouper.last_incident))
    work.reopen(connection, grouper.renewed)


def _report(stored: Stored, scores: Scores, row: int) -> _Report:
    circle = (scores.mention_lat, scores.mention_lon, scores.mention_radius_km)
    lat, lon, radius_km = (float(each[row]) for each in circle)
    when, tags = float(scores.created_at[row]), int(scores.tags[row])
    when = when if when == when else time.time()
    scene = Scene.of(
        stored.batch.text[row], scores.mention[row], scores.mention_kind[row], lat, lon, radius_km
    )
    arrival, fingerprint = int(stored.arrival[row]), int(stored.fingerprint[row])
    return _Report(arrival, 0, scene, fingerprint, tags & NEEDS, when, when)


def _has_moved(connection: sa.Connection, report: _Report, old: sa.Row[tuple[int]]) -> bool:
    """An edit that gives another address takes a report out of an incident that has others."""
    if old.is_fixed or old.anchor is None or not report.scene or old.anchor == report.scene.anchor:
        return False
    others = (reports.c.anchor == old.anchor) & (reports.c.arrival != old.arrival)
    return bool(
        connection.scalar(sa.select(sa.exists().where(reports.c.incident == old.incident, others)))
    )


class _Grouper:
    """Holds the stored reports that some new ones could join."""

    def __init__(self, connection: sa.Connection, new: list[_Report]) -> None:
        self.last_incident = State.read(connection).last_incident
        self.renewed: dict[int, int] = {}  # incidents with fresh news, each with its arrival
        self._of_incident: dict[int, list[_Report]] = defaultdict(list)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_fingerprint: dict[int, set[int]] = defaultdict(set)
        anchors = {report.scene.anchor for report in new if report.scene}
        fingerprints = {report.fingerprint for report in new}
        near = sa.union(
            sa.select(reports.c.incident).where(reports.c.anchor.in_(anchors)),
            sa.select(reports.c.incident).where(reports.c.fingerprint.in_(fingerprints)),
        )
        alike = reports.c["incident", "place", "fingerprint", "needs"]
        span = sa.func.min(reports.c.time), sa.func.max(reports.c.time)
        for some in itertools.batched(connection.scalars(near).all(), CHUNK):
            query = sa.select(*alike, *span).where(reports.c.incident.in_(some)).group_by(*alike)
            for incident, place, *rest in connection.execute(query):
                self._add(_Report(0, incident, place and Scene(*orjson.loads(place)), *rest))

    def place(self, report: _Report) -> bool:
        """Returns whether it is in an incident."""
        copied = self._by_fingerprint[report.fingerprint]
        named = self._by_name[report.scene.name] if report.scene else set()
        fitting = [each for each in sorted(copied | named) if self._fits(report, each)]
        if chosen := self._choose(report, fitting, copied):
            report.incident = chosen
            is_later = report.first >= max(each.last for each in self._of_incident[chosen])
            if report.needs and is_later and chosen not in copied:
                self.renewed[chosen] = report.arrival
        elif report.needs:
            report.incident = self.last_incident = self.last_incident + 1
        else:
            return False
        self._add(report)
        return True

    def _choose(self, report: _Report, fitting: list[int], copied: set[int]) -> int | None:
        """A report that lacks the detail which tells two incidents apart joins neither."""
        same = [each for each in fitting if each in copied or self._has_scene(report, each)]
        return next(iter(same or (fitting if len(fitting) == 1 else ())), None)

    def _has_scene(self, report: _Report, incident: int) -> bool:
        return bool(report.scene) and any(
            each.scene and each.scene[:5] == report.scene[:5]  # type: ignore[index]
            for each in self._of_incident[incident]
        )

    def _fits(self, report: _Report, incident: int) -> bool:
        others, scene = self._of_incident[incident], report.scene
        if not any(each.first - _WINDOW <= report.first <= each.last + _WINDOW for each in others):
            return False
        scenes = [each.scene for each in others if each.scene]
        if scene and not self._has_scene(report, incident) and not all(map(scene.fits, scenes)):
            return False
        if any(each.fingerprint == report.fingerprint for each in others):
            return True
        assert scene  # or only a copy could have led here
        is_confirmed = any(
            scene.fits(each) and not (scene.is_guess and each.is_guess) for each in scenes
        )
        return is_confirmed and any(_are_alike(report.needs, each.needs) for each in others)

    def _add(self, report: _Report) -> None:
        others = self._of_incident[report.incident]
        kind = report.fingerprint, report.scene, report.needs
        twin = next(
            (each for each in others if (each.fingerprint, each.scene, each.needs) == kind), None
        )
        if twin:
            twin.first, twin.last = min(twin.first, report.first), max(twin.last, report.last)
            return
        others.append(replace(report))
        self._by_fingerprint[report.fingerprint].add(report.incident)
        if report.scene:
            self._by_name[report.scene.name].add(report.incident)


def _are_alike(needs: int, others: int) -> bool:
    """One person tells of the water in a house, and another of the family on its roof."""
    is_same_peril = (needs | others) & _HELP and needs & _PERILS and others & _PERILS
    return bool(not needs or needs & others or is_same_peril)


def _write(connection: sa.Connection, written: list[_Report]) -> None:
    names = "arrival", "incident", "fingerprint", "needs", "is_active", "is_fixed"
    columns: dict[str, list[object]] = {
        name: [int(getattr(each, name)) for each in written] for name in names
    }
    columns["time"] = [each.first for each in written]
    columns["anchor"] = [each.scene and each.scene.anchor for each in written]
    columns["place"] = [each.scene and orjson.dumps(tuple(each.scene)).decode() for each in written]
    upsert(connection, reports, ["arrival"], columns)
