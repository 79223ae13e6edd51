"""Streaming a file to a client while it is being written."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Literal

from starlette.concurrency import iterate_in_threadpool
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from geosift.api.media import CSV, NDJSON

Format = Literal["csv", "geojson", "ndjson", "jsonl"]
MEDIA_TYPES = {"csv": CSV, "geojson": "application/geo+json", "ndjson": NDJSON, "jsonl": NDJSON}


class Download(StreamingResponse):
    """`write` runs behind a pipe: no faster than the client reads, and no longer than it stays."""

    def __init__(self, write: Callable[[IO[bytes]], None], name: str, form: Format) -> None:
        disposition = {"content-disposition": f'attachment; filename="{name}.{form}"'}
        super().__init__((), 200, disposition, MEDIA_TYPES[form])
        self._write = write

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        source, sink = os.pipe()
        pool = ThreadPoolExecutor(1)
        writing = pool.submit(self._fill, sink)
        pool.shutdown(wait=False)

        def pieces() -> Iterator[bytes]:
            while piece := os.read(source, 2**16):
                yield piece
            writing.result()  # a failure breaks the connection, so the file cannot pass for whole

        self.body_iterator = iterate_in_threadpool(pieces())
        try:
            await super().__call__(scope, receive, send)
        finally:
            os.close(source)

    def _fill(self, sink: int) -> None:
        with os.fdopen(sink, "wb", 2**16) as out:
            self._write(out)
