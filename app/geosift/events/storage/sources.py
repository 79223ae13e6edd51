"""Where each followed source has got to, and how it is doing, inside the caller's transaction."""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import orjson
import sqlalchemy as sa
from pydantic import BaseModel, Field

from geosift.events.definition import Definition
from geosift.events.storage.schema import sources, trusted_servers
from geosift.events.storage.statements import insert_new

type Cursor = dict[str, Any]

HEARTBEAT_SECONDS = 5


class Gap(BaseModel):
    """A time whose posts could not be had."""

    since: datetime | None
    until: datetime
    cause: str


class Health(BaseModel):
    name: str
    state: Literal["stopped", "connecting", "following", "failing"] = Field(
        "stopped", description="It is stopped while neither `serve` nor `event follow` runs."
    )
    last_message_at: datetime | None = None
    lag_s: float | None = Field(None, description="How old that message was when it came.")
    last_error: str | None = None
    last_error_at: datetime | None = None
    gaps: list[Gap] = []
    checked_at: datetime | None = None

    @property
    def headline(self) -> str:
        parts = [f"{self.name}: {self.state}"]
        if self.last_message_at:
            parts.append(f"last message {self.last_message_at:%FT%TZ}")
        if self.lag_s is not None:
            parts.append(f"lag {self.lag_s:.0f} s")
        if self.last_error:
            parts.append(f"last error {self.last_error_at:%FT%TZ} ({self.last_error})")
        parts += [f"a gap until {gap.until:%FT%TZ} ({gap.cause})" for gap in self.gaps]
        return "; ".join(parts)


def read(connection: sa.Connection, name: str) -> tuple[Cursor, Health]:
    row = connection.execute(sa.select(sources).where(sources.c.name == name)).first()
    return (row.cursor, Health.model_validate(row.health)) if row else ({}, Health(name=name))


def put(connection: sa.Connection, cursor: Cursor, health: Health) -> None:
    connection.execute(sources.delete().where(sources.c.name == health.name))
    row = {"name": health.name, "cursor": cursor, "health": orjson.loads(health.model_dump_json())}
    connection.execute(sources.insert().values(row))


def read_health(connection: sa.Connection, definition: Definition) -> list[Health]:
    """A follower that was killed could not say so, but its heartbeat has ended."""
    oldest = datetime.now(UTC) - timedelta(seconds=4 * HEARTBEAT_SECONDS)
    every = (read(connection, name)[1] for name in definition.source_names)
    return [
        each.model_copy(update={"state": "stopped"})
        if each.checked_at and each.checked_at < oldest
        else each
        for each in every
    ]


def keep_only(connection: sa.Connection, definition: Definition) -> None:
    connection.execute(sources.delete().where(sources.c.name.not_in(definition.source_names)))


def trust(connection: sa.Connection, urls: list[str]) -> None:
    insert_new(connection, trusted_servers, [{"url": url} for url in urls])


def trusted(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(trusted_servers.c.url)))
