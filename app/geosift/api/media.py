"""The formats of bodies: the one that a request declares, and a reply in the same."""

import functools
import io
import re
from collections.abc import Iterable
from email.message import Message
from typing import IO

from fastapi import Response
from starlette.datastructures import Headers

from geosift.errors import UnsupportedMediaError
from geosift.tweets import writing
from geosift.tweets.content import Kind

JSON, NDJSON, CSV = "application/json", "application/x-ndjson", "text/csv"
KINDS = {JSON: Kind.JSON, NDJSON: Kind.JSON_LINES, CSV: Kind.DELIMITED}

_SYNONYMS = {"application/ndjson": NDJSON, "application/jsonl": NDJSON, "application/csv": CSV}
_SYNONYMS |= {"text/tab-separated-values": CSV, "application/geo+json": JSON}
_OTHER_FILES = re.compile(r"application/.*(spreadsheetml.sheet|parquet|gzip|zstd|bzip2|xz)")
ANY_FILE = "application/vnd.geosift.file"  # for a page, which may not use the types below
# What curl and scripts send by default. A page on another site can send these too, with no
# preflight, but its browser adds an Origin.
_CARELESS_TYPES = {"application/x-www-form-urlencoded", "text/plain", "application/octet-stream"}


def declared(headers: Headers) -> tuple[str | None, str]:
    """The media type, or None if the content must tell, and the charset."""
    given, charset = _parsed(headers.get("content-type", "text/plain"))
    is_careless = given in _CARELESS_TYPES and "origin" not in headers
    if not (given in (*KINDS, ANY_FILE) or is_careless or _OTHER_FILES.fullmatch(given)):
        raise UnsupportedMediaError(
            f"Content-Type: send one of {', '.join(KINDS)}, or {ANY_FILE} for any other file. "
            "A file is the whole body, and not a part of a form"
        )
    if headers.get("content-encoding", "identity") not in ("identity", "gzip", "zstd"):
        raise UnsupportedMediaError("Content-Encoding: send gzip, zstd or none")
    return given if given in KINDS else None, charset


def reply(
    media_type: str | None, records: Iterable[writing.Record], columns: writing.Columns | None
) -> Response:
    writers = {JSON: _write_results, NDJSON: writing.write_json_lines, CSV: writing.write_csv}
    out = io.BytesIO()
    writers[media_type or JSON](records, out, columns)
    return Response(out.getvalue(), media_type=media_type or JSON)


def _write_results(
    records: Iterable[writing.Record], out: IO[bytes], _: writing.Columns | None
) -> None:
    out.write(writing.to_json({"results": list(records)}))


@functools.lru_cache
def _parsed(content_type: str) -> tuple[str, str]:
    header = Message()
    header["content-type"] = content_type
    media_type = header.get_content_type()
    return _SYNONYMS.get(media_type, media_type), header.get_content_charset("utf-8")
