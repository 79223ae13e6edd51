"""Putting tweets in the order that a listing asks for."""

import numpy as np

from geosift.events.reading.snapshot import Snapshot
from geosift_indexing.columns import Floats, Ints


def sort_keys(snapshot: Snapshot, rows: Ints, sort: str) -> Floats:
    """They sort ascending, with nulls last."""
    key = getattr(snapshot, sort.lstrip("-"))[rows] * (-1 if sort[0] == "-" else 1)
    key[np.isnan(key)] = np.inf
    return key


def lowest(key: Floats, count: int) -> Ints:
    """The rows of the lowest keys, in order; of equals, the earliest."""
    if count >= len(key):
        return np.argsort(key, kind="stable")
    rows = np.flatnonzero(key <= np.partition(key, count)[count])
    return rows[np.argsort(key[rows], kind="stable")[:count]]
