"""Tweets from request bodies, and results in the format that they came in."""

import functools
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from email.message import Message
from typing import IO, Annotated, Self, TypeVar
from zipfile import ZipFile

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ValidationError

from app.errors import InvalidInputError, TooLargeError, UnsupportedMediaError, describe
from app.geolocation.options import LocateOptions, SearchOptions
from app.settings import Settings
from app.tweets import writing
from app.tweets.columns import TWEETS
from app.tweets.content import ZIP_SIGNATURE, Kind
from app.tweets.conventions import Conventions
from app.tweets.parsing import parse_rows
from app.tweets.reading import without_deleted
from app.tweets.record import Tweet
from app.tweets.rows import Row
from app.tweets.sources import Source
from app.tweets.tally import Tally

M = TypeVar("M", bound=BaseModel)
JSON, NDJSON, CSV = "application/json", "application/x-ndjson", "text/csv"

_SYNONYMS = {"application/ndjson": NDJSON, "application/jsonl": NDJSON, "application/csv": CSV}
_SYNONYMS |= {"text/tab-separated-values": CSV, "application/geo+json": JSON}
_OTHER_FILES = re.compile(r"application/.*(spreadsheetml.sheet|parquet|gzip|zstd|bzip2|xz)")
ANY_FILE = "application/vnd.geosift.file"  # for a page, which may not use the types below
# What curl and scripts send by default. A page on another site can send these too, with no
# preflight, but its browser adds an Origin.
_CARELESS_TYPES = {"application/x-www-form-urlencoded", "text/plain", "application/octet-stream"}
_OPTIONS = {*LocateOptions.model_fields, *SearchOptions.model_fields} - {"region", "index"}


def _write_results(records: Iterable[writing.Record], out: IO[bytes], _: object) -> None:
    out.write(writing.to_json({"results": list(records)}))


_PIECE = 2**20
_KINDS = {JSON: Kind.JSON, NDJSON: Kind.JSON_LINES, CSV: Kind.DELIMITED}
_WRITERS: dict[str, writing.Writer] = {
    JSON: _write_results,
    NDJSON: writing.write_json_lines,
    CSV: writing.write_csv,
}


