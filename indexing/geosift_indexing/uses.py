"""Which clues each post of a region uses, in four bytes a use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.clues import clues_of
from geosift_indexing.columns import Ints, Mask
from geosift_indexing.ragged import run_starts

_AT_ONCE = 2**22  # uses


@dataclass(frozen=True)
class Uses:
    keys: NDArray[np.uint64]  # the distinct clues' hashes, sorted
    clue: NDArray[np.int32]  # of each use, as a place in `keys`, in order of post
    sizes: NDArray[np.int32]  # how many uses each post has

    @classmethod
    def of(cls, terms: Sequence[str]) -> Self:
        clues = clues_of(terms)
        keys, clue = np.unique(clues.key, return_inverse=True)
        sizes = np.bincount(clues.post, minlength=len(terms))
        return cls(keys, clue.astype(np.int32), sizes.astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        keys = np.concatenate([part.keys for part in parts])
        keys.sort()
        keys = keys[run_starts(keys)]
        clue, end = np.empty(sum(len(part.clue) for part in parts), np.int32), 0
        for part in parts:
            start, end = end, end + len(part.clue)
            clue[start:end] = np.searchsorted(keys, part.keys).astype(np.int32)[part.clue]
        return cls(keys, clue, np.concatenate([part.sizes for part in parts]))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    def counts(self) -> Ints:
        """How many posts use each clue."""
        counts = np.zeros(len(self.keys), int)
        for start in range(0, len(self.clue), _AT_ONCE):  # bincount copies, at twice the size
            counts += np.bincount(self.clue[start : start + _AT_ONCE], minlength=len(counts))
        return counts

    def shared_with(self, rows: Ints, others: Ints) -> Self:
        """Of these ascending posts, with only the clues that some of the others use."""
        is_shared = self._used_by(rows) & self._used_by(others)
        kept = is_shared[self.clue] & self._by(rows)
        kept_before = np.cumulative_sum(kept, dtype=np.int32, include_initial=True)
        sizes = np.diff(kept_before[np.cumulative_sum(self.sizes, include_initial=True)])
        del kept_before
        places = np.cumsum(is_shared, dtype=np.int32) - 1
        return type(self)(self.keys[is_shared], places[self.clue[kept]], sizes[rows])

    def _used_by(self, rows: Ints) -> Mask:
        is_used = np.zeros(len(self.keys), bool)
        is_used[self.clue[self._by(rows)]] = True
        return is_used

    def _by(self, rows: Ints) -> Mask:
        """Which uses belong to these posts."""
        is_chosen = np.zeros(len(self.sizes), bool)
        is_chosen[rows] = True
        return is_chosen.repeat(self.sizes)
