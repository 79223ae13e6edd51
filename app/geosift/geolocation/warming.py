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
# The JVM goes on compiling for some 40,000 searches, and those of `vote` are the cheapest.
_ROUNDS = (Method.VOTE, Method.RANKED, *[Method.VOTE] * 3)


def warm_up(region: RegionVersion) -> None:
    count = min(int(_SHARE * region.manifest.tweets), _MOST)
    own = [Tweet(text="warming up"), *itertools.islice(stored_tweets(region.folder), count)]
    rows = [Row("", tweet=tweet) for tweet in map(_spliced, own, reversed(own), strict=True)]
    for method in _ROUNDS if region.model else (Method.RANKED,):
        for _ in locate_rows(region, rows, LocateOptions(method=method)):
            pass


def _spliced(one: Tweet, other: Tweet) -> Tweet:
    """A text that the index lacks. One that it has would end a search early, as few do."""
    text = f"{one.text[: len(one.text) // 2]} {other.text[len(other.text) // 2 :]}"
    return one.model_copy(update={"text": text})
