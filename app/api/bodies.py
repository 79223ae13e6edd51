"""Tweets from request bodies, and results in the format that they came in."""

import io
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from email.message import Message
from typing import IO, Annotated, Self, TypeVar

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.errors import InvalidInputError, TooLargeError, UnsupportedMediaError, describe
from app.geolocation.options import LocateOptions, SearchOptions
from app.settings import Settings
from app.tweets import writing
from app.tweets.csv_rows import read_csv
from app.tweets.json_rows import read_json_document, read_json_lines
from app.tweets.parsing import parse_rows
from app.tweets.reading import Format, decode
from app.tweets.record import Tweet
from app.tweets.rows import Row

M = TypeVar("M", bound=BaseModel)
JSON, NDJSON, CSV = "application/json", "application/x-ndjson", "text/csv"

_SYNONYMS = {"application/ndjson": NDJSON, "application/jsonl": NDJSON, "application/csv": CSV}
# What curl and scripts send by default. A page on another site can send these too, with no
# preflight, but its browser adds an Origin.
_CARELESS_TYPES = {"application/x-www-form-urlencoded", "text/plain", "application/octet-stream"}
_OPTIONS = {*LocateOptions.model_fields, *SearchOptions.model_fields} - {"region", "index"}


def _write_results(records: Iterable[writing.Record], out: IO[bytes], _: object) -> None:
    out.write(writing.to_json({"results": list(records)}))


_FORMATS: dict[str, tuple[Format, writing.Writer]] = {
    JSON: (read_json_document, _write_results),
    NDJSON: (read_json_lines, writing.write_json_lines),
    CSV: (read_csv, writing.write_csv),
}


@dataclass(frozen=True)
class Body:
    content: bytes
    media_type: str
    charset: str
    max_rows: int

    @classmethod
    async def of(cls, request: Request) -> Self:
        settings: Settings = request.app.state.settings
        header = Message()
        header["content-type"] = request.headers.get("content-type", "text/plain")
        media_type = _SYNONYMS.get(header.get_content_type(), header.get_content_type())
        if media_type in _CARELESS_TYPES and "origin" not in request.headers:
            media_type = JSON
        if media_type not in _FORMATS:
            raise UnsupportedMediaError(f"Content-Type: send one of {', '.join(_FORMATS)}")
        if request.headers.get("content-encoding", "identity") != "identity":
            raise UnsupportedMediaError("Content-Encoding: send the body uncompressed")
        content = await read_body(request, settings.max_body_mb)
        return cls(content, media_type, header.get_content_charset("utf-8"), settings.max_batch)

    def lines(self) -> Iterator[str]:
        return decode(io.BytesIO(self.content), self.charset)

    def parse(self, model: type[M]) -> M:
        try:
            return model.model_validate_json("".join(self.lines()).encode(errors="replace"))
        except ValidationError as invalid:
            raise InvalidInputError(describe(invalid.errors())) from None

    def rows(self, day_first: bool | None = None) -> Iterator[Row]:
        read, _ = _FORMATS[self.media_type]
        rows = list(itertools.islice(read(self.lines()), self.max_rows + 1))
        if len(rows) > self.max_rows:
            raise TooLargeError(
                f"the batch has more than {self.max_rows:,} tweets; split it, or raise "
                "GEOSIFT_MAX_BATCH"
            )
        return parse_rows(rows, day_first)

    def tweet(self, day_first: bool | None = None) -> Tweet:
        rows = list(itertools.islice(self.rows(day_first), 2))
        if len(rows) != 1:
            raise InvalidInputError("send one tweet; for several, use /v1/geolocate/batch")
        if misplaced := sorted(_OPTIONS.intersection(rows[0].columns)):
            raise InvalidInputError(f"{misplaced[0]}: is a query parameter, not a tweet's field")
        if not rows[0].tweet:
            raise InvalidInputError(rows[0].error)
        return rows[0].tweet

    def reply(self, records: Iterable[writing.Record], columns: writing.Columns | None) -> Response:
        _, write = _FORMATS[self.media_type]
        out = io.BytesIO()
        write(records, out, columns)
        return Response(out.getvalue(), media_type=self.media_type)


Sent = Annotated[Body, Depends(Body.of)]


class Dates(BaseModel):
    model_config = ConfigDict(extra="forbid")

    day_first: bool | None = Field(None, description="Whether 03/04/2017 is the 3rd of April.")


async def read_body(request: Request, limit_mb: int) -> bytes:
    limit, content = limit_mb * 2**20, bytearray()
    if int(request.headers.get("content-length", 0)) <= limit:
        async for chunk in request.stream():
            content += chunk
            if len(content) > limit:
                break
        else:
            if not content.strip():
                raise InvalidInputError("the body is empty")
            return bytes(content)
    raise TooLargeError(f"the body is over {limit_mb} MB; split it, or raise GEOSIFT_MAX_BODY_MB")
