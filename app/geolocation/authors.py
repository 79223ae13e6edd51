"""Telling which tweets share an author, whether they name a handle, an id or both."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Self

import orjson

from app.tweets.record import Tweet, plain_handle
from indexing.posts import NOBODY


class Authors:
    """Numbers the authors of a region. An id outranks a handle, which can change hands."""

    def __init__(self, ids: dict[str, int], handles: dict[str, int]) -> None:
        self._ids, self._handles = ids, handles
        self._identified = frozenset(ids.values())
        self.count = len(self._identified | set(handles.values()))

    @classmethod
    def of(cls, tweets: Iterable[Tweet]) -> Self:
        """From tweets in time order, so that a handle goes to its latest owner."""
        named = [(plain_handle(tweet.user), tweet.user_id) for tweet in tweets]
        ids: dict[str, int] = {}
        handles: dict[str, int] = {}
        for handle, user_id in named:
            if user_id:
                number = ids.setdefault(user_id, len(ids))
                if handle:
                    handles[handle] = number
        unlinked = dict.fromkeys(
            handle
            for handle, user_id in named
            if handle and not user_id and handle not in handles and handle not in ids
        )
        handles |= {handle: number for number, handle in enumerate(unlinked, start=len(ids))}
        return cls(ids, handles)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**orjson.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_bytes(orjson.dumps({"ids": self._ids, "handles": self._handles}))

    def number(self, user: str | None, user_id: str | None = None) -> int:
        """The author's number, or NOBODY. `user` may hold an id, as some exports have it."""
        if user_id in self._ids:
            return self._ids[user_id]
        handle = plain_handle(user) or user_id or ""
        number = self._handles.get(handle, self._ids.get(handle, NOBODY))
        is_someone_else = user_id and number in self._identified
        return NOBODY if is_someone_else else number

    def matcher(self, users: Collection[str]) -> Callable[[Tweet], bool]:
        """A test for tweets by any of these people, under any handle or id that they have had."""
        names = set(map(plain_handle, users)) - {""}
        numbers = set(map(self.number, users)) - {NOBODY}
        return lambda tweet: (
            not names.isdisjoint([plain_handle(tweet.user), plain_handle(tweet.user_id)])
            or self.number(tweet.user, tweet.user_id) in numbers
        )
