"""Following a pipe that may be fast or nearly silent."""

import queue
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

_MOST_WAITING = 5_000


def has_pipe(paths: Iterable[str | Path]) -> bool:
    return any(str(path) == "-" or Path(path).is_fifo() for path in paths)


def as_they_come[T](rows: Iterable[T]) -> Iterator[list[T]]:
    """Chunks of whatever has arrived while the last chunk was being handled."""
    arrived: queue.Queue[T | Exception | None] = queue.Queue(_MOST_WAITING)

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
        yield [item for item in items if item is not None and not isinstance(item, Exception)]
        if isinstance(items[-1], Exception):
            raise items[-1]
        if items[-1] is None:
            return
