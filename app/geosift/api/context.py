"""What routes depend on: the workspace, and the region or event that a path names."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import AfterValidator

from geosift.events.event import StoredEvent
from geosift.library.region import Region
from geosift.tweets.values import mend_text
from geosift.workspace import Workspace


async def _space(request: Request) -> Workspace:
    return request.app.state.space


Space = Annotated[Workspace, Depends(_space)]


def _event(name: str, space: Space) -> StoredEvent:
    return space.events.open(name)


def _region(name: str, space: Space) -> Region:
    return space.region(name)


NamedEvent = Annotated[StoredEvent, Depends(_event)]
NamedRegion = Annotated[Region, Depends(_region)]
TweetId = Annotated[str, AfterValidator(mend_text)]
