"""Where each clue's uses gather."""

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.columns import Ints, Singles
from geosift_indexing.ragged import run_starts
from geosift_indexing.sphere import NEAR_KM
from geosift_indexing.uses import Uses

SPOTS = 2
# Spot i is the i-th place where the clue gathers: a post there, and the uses within 1 km of it.
STATISTICS = np.dtype(
    [
        ("number", "i4"),  # the clue's term in the index
        ("uses", "f4"),
        ("authors", "f4"),
        ("spot", "i4", SPOTS),
        ("spot_uses", "f4", SPOTS),
        ("spot_authors", "f4", SPOTS),
    ]
)
_USES_AT_ONCE, _MOST_PARTS = 1_000_000, 100
_LOW_BITS = 2**32 - 1  # two numbers share one integer, which sorts far faster than a pair


def concentration(stats: NDArray[np.void]) -> Singles:
    """The share of a clue's uses at its main spot, discounted when it has had few."""
    return stats["spot_uses"][..., 0] / (stats["uses"] + 1.0)


def blank_statistics(clues: int) -> NDArray[np.void]:
    """A row for each clue, and a last one that stands for a clue never seen."""
    table = np.zeros(clues + 1, STATISTICS)
    table["number"] = table["spot"] = -1
    return table


def tabulate(
    table: NDArray[np.void], counts: Ints, uses: Uses, sites: NDArray[np.void], cells: Ints
) -> None:
    """Fill in the rows of the clues whose `counts` of uses are given, and leave those with 0.

    It takes a part at a time, since the work needs many times a part's memory.
    """
    survey, ends = _Survey(sites, cells), np.cumsum(uses.sizes)
    wanted, uses_so_far = counts > 0, np.cumsum(counts)
    part_size = max(_USES_AT_ONCE, len(uses.clue) // _MOST_PARTS)
    part_of_clue = ((uses_so_far // part_size + 1) * wanted).astype(np.uint8)
    part_of_use = part_of_clue[uses.clue]
    for part in np.unique(part_of_clue[wanted]):
        chosen = np.flatnonzero(part_of_use == part)
        survey.fill(table, uses.clue[chosen], np.searchsorted(ends, chosen, "right"))


class _Survey:
    """The posts in order of cell, so that sorting a clue's uses brings each cell's together."""

    def __init__(self, sites: NDArray[np.void], cells: Ints) -> None:
        self._post = np.argsort(cells, kind="stable")
        self._rank = self._post.argsort()
        self._cell, self._author = cells[self._post], sites["author"][self._post] + 1
        self._xyz = sites["xyz"][self._post]

    def fill(self, table: NDArray[np.void], clue: NDArray[np.int32], post: Ints) -> None:
        """From every use of some clues."""
        ordered = np.sort(clue.astype(int) << 32 | self._rank[post])
        is_first, rank = run_starts(ordered >> 32), ordered & _LOW_BITS
        clues, group = ordered[is_first] >> 32, np.cumsum(is_first) - 1
        rows = blank_statistics(len(clues))[:-1]
        rows["number"] = table["number"][clues]
        rows["uses"], rows["authors"] = self._count(group, rank, len(rows))
        for spot in range(SPOTS):
            groups, busiest = self._busiest(group, rank)
            rows["spot"][groups, spot] = busiest
            centre = self._rank[rows["spot"][:, spot]][group]
            apart = self._xyz.take(rank, axis=0) - self._xyz.take(centre, axis=0)
            near = np.einsum("ij,ij->i", apart, apart) <= NEAR_KM**2
            counts = self._count(group[near], rank[near], len(rows))
            rows["spot_uses"][:, spot], rows["spot_authors"][:, spot] = counts
            group, rank = group[~near], rank[~near]
        table[clues] = rows

    def _busiest(self, group: Ints, rank: Ints) -> tuple[Ints, Ints]:
        """The groups, and the latest post of each in the cell where it has most."""
        starts = np.flatnonzero(run_starts(group, self._cell[rank]))
        sizes = np.diff(starts, append=len(group))
        merit = sizes << 32 | self._post[rank[starts + sizes - 1]]
        firsts = np.flatnonzero(run_starts(group[starts]))
        return group[starts[firsts]], np.maximum.reduceat(merit, firsts) & _LOW_BITS

    def _count(self, group: Ints, rank: Ints, groups: int) -> tuple[Ints, Ints]:
        """Each group's posts, and its distinct authors."""
        pairs = np.sort(group << 32 | self._author[rank])
        authors = np.bincount(pairs[run_starts(pairs)] >> 32, minlength=groups)
        return np.bincount(group, minlength=groups), authors
