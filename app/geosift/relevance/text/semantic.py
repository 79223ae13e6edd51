"""The text model `semantic`: what a tweet means, and a model of words that this teaches.

The word model picks up the event's own vocabulary, such as the name of a town that was hit.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from geosift.places.words import rarity
from geosift.relevance import logistic
from geosift.relevance.batch import Batch
from geosift.relevance.text.hazards import ANY_DISASTER, EVERYDAY
from geosift.relevance.text.reading import Readings
from geosift.relevance.text.tagger.tagger import NEVER, Tagger
from geosift.relevance.text.terms import mention, without
from geosift.relevance.text.words import BIAS, Weights, Words, fit_weights, weigh, words_in
from geosift.trees import chance
from geosift.tweets.spelling import folded
from geosift_indexing.columns import Floats, Mask, Texts

_LEAST_TAUGHT, _MOST_TAUGHT, _MOST_MARKS = 300, 12_000, 5_000
_ROUNDS = 2
_MENTION_ODDS = 3
_MOST_PRIOR = 1.5
_NAMELIKE = 3.6  # as a rarity
# A word comes to mean the disaster if it is in this share of the tweets that have no term, and
# nearly all of those are related, unlike the rest.
_COMMON, _NEARLY_ALL, _CONTRAST, _BYWORD_ODDS = 0.03, 0.8, 0.2, 0.5
# Of being near the criteria, near everyday talk and about any disaster; then a bias.
_FOR_A_HAZARD, _FOR_OWN_CRITERIA = (12, -3, 0.5, -4.2), (23, -6, 0, -5.2)


@dataclass(frozen=True)
class Semantic:
    terms: tuple[str, ...]
    criteria: tuple[str, ...]
    direction: tuple[float, ...] = ()  # what marks taught, among meanings
    prior: float = 0  # log odds, from the share of the event's tweets that seem related
    words: Weights = field(default_factory=dict)
    bywords: tuple[str, ...] = ()
    marked_words: Weights = field(default_factory=dict)  # a last correction, from marks

    def fitted(self, batch: Batch, tagger: Tagger) -> Self:
        marked = batch[np.flatnonzero(~np.isnan(batch.label))[-_MOST_MARKS:]]
        if not len(marked):
            return self._taught(batch.text, tagger)
        marks = marked.text.tolist()
        read, rows = Readings.skimmed(tagger, marks), ~mention(self.terms, marks)
        start = self._meant(read[rows], tagger)
        direction = logistic.fit(read.meaning[rows], marked.label[rows], ridge=0.2, start=start)
        model = replace(self, direction=tuple(direction.tolist()))._taught(batch.text, tagger)
        start = replace(model, direction=())._odds(marks, read, tagger)  # it has seen these answers
        corrections = fit_weights(model._words_of(read), marked.label, ridge=4, start=start)
        return replace(model, marked_words=corrections)

    def score(self, batch: Batch, read: Readings, tagger: Tagger) -> Floats:
        """100 times the chance of being related."""
        return 100 * chance(self._odds(batch.text.tolist(), read, tagger))

    def _odds(self, texts: Sequence[str], read: Readings, tagger: Tagger) -> Floats:
        words, odds = self._words_of(read), self._meant(read, tagger)
        odds = _together(odds, weigh(words, self.words)) if self.words else odds
        bywords = set(self.bywords)
        has_byword = [not bywords.isdisjoint(each) for each in words]
        odds[has_byword] = np.maximum(odds[has_byword], _BYWORD_ODDS)
        odds[[len(each) == 1 for each in words]] = NEVER
        mentions = mention(self.terms, texts)
        odds[mentions] = np.maximum(odds[mentions], _MENTION_ODDS)
        return odds + weigh(words, self.marked_words)

    def _meant(self, read: Readings, tagger: Tagger) -> Floats:
        """Log odds from the meaning alone."""
        sentences = [*self.criteria, " ".join(self.terms), *EVERYDAY]
        meaning = read.meaning.astype(float)
        likeness = meaning @ Readings.skimmed(tagger, sentences).meaning.T
        related = np.sort(likeness[:, : -len(EVERYDAY)], axis=1)[:, -3:].mean(axis=1)
        everyday = likeness[:, -len(EVERYDAY) :].max(axis=1)
        *weights, bias = _FOR_A_HAZARD if ANY_DISASTER[0] in self.criteria else _FOR_OWN_CRITERIA
        odds = np.column_stack([related, everyday, read.odds[:, -1]]) @ weights + bias + self.prior
        return odds + meaning @ self.direction if self.direction else odds

    def _taught(self, texts: Texts, tagger: Tagger) -> Self:
        drawn = list(dict.fromkeys(np.random.default_rng(0).permutation(texts)[:_MOST_TAUGHT]))
        read = Readings.skimmed(tagger, drawn)
        rows = np.sort(np.unique(read.plain, return_index=True)[1])
        if len(rows) < _LEAST_TAUGHT:
            return self
        read, mentions = read[rows], mention(self.terms, [drawn[row] for row in rows])
        words, meant = self._words_of(read), self._meant(read, tagger)
        share = np.append(chance(meant[~mentions]), 0.5).mean()
        prior = np.clip(np.log(share / (1 - share)), -_MOST_PRIOR, _MOST_PRIOR)
        odds = meant = meant + prior
        for _ in range(_ROUNDS):
            weights = fit_weights(words, (mentions | (odds > 0)).astype(float), ridge=1.5)
            odds = _together(meant, weigh(words, weights))
        bywords = _bywords(list(itertools.compress(words, ~mentions)), odds[~mentions] > 0)
        return replace(self, prior=float(prior), words=weights, bywords=bywords)

    def _words_of(self, read: Readings) -> Words:
        """Without the event's terms, so that the words around them get the credit."""
        return [[BIAS, *words_in(without(self.terms, folded(text)))] for text in read.plain]


def _bywords(words: Words, is_related: Mask) -> tuple[str, ...]:
    uses = Counter(word for each in words for word in each)
    related = Counter(word for each in itertools.compress(words, is_related) for word in each)
    total, least = int(is_related.sum()), _COMMON * max(len(words), _LEAST_TAUGHT)

    def is_telling(word: str) -> bool:
        share = related[word] / uses[word]
        of_others = (total - related[word]) / (len(words) - uses[word])
        return share >= max(_NEARLY_ALL, of_others + _CONTRAST) and rarity(word) > _NAMELIKE

    common = (word for word, count in uses.items() if least <= count < len(words))
    return tuple(sorted(filter(is_telling, common)))


def _together(meant: Floats, from_words: Floats) -> Floats:
    return 0.7 * meant + 0.5 * from_words
