"""Running a region's searches until the JVM has compiled them, which makes them thrice as fast."""

import itertools

from geosift.geolocation.history import stored_tweets
from geosift.geolocation.locating import locate_rows
from geosift.geolocation.method import Method
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.version import RegionVersion
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row

_SHARE, _MOST = 0.1, 10_000  # of its own tweets; a small region is fast enough without


def warm_up(region: RegionVersion) -> None:
    count = min(int(_SHARE * region.manifest.tweets), _MOST)
    own = itertools.islice(stored_tweets(region.folder), count)
    rows = [Row("", tweet=tweet) for tweet in (Tweet(text="warming up"), *own)]
    for method in (Method.RANKED, Method.VOTE) if region.model else (Method.RANKED,):
        for _ in locate_rows(region, rows, LocateOptions(method=method)):
            pass
