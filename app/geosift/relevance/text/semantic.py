"""The text model `semantic`: a sentence encoder, and a model of words that it teaches.

The encoder compares a tweet with the hazard's sentences, but it is slow. The word model is fast,
and picks up the event's own vocabulary, such as the name of a town that was hit. It decides the
clear cases, and the two decide the rest together.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from geosift.relevance import logistic
from geosift.relevance.batch import Batch
from geosift.relevance.text import encoder
from geosift.relevance.text.hazards import EVERYDAY
from geosift.relevance.text.tagging import tags_of
from geosift.relevance.text.terms import mention, without
from geosift.trees import chance
from geosift.tweets.spelling import folded
from geosift_indexing.columns import Floats, Texts

type Weights = dict[str, float]

_WORD = re.compile(r"[^\W\d_]{2,}")
_BIAS = "="
_LEAST_TAUGHT, _MOST_TAUGHT = 300, 5_000
_ALWAYS_ASKED, _SHARE_ASKED = 6_000, 0.025  # how many of an event's tweets reach the encoder
_ROUNDS = 2
_MENTION_ODDS = 3
_SURE = 99.0


@dataclass(frozen=True)
class Semantic:
    encoder: str
    terms: tuple[str, ...]
    criteria: tuple[str, ...]
    lean: tuple[float, ...] = ()  # what marks taught, as a direction among embeddings
    words: Weights = field(default_factory=dict)
    doubt: float = _SURE  # the encoder is asked if the words' log odds are smaller than this
    marked_words: Weights = field(default_factory=dict)  # a last correction, from marks

    def fitted(self, batch: Batch) -> Self:
        marked = batch[np.flatnonzero(~np.isnan(batch.label))[-_MOST_TAUGHT:]]
        marks = marked.text.tolist()
        model = self._leaning(marks, marked.label)._taught(batch.text)
        if not marks:
            return model
        start = replace(model, lean=())._odds(marks)  # the lean has seen these answers
        corrections = _fit_words(model._words_of(marks), marked.label, ridge=4, start=start)
        return replace(model, marked_words=corrections)

    def score(self, batch: Batch) -> Floats:
        """100 times the chance of being related."""
        return 100 * chance(self._odds(batch.text.tolist()))

    def _odds(self, texts: list[str]) -> Floats:
        words, mentions = self._words_of(texts), mention(self.terms, texts)
        odds = _weigh(words, self.words)
        has_words = np.array([len(each) > 1 for each in words], bool)
        asked = ~mentions & has_words & ((np.abs(odds) < self.doubt) | (tags_of(texts) > 0))
        encoded = self._encoded([texts[row] for row in np.flatnonzero(asked)])
        odds[asked] = _together(encoded, odds[asked]) if self.words else encoded
        odds[~has_words] = -_SURE
        odds[mentions] = np.maximum(odds[mentions], _MENTION_ODDS)
        return odds + _weigh(words, self.marked_words)

    def _encoded(self, texts: Sequence[str]) -> Floats:
        """Log odds from the encoder alone: near the criteria, and far from everyday talk."""
        if not texts:
            return np.zeros(0)
        vectors = self._embed(texts)
        related = np.sort(vectors @ self._embed([*self.criteria, " ".join(self.terms)]).T, axis=1)
        everyday = (vectors @ self._embed(EVERYDAY).T).max(axis=1)
        odds = 23 * related[:, -3:].mean(axis=1) - 6 * everyday - 5.2
        return odds + vectors @ self.lean if self.lean else odds

    def _leaning(self, marks: list[str], labels: Floats) -> Self:
        rows = np.flatnonzero(~mention(self.terms, marks))
        if not rows.size:
            return self
        texts = [marks[row] for row in rows]
        lean = logistic.fit(self._embed(texts), labels[rows], ridge=0.2, start=self._encoded(texts))
        return replace(self, lean=tuple(lean.tolist()))

    def _taught(self, texts: Texts) -> Self:
        drawn = texts[np.random.default_rng(0).permutation(len(texts))[: 4 * _MOST_TAUGHT]].tolist()
        sample = list({encoder.readable(text): text for text in drawn}.values())[:_MOST_TAUGHT]
        if len(sample) < _LEAST_TAUGHT:
            return self
        words, plain = self._words_of(sample), np.flatnonzero(~mention(self.terms, sample))
        odds = np.full(len(sample), _SURE)
        odds[plain] = encoded = self._encoded([sample[row] for row in plain])
        for _ in range(_ROUNDS):
            weights = _fit_words(words, (odds > 0).astype(float), ridge=1.5)
            odds[plain] = _together(encoded, _weigh(words, weights)[plain])

        share, others = max(_ALWAYS_ASKED / len(texts), _SHARE_ASKED), drawn[-_MOST_TAUGHT:]
        sureness = np.abs(_weigh(self._words_of(others), weights))
        doubt = np.quantile(np.where(mention(self.terms, others), _SURE, sureness), min(share, 1))
        return replace(self, words=weights, doubt=float(doubt))

    def _embed(self, texts: Sequence[str]) -> Floats:
        return encoder.embed(self.encoder, list(map(encoder.readable, texts))).astype(float)

    def _words_of(self, texts: Sequence[str]) -> list[list[str]]:
        """Without the event's terms, so that the words around them get the credit."""
        plain = (without(self.terms, folded(encoder.readable(text))) for text in texts)
        return [[_BIAS, *dict.fromkeys(_WORD.findall(text))] for text in plain]


def _together(encoded: Floats, from_words: Floats) -> Floats:
    return 0.7 * encoded + 0.5 * from_words


def _weigh(words: list[list[str]], weights: Weights) -> Floats:
    if not weights:
        return np.zeros(len(words))
    return np.array([sum([weights.get(word, 0) for word in each]) for each in words], float)


def _fit_words(
    words: list[list[str]], truth: Floats, ridge: float, start: Floats | float = 0
) -> Weights:
    from scipy.sparse import csr_array  # slow to import, and only a fit needs it

    vocabulary: dict[str, int] = {}
    columns = [vocabulary.setdefault(word, len(vocabulary)) for each in words for word in each]
    table = csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, words)])))
    weights = logistic.fit(table, truth, ridge=ridge, start=start)
    return dict(zip(vocabulary, weights.round(4).tolist(), strict=True))
