"""Lists of different lengths, held as flat arrays in which `owner` says whose each entry is."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.columns import Ints, Mask

type Owners = NDArray[np.signedinteger]


def run_starts(*columns: NDArray[Any]) -> Mask:
    """In sorted columns, where each run of equal rows begins."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def best_first(owner: Owners, priority: NDArray[Any], owners: int, width: int) -> Ints:
    """Each owner's `width` entries of highest priority, as positions padded with -1."""
    order = np.lexsort((-priority, owner))
    owner = owner[order]
    rank = np.arange(len(owner)) - np.searchsorted(owner, np.arange(owners))[owner]
    kept = rank < width
    table = np.full((owners, width), -1)
    table[owner[kept], rank[kept]] = order[kept]
    return table


def join(owner: Owners, words: list[str], owners: int) -> list[str]:
    """Each owner's words as one string. `owner` must be sorted."""
    edges = np.searchsorted(owner, np.arange(owners + 1)).tolist()
    return [" ".join(words[start:end]) for start, end in itertools.pairwise(edges)]
