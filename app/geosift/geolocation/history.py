"""The tweets that a region is built from, and what must stay out of them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import orjson

from geosift.files import replacing
from geosift.geolocation.authors import bylines, named_by
from geosift.tweets import identity
from geosift.tweets.notices import Notice
from geosift.tweets.record import Tweet
from geosift.tweets.withdrawals import Withdrawal, Withdrawals, of_forgotten

_TWEETS, _WITHDRAWALS = "tweets.jsonl", "withdrawals.json"
_FIELDS = {"id", "user", "user_id", "created_at", "lat", "lon", "text", "is_retweet"}


@dataclass
class Counts:
    added: int = 0
    updated: int = 0
    removed: int = 0
    withheld: int = 0  # they were deleted or forgotten before
    without_geotag: int = 0


@dataclass
class History:
    tweets: dict[str, Tweet] = field(default_factory=dict)  # by key; each has a geotag
    withdrawals: Withdrawals = field(default_factory=Withdrawals)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with (folder / _TWEETS).open("rb") as lines:
            tweets = {tweet.key: tweet for tweet in map(Tweet.model_validate_json, lines)}
        return cls(tweets, load_withdrawals(folder))

    def save(self, folder: Path, ordered: Iterable[Tweet]) -> None:
        with (folder / _TWEETS).open("w", encoding="utf-8") as lines:
            for tweet in ordered:
                print(tweet.model_dump_json(include=_FIELDS, exclude_defaults=True), file=lines)
        save_withdrawals(folder, self.withdrawals)

    def take(self, items: Iterable[Tweet | Notice]) -> Counts:
        counts, arrivals, before, has_notices = Counts(), [], set(self.tweets), False
        for item in items:
            if isinstance(item, Notice):
                self.withdrawals.obey(item)
                has_notices = True
            elif item.lat is None:
                counts.without_geotag += 1
            else:
                arrivals.append(item)
        if has_notices:
            self.tweets = {key: each for key, each in self.tweets.items() if self._may_stay(each)}
        admitted = list(filter(self._may_stay, arrivals))
        counts.removed, counts.withheld = (
            len(before) - len(self.tweets),
            len(arrivals) - len(admitted),
        )
        is_numbered, taken = identity.are_numbered(arrivals), set()
        for tweet in admitted:
            key = identity.key_among(self.tweets, tweet, is_numbered=is_numbered)
            if old := self.tweets.get(key):
                tweet = old.model_copy(update=identity.news_in(tweet, old))
            self.tweets[key] = tweet if key == tweet.key else tweet.model_copy(update={"id": key})
            taken.add(key)
        counts.added, counts.updated = len(taken - before), len(taken & before)
        return counts

    def forget(self, ids: Collection[str], users: Collection[str]) -> Counts:
        """The tweets must be in order of time, as they are when loaded."""
        tweets, unwanted = list(self.tweets.values()), set(ids)
        for tweet, name in zip(tweets, named_by(users, bylines(tweets)), strict=True):
            if name or tweet.id in unwanted:
                self.withdrawals.update(of_forgotten(self.tweets.pop(tweet.key), name))
        return Counts(removed=len(tweets) - len(self.tweets))

    def _may_stay(self, tweet: Tweet) -> bool:
        return self.withdrawals.admitted(tweet) is tweet


def load_withdrawals(folder: Path) -> Withdrawals:
    path = folder / _WITHDRAWALS
    rows = orjson.loads(path.read_bytes()) if path.exists() else []
    return Withdrawals(Withdrawal(*row) for row in rows)


def save_withdrawals(folder: Path, entries: Iterable[Withdrawal]) -> None:
    with replacing(folder / _WITHDRAWALS) as out:
        out.write(orjson.dumps(sorted(map(tuple, entries))))
