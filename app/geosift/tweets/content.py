"""An open file: what kind it is, its text, and its rows."""

import codecs
import io
import itertools
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from compression.zstd import ZstdError
from enum import Enum, auto
from lzma import LZMAError
from typing import IO, Any

import webencodings

from geosift.errors import InvalidInputError
from geosift.settings import Settings
from geosift.tweets.columns import Layout
from geosift.tweets.containers import json_text, server_events
from geosift.tweets.containers.delimited import read_delimited
from geosift.tweets.containers.kml import read_kml
from geosift.tweets.containers.parquet import read_parquet
from geosift.tweets.containers.workbook import read_workbook
from geosift.tweets.fields import with_fields
from geosift.tweets.guessing import SAMPLE_ROWS
from geosift.tweets.rows import CutShortError, Row, check_size

DAMAGE = (OSError, EOFError, zlib.error, LZMAError, ZstdError)
_PIECE = 2**20  # characters; a whole document may be one line


class Kind(Enum):
    DELIMITED = auto()
    JSON_LINES = auto()
    JSON = auto()
    SERVER_EVENTS = auto()
    KML = auto()
    WORKBOOK = auto()
    PARQUET = auto()


ZIP_SIGNATURE = b"PK\x03\x04"
_SIGNATURES = {ZIP_SIGNATURE: Kind.WORKBOOK, b"PAR1": Kind.PARQUET}
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


class Content:
    def __init__(
        self, stream: IO[bytes], encoding: str, limits: Settings, *, is_live: bool = False
    ) -> None:
        self._limits, self._is_live = limits, is_live
        # A second buffer would wait until it was full, and so hold up a live pipe.
        self._stream: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        signature = self._stream.peek(4)[:4]
        if signature == _OLD_WORKBOOK:
            raise InvalidInputError("an .xls or locked workbook; save it as plain .xlsx or CSV")
        self._binary = _SIGNATURES.get(signature)
        self._pieces = iter(()) if self._binary else _decode(self._stream, encoding)
        self._seen: list[str] = []

    @property
    def is_binary(self) -> bool:
        return self._binary is not None

    def head(self, count: int) -> Iterator[str]:
        """The first lines that are not blank, taken only as they are asked for."""

        def lines() -> Iterator[str]:
            yield from self._seen[:]
            for piece in self._pieces:
                self._seen.append(piece)
                yield piece

        return itertools.islice(filter(str.strip, lines()), count)

    def kind(self) -> Kind:
        if self._binary:
            return self._binary
        first = next(self.head(1), None)
        if first is None:
            raise InvalidInputError("the file is empty")
        if first.lstrip().startswith("<") and any("<kml" in line for line in self.head(5)):
            return Kind.KML
        if server_events.OPENS_EVENTS.match(first):
            return Kind.SERVER_EVENTS
        if not json_text.OPENS_JSON.match(first):
            # A stream may have a heading, or have been joined in mid-line.
            is_joined = any(line.startswith('{"') for line in self.head(2))
            return Kind.JSON_LINES if is_joined else Kind.DELIMITED
        lines = self.head(3 if first.lstrip().startswith("{") and len(first) < _PIECE else 1)
        is_by_line = any(
            len(line) < _PIECE and json_text.WHOLE_LINE.fullmatch(line) for line in lines
        )
        return Kind.JSON_LINES if is_by_line and "FeatureCollection" not in first else Kind.JSON

    def pieces(self) -> Iterator[str]:
        """Lines, but for a very long one, which comes in parts."""
        return itertools.chain(self._seen, self._pieces)

    def lines(self) -> Iterator[str]:
        parts: list[str] = []
        for piece in self.pieces():
            if len(piece) == _PIECE and piece[-1] != "\n":
                parts.append(piece)
                check_size(len(parts) * _PIECE, self._limits)
            elif parts:
                yield "".join([*parts, piece])
                parts = []
            else:
                yield piece
        if parts:
            yield "".join(parts)

    def rows(self, layout: Layout, kind: Kind | None = None) -> Iterator[Row]:
        """With their fields. `kind` is that of a text whose sender has said."""
        return with_fields(self.columns(layout, kind), layout, 1 if self._is_live else SAMPLE_ROWS)

    def columns(self, layout: Layout, kind: Kind | None = None) -> Iterator[Row]:
        """The rows with only their columns. The layout serves to find a header."""
        if self._is_live and layout.is_positional and not self._binary:
            return read_delimited(self.lines(), layout, look_ahead=1)
        match self._binary or kind or self.kind():
            case Kind.DELIMITED:
                rows = read_delimited(self.lines(), layout)
            case Kind.JSON_LINES:
                rows = json_text.read_json_lines(self.lines(), self._limits)
            case Kind.JSON:
                rows = json_text.read_json_document(self.pieces(), self._limits)
            case Kind.SERVER_EVENTS:
                lines = server_events.as_json_lines(self.lines())
                rows = json_text.read_json_lines(lines, self._limits)
            case Kind.KML:
                rows = read_kml(self.pieces(), self._limits)
            case Kind.WORKBOOK:
                rows = read_workbook(self._seekable(), layout)
            case Kind.PARQUET:
                rows = read_parquet(self._seekable(), layout)
        return rows

    def _seekable(self) -> IO[bytes]:
        if self._stream.seekable():
            return self._stream
        copy = tempfile.TemporaryFile()  # noqa: SIM115  it goes when its reader does
        shutil.copyfileobj(self._stream, copy)
        return copy


def _decode(stream: Any, encoding: str) -> Iterator[str]:
    """A byte-order mark overrides `encoding`, as it does in a browser."""
    count = 1
    try:
        _, found = webencodings.decode(stream.peek(len(codecs.BOM_UTF8)), encoding)
        # Unreadable bytes survive as surrogates, so that only their own row is refused.
        text = io.TextIOWrapper(stream, found.codec_info.name, "surrogateescape", newline="")
        piece = text.readline(_PIECE).removeprefix("\ufeff")
        while piece:
            yield piece
            piece, count = text.readline(_PIECE), count + 1
    except (LookupError, UnicodeError) as error:
        raise InvalidInputError(f"cannot be decoded: {error}") from None
    except DAMAGE as error:
        raise CutShortError(f"after line {count}", f"damaged or cut short ({error})") from None
