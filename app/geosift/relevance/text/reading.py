"""What the tagger makes of texts: it skims all, and studies those that may report something."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift.relevance.tags import CUES, HELP, TAGS
from geosift.relevance.text.tagger.tagger import NEVER, Tagger
from geosift.relevance.text.tagger.tokens import readable
from geosift.relevance.text.templates import is_routine
from geosift_indexing.columns import Columns, Floats, Mask, Singles, Texts

# The quick network's log odds between which it is not trusted. A call for help is always studied.
_POSSIBLE, _CERTAIN, _POSSIBLE_CALL = -1.5, 2.0, -3.5


@dataclass(frozen=True)
class Readings(Columns):
    plain: Texts  # the texts, as they were read
    odds: Floats  # log odds: a column for each tag, then one for being about any disaster
    meaning: Singles  # unit vectors
    cues: Floats  # log odds, a column for each
    studies: Texts  # a `Study`, or None

    @classmethod
    def skimmed(cls, tagger: Tagger, texts: Sequence[str]) -> Self:
        numbers: dict[str, int] = {}
        plain = list(map(readable, texts))
        rows = np.array([numbers.setdefault(text, len(numbers)) for text in plain], int)
        odds, meaning = tagger.skim(list(numbers))
        cues, studies = np.full((len(rows), len(CUES)), NEVER), np.full(len(rows), None, object)
        return cls(np.array(plain, object), odds[rows], meaning[rows], cues, studies)

    @classmethod
    def of(cls, tagger: Tagger, texts: Sequence[str], insist: Mask | bool = False) -> Self:
        """`insist` marks texts to study in any case."""
        found = cls.skimmed(tagger, texts)
        tags, has_words = found.odds[:, :-1], np.array(list(map(_has_words, found.plain)), bool)
        may_call = ((tags[:, HELP] > _POSSIBLE_CALL) | insist) & has_words
        is_idle = ~has_words  # it reports nothing, like an ad or a weather station's reading
        for row in np.flatnonzero((tags > _POSSIBLE).any(axis=1) & has_words).tolist():
            is_idle[row] = is_routine(texts[row])
        is_doubtful = ((tags > _POSSIBLE) & (tags < _CERTAIN)).any(axis=1) & ~is_idle
        rows = np.flatnonzero(may_call | is_doubtful)
        for row, study in zip(rows, tagger.study(found.plain[rows].tolist()), strict=True):
            found.odds[row], found.cues[row], found.studies[row] = study.odds, study.cues, study
        tags[np.ix_(is_idle, np.arange(len(TAGS)) != HELP)] = NEVER
        found.odds[~has_words] = NEVER
        return found


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
