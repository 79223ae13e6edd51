"""What is stored and shown of a job."""

from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Any

from pydantic import BaseModel, Field


class State(StrEnum):
    QUEUED = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


class Progress(BaseModel):
    doing: str
    done: int
    total: int | None


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Job(BaseModel):
    id: str
    kind: str
    subject: str = Field(description="As in regions/philly. One subject's jobs run in order.")
    state: State = State.QUEUED
    created_at: datetime = Field(default_factory=now)
    finished_at: datetime | None = None
    attempts: int = Field(0, description="A job that a restart cuts off starts again.")
    progress: Progress | None = None
    result: dict[str, Any] | None = None
    file: str | None = Field(None, description="The name of the one that it wrote, if any.")
    notes: list[str] = Field([], description="What was left out of its input.")
    error: str | None = None

    @property
    def is_over(self) -> bool:
        return self.state not in (State.QUEUED, State.RUNNING)

    @property
    def headline(self) -> str:
        outcome = self.error or (self.progress and f"{self.progress.doing} {self.progress.done:,}")
        return f"{self.id}: {self.kind} {self.subject}, {self.state}" + (
            f" ({outcome})" if outcome else ""
        )
