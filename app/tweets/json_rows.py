"""JSON: one value a line, or whole documents. A value is a tweet, an array or a page of them."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from app.errors import InvalidInputError
from app.tweets import twitter
from app.tweets.columns import TWEETS, Layout
from app.tweets.rows import WRONG_ENCODING, Row, is_undecoded

_DECODER = json.JSONDecoder(strict=False)  # tweets hold raw tabs and line breaks
_WHOLE_LINE = re.compile(r"(\{.*\}|\[\s*\{.*\])\s*")
_GAP = re.compile(r"[\s\ufeff]*")


def read_json(lines: Iterator[str], layout: Layout = TWEETS) -> Iterator[Row]:
    """JSON Lines if one of the first lines is a whole value, else documents spread over lines."""
    head = []
    for line in itertools.islice(lines, 3):
        head.append(line)
        if _WHOLE_LINE.fullmatch(line):
            break  # a live pipe may have no more for now
    opens_array = "".join(head).lstrip().startswith("[") and not _WHOLE_LINE.fullmatch(head[0])
    if any(map(_WHOLE_LINE.fullmatch, head)) and not opens_array:
        return read_json_lines(itertools.chain(head, lines), layout)
    return read_json_document(itertools.chain(head, lines), layout)


def read_json_lines(lines: Iterator[str], layout: Layout = TWEETS) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        where = f"line {number}"
        try:
            for value in _values(line):
                yield from rows_of(value, where, layout)
        except json.JSONDecodeError as error:
            yield Row(where, error=f"not valid JSON at column {error.colno}: {error.msg}")
        except InvalidInputError as error:
            yield Row(where, error=str(error))


def read_json_document(lines: Iterator[str], layout: Layout = TWEETS) -> Iterator[Row]:
    for number, value in enumerate(parse_json("".join(lines)), start=1):
        yield from rows_of(value, "" if isinstance(value, list) else f"object {number}", layout)


def parse_json(text: str) -> list[Any]:
    """The JSON values that follow one another in the text."""
    try:
        return list(_values(text))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InvalidInputError(f"{where}: not valid JSON: {error.msg}") from None


def rows_of(value: Any, where: str, layout: Layout) -> Iterator[Row]:
    """A row for each tweet in a JSON value. A stream's notices are not tweets and give none."""
    if isinstance(value, list):
        for number, item in enumerate(value, start=1):
            yield from _rows_of_object(item, f"{where}, item {number}".removeprefix(", "), layout)
    else:
        yield from _rows_of_object(value, where, layout)


def _rows_of_object(value: Any, where: str, layout: Layout) -> Iterator[Row]:
    if not isinstance(value, dict):
        yield Row(where, error='a tweet must be a JSON object, such as {"text": "..."}')
        return
    tweets, includes = twitter.unwrap(value)
    for number, tweet in enumerate(tweets, start=1):
        flat = {field: tweet[name] for field, name in layout.match(tuple(tweet)).items()}
        place = where if len(tweets) == 1 else f"{where}, tweet {number}"
        yield Row(place, tweet, flat | twitter.nested_fields(tweet, includes))


def _values(text: str) -> Iterator[Any]:
    if is_undecoded(text):
        raise InvalidInputError(f"the text {WRONG_ENCODING}")
    at = 0
    while (at := _skip_gap(text, at)) < len(text):
        try:
            value, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError:
            raise
        except (RecursionError, ValueError):
            raise InvalidInputError(
                "the JSON is nested too deeply or holds a vast number"
            ) from None
        yield value


def _skip_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
