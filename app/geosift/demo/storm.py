"""A synthetic storm that crosses the synthetic city: its track, its weather and its tweets."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from random import Random

import numpy as np

from geosift.demo import phrases
from geosift.demo.city import CENTRE, synthetic_tweets
from geosift.demo.streets import some_place
from geosift.relevance.geo.track import Fix, Track
from geosift.relevance.geo.weather_files import Reading
from geosift.tweets.record import Tweet

TERMS = ["odessa", "hurricane"]
LANDFALL = datetime(2024, 6, 3, 12, tzinfo=UTC)
_HOURS_AROUND = 48
_NO_GEOTAG = {"lat": None, "lon": None}
_STATIONS = [
    (CENTRE[0] + north, CENTRE[1] + east)
    for north, east in ((0.1, 0.1), (-0.15, -0.05), (0.05, -0.2))
]


def synthetic_track() -> list[Fix]:
    """From the south-east, weakening over land."""
    return [
        Fix(
            time=LANDFALL + timedelta(hours=hour),
            lat=CENTRE[0] - 0.1 + 0.09 * hour + 0.0006 * hour**2,
            lon=CENTRE[1] - 0.12 * hour + 0.0008 * hour**2,
            wind_mph=(wind := 120 * math.exp(-max(hour, 0) / 40) + min(hour, 0) * 0.6),
            pressure_mb=round(1015 - 0.55 * wind),
            radii_km=[radius * wind / 120 for radius in (260, 130, 60) for _ in range(4)],
        )
        for hour in range(-_HOURS_AROUND, _HOURS_AROUND + 1, 6)
    ]


def synthetic_weather() -> list[Reading]:
    random, track, readings = Random(0), Track.of(synthetic_track()), []
    times = [LANDFALL + timedelta(hours=hour) for hour in range(-_HOURS_AROUND, _HOURS_AROUND)]
    for lat, lon in _STATIONS:
        storm = track.seen_from(
            np.array(lat), np.array(lon), np.array([time.timestamp() for time in times])
        )
        for time, wind, km in zip(times, storm.local_wind_mph, storm.eye_km, strict=True):
            rain = 1.5 * math.exp(-km / 120) * random.random()
            readings.append(
                Reading(
                    time=time,
                    lat=lat,
                    lon=lon,
                    wind_mph=wind * random.uniform(0.8, 1.2),
                    rain_in=round(rain, 2),
                )
            )
    return readings


def storm_tweets(count: int, city_tweets: int) -> Iterator[Tweet]:
    """The people of the city of that size go on posting, more and more about the storm."""
    random, places, calls, reports = Random(1), Random(2), Random(3), list[Tweet]()
    city = list(synthetic_tweets(city_tweets))
    for number in range(count):
        hour = (2 * number / count - 1) * _HOURS_AROUND
        usual = random.choice(city)
        fields = {
            "id": str(3 * 10**9 + number),
            "created_at": LANDFALL + timedelta(seconds=int(hour * 3600)),
        }
        fields |= synthetic_account(str(usual.user))
        chance = random.random() / (0.25 + 0.5 * math.exp(-((hour / 24) ** 2)))
        said = None
        if chance < 0.1 and reports:
            original = random.choice(reports)
            fields |= {"text": f"RT @{original.user}: {original.text}", "lat": None, "lon": None}
        elif chance < 0.2:
            fields |= _station_post(random, hour)
        elif chance < 1:
            street = f"{random.choice(phrases.NAMES)} {random.choice(phrases.SETTINGS)}"
            said = random.choice(_talk_at(hour))
            if said in phrases.REPORTS and places.random() < 0.7:
                street, (lat, lon) = some_place(places)
                fields |= {"lat": lat, "lon": lon} if places.random() < 0.3 else _NO_GEOTAG
            wording = calls.choice(phrases.CALLS) if said in phrases.CALLS else said
            fields["text"] = wording.format(street) + random.choice(phrases.STORM_TAGS)
        if random.random() < 0.3:
            fields |= _NO_GEOTAG
        tweet = Tweet(**dict(usual) | fields)
        if said in phrases.REPORTS and random.random() < 0.1:
            reports.append(tweet)
        yield tweet


def _talk_at(hour: float) -> list[str]:
    if hour < -8:
        return phrases.BEFORE
    talk = phrases.DURING if hour < 8 else phrases.AFTER
    return talk + phrases.REPORTS if hour > -2 else talk


def _station_post(random: Random, hour: float) -> dict[str, object]:
    lat, lon = random.choice(_STATIONS)
    wind = round(70 * math.exp(-abs(hour) / 16) + random.uniform(3, 9))
    text = f"Wind {wind} mph, gust {wind + 12} mph. "
    text += f"Rain {wind / 60:.2f} in. Humidity {random.randint(80, 99)}%"
    return synthetic_account("merrow_weather") | {"text": text, "lat": lat, "lon": lon}


def synthetic_account(handle: str) -> dict[str, object]:
    random = Random(handle)
    followers = int(random.lognormvariate(6, 2.2))
    return {
        "user": handle,
        "followers_count": followers,
        "friends_count": int(random.lognormvariate(5.8, 1)),
        "statuses_count": int(random.lognormvariate(8, 1.5)),
        "account_created_at": LANDFALL - timedelta(days=random.randint(30, 5000)),
        "verified": random.random() < followers / (followers + 30_000),
    }
