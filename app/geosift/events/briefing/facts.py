"""What a briefing says. Every count lists its incidents, and every incident its posts."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from geosift.errors import InvalidInputError
from geosift.events.incidents import board
from geosift.events.incidents.record import Incident, IncidentFilter
from geosift.events.incidents.work import CLOSED
from geosift.events.reading.filters import Moment, seconds_of
from geosift.events.reading.view import View
from geosift.events.storage.sources import Health
from geosift.places.atlas.atlas import Atlas
from geosift.places.kinds import Kind
from geosift.places.towns import nearest_town
from geosift.relevance.geo.track import Fix
from geosift.tweets.conventions import ZoneName, zone_named
from geosift_indexing.columns import HOUR
from geosift_indexing.sphere import NEAR_KM, distance_km

URGENT = 40  # every call for help has this much
_THREATS_TO_LIFE = ["casualty", "fire"]
_SHIFT_HOURS, _TOWN_KM = 12, 25
_LEAST_AREA_KM = 0.3  # a map may mark a neighbourhood by a point


class Period(BaseModel):
    model_config = ConfigDict(extra="forbid")

    since: Moment | None = Field(None, description="By default, 12 hours before the last report.")
    until: Moment | None = Field(None, description="By default, now.")
    timezone: ZoneName | None = Field(None, description="Of the page's times. By default UTC.")


class Count(BaseModel):
    name: str
    count: int
    incidents: list[int]


class Briefing(BaseModel):
    event: str
    synthetic: bool
    since: datetime
    until: datetime
    urgent: list[Incident] = Field(
        description="Calls for help, and fires and casualties at a named place, that are open now."
    )
    new: list[Incident] = Field(description="First reported in the period, and not dismissed.")
    resolved: list[Incident] = Field(description="In the period.")
    by_kind: list[Count] = Field(description="Of the new incidents, like the next.")
    by_area: list[Count]
    storm: Fix | None = Field(description="As last observed.")
    forecast: list[Fix]
    sources: list[Health] = Field(description="With their gaps in the period.")
    untagged: int = Field(description="Tweets that the tagger has not read.")
    map_folder: SkipJsonSchema[Path | None] = Field(None, exclude=True)  # for a page's streets


def briefing(view: View, period: Period, atlas: Atlas | None) -> Briefing:
    ranking = board.passing(view, IncidentFilter())
    until = seconds_of(period.until) if period.until else time.time()
    newest = min(ranking.last_at.max(initial=0) or until, until)
    since = seconds_of(period.since) if period.since else newest - _SHIFT_HOURS * HOUR
    if since > until:
        raise InvalidInputError("since: it is after until")
    start, end = (
        datetime.fromtimestamp(each, zone_named(period.timezone)) for each in (since, until)
    )
    # A report with no time cannot be ruled out.
    may_matter = (ranking.urgency >= URGENT) | (ranking.last_at >= since) | (ranking.last_at == 0)
    threats = board.passing(view, IncidentFilter(tag=_THREATS_TO_LIFE)).number
    chosen = ranking.number[may_matter | ranking.is_closed | np.isin(ranking.number, threats)]
    every = list(map(Incident.model_validate, board.records(view, chosen)))

    def is_within(moment: datetime | None) -> bool:
        return moment is None or start <= moment <= end

    new = [each for each in every if is_within(each.first_at) and each.status != "dismissed"]
    overview, track = view.overview(), view.track()
    for source in overview.sources:
        source.gaps = [
            gap for gap in source.gaps if gap.until >= start and (gap.since or start) <= end
        ]
    return Briefing(
        event=overview.name,
        synthetic=overview.synthetic,
        since=start,
        until=end,
        urgent=[each for each in every if each.status not in CLOSED and _is_urgent(each)],
        new=new,
        resolved=[
            each for each in every if each.status == "resolved" and is_within(each.status_at)
        ],
        by_kind=_counts(new, lambda each: each.tags),
        by_area=_counts(new, _area_finder(atlas)),
        storm=next((fix for fix in track[::-1] if not fix.is_forecast and fix.time <= end), None),
        forecast=[fix for fix in track if fix.is_forecast],
        sources=overview.sources,
        untagged=overview.untagged,
        map_folder=atlas.folder if atlas else None,
    )


def _is_urgent(incident: Incident) -> bool:
    """With no place of its own, a report of a fire or a death is mostly news."""
    is_pinned = incident.location_source == "mention" and (incident.radius_km or 0) <= NEAR_KM
    is_exact = is_pinned or any(map(str.isdecimal, incident.mention or ""))
    is_threat = is_exact and not set(_THREATS_TO_LIFE).isdisjoint(incident.tags)
    return is_threat or (incident.urgency or 0) >= URGENT


def _counts(
    incidents: list[Incident], names_of: Callable[[Incident], Iterable[str]]
) -> list[Count]:
    found = defaultdict(list)
    for incident in incidents:
        for name in names_of(incident):
            found[name].append(incident.id)
    counts = (Count(name=name, count=len(ids), incidents=ids) for name, ids in found.items())
    return sorted(counts, key=lambda each: (-each.count, each.name))


def _area_finder(atlas: Atlas | None) -> Callable[[Incident], list[str]]:
    """The map's area whose circle holds an incident most centrally, or else the nearest town."""
    rows = np.flatnonzero(atlas.spots["kind"] == Kind.AREA) if atlas else np.zeros(0, int)

    def area_of(incident: Incident) -> list[str]:
        if incident.lat is None or incident.lon is None:
            return ["No position"]
        if atlas and rows.size:
            areas = atlas.spots[rows]
            km = distance_km(areas["lat"], areas["lon"], incident.lat, incident.lon)
            share = km / areas["radius_km"].clip(min=_LEAST_AREA_KM)
            if share.min() <= 1:
                label = atlas.spot_labels[rows[share.argmin()]]
                return [label.replace("_", " ").title() if label.isupper() else label]
        town = nearest_town(incident.lat, incident.lon)
        return [f"Near {town.name}" if town.km <= _TOWN_KM else "Elsewhere"]

    return area_of
