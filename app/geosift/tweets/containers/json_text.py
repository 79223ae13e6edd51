"""JSON: one value a line, or documents of any size."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from geosift.errors import InvalidInputError
from geosift.settings import Settings
from geosift.tweets.networks import envelopes
from geosift.tweets.rows import WRONG_ENCODING, CutShortError, Row, check_size, is_undecoded

# An account archive is JSON behind an assignment.
OPENS_JSON = re.compile(r"\s*(window\.YTD\.|Grailbird\.data\.|\{|\[\s*([\[\]{]|$))")
WHOLE_LINE = re.compile(r"\x1e?(\{.*\}|\[\s*\{.*\]),?\s*")

_DECODER = json.JSONDecoder(strict=False)  # tweets hold raw tabs and line breaks
_GAP = re.compile(r"[\s\ufeff]*(?:(?:window\.YTD|Grailbird\.data)\.[\w.]+ *=\s*)?")
# GeoJSON's, or a Telegram chat.
_COLLECTION = re.compile(
    r'\{\s*("name"\s*:\s*"[^"]*",\s*)?"type"\s*:\s*"(FeatureCollection|\w+_(chat|channel|\w*group))"'
)
_CHARS_AT_ONCE, _LONGEST_WORD = 2**16, 64
_TOO_DEEP = "the JSON is nested deeper than GEOSIFT_MAX_NESTING, or holds a vast number"


def read_json_lines(lines: Iterator[str], limits: Settings) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        if line.isspace():
            continue
        where = f"line {number}"
        try:
            for value in _values(line):
                _check_nesting(value, line, limits)
                yield from envelopes.rows_in(value, where)
        except InvalidInputError as error:
            yield Row(where, error=str(error))
        except json.JSONDecodeError as error:
            yield Row(where, error=f"not valid JSON at column {error.colno}: {error.msg}")
        except RecursionError, ValueError:
            yield Row(where, error=_TOO_DEEP)


def _values(line: str) -> Iterator[Any]:
    try:
        yield orjson.loads(line)
        return
    except orjson.JSONDecodeError:  # it is three times as fast, but takes no NaN or half emoji
        if is_undecoded(line):
            raise InvalidInputError(WRONG_ENCODING) from None
    at = _past_gap(line, 0)
    if line[at : at + 1] not in "{[":
        raise json.JSONDecodeError("Expecting an object", line, at)
    while at < len(line):
        value, at = _DECODER.raw_decode(line, at)
        yield value
        at = _past_gap(line, at + line.startswith(",", at))


def read_json_document(pieces: Iterator[str], limits: Settings) -> Iterator[Row]:
    """Arrays and collections are taken an item at a time, in flat memory."""
    text, number = _Text(pieces, limits), 0
    while opening := text.peek():
        if opening == "[":
            yield from _items(text)
        elif text.is_at(_COLLECTION):
            chat = None
            for _ in text.parts("}"):
                key = text.value()
                text.take(":")
                if key == "features" and text.peek() == "[":
                    yield from _items(text)
                elif key == "messages" and text.peek() == "[":
                    for count, _ in enumerate(text.parts("]"), start=1):
                        yield from envelopes.rows_in(
                            {"id": chat, "messages": [text.value()]}, f"message {count}"
                        )
                else:
                    value = text.value()
                    chat = value if key == "id" else chat
        else:
            number += 1
            yield from envelopes.rows_in(text.value(), f"object {number}")


def _items(text: _Text) -> Iterator[Row]:
    for number, _ in enumerate(text.parts("]"), start=1):
        yield from envelopes.rows_in(text.value(), f"item {number}")


class _Text:
    """A window on a document, which moves on as values are taken."""

    def __init__(self, pieces: Iterator[str], limits: Settings) -> None:
        self._limits = limits
        self._pieces, self._text, self._at = pieces, "", 0
        self._start = 1, 1  # the line and column of the window

    def peek(self) -> str:
        while True:
            self._at = _past_gap(self._text, self._at)
            if self._at + _LONGEST_WORD < len(self._text) or not self._extend():
                return self._text[self._at : self._at + 1]

    def is_at(self, pattern: re.Pattern[str]) -> bool:
        return pattern.match(self._text, self._at) is not None

    def take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._failure(self._at, f"Expecting {mark!r}")
        self._at += 1

    def parts(self, closing: str) -> Iterator[None]:
        """Stops before each part of the array or object that opens here."""
        self._at += 1
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.take(",")
        self._at += 1

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                _check_nesting(value, self._text[self._at : end], self._limits)
                self._at = end
                return value
            except json.JSONDecodeError as error:
                is_at_edge = error.pos + _LONGEST_WORD > len(self._text)
                if not ((is_at_edge or error.msg.startswith("Unterminated")) and self._extend()):
                    raise self._failure(error.pos, error.msg) from None
            except RecursionError, ValueError:
                raise InvalidInputError(_TOO_DEEP) from None

    def _extend(self) -> bool:
        """It doubles, so that a long value is parsed only a few times."""
        check_size(len(self._text) - self._at, self._limits)
        more, wanted = [], max(_CHARS_AT_ONCE, len(self._text) - self._at)
        while wanted > 0 and (piece := next(self._pieces, "")):
            more.append(piece)
            wanted -= len(piece)
        if any(map(is_undecoded, more)):
            raise InvalidInputError(f"the text {WRONG_ENCODING}")
        if more:
            self._start = self._position(self._at)
            self._text, self._at = self._text[self._at :] + "".join(more), 0
        return bool(more)

    def _failure(self, at: int, cause: str) -> CutShortError:
        line, column = self._position(at)
        return CutShortError(f"line {line}, column {column}", f"not valid JSON: {cause}")

    def _position(self, at: int) -> tuple[int, int]:
        (line, column), breaks = self._start, self._text.count("\n", 0, at)
        return line + breaks, at - self._text.rfind("\n", 0, at) if breaks else column + at


def _check_nesting(value: Any, text: str, limits: Settings) -> None:
    if text.count("{") + text.count("[") <= limits.max_nesting or isinstance(value, str):
        return
    level = [value]
    for _ in range(limits.max_nesting):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise InvalidInputError(_TOO_DEEP)


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
