"""Telling a stranger's tweet from elsewhere by its signs: a template, and unfamiliar words in it.

A region has no tweets from elsewhere to learn from, so we make some. The map is cut in two, and to
an index of either half the other half's tweets are outsiders.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from geosift.geolocation.learning.folds import evenly
from geosift.geolocation.learning.past import Past
from geosift.geolocation.ranked.evidence import gather
from geosift.geolocation.ranked.ranker import TREES, Ranker, answer_features
from geosift.trees import Trees
from geosift_indexing.clue_index import ClueIndex
from geosift_indexing.columns import Floats, Singles
from geosift_indexing.posts import Posts
from geosift_indexing.sphere import NEAR_KM, to_xyz

_INDEXED_SHARE = 0.8
_ASKED, _LEAST_ASKED = 2_500, 200  # of each kind


def fit(scratch: Path, past: Past, ranker: Ranker, credibility: Floats) -> Trees:
    """Trees for the log of how much likelier an answer's features are for an outsider."""
    tables: dict[bool, list[Singles]] = {False: [], True: []}
    for indexed, asked in _halves(past.posts):
        everyone = np.concatenate(list(asked.values()))
        index = ClueIndex(past.index_to_rehearse(scratch, indexed, everyone))
        for is_outsider, rows in asked.items():
            strangers = past.questions(rows).anonymous()
            strangers = replace(strangers, names_author=np.arange(len(strangers)) % 2 == 1)
            shortlist, _ = ranker.propose(gather(index, strangers, ranker.sources), credibility)
            tables[is_outsider].append(answer_features(shortlist, ranker.confidence(shortlist)))
    if not tables[True]:
        return Trees()
    label = np.concatenate([np.full(len(table), kind) for kind in tables for table in tables[kind]])
    return Trees.fit(
        np.concatenate([*tables[False], *tables[True]]),
        TREES | {"objective": "binary", "num_iterations": 50},
        label=label,
        weight=0.5 / np.where(label, label.mean(), 1 - label.mean()),
    )


def _halves(posts: Posts) -> Iterator[tuple[NDArray[np.intp], dict[bool, NDArray[np.intp]]]]:
    """The rows to index, and the newer rows to ask, by whether they are outsiders."""
    xyz = to_xyz(posts.lat, posts.lon)
    across = xyz[:, xyz.std(axis=0).argmax()]
    is_older = np.arange(len(posts)) < len(posts) * _INDEXED_SHARE
    for half in (across <= np.median(across), across > np.median(across)):
        indexed, newer = np.flatnonzero(half & is_older), np.flatnonzero(~is_older)
        if len(indexed) >= _LEAST_ASKED:
            tree = KDTree(xyz[indexed], balanced_tree=False)
            is_far = tree.query(xyz[newer], distance_upper_bound=2 * NEAR_KM)[0] > NEAR_KM
            asked = {False: newer[half[newer]], True: newer[is_far & ~half[newer]]}
            if min(map(len, asked.values())) >= _LEAST_ASKED:
                yield indexed, {k: rows[evenly(0, len(rows), _ASKED)] for k, rows in asked.items()}
