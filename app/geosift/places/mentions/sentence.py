"""A text's words, with the questions that finding places asks of them."""

import functools

from geosift.places.atlas.atlas import Atlas
from geosift.places.vocabulary import ARTICLES, CUES, STRONG_CUES
from geosift.places.words import BREAK, Word, spans_in, words_in

_PADDING = [Word(BREAK)] * 6  # so that looking a little past either end is safe
_LEADING = STRONG_CUES | CUES | ARTICLES
_SHOUTING = 0.8  # the share of capitals from which they tell nothing


class Sentence:
    def __init__(self, text: str, atlas: Atlas | None) -> None:
        self.text, self._split_tag = text, atlas.split_tag if atlas else None
        self.words = words_in(text, self._split_tag) + _PADDING
        self.keys = [word.key for word in self.words]

    @functools.cached_property
    def has_case(self) -> bool:
        plain = [word.is_capital for word in self.words if word.spelt and not word.is_tag]
        return len(plain) < 4 or sum(plain) < _SHOUTING * len(plain)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where these words are in the text."""
        return self._spans[start][0], self._spans[end - 1][1]

    def is_proper(self, at: int) -> bool:
        word = self.words[at]
        return word.is_capital and word.is_namelike

    def continues_name(self, at: int) -> bool:
        """A hashtag is a name of its own."""
        before, word = self.words[at - 1 : at + 1]
        return self.is_proper(at) and (word.is_attached or not (before.is_tag or word.is_tag))

    def cue_before(self, at: int) -> float:
        """1 after "at" and the like, a half after "in" or "by", else 0."""
        at -= 1
        while self.keys[at] in ARTICLES and self.keys[at - 1] in _LEADING:
            at -= 1
        return 1 if self.keys[at] in STRONG_CUES else 0.5 * (self.keys[at] in CUES)

    def goes_on(self, start: int, end: int) -> bool:
        """Whether these words seem to be only a part of a longer name."""
        first, last = self.words[start], self.words[end - 1]
        before, after = self.words[start - 1], self.words[end]
        if (first.is_tag and first.is_attached) or (last.is_tag and after.is_attached):
            return bool((first.is_attached and before.spelt) or (after.is_attached and after.spelt))
        is_second = self.keys[start - 2] != BREAK  # a sentence's first word has a capital anyway
        return (
            (self.is_proper(end) and not after.is_tag and last.is_capital)
            or (self.is_proper(start - 1) and is_second and not first.is_tag and not before.is_tag)
        ) and self.has_case

    @functools.cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return spans_in(self.text, self._split_tag)
