"""Synthetic tweets that the tests share."""

from datetime import UTC, datetime, timedelta

import numpy as np

from geosift.demo.city import synthetic_tweets
from geosift.demo.storm import storm_tweets
from geosift.events.reading.exporting import Export
from geosift.events.reading.filters import Listing
from geosift.geolocation.locating import locate
from geosift.geolocation.options import LocateOptions
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from geosift_indexing.sphere import distance_km

_CITY = list(synthetic_tweets(7_000))
HISTORY, LATER = _CITY[:6_000], _CITY[6_000:]
STORM = list(storm_tweets(1_500, len(_CITY)))

BAKERY, HARBOUR, CHAPEL = (50.100, -5.500), (50.130, -5.540), (50.070, -5.460)
_TALK = {
    BAKERY: "warm sourdough from the bakery",
    HARBOUR: "trawlers unloading in the harbour",
    CHAPEL: "bells ringing at the chapel",
}


def village(count=30):
    """Three spots, each with its own words and its own two authors."""
    spots, start = list(_TALK), datetime(2024, 3, 1, tzinfo=UTC)
    return [
        Tweet(
            id=f"v{number}",
            user=f"Villager{number % 6}",
            user_id=str(900 + number % 6),
            created_at=start + timedelta(hours=number),
            lat=spots[number % 3][0],
            lon=spots[number % 3][1],
            text=f"{_TALK[spots[number % 3]]} note{number}",
        )
        for number in range(count)
    ]


def ask(region, text, options=None, **fields):
    [location] = locate(region, [Tweet(text=text, **fields)], LocateOptions(**options or {}))
    return location


def km_from(point, location):
    return float(distance_km(*point, location["lat"], location["lon"]))


def errors(tweets, locations):
    """In km; NaN where there was no answer."""
    found = np.array([(each["lat"], each["lon"]) for each in locations], float)
    return distance_km(*found.T, [t.lat for t in tweets], [t.lon for t in tweets])


def without(tweets, *fields):
    return [tweet.model_copy(update=dict.fromkeys(fields)) for tweet in tweets]


def add(event, tweets):
    return event.add([[Row("", tweet=tweet) for tweet in tweets]])


def listed(event, **conditions):
    with event.view() as view:
        return list(Export(view, Listing(**{"sort": "arrival"} | conditions)))
