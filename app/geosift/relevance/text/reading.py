"""What the tagger makes of texts: it skims all, and studies those that may report something."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift.relevance.tags import CUES, HELP, NAMES
from geosift.relevance.text.dangers import dangers_in
from geosift.relevance.text.tagger.tagger import NEVER, Tagger
from geosift.relevance.text.tagger.tokens import readable
from geosift.relevance.text.templates import is_routine
from geosift_indexing.columns import Columns, Floats, Mask, Singles, Texts

# The quick network's log odds between which it is not trusted, and from which a call is studied.
_POSSIBLE, _CERTAIN, _POSSIBLE_CALL = -1.0, 1.5, -3.5
_CAREFUL_SHARE, _SURELY_A_DISASTER, _IF_IDLE = 0.7, 3.0, -4.0
_DANGER = (1.0, _SURELY_A_DISASTER)  # the least log odds of its tag, and of any disaster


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
        first, has_words = found.odds.copy(), np.array(list(map(_has_words, found.plain)), bool)
        is_possible = first[:, :-1] > _POSSIBLE
        is_idle = ~has_words  # it reports nothing, like an ad or a weather station's reading
        is_suspect = is_possible.any(axis=1) | (first[:, HELP] > _POSSIBLE_CALL)
        for row in np.flatnonzero(is_suspect & has_words).tolist():
            is_idle[row] = is_routine(texts[row])
        may_call = ((_odds_of_a_call(first, first, is_idle) > _POSSIBLE_CALL) | insist) & has_words
        is_doubtful = (is_possible & (first[:, :-1] < _CERTAIN)).any(axis=1) & ~is_idle
        rows = np.flatnonzero(may_call | is_doubtful)
        for row, study in zip(rows.tolist(), tagger.study(found.plain[rows].tolist()), strict=True):
            found.odds[row], found.cues[row], found.studies[row] = study.odds, study.cues, study
        calls = _odds_of_a_call(first, found.odds, is_idle)
        for row, text in enumerate(found.plain.tolist()):
            for column in map(NAMES.index, dangers_in(text)):
                found.odds[row, [column, -1]] = found.odds[row, [column, -1]].clip(min=_DANGER)
        found.odds[is_idle, :-1] = NEVER
        found.odds[:, HELP] = calls
        found.odds[~has_words] = NEVER
        return found


def _odds_of_a_call(quick: Floats, careful: Floats, is_idle: Mask) -> Floats:
    """Everyday talk and ads also plead and give addresses, so there a call must be plainer."""
    both = _CAREFUL_SHARE * careful + (1 - _CAREFUL_SHARE) * quick
    return both[:, HELP] + np.minimum(both[:, -1] - _SURELY_A_DISASTER, 0) + _IF_IDLE * is_idle


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
