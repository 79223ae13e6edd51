"""The region `demo`."""

import functools
import tempfile
from dataclasses import replace
from pathlib import Path

import orjson

from geosift.demo.city import synthetic_tweets
from geosift.demo.streets import synthetic_map
from geosift.errors import ConflictError
from geosift.library.region import Region
from geosift.places.maps.options import MapOptions
from geosift.tweets.record import Tweet
from geosift.workspace import Workspace

NAME = "demo"
EXAMPLE = Tweet(text="Sunset from the ferry at Gull Point Pier")
TWEETS = 12_000
_CREDIT = "Synthetic streets"


def ensure_demo(space: Workspace) -> Region:
    """Open the demo region, building it first if it is not there."""
    regions = space.regions
    if NAME not in regions.names():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "streets.geojson")).write_bytes(orjson.dumps(synthetic_map()))
            quiet = replace(space.reader({}), note=lambda _: None)
            mapper = functools.partial(quiet.add_maps, path, MapOptions(credit=[_CREDIT]))
            regions.build(NAME, synthetic_tweets(TWEETS), mapper, synthetic=True)
    if not regions.manifest(NAME).synthetic:
        raise ConflictError(
            f"your own region is named {NAME!r}; set GEOSIFT_HOME to another folder for the demo"
        )
    return space.region(NAME)
