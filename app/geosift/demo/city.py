"""A synthetic city: venues, regulars with a home, a job and haunts, visitors, and noise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from geosift.demo import phrases
from geosift.tweets.record import Tweet

type Point = tuple[float, float]

CENTRE: Point = (27.25, -80.40)
_START = datetime(2024, 5, 1, tzinfo=UTC)
_DAYS = 30
_TWEETS_A_VENUE, _TWEETS_A_REGULAR = 60, 25


@dataclass(frozen=True)
class Venue:
    name: str
    kind: str
    point: Point


@dataclass(frozen=True)
class Regular:
    handle: str
    home: Point
    work: Point
    haunts: list[Venue]
    friend: str


def synthetic_tweets(count: int, seed: int = 0, centre: Point = CENTRE) -> Iterator[Tweet]:
    """A month of geotagged tweets in time order. The same arguments give the same tweets."""
    city = _City(Random(seed), centre, count)
    for number in range(count):
        time = _START + timedelta(seconds=number * _DAYS * 86_400 // count)
        user, (lat, lon), text = city.post(time)
        yield Tweet(
            id=str((seed + 1) * 10**9 + number),
            user=user,
            created_at=time,
            lat=lat,
            lon=lon,
            text=text,
        )


class _City:
    def __init__(self, random: Random, centre: Point, tweets: int) -> None:
        self._random, self._centre = random, centre
        landmarks = [
            Venue(f"{name} {kind}", kind, self._around(centre, 4))
            for name, kind in phrases.LANDMARKS
        ]
        self._venues = landmarks + [self._venue() for _ in range(tweets // _TWEETS_A_VENUE)]
        people = tweets // _TWEETS_A_REGULAR + 2
        self._regulars = [self._regular(number, people) for number in range(people)]

    def post(self, time: datetime) -> tuple[str, Point, str]:
        """Who posts, from where, and what."""
        random = self._random
        chance = random.random()
        if chance < 0.03:  # job boards pin every ad to the town's centroid
            job, town = random.choice(phrases.JOBS), phrases.TOWN.replace(" ", "")
            text = f"We're #hiring: {job} in #{town}, FL #job {self._link()}"
            return f"job_board_{random.randrange(4)}", self._centre, text
        if chance < 0.2:
            return f"visitor_{random.randrange(10**6)}", *self._outing(self._popular(self._venues))
        person = self._popular(self._regulars)
        return person.handle, *self._routine(person, time)

    def _routine(self, person: Regular, time: datetime) -> tuple[Point, str]:
        random = self._random
        chance = random.random()
        if chance < 0.35:
            return self._outing(random.choice(person.haunts))
        if chance < 0.5:
            return self._around(person.home, 4), self._say(phrases.ANYWHERE)
        at_work = time.weekday() < 5 and 13 <= time.hour < 22  # office hours, in UTC
        point, talk = (person.work, phrases.AT_WORK) if at_work else (person.home, phrases.AT_HOME)
        to = f"@{person.friend} " if random.random() < 0.2 else ""
        return self._around(point, 0.03), to + self._say(talk + phrases.ANYWHERE)

    def _outing(self, venue: Venue) -> tuple[Point, str]:
        said, chance = self._say(phrases.TALK_AT[venue.kind]), self._random.random()
        if chance < 0.2:
            return venue.point, f"I'm at {venue.name} in {phrases.TOWN}, FL {self._link()}"
        if chance < 0.5:
            return venue.point, f"{said} @ {venue.name} {self._link()}"
        if chance < 0.58:  # a photo tagged with just the town
            return self._centre, f"{said} @ {phrases.TOWN}, {phrases.STATE} {self._link()}"
        tag = venue.name.replace(" ", "")
        where = self._random.choice(["", "", f" at {venue.name}", f" #{tag}"])
        return self._around(venue.point, 0.08), said + where

    def _venue(self) -> Venue:
        choose = self._random.choice
        kind = choose(list(phrases.TALK_AT)[len(phrases.LANDMARKS) :])
        name = f"{choose(phrases.NAMES)} {choose(phrases.SETTINGS)} {kind}"
        return Venue(name, kind, self._around(self._centre, 5))

    def _regular(self, number: int, people: int) -> Regular:
        return Regular(
            handle=f"local_{number}",
            home=self._around(self._centre, 6),
            work=self._around(self._centre, 2.5),
            haunts=[self._popular(self._venues) for _ in range(4)],
            friend=f"local_{self._random.randrange(people)}",
        )

    def _popular[T](self, choices: list[T]) -> T:
        """A choice that favours the first few, as real attention does."""
        return choices[int(len(choices) * self._random.random() ** 2)]

    def _around(self, point: Point, spread_km: float) -> Point:
        north, east = (self._random.gauss(0, spread_km) / 111.2 for _ in range(2))
        lon = point[1] + east / math.cos(math.radians(point[0]))
        return round(point[0] + north, 6), round((lon + 180) % 360 - 180, 6)

    def _say(self, talk: list[str]) -> str:
        return self._random.choice(talk).capitalize() + self._random.choice(phrases.ENDINGS)

    def _link(self) -> str:
        return f"https://example.com/{self._random.getrandbits(32):x}"
