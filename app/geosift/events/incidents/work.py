"""What staff do to incidents, inside the caller's transaction. Every change is kept."""

import time
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal, Self

import sqlalchemy as sa
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from geosift.errors import ConflictError, InvalidInputError, NotFoundError
from geosift.events.storage.schema import history, incidents, reports, tweets
from geosift.events.storage.state import State, advance, next_revision
from geosift.events.storage.statements import upsert
from geosift.tweets.values import Identifier, Latitude, Longitude, mend_text

Status = Literal["new", "verified", "assigned", "resolved", "dismissed"]
CLOSED = ("resolved", "dismissed")
Name = Annotated[str, Field(max_length=200), AfterValidator(mend_text)]
Number = Annotated[int, Field(ge=1, lt=2**53)]


class _Signed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    by: Name | None = Field(None, description="Who makes the change.")
    version: int | None = Field(
        None, description="The one that you saw. If the incident has changed since, you get a 409."
    )


class Edit(_Signed):
    """Only the fields that are given change."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"status": "assigned", "assignee": "Boat 3", "by": "desk 1"}]
        }
    )

    status: Status | None = None
    assignee: Name | None = Field(None, description="Naming one makes an open incident assigned.")
    note: Annotated[str, Field(max_length=5_000), AfterValidator(mend_text)] | None = None
    lat: Latitude | None = Field(None, description="Null leaves its place to its reports again.")
    lon: Longitude | None = None

    @model_validator(mode="after")
    def _has_whole_point(self) -> Self:
        if len(self.model_fields_set & {"lat", "lon"}) == 1 or (self.lat is None) != (
            self.lon is None
        ):
            raise ValueError("give both lat and lon")
        return self


class Merge(_Signed):
    model_config = ConfigDict(json_schema_extra={"examples": [{"incidents": [2]}]})

    incidents: list[Number] = Field(min_length=1, max_length=100, description="They join this one.")


class Split(_Signed):
    model_config = ConfigDict(json_schema_extra={"examples": [{"tweets": ["3000000000"]}]})

    tweets: list[Identifier] = Field(min_length=1, max_length=5_000, description="They leave it.")


@dataclass(frozen=True)
class Work:
    incident: int
    version: int = 0  # how many changes it has had
    status: Status = "new"
    assignee: str | None = None
    lat: float | None = None  # where a person placed it
    lon: float | None = None
    status_at: float | None = None
    known_up_to: int = 0  # the newest arrival when its status was set
    times_reopened: int = 0
    merged_into: int | None = None


def read(connection: sa.Connection, numbers: Collection[int] | None = None) -> dict[int, Work]:
    """Of these incidents, or of all, where there is any."""
    query = sa.select(incidents)
    query = query if numbers is None else query.where(incidents.c.incident.in_(numbers))
    return {row.incident: Work(*row) for row in connection.execute(query)}


def worked_on(connection: sa.Connection) -> set[int]:
    return set(connection.scalars(sa.select(incidents.c.incident)))


def find(connection: sa.Connection, number: int) -> Work:
    """An incident that was merged leads to the one that it joined."""
    found = read(connection, [number]).get(number)
    if found and found.merged_into:
        return find(connection, found.merged_into)
    if not found and not connection.scalar(
        sa.select(sa.exists().where(reports.c.incident == number))
    ):
        raise NotFoundError(f"there is no incident {number}")
    return found or Work(number)


def edit(connection: sa.Connection, number: int, wanted: Edit) -> int:
    """Returns the incident's number, like the next two."""
    work = _as_seen(connection, number, wanted)
    given = wanted.model_dump(exclude_unset=True, include={"status", "assignee", "lat", "lon"})
    given["status"] = wanted.status or (
        "assigned" if wanted.assignee and work.status not in CLOSED else work.status
    )
    change = {name: value for name, value in given.items() if value != getattr(work, name)}
    if note := (wanted.note or "").strip():
        change["note"] = note
    if change:
        _record(connection, work, change, wanted.by)
    return work.incident


