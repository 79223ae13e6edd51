"""Running the networks. No text's result depends on the others in its batch."""

import functools
import itertools
import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from xxhash import xxh3_64_hexdigest

from geosift.relevance.runtime import open_session
from geosift.relevance.tags import CUES, TAGS
from geosift.relevance.text.tagger import files
from geosift.relevance.text.tagger.tokens import WINDOW, Tokenizer, framed
from geosift_indexing.columns import Floats, Singles

NEVER = -20.0  # as log odds
_CORES = ThreadPoolExecutor(os.cpu_count(), "tagger")
_AT_ONCE = 64
_OVERLAP = 20  # tokens that two windows of a long text share, so that no sentence is cut in both
_REMEMBERED = 30_000  # texts; retweets and refits ask again


class Study(NamedTuple):
    """Events store it as JSON, so that a refit need not repeat it."""

    key: str  # a digest of the text and the weights
    odds: list[float]
    cues: list[float]  # the highest log odds of each cue
    urgent_words: list[str]


class Tagger:
    """Texts must be `readable`. Odds have a column for each tag, then one for any disaster."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._tokenizer = folder, Tokenizer(folder)
        self._vectors = np.load(folder / "vectors.npy", mmap_mode="r").view(np.ndarray)
        self._quick = open_session(folder / "quick.onnx")
        self._known: LRUCache[str, Study] = LRUCache(_REMEMBERED)
        self._lock = threading.Lock()

    def skim(self, texts: Sequence[str]) -> tuple[Floats, Singles]:
        """The quick network's log odds, and a unit vector for the meaning of each text's start."""
        by_length = defaultdict(list)  # so that none needs padding
        for row, tokens in enumerate(self._tokenizer(texts)):
            for start in _starts(tokens):
                window = framed(tokens[start : start + WINDOW])
                by_length[len(window)].append((row, start, window))
        batches = [
            list(zip(*some, strict=True))
            for same in by_length.values()
            for some in itertools.batched(same, _AT_ONCE)
        ]
        odds = np.full((len(texts), len(TAGS) + 1), -np.inf)
        meaning = np.zeros((len(texts), self._vectors.shape[1]), "f4")
        results = _CORES.map(lambda batch: self._run(self._quick, batch[2]), batches)
        for (rows, starts, _), (some_odds, vectors) in zip(batches, results, strict=True):
            np.maximum.at(odds, np.array(rows), some_odds)
            is_first = np.equal(starts, 0)
            meaning[np.array(rows)[is_first]] = vectors[is_first]
        return odds, meaning

    def study(self, texts: Sequence[str]) -> list[Study]:
        """By the careful network."""
        with self._lock:
            found = {text: self._known.get(self._key(text)) for text in texts}
        new = [text for text, study in found.items() if not study]
        studies = dict(zip(new, _CORES.map(self._study, new), strict=True))
        self.remember(studies.values())
        return [found[text] or studies[text] for text in texts]

    def remember(self, studies: Iterable[Study]) -> None:
        with self._lock:
            self._known.update((study.key, study) for study in studies)

    def _key(self, text: str) -> str:
        return xxh3_64_hexdigest(f"{self._folder.name} {text}".encode())

    @functools.cached_property
    def _careful(self) -> Any:
        return open_session(self._folder / "careful.onnx")

    def _study(self, text: str) -> Study:
        [tokens], odds = self._tokenizer([text]), []
        cues: dict[int, Singles] = {}  # by token
        for start in _starts(tokens):  # one at a time, since 8-bit rounding follows the batch
            found = self._run(self._careful, [framed(tokens[start : start + WINDOW])])
            odds.append(found[0][0])
            cues |= dict(enumerate(found[1][0, 1:-1], start))
        table = np.reshape(list(cues.values()), (-1, len(CUES)))
        words = _marked_words(self._tokenizer.pieces(text), (table.max(axis=1) > 0).tolist())
        highest = (
            np.max(each, axis=0, initial=NEVER).astype(float).round(2).tolist()
            for each in (odds, table)
        )
        return Study(self._key(text), next(highest), next(highest), words)

    def _run(self, session: Any, windows: Sequence[list[int]]) -> list[Singles]:
        return session.run(None, {"vectors": self._vectors[np.array(windows)].astype("f4")})


def _starts(tokens: list[int]) -> range:
    return range(0, max(len(tokens) - _OVERLAP, 1), WINDOW - _OVERLAP)


def _marked_words(pieces: list[str], is_marked: list[bool]) -> list[str]:
    """Each run of marked tokens, widened to whole words where the script has spaces."""
    words: list[tuple[str, bool]] = []
    for piece, marked in zip(pieces, is_marked, strict=True):
        if words and piece[0].isalnum() and piece[0] < "\u0e00" and words[-1][0][-1] not in ",.!?":
            before, was_marked = words.pop()
            piece, marked = before + piece, marked or was_marked
        words.append((piece, marked))
    runs = itertools.groupby(words, lambda word: word[1])
    phrases = ("".join(word for word, _ in run).strip(" ,.!?") for marked, run in runs if marked)
    return list(dict.fromkeys(filter(None, phrases)))


@functools.cache
def load(encoder: str) -> Tagger:
    """It is downloaded and prepared on first use."""
    return Tagger(files.prepared(encoder))
