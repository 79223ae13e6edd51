"""The server's log: a JSON object a line on standard error, with nothing that users sent."""

import contextlib
import logging
import os
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime

from geosift.errors import GeosiftError
from geosift.tweets.writing import to_json

_LINES_KEPT, _SECONDS_APART = 10_000, 0.2


class _JsonLines(logging.Handler):
    """Lines wait for a thread, so that a reader who has stalled cannot stall the server."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: deque[bytes] = deque(maxlen=_LINES_KEPT)
        self.closing = threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line |= _describe(error)
        self._lines.append(to_json(line) + b"\n")

    def write_until_closed(self) -> None:
        is_last = False
        while not is_last:
            is_last = self.closing.wait(_SECONDS_APART)
            text = b"".join(self._lines.popleft() for _ in range(len(self._lines)))
            with contextlib.suppress(OSError):
                while text:
                    text = text[os.write(sys.stderr.fileno(), text) :]


def _describe(error: BaseException) -> dict[str, object]:
    """A library's message may quote the tweet that it failed on, so only its place is given."""
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "error": str(error) if isinstance(error, GeosiftError | OSError) else type(error).__name__,
        "traceback": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames],
    }


@contextlib.contextmanager
def logging_json(level: str | None) -> Iterator[None]:
    """By default, a terminal is spared the line for each request."""
    handler = _JsonLines()
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("geosift").setLevel(
        (level or ("warning" if sys.stderr.isatty() else "info")).upper()
    )
    writer = threading.Thread(target=handler.write_until_closed, name="log", daemon=True)
    writer.start()
    try:
        yield
    finally:
        handler.closing.set()
        writer.join(1)
