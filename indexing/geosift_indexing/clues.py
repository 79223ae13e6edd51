"""Clues to a place: a post's terms and its pairs of neighbouring terms, and where each is used."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.columns import Ints, Mask
from geosift_indexing.ragged import run_starts
from geosift_indexing.sphere import NEAR_KM
from geosift_indexing.table import keys_of

SPOTS = 2
# Spot i is the i-th place where the clue gathers: a post there, and the uses within 1 km of it.
STATISTICS = np.dtype(
    [
        ("number", "i4"),
        ("uses", "f4"),
        ("authors", "f4"),
        ("spot", "i4", SPOTS),
        ("spot_uses", "f4", SPOTS),
        ("spot_authors", "f4", SPOTS),
    ]
)
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Clues:
    """The distinct clues of each post, as hashes, in order of post."""

    post: Ints
    key: NDArray[np.uint64]
    is_pair: Mask


def clues_of(terms: Sequence[str]) -> Clues:
    split = [text.encode().split() for text in terms]
    words = keys_of(itertools.chain.from_iterable(split))
    post = np.repeat(np.arange(len(split)), list(map(len, split)))
    follows = post[1:] == post[:-1]
    pairs = (words[:-1] * _ODD_MULTIPLIER + words[1:])[follows]
    post, key = np.concatenate([post, post[1:][follows]]), np.concatenate([words, pairs])
    order = np.argsort(post.astype(np.uint64) << np.uint64(40) | key >> np.uint64(24))
    order = order[run_starts(post[order], key[order])]
    return Clues(post[order], key[order], order >= len(words))


def statistics(
    clue: Ints, post: Ints, sites: NDArray[np.void], cells: Ints, count: int
) -> NDArray[np.void]:
    """STATISTICS for clues numbered below `count`, from every use of one by a post."""
    table = np.zeros(count + 1, STATISTICS)  # the last stands for a clue never seen
    table["number"], table["spot"] = np.append(np.arange(count), -1), -1
    cell = np.unique(cells, return_inverse=True)[1][post]
    order = np.argsort(clue * len(sites) + cell, kind="stable")
    clue, post, cell = clue[order], post[order], cell[order]
    table["uses"] = np.bincount(clue, minlength=len(table))
    table["authors"] = _distinct(clue, sites["author"][post], len(table))
    xyz = np.ascontiguousarray(sites["xyz"])
    for spot in range(SPOTS):
        starts = np.flatnonzero(run_starts(clue, cell))
        sizes = np.diff(starts, append=len(clue))
        latest = starts + sizes - 1
        busiest_last = latest[np.argsort(sizes * len(sites) + post[latest])]
        table["spot"][clue[busiest_last], spot] = post[busiest_last]
        apart = xyz[post] - xyz[table["spot"][clue, spot]]
        near = np.einsum("ij,ij->i", apart, apart) <= NEAR_KM**2
        table["spot_uses"][:, spot] = np.bincount(clue[near], minlength=len(table))
        table["spot_authors"][:, spot] = _distinct(
            clue[near], sites["author"][post[near]], len(table)
        )
        clue, post, cell = clue[~near], post[~near], cell[~near]
    return table


def _distinct(group: Ints, member: Ints, groups: int) -> Ints:
    pairs = np.sort(group << 32 | (member + 1))
    return np.bincount(pairs[run_starts(pairs)] >> 32, minlength=groups)
