"""Ids, numbers, boxes and lists as files spell them."""

import ast
import contextlib
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
)

MAX_IMAGES = 20
_LONGEST_LITERAL = 2**17  # as for any cell; a syntax tree is hundreds of times its text

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_WHOLE_NUMBER = re.compile(r"""(?:=?["'])?(\d+)(?:\.0)?["']?""")
_BETWEEN_IMAGES = re.compile(r"\||\n|[\s,;](?=https?://)|(?<=\.\w{3})[,;]|(?<=\.\w{4})[,;]")
_THOUSANDS = re.compile(r"(?<=\d)[,\s'](?=\d{3}\b)|(?<!\d{4})\.(?=\d{3}\b)")


def mend_text(text: str) -> str:
    """Replaces half an emoji, which no encoding can hold, and NUL, which PostgreSQL cannot."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def plain_handle(user: str | None) -> str:
    """A handle in the form that handles are compared in; empty if there is none."""
    return (user or "").strip().lstrip("@").casefold()


def literal(cell: str) -> Any:
    """A list or an object as JSON or Python printed it in a cell; or else the cell."""
    for parse in (json.loads, ast.literal_eval) if len(cell) < _LONGEST_LITERAL else ():
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell)
    return cell


def _text(value: Any) -> Any:
    return mend_text(value) if isinstance(value, str) else value


def _identifier(value: Any) -> Any:
    if type(value) is str and value.isalnum():
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    is_rounded = isinstance(value, float) and value > 2**53
    text = f"{value:.15e}" if is_rounded else mend_text(str(value).strip())
    number = None if text.isdigit() else _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else text


def plain_decimal(value: Any) -> Any:
    """A number as people type it, in the form that `float` reads."""
    if isinstance(value, str):
        plain = value if value.isascii() else unicodedata.normalize("NFKC", value).replace("−", "-")
        return plain.replace(",", ".")
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _count(value: Any) -> Any:
    return _THOUSANDS.sub("", value) if isinstance(value, str) else value


def _latitude(value: float) -> float:
    if not -90 <= value <= 90:
        hint = "; are latitude and longitude swapped?" if abs(value) <= 180 else ""
        raise ValueError(f"{value} is not between -90 and 90{hint}")
    return value


def _images(value: Any) -> Any:
    """From a list, or a cell that holds one in any of the usual ways."""
    value = literal(value) if isinstance(value, str) and value[:1] == "[" else value
    names = _BETWEEN_IMAGES.split(value.strip("[]")) if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        return ()
    return tuple(
        mend_text(name.strip()) for name in names if isinstance(name, str) and name.strip()
    )


def box_around(corners: Iterable[Sequence[Any]]) -> list[float]:
    """The narrowest, from longitudes and latitudes. Across the antimeridian, west is above east."""
    points = [(float(corner[0]), float(corner[1])) for corner in corners]
    lons, lats = map(sorted, zip(*points, strict=True))
    gaps = zip([lons[-1], *lons], lons, strict=False)
    east, west = max(gaps, key=lambda gap: (gap[1] - gap[0]) % 360)
    return [west, lats[0], east, lats[-1]]


def _box(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    numbers = re.sub(r"[\[\]()]", "", value).split(",")
    is_ring = len(numbers) >= 8
    return box_around(zip(numbers[::2], numbers[1::2], strict=False)) if is_ring else numbers


Decimal = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(plain_decimal)]
Identifier = Annotated[str, Field(max_length=512), BeforeValidator(_identifier)]
Latitude = Annotated[float, BeforeValidator(plain_decimal), AfterValidator(_latitude)]
Longitude = Annotated[float, Field(ge=-180, le=180), BeforeValidator(plain_decimal)]
Count = Annotated[NonNegativeInt, Field(lt=2**53), BeforeValidator(_count)]
Box = Annotated[tuple[Longitude, Latitude, Longitude, Latitude], BeforeValidator(_box)]
Images = Annotated[tuple[str, ...], Field(max_length=MAX_IMAGES), BeforeValidator(_images)]


Text = Annotated[str, BeforeValidator(_text)]
