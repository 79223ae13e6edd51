"""Training word2vec's continuous bag of words, with the paper's settings.

A word's two neighbours learn to tell it from one word drawn at random (Mikolov and others 2013).
"""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from geosift_indexing.columns import Floats, Ints

DIMENSIONS = 150
_LEAST_USES, _EPOCHS = 5, 25
# The paper leaves these at word2vec's own defaults.
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001
_FREQUENT, _NOISE_POWER = 0.001, 0.75
_WORDS_A_STEP = 512  # their updates are added together, so many more would overshoot


def vocabulary(corpus: Sequence[Sequence[str]]) -> list[str]:
    """The words that get a vector, commonest first."""
    uses = Counter(itertools.chain.from_iterable(corpus))
    return [word for word, count in uses.most_common() if count >= _LEAST_USES]


def train(corpus: Sequence[Sequence[str]], words: Sequence[str], seed: int) -> Floats:
    """A row for each of the words."""
    random, rows = np.random.default_rng(seed), {word: row for row, word in enumerate(words)}
    uses = [(rows[w], number) for number, text in enumerate(corpus) for w in text if w in rows]
    word, sentence = np.array(uses).T
    share = np.bincount(word) / len(word)
    chance_kept = (np.sqrt(_FREQUENT / share) + _FREQUENT / share)[word]
    noise = share**_NOISE_POWER / (share**_NOISE_POWER).sum()

    vectors = random.uniform(-1, 1, (len(words), DIMENSIONS)).astype("f4") / DIMENSIONS
    outputs = np.zeros_like(vectors)
    for first, last in itertools.pairwise(np.linspace(_FIRST_RATE, _LAST_RATE, _EPOCHS + 1)):
        kept = random.random(len(word)) < chance_kept
        centre, neighbours = _examples(word[kept], sentence[kept])
        choices = np.column_stack([centre, random.choice(len(words), len(centre), p=noise)])
        steps = np.array_split(random.permutation(len(centre)), len(centre) // _WORDS_A_STEP + 1)
        for rate, some in zip(np.linspace(first, last, len(steps)).tolist(), steps, strict=True):
            _step(vectors, outputs, neighbours[some], choices[some], rate)
    return vectors


def _examples(word: Ints, sentence: Ints) -> tuple[Ints, Ints]:
    """Each word that has a neighbour, and the two. At a sentence's edge, one stands for both."""
    goes_on = sentence[1:] == sentence[:-1]
    at = np.flatnonzero(np.r_[False, goes_on] | np.r_[goes_on, False])
    before = np.where(np.r_[False, goes_on][at], at - 1, at + 1)
    after = np.where(np.r_[goes_on, False][at], at + 1, at - 1)
    return word[at], word[np.column_stack([before, after])]


def _step(vectors: Floats, outputs: Floats, neighbours: Ints, choices: Ints, rate: float) -> None:
    """One step of logistic regression. The first choice is the true word, the second is noise."""
    context, candidates = vectors.take(neighbours[:, 0], axis=0), outputs.take(choices, axis=0)
    context += vectors.take(neighbours[:, 1], axis=0)
    errors = rate * (np.array([1, 0], "f4") - expit(np.vecdot(candidates, context[:, None]) / 2))
    errors[choices[:, 0] == choices[:, 1], 1] = 0
    once_each = np.ones_like(errors)
    once_each[neighbours[:, 0] == neighbours[:, 1], 1] = 0
    _add(vectors, neighbours, once_each, np.vecmat(errors, candidates))
    _add(outputs, choices, errors / 2, context)


def _add(table: Floats, pairs: Ints, weights: Floats, changes: Floats) -> None:
    """Add each change, weighted, to its pair of rows. np.add.at takes many times as long."""
    rows, which = np.unique(pairs.ravel(), return_inverse=True)
    starts = np.arange(0, pairs.size + 1, 2)
    table[rows] += (
        sparse.csc_array((weights.ravel(), which, starts), (len(rows), len(pairs))) @ changes
    )
