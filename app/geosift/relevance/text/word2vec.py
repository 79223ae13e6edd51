"""The paper's text model (section 2.3.4): word vectors from each day's own tweets."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

import numpy as np

from geosift.relevance.batch import Batch
from geosift.relevance.text import cbow
from geosift.relevance.text.terms import mention
from geosift_indexing.analysis import analyse
from geosift_indexing.columns import DAY, Floats, Ints


class Formula(StrEnum):
    DP = "dp"
    CSTVS = "cstvs"
    MCS = "mcs"
    SCSSC = "scssc"


def likeness(formula: Formula, seed: Floats, words: Floats) -> float:
    """Of a tweet's word vectors to the seed's. The paper prints CSTVS as 1 minus this."""
    if formula is Formula.DP:
        return float(words.sum(axis=0) @ seed)
    if formula is Formula.CSTVS:
        return float(_cosines(words.sum(axis=0), seed))
    return float(_cosines(words, seed).sum() / len(words) ** (1 if formula is Formula.MCS else 0.5))


def sentences(texts: Sequence[str]) -> list[list[str]]:
    """Stems, without stop words and numbers."""
    return [[word for word in terms.split() if not word.isdigit()] for terms in analyse(texts)]


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    packed: bytes
    seeds: list[str]
    low: float = 0
    high: float = 1

    @classmethod
    def train(cls, corpus: list[list[str]], terms: Sequence[str], seed: int) -> Self | None:
        """None if the terms are too rare in the corpus to have vectors."""
        words = cbow.vocabulary(corpus)
        seeds = [word for term in sentences(terms) for word in term if word in words]
        if not seeds:
            return None
        return cls(words, cbow.train(corpus, words, seed).astype("<f2").tobytes(), seeds)

    def likenesses(self, formula: Formula, corpus: list[list[str]]) -> Floats:
        """NaN for a tweet with no known word."""
        rows, seed = self._rows, self._seed
        known = ([rows[word] for word in words if word in rows] for words in corpus)
        return np.array([likeness(formula, seed, self._table[k]) if k else np.nan for k in known])

    def nearest(self, count: int) -> list[str]:
        order = np.argsort(-(self._table @ self._seed), kind="stable")
        return [self.words[row] for row in order if self.words[row] not in self.seeds][:count]

    @functools.cached_property
    def _table(self) -> Floats:
        return np.frombuffer(self.packed, "<f2").reshape(-1, cbow.DIMENSIONS).astype("f4")

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @functools.cached_property
    def _seed(self) -> Floats:
        return self._table[[self._rows[word] for word in self.seeds]].mean(axis=0)


@dataclass(frozen=True)
class DailyWord2Vec:
    """A day with no model takes the nearest day's. With none at all, a term alone scores 100."""

    terms: tuple[str, ...]
    formula: Formula
    seed: int
    days: dict[int, Vectors] = field(default_factory=dict)

    def fitted(self, batch: Batch) -> Self:
        day_of = _days(batch)
        days = {
            day: vectors
            for day in np.unique(day_of).tolist()
            if (
                vectors := Vectors.train(
                    sentences(batch.text[day_of == day].tolist()), self.terms, self.seed
                )
            )
        }
        return replace(self, days=days).scaled_to(batch)

    def scaled_to(self, batch: Batch) -> Self:
        """With each day's range set by that day's tweets, under the current formula."""
        days, day_of = {}, _days(batch)
        for day, vectors in self.days.items():
            values = vectors.likenesses(self.formula, sentences(batch.text[day_of == day].tolist()))
            if (low := float(np.nanmin(values))) < (high := float(np.nanmax(values))):
                days[day] = replace(vectors, low=low, high=high)
        return replace(self, days=days)

    def score(self, batch: Batch) -> Floats:
        """Min-max scaled within each day, as in the paper."""
        if not self.days:
            return np.where(mention(self.terms, batch.text.tolist()), 100.0, 0)
        scores, day_of = np.zeros(len(batch)), _days(batch)
        for day in np.unique(day_of).tolist():
            vectors = self.days[min((abs(other - day), other) for other in self.days)[1]]
            values = vectors.likenesses(self.formula, sentences(batch.text[day_of == day].tolist()))
            scores[day_of == day] = (values - vectors.low) / (vectors.high - vectors.low)
        return 100 * np.nan_to_num(scores).clip(0, 1)


def _days(batch: Batch) -> Ints:
    return (np.nan_to_num(batch.created_at) // DAY).astype(int)


def _cosines(vectors: Floats, seed: Floats) -> Floats:
    return vectors @ seed / (np.linalg.norm(vectors, axis=-1) * np.linalg.norm(seed) + 1e-12)