def merge(connection: sa.Connection, number: int, wanted: Merge) -> int:
    """An open incident is never buried in a closed one, and no assignee or place is lost."""
    work = _as_seen(connection, number, wanted)
    others = {(each := find(connection, other)).incident: each for other in wanted.incidents}
    if work.incident in others:
        raise InvalidInputError(f"incidents: {work.incident} cannot be merged into itself")
    every, change = [work, *others.values()], dict[str, Any](merged=list(others))
    still_open = [each.status for each in every if each.status not in CLOSED]
    status = max(still_open, key=("new", "verified", "assigned").index, default=work.status)
    assignee = ", ".join(dict.fromkeys(filter(None, (each.assignee for each in every)))) or None
    placed = next((each for each in every if each.lat is not None), work)
    outcome = {"status": status, "assignee": assignee, "lat": placed.lat, "lon": placed.lon}
    change |= {name: value for name, value in outcome.items() if value != getattr(work, name)}
    _move(connection, reports.c.incident.in_(others), work.incident)
    connection.execute(
        incidents.update()
        .where(incidents.c.merged_into.in_(others))
        .values(merged_into=work.incident)
    )
    for other in others.values():
        _record(connection, other, {"merged_into": work.incident}, wanted.by)
    _record(connection, work, change, wanted.by)
    return work.incident


def split(connection: sa.Connection, number: int, wanted: Split) -> int:
    """The tweets become a new incident."""
    work = _as_seen(connection, number, wanted)
    own = sa.select(tweets.c.id, tweets.c.arrival).join(
        reports, reports.c.arrival == tweets.c.arrival
    )
    arrivals = dict(connection.execute(own.where(reports.c.incident == work.incident)).all())
    if strangers := set(wanted.tweets) - arrivals.keys():
        raise InvalidInputError(
            f"tweets: {min(strangers)[:80]!r} is not in incident {work.incident}"
        )
    if arrivals.keys() <= set(wanted.tweets):
        raise InvalidInputError("tweets: leave at least one in the incident")
    advance(connection, last_incident=1)
    new = State.read(connection).last_incident
    _move(connection, reports.c.arrival.in_([arrivals[key] for key in wanted.tweets]), new)
    _record(connection, work, {"split_into": new}, wanted.by)
    _record(connection, Work(new), {"split_from": work.incident}, wanted.by)
    return new


def reopen(connection: sa.Connection, renewed: Mapping[int, int]) -> None:
    """Of these incidents, each with the arrival of a fresh report, those that had been closed."""
    for work in read(connection, renewed).values() if renewed else ():
        if work.status in CLOSED and renewed[work.incident] > work.known_up_to:
            again = replace(work, times_reopened=work.times_reopened + 1)
            _record(connection, again, {"status": "new", "reopened": True}, None)


def forget(connection: sa.Connection, numbers: Collection[int]) -> None:
    """Of these incidents, those with no report left lose their notes and history too."""
    left = sa.select(reports.c.incident).where(reports.c.incident.in_(numbers))
    empty = set(numbers) - set(connection.scalars(left))
    merged = sa.select(incidents.c.incident).where(incidents.c.merged_into.in_(empty))
    empty |= set(connection.scalars(merged))
    for table in (history, incidents):
        connection.execute(table.delete().where(table.c.incident.in_(empty)))


def _as_seen(connection: sa.Connection, number: int, signed: _Signed) -> Work:
    work = find(connection, number)
    if signed.version is not None and (work.incident, work.version) != (number, signed.version):
        query = sa.select(history.c.author).where(history.c.incident == number)
        author = connection.scalar(query.order_by(history.c.version.desc()).limit(1))
        raise ConflictError(
            f"incident {number} was changed by {author or 'someone else'} since you saw it; "
            "look again, then repeat your change"
        )
    return work


def _record(connection: sa.Connection, work: Work, change: dict[str, Any], by: str | None) -> None:
    now, fields = time.time(), asdict(work)
    fields |= {name: change[name] for name in change.keys() & fields} | {
        "version": work.version + 1
    }
    if "status" in change:
        newest = connection.scalar(sa.select(sa.func.max(tweets.c.arrival))) or 0
        fields |= {"status_at": now, "known_up_to": newest}
    upsert(connection, incidents, ["incident"], {name: [value] for name, value in fields.items()})
    connection.execute(
        history.insert().values(
            incident=work.incident, version=fields["version"], time=now, author=by, change=change
        )
    )
    next_revision(connection)  # so that readers look again


def _move(connection: sa.Connection, which: sa.ColumnElement[bool], incident: int) -> None:
    moved = tweets.c.arrival.in_(sa.select(reports.c.arrival).where(which))
    connection.execute(tweets.update().where(moved).values(revision=next_revision(connection)))
    connection.execute(reports.update().where(which).values(incident=incident, is_fixed=1))
