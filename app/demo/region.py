"""The region `demo`."""

from app.demo.city import synthetic_tweets
from app.errors import ConflictError
from app.geolocation.regions import Region, Regions
from app.settings import Settings
from app.tweets.record import Tweet

NAME = "demo"
EXAMPLE = Tweet(text="Sunset from the ferry at Gull Point Pier")
TWEETS = 12_000


def ensure_demo(settings: Settings) -> Region:
    """Open the demo region, building it first if it is not there."""
    regions = Regions(settings)
    if NAME not in regions.names():
        regions.build(NAME, synthetic_tweets(TWEETS), synthetic=True)
    if not regions.manifest(NAME).synthetic:
        raise ConflictError(
            f"your own region is named {NAME!r}; set GEOSIFT_HOME to another folder for the demo"
        )
    return regions.open(NAME)
