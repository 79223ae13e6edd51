"""Clues to a place: a text's terms, and its pairs of neighbouring terms."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from geosift_indexing.columns import Columns, Mask
from geosift_indexing.ragged import run_starts
from geosift_indexing.table import keys_of

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Clues(Columns):
    """The distinct clues of each post, as hashes, in order of post."""

    post: NDArray[np.int32]
    key: NDArray[np.uint64]
    is_pair: Mask


def clues_of(terms: Iterable[str]) -> Clues:
    """Of one batch of posts."""
    split = [text.encode().split() for text in terms]
    words = keys_of(itertools.chain.from_iterable(split))
    post = np.repeat(np.arange(len(split), dtype=np.int32), list(map(len, split)))
    follows = post[1:] == post[:-1]
    pairs = (words[:-1] * _ODD_MULTIPLIER + words[1:])[follows]
    post, key = np.concatenate([post, post[1:][follows]]), np.concatenate([words, pairs])
    order = np.argsort(post.astype(np.uint64) << np.uint64(40) | key >> np.uint64(24))
    order = order[run_starts(post[order], key[order])]
    return Clues(post[order], key[order], order >= len(words))
