"""Reading incidents. All that they show, but for the staff's work, follows from their reports."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sqlalchemy as sa

from geosift.events.incidents import work
from geosift.events.incidents.grouping import NEEDS
from geosift.events.incidents.record import IncidentFilter
from geosift.events.reading import matching
from geosift.events.reading.records import Record, iso
from geosift.events.reading.view import View
from geosift.events.storage.schema import history, incidents, reports, scores, tweets
from geosift.relevance.tags import BITS, names_in
from geosift_indexing.columns import Columns, Floats, Ints, Mask

_AT_ONCE, _MOST_SHOWN = 500, 1_000
_UNKNOWN = 1e9  # sorts last


@dataclass(frozen=True)
class Ranking(Columns):
    """Open incidents first, then the most urgent, then the newest."""

    number: Ints
    urgency: Floats
    last_at: Floats
    is_closed: Mask
    digest: Ints  # changes with the incident


def passing(view: View, wanted: IncidentFilter) -> Ranking:
    rows, worked = view.snapshot[~np.isnan(view.snapshot.incident)], work.read(view.connection)
    worked = {number: each for number, each in worked.items() if not each.merged_into}
    # Staff's work stays in sight even when its reports have been deleted.
    numbers = np.union1d(rows.incident.astype(int), np.array(list(worked), int))
    slot, touched = numbers.searchsorted(rows.incident), numbers.searchsorted(list(worked))

    def of_work(name: str, usual: Any) -> Any:
        column = np.full(len(numbers), usual, type(usual) if usual != "new" else object)
        column[touched] = [getattr(each, name) for each in worked.values()]
        return column

    def highest(values: Floats | Ints | Mask) -> Floats:
        np.fmax.at(column := np.zeros(len(numbers)), slot, values)
        return column

    lat, lon = (of_work(name, np.nan)[slot] for name in ("lat", "lon"))
    placed = replace(
        rows, lat=np.where(lat == lat, lat, rows.lat), lon=np.where(lon == lon, lon, rows.lon)
    )
    status, masks = of_work("status", "new"), view.masks(wanted, placed)
    is_shown = (highest(rows.tags.astype(int) & NEEDS) > 0) | (of_work("version", 0) > 0)
    if masks:
        is_shown &= highest(matching.all_of(placed, masks)) > 0
    if wanted.status:
        is_shown &= np.isin(status, wanted.status)
    np.add.at(digest := of_work("version", 0), slot, rows.digests())
    is_closed = np.isin(status, work.CLOSED)
    ranking = Ranking(numbers, highest(rows.urgency), highest(rows.created_at), is_closed, digest)
    order = np.lexsort([-numbers, -ranking.last_at, -ranking.urgency, is_closed])
    return ranking[order[is_shown[order]]]


def records(view: View, numbers: Ints) -> Iterator[Record]:
    for start in range(0, len(numbers), _AT_ONCE):
        yield from _records(view, numbers[start : start + _AT_ONCE].tolist())


def whole(view: View, number: int) -> Record:
    number = work.find(view.connection, number).incident
    own = sorted(_reports(view, [number])[number], key=lambda row: (row.is_retweet, row.time))
    arrivals = np.array([row.arrival for row in own[:_MOST_SHOWN]], float)
    [record] = _records(view, [number])
    return record | {"tweets": view.records(arrivals), "history": _history(view, [number])[number]}


def _records(view: View, numbers: list[int]) -> Iterator[Record]:
    own, worked = _reports(view, numbers), work.read(view.connection, numbers)
    chosen = {number: _chosen(own[number]) for number in numbers}
    arrivals = sorted({row.arrival for rows in chosen.values() for row in rows if row})
    shown = dict(zip(arrivals, view.records(np.array(arrivals, float)), strict=True))
    changes = _history(view, list(worked))
    for number in numbers:
        rows, done = own[number], worked.get(number) or work.Work(number)
        clearest, urgent, placed, cleared = (
            shown[row.arrival] if row else {} for row in chosen[number]
        )
        if done.lat is not None:
            placed = {"lat": done.lat, "lon": done.lon, "location_source": "staff"}
        times = [row.created_at for row in rows if row.created_at is not None]
        authors = {row.author or row.arrival for row in rows if not row.is_retweet and row.needs}
        needs = int(np.bitwise_or.reduce([0, *(row.needs for row in rows)]))
        last = changes[number][-1]["change"] if changes[number] else {}
        yield {
            "id": number,
            "status": done.status,
            "assignee": done.assignee,
            "urgency": urgent.get("urgency"),
            "urgent_words": urgent.get("urgent_words", []),
            "tags": names_in(needs),
            "text": clearest.get("text"),
            "tweet": clearest.get("id"),
            "mention": clearest.get("mention") or placed.get("mention"),
            **{name: placed.get(name) for name in ("lat", "lon", "radius_km", "location_source")},
            "first_at": iso(min(times)) if times else None,
            "last_at": iso(max(times)) if times else None,
            "reports": len(rows),
            "authors": len(authors) or int(bool(rows)),  # retweets stand for their one source
            "cleared": cleared.get("text"),
            "cleared_tweet": cleared.get("id"),
            "reopened": "reopened" in last,
            "times_reopened": done.times_reopened,
            "status_at": done.status_at and iso(done.status_at),
            "notes": [
                {"time": each["time"], "by": each["by"], "text": each["change"]["note"]}
                for each in changes[number]
                if "note" in each["change"]
            ],
            "version": done.version,
        }


def _chosen(rows: list[Any]) -> tuple[Any, Any, Any, Any]:
    """The clearest report, the most urgent, the best placed, and the last that says it is over."""

    def vagueness(row: Any) -> tuple[float, ...]:
        kind = _UNKNOWN if row.mention_kind is None else row.mention_kind
        return not row.needs, row.is_retweet, kind, -(row.urgency or 0), row.time

    def spread(row: Any) -> tuple[float, ...]:
        """An address outranks the geotag of someone who passes it on."""
        return row.mention_lat is None, row.radius_km or 0, row.time

    first = min((row.time for row in rows if row.needs), default=0)
    over = [row for row in rows if int(row.tags) & BITS["cleared"] and row.time > first]
    return (
        min(rows, key=vagueness, default=None),
        max(rows, key=lambda row: row.urgency or 0, default=None),
        min((row for row in rows if row.lat is not None), key=spread, default=None),
        max(over, key=lambda row: row.time, default=None),
    )


def _reports(view: View, numbers: list[int]) -> dict[int, list[Any]]:
    shown = (
        "tags",
        "urgency",
        "created_at",
        "is_retweet",
        "lat",
        "radius_km",
        "mention_kind",
        "mention_lat",
    )
    author = sa.func.coalesce(tweets.c.user_id, sa.func.lower(tweets.c.user)).label("author")
    own = sa.select(reports.c.arrival).where(reports.c.incident.in_(numbers)).correlate(None)
    query = (
        sa.select(*reports.c["arrival", "incident", "needs", "time"], *scores.c[shown], author)
        .join_from(reports, tweets, tweets.c.arrival == reports.c.arrival)
        .join(scores, (scores.c.fit == view.state.fit) & (scores.c.arrival == reports.c.arrival))
        # Asked by incident, SQLite would read all the scores.
        .where(scores.c.arrival.in_(own), reports.c.is_active == 1)
        .order_by(reports.c.incident, reports.c.arrival)
    )
    found = defaultdict(list)
    for row in view.connection.execute(query):
        found[row.incident].append(row)
    return found


def _history(view: View, numbers: list[int]) -> dict[int, list[Record]]:
    """With that of the incidents that were merged into each."""
    owner = sa.func.coalesce(incidents.c.merged_into, incidents.c.incident)
    query = (
        sa.select(owner, *history.c["time", "author", "change"])
        .join_from(history, incidents, history.c.incident == incidents.c.incident)
        .where(owner.in_(numbers))
        .order_by(history.c.time, history.c.version)
    )
    found = defaultdict(list)
    for number, when, author, change in view.connection.execute(query):
        found[number].append({"time": iso(when), "by": author, "change": change})
    return found
