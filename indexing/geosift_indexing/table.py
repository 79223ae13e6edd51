"""Rows found by a 64-bit hash."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest


def keys_of(terms: Iterable[bytes]) -> NDArray[np.uint64]:
    return np.fromiter(map(xxh3_64_intdigest, terms), np.uint64)


def mapped(path: Path) -> NDArray[Any]:
    """An array that stays on disk, and readable after its file has been deleted."""
    return np.asarray(np.load(path, mmap_mode="r"))


@dataclass(frozen=True)
class Table:
    keys: NDArray[np.uint64]  # sorted
    rows: NDArray[Any]  # one for each key, then one for a key that is not here

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(mapped(folder / "keys.npy"), mapped(folder / "rows.npy"))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        np.save(folder / "keys.npy", self.keys)
        np.save(folder / "rows.npy", self.rows)

    def look_up(self, keys: NDArray[np.uint64]) -> NDArray[Any]:
        at = np.searchsorted(self.keys, keys)
        is_here = self.keys.take(at, mode="clip") == keys if len(self.keys) else False
        return self.rows.take(np.where(is_here, at, -1))
