"""Texts as the encoder's tokens."""

import re
from collections.abc import Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from geosift.tweets.markup import unescaped

VOCABULARY = "sentencepiece.bpe.model"
WINDOW = 78  # tokens; the networks were trained on no more
_START, _END, _UNKNOWN = 0, 2, 3
_NOISE = re.compile(r"^RT @\w+:|https?://\S*|@\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|[#_]")


def readable(text: str) -> str:
    """In lower case, without links and handles, and with #HashTags as words."""
    return " ".join(_HUMP.sub(" ", _NOISE.sub(" ", unescaped(text))).lower().split())


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(str(folder / VOCABULARY))

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        """The encoder numbers them one higher than SentencePiece does."""
        return [
            [piece + 1 if piece else _UNKNOWN for piece in pieces]
            for pieces in self._pieces.encode(list(texts))
        ]

    def pieces(self, text: str) -> list[str]:
        """What each token spells. One that begins a word starts with a space."""
        return [piece.replace("▁", " ") for piece in self._pieces.encode(text, out_type=str)]


def framed(tokens: Sequence[int]) -> list[int]:
    return [_START, *tokens, _END]
