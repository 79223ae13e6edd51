"""Following a pipe that may be fast or nearly silent."""

import queue
import threading
from collections.abc import Iterable, Iterator

from app.events.storage.store import CHUNK
from app.tweets.rows import Row


def as_they_come(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Chunks of whatever has arrived while the last chunk was being handled."""
    arrived: queue.Queue[Row | Exception | None] = queue.Queue(CHUNK)

    def read() -> None:
        try:
            for row in rows:
                arrived.put(row)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        items = [arrived.get(), *(arrived.get() for _ in range(arrived.qsize()))]
        yield [item for item in items if isinstance(item, Row)]
        if isinstance(items[-1], Exception):
            raise items[-1]
        if items[-1] is None:
            return
