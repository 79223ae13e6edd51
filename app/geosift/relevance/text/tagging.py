"""From the tagger's readings and analysts' corrections to tags, their chances, and urgency."""

from dataclasses import dataclass, field, make_dataclass
from typing import Any, Self

import numpy as np
import orjson

from geosift.relevance.batch import Batch
from geosift.relevance.image import chances as pictures
from geosift.relevance.tags import CUES, HELP, NAMES, TAGS
from geosift.relevance.text.reading import Readings
from geosift.relevance.text.tagger.tagger import Study, Tagger
from geosift.relevance.text.tagger.tokens import readable
from geosift.relevance.text.words import Weights, fit_weights, weigh, words_in
from geosift.trees import chance
from geosift.tweets.spelling import folded
from geosift_indexing.columns import Columns, Floats, Texts

_CUTS, _BITS, _URGENCIES = np.array([(tag.cut, tag.bit, tag.urgency) for tag in TAGS]).T
_MOST_CORRECTIONS, _MOST_BYSTANDERS = 2_000, 3_000
_REPEATS = 8  # a correction counts as this many tweets
_PLAIN_CALL = 3.0  # log odds from which other tweets' corrections cannot hide a call for help
_CHANCES = [(tag.chance_field, Floats) for tag in TAGS]
_Chances: Any = make_dataclass("_Chances", _CHANCES, bases=(Columns,), frozen=True)


@dataclass(frozen=True)
class Tagged(_Chances):  # type: ignore[misc]
    """A column for each tag's chance, then these. All but `tags` are NaN if the text is unread."""

    tags: Floats  # their bits
    urgency: Floats
    study: Texts  # the careful network's, as JSON


@dataclass(frozen=True)
class Tagging:
    lessons: dict[str, Weights] = field(default_factory=dict)  # by tag: what corrections taught

    @classmethod
    def fit(cls, batch: Batch, tagger: Tagger) -> Self:
        """Other tweets stand by with the tags that they have, so that common words keep theirs."""
        has_any = np.array(list(map(bool, batch.corrections)), bool)
        if not has_any.any():
            return cls()
        corrected = batch[np.flatnonzero(has_any)[-_MOST_CORRECTIONS:]]
        said = _corrections(corrected)
        read = Readings.of(tagger, corrected.text.tolist(), insist=True)  # as their like will be
        others = np.random.default_rng(0).permutation(batch.text[~has_any])[:_MOST_BYSTANDERS]
        read = Readings.joined([read, Readings.skimmed(tagger, others.tolist())])
        words, lessons = [words_in(folded(text)) for text in read.plain], {}
        for column, name in enumerate(NAMES):
            taught = np.flatnonzero(~np.isnan(said[:, column])).repeat(_REPEATS)
            if taught.size:
                rows = np.r_[taught, len(corrected) : len(read)]
                start = read.odds[rows, column]
                truth = np.r_[said[taught, column], chance(start[len(taught) :])]
                known = {word for row in taught for word in words[row]}
                shared = [[word for word in words[row] if word in known] for row in rows]
                weights = fit_weights(shared, truth, 0.3, start)
                lessons[name] = {word: each for word, each in weights.items() if abs(each) > 0.01}
        return cls(lessons)

    def read(self, batch: Batch, tagger: Tagger) -> Readings:
        """With the lessons applied."""
        texts, shift = batch.text.tolist(), np.zeros((len(batch), len(TAGS)))
        words = [words_in(folded(readable(text))) for text in texts] if self.lessons else []
        for name, weights in self.lessons.items():
            shift[:, NAMES.index(name)] = weigh(words, weights)
        is_call = (_corrections(batch)[:, HELP] == 1) | (shift[:, HELP] > 2)
        found = Readings.of(tagger, texts, insist=is_call)
        shift[found.odds[:, HELP] > _PLAIN_CALL, HELP] = 0
        found.odds[:, :-1] += shift
        return found


def tagged(batch: Batch, read: Readings | None) -> Tagged:
    """A correction outranks the text and the pictures, which each can give a tag."""
    chances = chance(read.odds[:, :-1]) if read else np.full((len(batch), len(TAGS)), np.nan)
    for name in pictures.TAGS:
        column = NAMES.index(name)
        shown = getattr(batch, f"p_{name}")
        shown = np.where(shown < pictures.LIKELY, np.nan, shown)  # a picture's own cut is higher
        chances[:, column] = np.fmax(chances[:, column], shown)
    said = _corrections(batch)
    chances = np.where(np.isnan(said), chances, said).round(3)
    is_given = chances >= _CUTS
    urgency, studies = np.full(len(batch), np.nan), np.full(len(batch), None, object)
    if read:
        is_call = is_given[:, HELP]
        calm = 1 - (is_given * (1 + 2 * chances) / 3 * _URGENCIES).max(axis=1) / 100
        calm[is_call] = np.minimum(calm[is_call], 0.6)  # any call outranks any other report
        calm[is_call] *= (1 - (read.cues[is_call] > 0) * list(CUES.values())).prod(axis=1)
        urgency = (100 * (1 - calm)).round()
        studies[:] = [each and orjson.dumps(tuple(each)).decode() for each in read.studies]
    return Tagged(*chances.T, is_given @ _BITS, urgency, studies)


def study_in(stored: str) -> Study:
    return Study(*orjson.loads(stored))


def _corrections(batch: Batch) -> Floats:
    """A column for each tag: 1 or 0, or NaN where no analyst has said."""
    table = np.full((len(batch), len(TAGS)), np.nan)
    for row, given in enumerate(batch.corrections.tolist()):
        for name, holds in orjson.loads(given).items() if given else ():
            table[row, NAMES.index(name)] = holds
    return table
