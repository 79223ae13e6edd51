"""Telling which tweets share an author, whether they name a handle, an id or both."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift.errors import InvalidInputError
from geosift.geolocation.geotagged import Geotagged
from geosift.tweets.record import Tweet
from geosift.tweets.values import plain_handle
from geosift_indexing.columns import Ints
from geosift_indexing.posts import NOBODY
from geosift_indexing.table import Table, keys_of

type Byline = tuple[str | None, str | None]  # a handle and an id
_PHONE = re.compile(r"\+?[\d ().-]{8,20}")


def bylines(tweets: Iterable[Tweet | Geotagged]) -> list[Byline]:
    return [(tweet.user, tweet.user_id) for tweet in tweets]


@dataclass(frozen=True)
class Authors:
    """Numbers the authors of a region. An id outranks a handle, which can change hands."""

    numbers_by_name: Table  # mapped from disk, since a large region has millions
    identified: int  # the numbers below this are of authors whose id is known
    count: int

    @classmethod
    def of(cls, signed: Sequence[Byline]) -> Self:
        """From bylines in time order, so that a handle goes to its latest owner."""
        # Only the first and the last use of a byline can matter.
        ends = [*dict.fromkeys(signed), *reversed(dict.fromkeys(reversed(signed)))]
        named = [(plain_handle(user), user_id) for user, user_id in ends]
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
        keys = np.concatenate([_keys("#", ids), _keys("@", handles)])
        numbers, order = np.array([*ids.values(), *handles.values()], int), keys.argsort()
        table = Table(keys[order], np.append(numbers[order], NOBODY))
        return cls(table, len(ids), len(ids) + len(unlinked))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Table.load(folder), *np.load(folder / "counts.npy").tolist())

    def save(self, folder: Path) -> None:
        self.numbers_by_name.save(folder)
        np.save(folder / "counts.npy", [self.identified, self.count])

    def numbers(self, signed: Sequence[Byline]) -> Ints:
        """Each author's number, or NOBODY. A handle may be an id, as some exports have it."""
        distinct: dict[Byline, int] = {}
        rows = np.array([distinct.setdefault(byline, len(distinct)) for byline in signed], int)
        ids = [user_id or "" for _, user_id in distinct]
        handles = [plain_handle(user) or user_id or "" for user, user_id in distinct]
        keys = _keys("#", ids), _keys("@", handles), _keys("#", handles)
        by_id, by_handle, by_handle_as_id = map(self.numbers_by_name.look_up, keys)
        by_name = np.where(by_handle == NOBODY, by_handle_as_id, by_handle)
        is_someone_else = np.fromiter(map(bool, ids), bool) & (by_name < self.identified)
        return np.where((by_id != NOBODY) | is_someone_else, by_id, by_name)[rows]


def named_by(users: Collection[str], signed: Sequence[Byline]) -> list[str | None]:
    """For bylines in time order: which of these people each is, under any name of theirs."""
    known = {plain_handle(name) for byline in signed for name in byline}
    given = [_in_full(user, known) for user in users]
    names = set(map(plain_handle, given)) - {""}
    authors = Authors.of(signed)
    numbers = authors.numbers([(name, None) for name in given]).tolist()
    by_number = {
        number: name for number, name in zip(numbers, given, strict=True) if number != NOBODY
    }
    return [
        by_number.get(number) or min(names.intersection(map(plain_handle, byline)), default=None)
        for byline, number in zip(signed, authors.numbers(signed).tolist(), strict=True)
    ]


def _in_full(user: str, known: set[str]) -> str:
    """On Mastodon, `ann` stands for ann@example.org if there is no other Ann.

    A phone number may be written in any way, and with or without its country.
    """
    if (name := plain_handle(user)) in known:
        return user
    full = sorted(
        each for each in known if each.startswith(f"{name}@") or _is_same_phone(name, each)
    )
    if len(full) > 1:
        raise InvalidInputError(f"user: say which {name!r}: {', '.join(full[:10])}")
    return full[0] if full else user


def _is_same_phone(one: str, other: str) -> bool:
    if not (_PHONE.fullmatch(one) and _PHONE.fullmatch(other)) or (one + other).isdecimal():
        return False
    shorter, longer = sorted(
        (re.sub(r"\D", "", each).lstrip("0") for each in (one, other)), key=len
    )
    return len(shorter) >= 8 and len(longer) <= len(shorter) + 3 and longer.endswith(shorter)


def _keys(kind: str, names: Iterable[str]) -> NDArray[np.uint64]:
    return keys_of((kind + name).encode(errors="replace") for name in names)
