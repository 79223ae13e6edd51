"""The tweets that a region is built from, and what must stay out of them."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import orjson

from geosift.files import replacing
from geosift.geolocation.authors import bylines, named_by
from geosift.geolocation.geotagged import Geotagged
from geosift.tweets import identity
from geosift.tweets.notices import Notice
from geosift.tweets.record import Tweet
from geosift.tweets.withdrawals import Withdrawal, Withdrawals, of_forgotten

_TWEETS, _WITHDRAWALS = "tweets.jsonl", "withdrawals.json"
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
    tweets: dict[str, Geotagged] = field(default_factory=dict)  # by key
    withdrawals: Withdrawals = field(default_factory=Withdrawals)

    @classmethod
    def load(cls, folder: Path) -> Self:
        tweets = {tweet.key: Geotagged.of(tweet) for tweet in stored_tweets(folder)}
        return cls(tweets, load_withdrawals(folder))

    def save(self, folder: Path, ordered: Iterable[Geotagged]) -> None:
        with (folder / _TWEETS).open("wb") as lines:
            lines.writelines(map(Geotagged.as_line, ordered))
        save_withdrawals(folder, self.withdrawals)

    def take(self, items: Iterable[Tweet | Notice]) -> Counts:
        counts, before, taken = Counts(), set(self.tweets), set[str]()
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
        """The tweets must be in order of time, as they are when loaded."""
        tweets, unwanted = list(self.tweets.values()), set(ids)
        for key, name in zip(list(self.tweets), named_by(users, bylines(tweets)), strict=True):
            if name or self.tweets[key].id in unwanted:
                self.withdrawals.update(of_forgotten(self.tweets.pop(key).as_tweet(), name))
        return Counts(removed=len(tweets) - len(self.tweets))

    def _put(self, tweet: Tweet, *, is_numbered: bool) -> str:
        key = identity.key_among(self._held, tweet, is_numbered=is_numbered)
        if old := self._held(key):
            tweet = old.model_copy(update=identity.news_in(tweet, old))
        kept = Geotagged.of(tweet)
        self.tweets[key] = kept if key == tweet.key else kept._replace(id=key)
        return key

    def _held(self, key: str) -> Tweet | None:
        return self.tweets[key].as_tweet() if key in self.tweets else None

    def _drop_withdrawn(self) -> set[str]:
        gone = {key for key, each in self.tweets.items() if not self._may_stay(each.as_tweet())}
        for key in gone:
            del self.tweets[key]
        return gone

    def _may_stay(self, tweet: Tweet) -> bool:
        return self.withdrawals.admitted(tweet) is tweet


def stored_tweets(folder: Path) -> Iterator[Tweet]:
    """Of a region's version, oldest first."""
    with (folder / _TWEETS).open("rb") as lines:
        yield from map(Tweet.model_validate_json, lines)


def load_withdrawals(folder: Path) -> Withdrawals:
    path = folder / _WITHDRAWALS
    rows = orjson.loads(path.read_bytes()) if path.exists() else []
    return Withdrawals(Withdrawal(*row) for row in rows)


def save_withdrawals(folder: Path, entries: Iterable[Withdrawal]) -> None:
    with replacing(folder / _WITHDRAWALS) as out:
        out.write(orjson.dumps(sorted(map(tuple, entries))))
