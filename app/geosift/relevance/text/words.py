"""Models of a text's words, which pick up an event's own vocabulary."""

import re

import numpy as np

from geosift.relevance import logistic
from geosift_indexing.columns import Floats

type Weights = dict[str, float]
type Words = list[list[str]]  # for each text

BIAS = "="
_WORD = re.compile(r"[^\W\d_]{2,}")


def words_in(text: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(text)))


def weigh(words: Words, weights: Weights) -> Floats:
    """Log odds."""
    if not weights:
        return np.zeros(len(words))
    return np.array([sum([weights.get(word, 0) for word in each]) for each in words], float)


def fit_weights(words: Words, truth: Floats, ridge: float, start: Floats | float = 0) -> Weights:
    from scipy.sparse import csr_array  # slow to import, and only a fit needs it

    vocabulary: dict[str, int] = {}
    columns = [vocabulary.setdefault(word, len(vocabulary)) for each in words for word in each]
    ends, shape = np.cumsum([0, *map(len, words)]), (len(words), len(vocabulary))
    table = csr_array((np.ones(len(columns)), np.array(columns, int), ends), shape)
    weights = logistic.fit(table, truth, ridge=ridge, start=start)
    return dict(zip(vocabulary, weights.round(4).tolist(), strict=True))
