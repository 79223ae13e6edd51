"""Where each author has posted from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexing.posts import NOBODY, Posts
from indexing.ragged import Ints

LATEST, SAMPLED = 24, 40
_TIME_BITS = 33  # seconds since 1970, until the year 2242
_END_OF_TIME = 2**_TIME_BITS - 1


@dataclass(frozen=True)
class History:
    """For each query, the author's LATEST posts before it, then an even sample of the others."""

    sites: NDArray[np.void]
    stands_for: NDArray[np.float32]  # how many posts; 0 for padding


def timeline_of(posts: Posts) -> Ints:
    """Two rows: keys that sort posts by author and then time, and the post of each key."""
    keys = _keys(posts.author, np.nan_to_num(posts.time))
    order = np.argsort(keys, kind="stable")
    return np.stack([keys[order], order])


def look_up(
    timeline: Ints, sites: NDArray[np.void], author: Ints, time: NDArray[np.float64]
) -> History:
    """A query with no time is taken to come after all its author's posts."""
    keys, rows = timeline
    first = np.searchsorted(keys, _keys(author, 0))[:, None]
    now, end = (
        np.searchsorted(keys, _keys(author, moment), side="right")[:, None]
        for moment in (np.nan_to_num(time, nan=_END_OF_TIME), _END_OF_TIME)
    )
    size = np.where(author[:, None] == NOBODY, 0, end - first)
    stride = np.maximum((size - LATEST) / SAMPLED, 1)
    slot = np.arange(LATEST + SAMPLED)
    back = np.where(slot < LATEST, slot, LATEST + (slot - LATEST) * stride).astype(int)
    exists = back < size
    # For a query older than the region's newest posts, counting back wraps round to those.
    at = first + (now - first - 1 - back) % np.maximum(size, 1)
    found = np.where(exists, rows.take(at, mode="clip"), -1)
    return History(sites.take(found), (exists * np.where(slot < LATEST, 1, stride)).astype("f4"))


def _keys(author: Ints, time: NDArray[np.float64] | int) -> Ints:
    return author << _TIME_BITS | np.asarray(time, int)
