"""The region `demo`."""

from geosift.demo.city import synthetic_tweets
from geosift.errors import ConflictError
from geosift.library.region import Region
from geosift.tweets.record import Tweet
from geosift.workspace import Workspace

NAME = "demo"
EXAMPLE = Tweet(text="Sunset from the ferry at Gull Point Pier")
TWEETS = 12_000


def ensure_demo(space: Workspace) -> Region:
    """Open the demo region, building it first if it is not there."""
    regions = space.regions
    if NAME not in regions.names():
        regions.build(NAME, synthetic_tweets(TWEETS), synthetic=True)
    if not regions.manifest(NAME).synthetic:
        raise ConflictError(
            f"your own region is named {NAME!r}; set GEOSIFT_HOME to another folder for the demo"
        )
    return space.region(NAME)