@dataclass(frozen=True)
class Body:
    content: bytes
    media_type: str | None  # None if the content must tell
    charset: str
    settings: Settings
    hold: Callable[[int], None]  # tells `Admission` of bytes taken into memory

    @classmethod
    async def of(cls, request: Request) -> Self:
        settings: Settings = request.app.state.settings
        given, charset = _parsed_type(request.headers.get("content-type", "text/plain"))
        is_careless = given in _CARELESS_TYPES and "origin" not in request.headers
        if not (given in (*_KINDS, ANY_FILE) or is_careless or _OTHER_FILES.fullmatch(given)):
            raise UnsupportedMediaError(
                f"Content-Type: send one of {', '.join(_KINDS)}, or {ANY_FILE} for any other file"
            )
        if request.headers.get("content-encoding", "identity") not in ("identity", "gzip", "zstd"):
            raise UnsupportedMediaError("Content-Encoding: send gzip, zstd or none")
        content = await read_body(request)
        return cls(
            content, given if given in _KINDS else None, charset, settings, request.state.hold
        )

    @property
    def is_plain(self) -> bool:
        """Whether it is surely not packed."""
        return self.content.startswith((b"{", b"["))

    @functools.cached_property
    def source(self) -> Source:
        """Unpacked, and within the limit."""
        content = self.content if self.is_plain else self._unpacked()
        return Source("", lambda: io.BytesIO(content), self.settings, self.charset, is_packed=False)

    def _unpacked(self) -> bytes:
        pieces, size = [], 0
        with Source("", lambda: io.BytesIO(self.content), self.settings).unpacked() as stream:
            while piece := stream.read(_PIECE):
                pieces.append(piece)
                self._check_unpacked(size := size + len(piece), len(piece))
            content = b"".join(pieces)
            if content.startswith(ZIP_SIGNATURE):
                size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
                self._check_unpacked(size, size)
        return content

    def _check_unpacked(self, size: int, more: int) -> None:
        if size > self.settings.max_unpacked_mb * 2**20:
            raise _too_large("unpacked, the body", "UNPACKED", self.settings.max_unpacked_mb)
        self.hold(more)

    def _bounded(self, rows: Iterator[Row]) -> Iterator[Row]:
        """A workbook or a Parquet file stores a repeated value once, however long it is."""
        size = 0
        for row in rows:
            more = sum(len(str(value)) for value in row.columns.values())
            self._check_unpacked(size := size + more, more)
            yield row

    def parse(self, model: type[M]) -> M:
        with self.source.open() as content:
            text = "".join(content.pieces())
        try:
            return model.model_validate_json(text.encode(errors="replace"))
        except ValidationError as invalid:
            raise InvalidInputError(describe(invalid.errors())) from None

    def stream(self, conventions: Conventions) -> Iterator[Row]:
        """Delete notices included."""
        most, layout = self.settings.max_batch, TWEETS.choosing(conventions.chosen)
        with self.source.open() as content:
            found = content.rows(layout, _KINDS.get(self.media_type or ""))
            rows = list(
                itertools.islice(self._bounded(found) if content.is_binary else found, most + 1)
            )
        if len(rows) > most:
            raise TooLargeError(
                f"the batch has more than {most:,} tweets; split it, or raise GEOSIFT_MAX_BATCH"
            )
        tally = Tally(deleted={row.deletes for row in rows if row.deletes})
        return without_deleted(parse_rows(_let_go(rows), conventions, self.settings), tally)

    def rows(self, conventions: Conventions) -> Iterator[Row]:
        return (row for row in self.stream(conventions) if not row.deletes)

    def tweet(self, conventions: Conventions) -> Tweet:
        rows = list(itertools.islice(self.rows(conventions), 2))
        if len(rows) != 1:
            raise InvalidInputError("send one tweet; for several, use /v1/geolocate/batch")
        if misplaced := sorted(_OPTIONS.intersection(rows[0].columns)):
            raise InvalidInputError(f"{misplaced[0]}: is a query parameter, not a tweet's field")
        if not rows[0].tweet:
            raise InvalidInputError(rows[0].error)
        return rows[0].tweet

    def reply(self, records: Iterable[writing.Record], columns: writing.Columns | None) -> Response:
        media_type, out = self.media_type or JSON, io.BytesIO()
        _WRITERS[media_type](records, out, columns)
        return Response(out.getvalue(), media_type=media_type)


Sent = Annotated[Body, Depends(Body.of)]


def _let_go(rows: list[Row]) -> Iterator[Row]:
    """Freeing a large batch all at once would hold up every other request."""
    rows.reverse()
    while rows:
        yield rows.pop()


async def read_body(request: Request) -> bytes:
    limit_mb: int = request.app.state.settings.max_body_mb
    pieces, size = [], 0
    if int(request.headers.get("content-length", 0)) <= limit_mb * 2**20:
        async for piece in request.stream():
            pieces.append(piece)
            if (size := size + len(piece)) > limit_mb * 2**20:
                break
            request.state.hold(len(piece))
        else:
            if not any(map(bytes.strip, pieces)):
                raise InvalidInputError("the body is empty")
            return b"".join(pieces)
    raise _too_large("the body", "BODY", limit_mb)


@functools.lru_cache
def _parsed_type(content_type: str) -> tuple[str, str]:
    """The media type and the charset."""
    header = Message()
    header["content-type"] = content_type
    media_type = header.get_content_type()
    return _SYNONYMS.get(media_type, media_type), header.get_content_charset("utf-8")


def _too_large(what: str, setting: str, limit_mb: int) -> TooLargeError:
    return TooLargeError(
        f"{what} is over {limit_mb} MB; split it, or raise GEOSIFT_MAX_{setting}_MB"
    )
