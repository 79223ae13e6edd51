"""Clues to a place: a post's terms and its pairs of neighbouring terms, and where each is used."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.columns import Columns, Floats, Ints, Mask
from geosift_indexing.ragged import run_starts
from geosift_indexing.sphere import NEAR_KM
from geosift_indexing.table import Table, keys_of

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
_AT_ONCE = 20_000  # posts
_USES_AT_ONCE = 500_000
_SIEVE_BITS = 24
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Clues(Columns):
    """The distinct clues of each post, as hashes, in order of post."""

    post: NDArray[np.int32]
    key: NDArray[np.uint64]
    is_pair: Mask

    def of_posts(self, rows: Ints, wanted: NDArray[np.uint64]) -> Clues:
        """Of these ascending rows, numbered anew: the clues that are wanted, and a few others."""
        sieve = np.zeros(2**_SIEVE_BITS, bool)
        sieve[wanted >> (64 - _SIEVE_BITS)] = True
        last = max(int(self.post.max(initial=0)), int(rows.max(initial=0)))
        numbers = np.full(last + 1, -1, np.int32)
        numbers[rows] = np.arange(len(rows))
        kept = self[sieve[self.key >> (64 - _SIEVE_BITS)] & (numbers >= 0)[self.post]]
        return replace(kept, post=numbers[kept.post])


def clues_of(terms: Sequence[str]) -> Clues:
    starts = range(0, max(len(terms), 1), _AT_ONCE)
    return Clues.joined([_of_some(terms[at : at + _AT_ONCE], at) for at in starts])


def _of_some(terms: Sequence[str], first: int) -> Clues:
    split = [text.encode().split() for text in terms]
    words = keys_of(itertools.chain.from_iterable(split))
    post = np.repeat(np.arange(first, first + len(split), dtype=np.int32), list(map(len, split)))
    follows = post[1:] == post[:-1]
    pairs = (words[:-1] * _ODD_MULTIPLIER + words[1:])[follows]
    post, key = np.concatenate([post, post[1:][follows]]), np.concatenate([words, pairs])
    order = np.argsort(post.astype(np.uint64) << np.uint64(40) | key >> np.uint64(24))
    order = order[run_starts(post[order], key[order])]
    return Clues(post[order], key[order], order >= len(words))


def tabulate(clues: Clues, sites: NDArray[np.void], cells: Ints) -> tuple[Table, NDArray[np.int32]]:
    """The STATISTICS of each distinct clue, and the number of the clue at each use.

    It takes one range of hashes at a time, since the work needs many times a range's memory.
    """
    part_bits = min((len(clues) // _USES_AT_ONCE).bit_length(), 8)
    part = (clues.key >> 56).astype(np.uint8) >> (8 - part_bits)
    cells, numbers = np.unique(cells, return_inverse=True)[1], np.empty(len(clues), np.int32)
    xyz, authors = np.ascontiguousarray(sites["xyz"]), sites["author"].astype(int)
    keys, tables = list[NDArray[np.uint64]](), []
    for uses in (np.flatnonzero(part == each) for each in range(2**part_bits)):
        distinct, clue = np.unique(clues.key[uses], return_inverse=True)
        numbers[uses] = clue + sum(map(len, keys))
        keys.append(distinct)
        tables.append(_statistics(clue, clues.post[uses].astype(int), xyz, authors, cells))
    table = np.zeros(sum(map(len, keys)) + 1, STATISTICS)  # the last stands for a clue never seen
    end = len(table) - 1
    while tables:  # each part goes as it is copied
        end -= len(last := tables.pop())
        table[end : end + len(last)] = last
    table["number"] = np.arange(len(table), dtype=np.int32)
    table["number"][-1] = table["spot"][-1] = -1
    return Table(np.concatenate(keys), table), numbers


def _statistics(
    clue: Ints, post: Ints, xyz: Floats, authors: Ints, cells: Ints
) -> NDArray[np.void]:
    """From every use of a clue by a post. Clues and cells are numbered from 0."""
    table = np.zeros(clue.max(initial=-1) + 1, STATISTICS)
    table["spot"], cell = -1, cells[post]
    order = np.argsort(clue * len(xyz) + cell, kind="stable")
    clue, post, cell = clue[order], post[order], cell[order]
    table["uses"] = np.bincount(clue, minlength=len(table))
    table["authors"] = _distinct(clue, authors[post], len(table))
    for spot in range(SPOTS):
        starts = np.flatnonzero(run_starts(clue, cell))
        sizes = np.diff(starts, append=len(clue))
        latest = starts + sizes - 1
        busiest_last = latest[np.argsort(sizes * len(xyz) + post[latest])]
        table["spot"][clue[busiest_last], spot] = post[busiest_last]
        apart = xyz[post] - xyz[table["spot"][clue, spot]]
        near = np.einsum("ij,ij->i", apart, apart) <= NEAR_KM**2
        table["spot_uses"][:, spot] = np.bincount(clue[near], minlength=len(table))
        table["spot_authors"][:, spot] = _distinct(clue[near], authors[post[near]], len(table))
        clue, post, cell = clue[~near], post[~near], cell[~near]
    return table


def _distinct(group: Ints, member: Ints, groups: int) -> Ints:
    pairs = np.sort(group << 32 | (member + 1))
    return np.bincount(pairs[run_starts(pairs)] >> 32, minlength=groups)
