"""A region of ten times the usual size: building, growing and asking it, beside bm25s.

python -m benchmarks.scale [TWEETS_TO_INDEX]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.bulk import bulk
from benchmarks.harness import Geosift, measured, show, write
from benchmarks.speed import corpus, fresh_batches, script, time_batches

_USUAL, _LARGE, _ASKED = 130_000, 1_300_000, 20_000


def main(count: int = _LARGE) -> None:
    _, indexed, asked = corpus(_USUAL)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        geosift = Geosift(scratch / "home")
        tweets = write(scratch / "large.jsonl", bulk(indexed, count))
        more = write(scratch / "more.jsonl", bulk(asked, count // 100, seed=1))
        rows = [["region build", count, *measured(geosift, "region", "build", "large", tweets)]]
        for size in (_ASKED, 10 * _ASKED):
            path = write(scratch / "asked.jsonl", bulk(asked, size, seed=2))
            rows.append(["locate", size, *measured(geosift, "locate", path)])
        with geosift.serving() as client, script("bm25s", tweets) as peer:
            time_batches(client, {"bm25s": peer}, fresh_batches(asked, _ASKED // 2, scratch))
        rows.append(
            ["region add", count // 100, *measured(geosift, "region", "add", "large", more)]
        )
    show(["command", "synthetic tweets", "seconds", "peak MB"], rows, ".0f")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
