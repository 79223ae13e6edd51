"""What networks' notices and `forget` took away, remembered so that no file brings it back.

Only digests are kept. They can confirm a name that one already has, but cannot be read.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from geosift.tweets.identity import is_row_number, without_suffix
from geosift.tweets.notices import Ask, Notice, serial_number
from geosift.tweets.record import Tweet
from geosift.tweets.values import plain_handle

_NO_POSITION = dict.fromkeys(("lat", "lon", "place_bbox", "extra"))  # any column may hold it


class Withdrawal(NamedTuple):
    digest: int
    request: int = 0  # a digest of the id or name that `forget` was given
    up_to: int = 0  # as in Notice


class _Forgot(StrEnum):
    POST = auto()
    AUTHOR = auto()


class Withdrawals:
    def __init__(self, entries: Iterable[Withdrawal] = ()) -> None:
        self._by_digest: dict[int, set[Withdrawal]] = {}
        self.update(entries)

    def __iter__(self) -> Iterator[Withdrawal]:
        return (entry for entries in self._by_digest.values() for entry in entries)

    def update(self, entries: Iterable[Withdrawal]) -> None:
        for entry in entries:
            self._by_digest.setdefault(entry.digest, set()).add(entry)

    def obey(self, notice: Notice) -> None:
        if notice.ask is Ask.RESTORE_AUTHOR:
            self._by_digest.pop(of_notice(notice).digest, None)
        else:
            self.update([of_notice(notice)])

    def admitted(self, tweet: Tweet, alias: str | None = None) -> Tweet | None:
        """The tweet, without its position if that is withdrawn; None if all of it is."""
        if not self._by_digest:
            return tweet
        *of_whole, of_post, of_author = digests_of(tweet, alias)
        if not self._by_digest.keys().isdisjoint(of_whole):
            return None
        limits = self._by_digest.get(of_author, ())
        is_unplaced = any(serial_number(tweet.key) <= limit.up_to for limit in limits)
        if is_unplaced or of_post in self._by_digest:
            return tweet.model_copy(update=_NO_POSITION)
        return tweet

    def forgotten_as(self, ids: Collection[str], users: Collection[str]) -> set[Withdrawal]:
        """What `forget` left for these posts, and for these people under any of their names."""
        names = {_of_author(user) for user in users}
        requests = {*names, *(_digest(_Forgot.POST, key) for key in ids)}
        requests |= {entry.request for name in names for entry in self._by_digest.get(name, ())}
        return {entry for entry in self if entry.request in requests}


def of_notice(notice: Notice) -> Withdrawal:
    """For a restored author, the one that is undone."""
    ask = Ask.DELETE_AUTHOR if notice.ask is Ask.RESTORE_AUTHOR else notice.ask
    return Withdrawal(_digest(ask.name, notice.subject), up_to=notice.up_to)


def of_forgotten(tweet: Tweet, user: str | None = None) -> list[Withdrawal]:
    """For a tweet that was forgotten by its id, or as one of this user's."""
    if user is None:
        return [Withdrawal(_of_post(tweet), _digest(_Forgot.POST, tweet.key))]
    digests = [_of_post(tweet), *_of_byline(tweet)]
    return [Withdrawal(digest, _of_author(user)) for digest in digests]


def digests_of(tweet: Tweet, alias: str | None = None) -> list[int]:
    """All that may concern a tweet. The last two concern only its position."""
    key, author = tweet.key, tweet.user_id or ""
    return [
        *(_digest(Ask.DELETE_POST.name, name) for name in (key, alias) if name),
        _digest(Ask.DELETE_AUTHOR.name, author),
        _digest(_Forgot.POST, key),
        _digest(_Forgot.POST, without_suffix(key), tweet.text),
        *_of_byline(tweet),
        _digest(Ask.UNPLACE_POST.name, key),
        _digest(Ask.UNPLACE_AUTHOR.name, author),
    ]


def _of_post(tweet: Tweet) -> int:
    """An id that other tweets may have too counts only together with the text."""
    given = without_suffix(tweet.key)
    is_shared = given != tweet.key or is_row_number(given)
    return _digest(_Forgot.POST, given, *[tweet.text] * is_shared)


def _of_byline(tweet: Tweet) -> list[int]:
    return [_of_author(name) for name in (tweet.user, tweet.user_id) if name]


def _of_author(name: str) -> int:
    return _digest(_Forgot.AUTHOR, plain_handle(name))


def _digest(*parts: str) -> int:
    content = "\n".join(parts).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)
