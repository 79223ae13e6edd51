"""How fast `geosift convert` reads each kind of file, and its memory as the file grows tenfold."""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from csv import writer as csv_writer
from itertools import count, cycle
from pathlib import Path
from typing import IO, Any

from benchmarks.harness import REAL_DATA, Geosift, measured, real_tweets, show
from geosift.demo.city import synthetic_tweets

_STREAM = REAL_DATA / "formats" / "tweets" / "v1_stream_2019_extended.jsonl"
_FIRST_ID = 906_000_000_000_000_000


def csv_rows(file: IO[str]) -> Iterator[None]:
    """Irma's tweets, or synthetic ones, over and over with new ids and times."""
    tweets = real_tweets("irma/tweets.csv.gz") if REAL_DATA.exists() else synthetic_tweets(10_000)
    table, chance = csv_writer(file), random.Random(0)
    table.writerow(["id", "user", "created_at", "lat", "lon", "text"])
    for key, tweet in zip(count(_FIRST_ID), cycle(tweets)):
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1.5e9 + chance.random() * 1e7))
        table.writerow([key, tweet.user, moment, tweet.lat, tweet.lon, tweet.text])
        yield


def raw_tweets() -> Iterator[str]:
    """A real stream's tweets, of about 5 KB each, over and over with new ids and times."""
    tweets: list[dict[str, Any]] = list(
        map(json.loads, filter(None, _STREAM.read_bytes().splitlines()))
    )
    for number, tweet in enumerate(cycle(tweets)):
        moment = time.strftime("%a %b %d %H:%M:%S +0000 %Y", time.gmtime(1.5e9 + number))
        yield json.dumps(tweet | {"id_str": str(_FIRST_ID + number), "created_at": moment})


def json_lines(file: IO[str]) -> Iterator[None]:
    for line in raw_tweets():
        file.write(line + "\n")
        yield


def one_line_array(file: IO[str]) -> Iterator[None]:
    try:
        for number, item in enumerate(raw_tweets()):
            file.write(("," if number else "[") + item)
            yield
    finally:
        file.write("]")


def measure(folder: Path, fill: Callable[[IO[str]], Iterator[None]], megabytes: int) -> list[Any]:
    path, rows = folder / "tweets", 0
    with path.open("w", encoding="utf-8", newline="") as file:
        for rows, _ in enumerate(fill(file), start=1):
            if rows % 1_000 == 0 and file.tell() > megabytes * 10**6:
                break
    took, peak_mb = measured(Geosift(folder), "convert", path)
    return [megabytes, rows, round(rows / took), peak_mb]


def main() -> None:
    kinds = {"CSV": csv_rows}
    if _STREAM.exists():
        kinds |= {"v1.1, one a line": json_lines, "v1.1, one array": one_line_array}
    sizes = list(map(int, sys.argv[1:])) or [50, 500]
    with tempfile.TemporaryDirectory() as folder:
        rows = [[k, *measure(Path(folder), f, size)] for k, f in kinds.items() for size in sizes]
    show(["convert", "MB", "tweets", "tweets a second", "peak MB"], rows)


if __name__ == "__main__":
    main()
