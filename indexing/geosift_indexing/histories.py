"""Where each author has posted from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.backend import Timeline
from geosift_indexing.columns import Floats, Ints, Singles
from geosift_indexing.posts import NOBODY

LATEST, SAMPLED = 24, 40
SECOND_BITS = 33  # from 1970 until the year 2242
_END_OF_TIME = 2**SECOND_BITS - 1


@dataclass(frozen=True)
class History:
    """For each query, the author's LATEST posts before it, then an even sample of the others."""

    sites: NDArray[np.void]
    stands_for: Singles  # how many posts; 0 for padding


def whole_seconds(time: Floats, *, unknown: int) -> Ints:
    return np.nan_to_num(time, nan=unknown).clip(0, _END_OF_TIME).astype(int)


def look_up(timeline: Timeline, author: Ints, time: Floats) -> History:
    """A query with no time is taken to come after all its author's posts."""
    known, turns = author != NOBODY, np.zeros((3, len(author)), int)
    turns[:, known] = timeline.turns(
        author[known], whole_seconds(time[known], unknown=_END_OF_TIME)
    )
    first, earlier, size = turns[:, :, None]
    stride = np.maximum((size - LATEST) / SAMPLED, 1)
    slot = np.arange(LATEST + SAMPLED)
    back = np.where(slot < LATEST, slot, LATEST + (slot - LATEST) * stride).astype(int)
    exists = back < size
    # For a query older than the region's newest posts, counting back wraps round to those.
    at = first + (earlier - 1 - back) % np.maximum(size, 1)
    return History(
        timeline.take(np.where(exists, at, -1)),
        (exists * np.where(slot < LATEST, 1, stride)).astype("f4"),
    )
