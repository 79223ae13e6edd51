"""Locates tweets, and scores a disaster's tweets. Start with a `Workspace`."""

import importlib
from typing import TYPE_CHECKING, Any

from geosift.errors import (
    ConflictError,
    GeosiftError,
    InvalidInputError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
)

if TYPE_CHECKING:
    from geosift.events.incidents.record import Incident
    from geosift.events.reading.records import ScoredTweet
    from geosift.geolocation.location import Location
    from geosift.library.event import Event
    from geosift.library.region import Region
    from geosift.tweets.record import Tweet
    from geosift.workspace import Workspace, read

__all__ = [
    "ConflictError",
    "Event",
    "GeosiftError",
    "Incident",
    "InvalidInputError",
    "Location",
    "NotFoundError",
    "Region",
    "ScoredTweet",
    "TooLargeError",
    "Tweet",
    "UnavailableError",
    "Workspace",
    "read",
]
# Each is imported when it is first used, so that `import geosift` is quick.
_MODULES = {
    "Event": "library.event",
    "Incident": "events.incidents.record",
    "Location": "geolocation.location",
    "Region": "library.region",
    "ScoredTweet": "events.reading.records",
    "Tweet": "tweets.record",
    "Workspace": "workspace",
    "read": "workspace",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'geosift' has no attribute {name!r}")
    return getattr(importlib.import_module(f"geosift.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
