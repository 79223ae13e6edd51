"""The columns that filters read, held in memory so that no request has to scan a table."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa

from geosift.events.storage.schema import IS_REPORT, departures, reports, scores, tweets
from geosift.events.storage.state import State
from geosift.events.storage.store import in_partitions
from geosift_indexing.columns import Columns, Floats, Ints

_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Snapshot(Columns):
    """In order of arrival. Never changed once made."""

    arrival: Floats
    fingerprint: Floats
    is_retweet: Floats
    created_at: Floats
    lat: Floats
    lon: Floats
    location_source: Floats
    geo_score: Floats
    text_score: Floats
    user_score: Floats
    image_score: Floats
    tags: Floats
    urgency: Floats
    automated: Floats
    revision: Floats
    incident: Floats

    def digests(self) -> Ints:
        """A number for each row that changes with the tweet or its scores."""
        mixed = np.zeros(len(self), np.uint64)
        for column in vars(self).values():
            mixed = (mixed ^ np.nan_to_num(column, nan=-1).view(np.uint64)) * _ODD
            mixed ^= mixed >> np.uint64(29)
        return mixed.view(np.int64)


class Snapshots:
    """Keeps the newest snapshot, and reads only what has changed since."""

    def __init__(self) -> None:
        self._fit, self._scored, self._kept = 0, 0, Snapshot.from_rows([])
        self._lock = threading.Lock()

    def at(self, connection: sa.Connection, now: State) -> Snapshot:
        query = _of_fit(now.fit)
        with self._lock:
            if now.fit != self._fit:
                # A refit may have scored a tweet that was deleted meanwhile.
                self._kept = _without(_departed(connection, 0), _read(connection, query))
            elif now.scored > self._scored:
                changed = sa.select(tweets.c.arrival).where(tweets.c.revision > self._scored)
                self._kept = _merged(
                    self._kept, _read(connection, query.where(scores.c.arrival.in_(changed)))
                )
                self._kept = _without(_departed(connection, self._scored), self._kept)
            elif now.scored < self._scored:  # this reader began before another that is already done
                last = connection.scalar(query.with_only_columns(sa.func.max(scores.c.arrival)))
                return self._kept[self._kept.arrival <= (last or 0)]
            self._fit, self._scored = now.fit, now.scored
            return self._kept

    def in_parts(self, connection: sa.Connection, now: State) -> Iterable[Snapshot]:
        """The same rows. Unless they are in memory already, they are not all read in at once."""
        if self._fit == now.fit:
            return [self.at(connection, now)]
        gone = _departed(connection, 0)
        return (_without(gone, part) for part in _parts(connection, _of_fit(now.fit)))


def _of_fit(fit: int) -> sa.Select[Any]:
    query = sa.select(*scores.c[tuple(Snapshot.kinds())[:-1]], reports.c.incident)
    return query.outerjoin_from(scores, reports, IS_REPORT).where(scores.c.fit == fit)


def _parts(connection: sa.Connection, query: sa.Select[Any]) -> Iterator[Snapshot]:
    """There is always at least one."""
    yield Snapshot.from_rows([])
    yield from map(Snapshot.from_rows, in_partitions(connection, query.order_by(scores.c.arrival)))


def _read(connection: sa.Connection, query: sa.Select[Any]) -> Snapshot:
    return Snapshot.joined(list(_parts(connection, query)))


def _departed(connection: sa.Connection, after: int) -> Ints:
    query = sa.select(departures.c.arrival).where(departures.c.revision > after)
    return np.array(connection.scalars(query).all(), int)


def _without(gone: Ints, kept: Snapshot) -> Snapshot:
    return kept[~np.isin(kept.arrival.astype(int), gone)] if gone.size else kept


def _merged(old: Snapshot, changed: Snapshot) -> Snapshot:
    rows = np.searchsorted(old.arrival, changed.arrival)
    is_new = rows == len(old)
    merged = Snapshot.joined([old, changed[is_new]])
    for name, column in vars(merged).items():
        column[rows[~is_new]] = getattr(changed, name)[~is_new]
    return merged
