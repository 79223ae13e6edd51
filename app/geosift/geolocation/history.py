"""The tweets that a region is built from, and what must stay out of them."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import orjson

from geosift.files import replacing
from geosift.geolocation.authors import bylines, named_by
from geosift.geolocation.geotagged import Geotagged, in_time_order
from geosift.tweets import identity
from geosift.tweets.notices import Notice
from geosift.tweets.record import Tweet
from geosift.tweets.withdrawals import Withdrawal, Withdrawals, of_forgotten

SOURCE, _WITHDRAWALS = "tweets.jsonl", "withdrawals.json"
_AT_ONCE = 10_000


@dataclass
class Counts:
    added: int = 0
    updated: int = 0
    removed: int = 0
    withheld: int = 0  # they were deleted or forgotten before
    without_geotag: int = 0


@dataclass
class History:
    lines: dict[str, bytes] = field(default_factory=dict)  # by key; see Geotagged
    withdrawals: Withdrawals = field(default_factory=Withdrawals)
    loaded: int = 0  # tweets
    edits: int = 0  # how often a tweet that it held has been changed or removed

    @classmethod
    def load(cls, folder: Path) -> Self:
        with (folder / SOURCE).open("rb") as file:
            lines = {_key_of(line): line for line in file}
        return cls(lines, load_withdrawals(folder), len(lines))

    def __len__(self) -> int:
        return len(self.lines)

    def tweets(self) -> dict[str, Geotagged]:
        return {key: Geotagged.from_line(line) for key, line in self.lines.items()}

    def drain(self, staying: int = 0) -> list[bytes]:
        """The first lines in the order that they were loaded, then the others in time order."""
        lines, self.lines = list(self.lines.values()), {}
        return lines[:staying] + in_time_order(lines[staying:])

    def take(self, items: Iterable[Tweet | Notice]) -> Counts:
        counts, before, taken = Counts(), set(self.lines), set[str]()
        has_notices, is_numbered = False, None
        for some in itertools.batched(items, _AT_ONCE):
            arrivals = []
            for item in some:
                if isinstance(item, Notice):
                    self.withdrawals.obey(item)
                    has_notices = True
                elif item.lat is None:
                    counts.without_geotag += 1
                else:
                    arrivals.append(item)
            if is_numbered is None and len(arrivals) > 1:
                is_numbered = identity.are_numbered(arrivals)
            admitted = list(filter(self._may_stay, arrivals))
            counts.withheld += len(arrivals) - len(admitted)
            taken.update(self._put(tweet, is_numbered=bool(is_numbered)) for tweet in admitted)
        gone = self._drop_withdrawn() if has_notices else set()
        counts.removed, counts.withheld = len(gone & before), counts.withheld + len(gone - before)
        counts.added, counts.updated = len(taken - gone - before), len((taken - gone) & before)
        return counts

    def forget(self, ids: Collection[str], users: Collection[str]) -> Counts:
        tweets = self.tweets()
        keys, unwanted = sorted(tweets, key=lambda key: tweets[key].moment), set(ids)
        names = named_by(users, bylines(tweets[key] for key in keys))
        for key, name in zip(keys, names, strict=True):
            if name or tweets[key].id in unwanted:
                self.withdrawals.update(of_forgotten(self._remove(key), name))
        return Counts(removed=len(tweets) - len(self))

    def _put(self, tweet: Tweet, *, is_numbered: bool) -> str:
        key = identity.key_among(self._held, tweet, is_numbered=is_numbered)
        if old := self._held(key):
            tweet = old.model_copy(update=identity.news_in(tweet, old))
        kept = Geotagged.of(tweet)
        if not old or kept != Geotagged.of(old):
            self.lines[key] = (kept if key == tweet.key else kept._replace(id=key)).as_line()
            self.edits += bool(old)
        return key

    def _held(self, key: str) -> Tweet | None:
        return Tweet.model_validate_json(self.lines[key]) if key in self.lines else None

    def _remove(self, key: str) -> Tweet:
        self.edits += 1
        return Tweet.model_validate_json(self.lines.pop(key))

    def _drop_withdrawn(self) -> set[str]:
        tweets = map(Tweet.model_validate_json, self.lines.values())
        gone = {k for k, each in zip(self.lines, tweets, strict=True) if not self._may_stay(each)}
        for key in gone:
            self._remove(key)
        return gone

    def _may_stay(self, tweet: Tweet) -> bool:
        return self.withdrawals.admitted(tweet) is tweet


def _key_of(line: bytes) -> str:
    given = orjson.loads(line).get("id")
    is_sound = given and "+" not in given  # and so the key, which spares making a Tweet
    return given if is_sound else Tweet.model_validate_json(line).key


def stored_tweets(folder: Path) -> Iterator[Tweet]:
    """Of a region's version."""
    with (folder / SOURCE).open("rb") as lines:
        yield from map(Tweet.model_validate_json, lines)


def load_withdrawals(folder: Path) -> Withdrawals:
    path = folder / _WITHDRAWALS
    rows = orjson.loads(path.read_bytes()) if path.exists() else []
    return Withdrawals(Withdrawal(*row) for row in rows)


def save_withdrawals(folder: Path, entries: Iterable[Withdrawal]) -> None:
    with replacing(folder / _WITHDRAWALS) as out:
        out.write(orjson.dumps(sorted(map(tuple, entries))))
