"""Taking a body into memory, within its limits as sent and as unpacked."""

import io
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from zipfile import ZipFile

from fastapi import Request

from geosift.errors import InvalidInputError, TooLargeError
from geosift.settings import Settings
from geosift.tweets.content import ZIP_SIGNATURE
from geosift.tweets.input_files import InputFile
from geosift.tweets.rows import Row

_PIECE = 2**20


async def read_body(request: Request) -> bytes:
    pieces = []
    async for piece in within_limit(request, "BODY", request.app.state.space.settings.max_body_mb):
        request.state.hold(len(piece))
        pieces.append(piece)
    if not any(map(bytes.strip, pieces)):
        raise InvalidInputError("the body is empty")
    return b"".join(pieces)


async def within_limit(request: Request, setting: str, limit_mb: int) -> AsyncIterator[bytes]:
    """The body's pieces. One that is declared too large is refused before it is read."""
    size, most = 0, limit_mb * 2**20
    if int(request.headers.get("content-length", 0)) > most:
        raise _too_large("the body", setting, limit_mb)
    async for piece in request.stream():
        if (size := size + len(piece)) > most:
            raise _too_large("the body", setting, limit_mb)
        yield piece


@dataclass(frozen=True)
class Unpacker:
    settings: Settings
    hold: Callable[[int], None]  # tells `Admission` of bytes taken into memory

    def unpacked(self, packed: bytes) -> bytes:
        pieces, size = [], 0
        with InputFile("", lambda: io.BytesIO(packed), self.settings).unpacked() as stream:
            while piece := stream.read(_PIECE):
                pieces.append(piece)
                self._check(size := size + len(piece), len(piece))
            content = b"".join(pieces)
            if content.startswith(ZIP_SIGNATURE):
                size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
                self._check(size, size)
        return content

    def bounded(self, rows: Iterator[Row]) -> Iterator[Row]:
        """A workbook or a Parquet file stores a repeated value once, however long it is."""
        size = 0
        for row in rows:
            more = sum(len(str(value)) for value in row.columns.values())
            self._check(size := size + more, more)
            yield row

    def _check(self, size: int, more: int) -> None:
        if size > self.settings.max_unpacked_mb * 2**20:
            raise _too_large("unpacked, the body", "UNPACKED", self.settings.max_unpacked_mb)
        self.hold(more)


def _too_large(what: str, setting: str, limit_mb: int) -> TooLargeError:
    return TooLargeError(
        f"{what} is over {limit_mb} MB; split it, or raise GEOSIFT_MAX_{setting}_MB"
    )
