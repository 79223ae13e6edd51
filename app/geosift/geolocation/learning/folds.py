"""Rehearsals for training: tweets asked of an index that holds only older ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from geosift.geolocation.learning.past import Past
from geosift.geolocation.ranked.evidence import Evidence, gather
from geosift.geolocation.ranked.questions import Questions
from geosift.geolocation.ranked.sources import SOURCES
from geosift_indexing import boxes
from geosift_indexing.backend import Backend
from geosift_indexing.clue_index import ClueIndex
from geosift_indexing.columns import Floats, Ints
from geosift_indexing.posts import NOBODY, Posts
from geosift_indexing.sphere import to_xyz

_TENTHS = 8  # of the timeline, newest first; the oldest two only ever serve as the index
_PER_FOLD, _ENOUGH = 5_000, 20_000
_BATCH = 500
_CROWD = 5  # tweets by one author
_STRANGERS, _UNTIMED, _BOXED = 0.08, 0.15, 0.1
_BOX_KM = np.geomspace(0.1, 60)


@dataclass(frozen=True)
class Fold:
    index: Backend
    questions: Questions
    truth: Floats  # as xyz
    # At least 1, and more for an author with many tweets in the fold. Those repeat one lesson.
    crowding: Floats

    def batches(self) -> Iterator[tuple[Evidence, Floats]]:
        index = ClueIndex(self.index)  # only for now: what is read of it stays in memory
        for start in range(0, len(self.truth), _BATCH):
            rows = slice(start, start + _BATCH)
            yield gather(index, self.questions[rows], SOURCES), self.truth[rows]

    def sample(self, count: int) -> Fold:
        rows = evenly(0, len(self.truth), count)
        return Fold(self.index, self.questions[rows], self.truth[rows], self.crowding[rows])


def newest_fold(scratch: Path, past: Past) -> Fold:
    """The newest tenth as it was posted, then again without authors."""
    start = _edge(len(past.posts), 1)
    asked = evenly(start, len(past.posts), _PER_FOLD)
    index = past.index_to_rehearse(scratch, np.arange(start), asked)
    return _fold(index, past.posts[asked], past.questions(asked))


def older_folds(scratch: Path, past: Past) -> list[Fold]:
    """The tenths before it, oldest first. Some tweets lose their time or gain a place box.

    Some authors are kept out of each index, since a collection of timelines has no strangers.
    """
    posts, random = past.posts, np.random.default_rng(0)
    folds: list[Fold] = []
    for tenth in range(2, _TENTHS + 1):
        if tenth > 2 and (tenth - 1) * min(len(posts) // 10, _PER_FOLD) >= _ENOUGH:
            break
        start, end = _edge(len(posts), tenth), _edge(len(posts), tenth - 1)
        is_stranger = np.append(random.random(posts.author.max() + 1) < _STRANGERS, False)
        kept = np.flatnonzero(~is_stranger[posts.author[:start]])
        if len(kept) < start / 2:  # a few accounts wrote nearly everything
            kept = np.arange(start)
        asked = evenly(start, end, _PER_FOLD)
        index = past.index_to_rehearse(scratch, kept, asked)
        folds.insert(0, _fold(index, posts[asked], _varied(past, asked, random)))
    return folds


def _fold(index: Backend, asked: Posts, questions: Questions) -> Fold:
    twice = Posts.joined([asked, asked])
    tweets = np.bincount(asked.author - NOBODY)[twice.author - NOBODY]
    crowding = np.where(twice.author == NOBODY, 1, np.maximum(tweets / _CROWD, 1))
    both = Questions.joined([questions, questions.anonymous()])
    return Fold(index, both, to_xyz(twice.lat, twice.lon), crowding)


def _varied(past: Past, rows: Ints, random: np.random.Generator) -> Questions:
    """Lots are drawn for every post, so that none depends on which others are asked."""
    count, posts, questions = len(past.posts), past.posts[rows], past.questions(rows)
    side = random.choice(_BOX_KM, (count, 1))[rows]
    west_and_south = random.random((count, 2))[rows]
    box = boxes.around(posts.lat, posts.lon, side * np.hstack([west_and_south, 1 - west_and_south]))
    return replace(
        questions,
        time=np.where(random.random(count)[rows] < _UNTIMED, np.nan, questions.time),
        box=np.where(random.random((count, 1))[rows] < _BOXED, box, np.nan),
    )


def _edge(count: int, tenths_back: int) -> int:
    return count - count * tenths_back // 10


def evenly(start: int, end: int, most: int) -> NDArray[np.intp]:
    return np.linspace(start, end, min(end - start, most), endpoint=False).astype(int)
