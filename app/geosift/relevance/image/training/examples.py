"""Labelled pictures: reading them, and splitting them for training and testing."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, model_validator

from geosift.errors import InvalidInputError
from geosift.relevance.image.chances import LABELS, TAGS
from geosift.relevance.image.classifier import CORES
from geosift.relevance.image.problems import ADVICE, Problem
from geosift.relevance.image.thumbnails import thumbnail_of_file
from geosift.settings import Settings
from geosift.tweets.columns import Layout
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import files_at
from geosift.tweets.tables import YesOrNo, read_table
from geosift.tweets.tally import Tally
from geosift_indexing.columns import Columns, Floats, Texts

_LAYOUT = Layout(
    {
        "path": ("path", "file", "filename", "image"),
        "related": ("related", "relevant"),
        "flood": ("flood", "flooding"),
        "wind": ("wind", "windy"),
        "destruction": ("destruction", "damage"),
    },
    ("path",),
)
_TEST_SHARE, _FEWEST = 0.3, 4


class _Row(BaseModel):
    path: str
    related: YesOrNo | None = None
    flood: YesOrNo | None = None
    wind: YesOrNo | None = None
    destruction: YesOrNo | None = None

    @model_validator(mode="after")
    def _settle(self) -> Self:
        """As in the paper, a picture with any tag is related."""
        tags = [getattr(self, name) for name in TAGS]
        if self.related is False and any(tags):
            raise ValueError("the picture has a tag, yet is marked as not related")
        if self.related is None and tags != [None] * len(tags):
            self.related = any(tags)
        return self


@dataclass(frozen=True)
class Examples(Columns):
    thumbnail: Texts
    truth: Floats  # a column for each of LABELS: 1, 0, or NaN for unknown

    def split(self, seed: int) -> tuple[Self, Self]:
        """70% and 30% of each kind of label, so both parts have related pictures and others."""
        kinds, random = kinds_of(self.truth), np.random.default_rng(seed)
        is_test = np.zeros(len(self), bool)
        for kind in np.unique(kinds):
            rows = random.permutation(np.flatnonzero(kinds == kind))
            is_test[rows[: round(_TEST_SHARE * len(rows))]] = True
        if 1 not in self.truth[is_test, 0]:  # no two related pictures have the same tags
            is_test[np.argmax(self.truth[:, 0])] = True
        return self[~is_test], self[is_test]


def kinds_of(truth: Floats) -> NDArray[np.intp]:
    """A number for each picture, shared by those with the same labels."""
    return np.unique(np.nan_to_num(truth, nan=-1), axis=0, return_inverse=True)[1]


def read_examples(
    path: Path, encoding: str, settings: Settings, note: Callable[[str], None]
) -> Examples:
    tally = Tally()
    rows = read_table(
        files_at([str(path)], settings, encoding), _LAYOUT, _Row, Conventions(), tally
    )
    for text in tally.notes():
        note(text)
    rows = [row for row in rows if row.related is not None]
    files = [path.parent / row.path.strip().replace("\\", "/") for row in rows]
    pictures = list(CORES.map(lambda file: thumbnail_of_file(file, settings), files))
    for problem, count in Counter(p for p in pictures if isinstance(p, Problem)).items():
        note(f"{count:,} pictures are {ADVICE[problem]}, such as {files[pictures.index(problem)]}")

    # Keyed by content, so that no copy of a training picture is tested on.
    labels = {
        picture: [getattr(row, name) for name in LABELS]
        for picture, row in zip(pictures, rows, strict=True)
        if isinstance(picture, bytes)
    }
    truth = np.array(list(labels.values()), float).reshape(-1, len(LABELS))
    related, unrelated = (int((truth[:, 0] == value).sum()) for value in (1, 0))
    if min(related, unrelated) < _FEWEST:
        raise InvalidInputError(
            f"{path}: it has {related} related and {unrelated} unrelated pictures; training needs "
            f"at least {_FEWEST} of each"
        )
    _settle_tags(truth, note)
    return Examples(np.array(list(labels), object), truth)


def _settle_tags(truth: Floats, note: Callable[[str], None]) -> None:
    is_related = truth[:, 0] == 1
    for name, column in zip(TAGS, truth.T[1:], strict=True):
        column[~is_related] = np.nan
        if 1 in column and 0 not in column and np.isnan(column[is_related]).any():
            note(f"no related picture has 0 for {name}, so a blank counts as 0")
            column[is_related & np.isnan(column)] = 0
        if not (1 in column and 0 in column):
            note(f"{name} is not learnt: it needs related pictures with it and without it")
            column[:] = np.nan
