"""A region of ten times the usual size, and memory as a file to locate grows.

python -m benchmarks.scale
"""

import tempfile
from pathlib import Path

from benchmarks.bulk import bulk
from benchmarks.harness import Geosift, measured, show, write
from benchmarks.speed import corpus

_USUAL = 130_000


def main() -> None:
    _, indexed, asked = corpus(_USUAL)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        geosift, path = Geosift(Path(folder, "home")), Path(folder, "tweets.jsonl")
        for name, size in (("usual", _USUAL), ("large", 10 * _USUAL)):
            write(path, bulk(indexed, size))
            rows.append(
                [f"region build {name}", size, *measured(geosift, "region", "build", name, path)]
            )
        for name, size in (("usual", 20_000), ("usual", 200_000), ("large", 20_000)):
            write(path, bulk(asked, size, seed=1))
            rows.append(
                [f"locate in {name}", size, *measured(geosift, "locate", path, "--region", name)]
            )
    show(["command", "synthetic tweets", "seconds", "peak MB"], rows, ".0f")


if __name__ == "__main__":
    main()
