"""geosift beside a plain script on stock Pyserini, taking turns in one run.

python -m benchmarks.speed [TWEETS_TO_INDEX]
"""

import functools
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import orjson

from app.demo.city import synthetic_tweets
from app.tweets.record import Tweet
from benchmarks.harness import (
    CITIES,
    REAL_DATA,
    Geosift,
    locate_batch,
    real_tweets,
    seconds,
    show,
    write,
)

_INDEXED, _ASKED, _SMALL, _SINGLES = 130_000, 20_000, 200, 1_000
_WARM_UPS, _ROUNDS = 2, 5
_COLLECTIONS = [
    "irma/tweets.csv.gz",
    "sandy/tweets.csv.gz",
    *(f"cities/{city}/history.csv.gz" for city in CITIES),
]
_METHODS = ("vote", "ranked", "baseline")


def main(indexed_count: int = _INDEXED) -> None:
    kind, indexed, asked = corpus(indexed_count)
    print(f"{len(indexed):,} {kind} tweets indexed; {os.cpu_count()} cores\n")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        geosift, index = Geosift(scratch / "home"), write(scratch / "indexed.jsonl", indexed)
        large = write(scratch / "large.jsonl", asked)
        small = write(scratch / "small.jsonl", asked[:: len(asked) // _SMALL])
        time_commands(geosift, index, large)
        with geosift.serving() as client, stock_script(index) as stock:
            time_batches(client, stock, large)
            time_batches(client, stock, small)
            time_singles(client, large.read_bytes().splitlines()[:: len(asked) // _SINGLES])


def corpus(indexed_count: int) -> tuple[str, list[Tweet], list[Tweet]]:
    """From each collection, older tweets to index and the tweets after them to ask."""
    total = indexed_count + _ASKED
    if not REAL_DATA.is_dir():
        tweets = list(synthetic_tweets(total))
        return "synthetic", tweets[:indexed_count], tweets[indexed_count:]
    placed: dict[str, tuple[float, Tweet]] = {}
    for path in _COLLECTIONS:
        tweets = real_tweets(path)
        placed |= {tweet.key: (row / len(tweets), tweet) for row, tweet in enumerate(tweets)}
    tweets = [tweet for _, tweet in sorted(placed.values(), key=lambda pair: pair[0])]
    return "real", tweets[:indexed_count], tweets[indexed_count:total]


def time_commands(geosift: Geosift, index: Path, asked: Path) -> None:
    out = asked.with_name("out.csv")
    commands: dict[str, list[str | Path]] = {
        "region build": ["region", "build", "bench", index],
        "--help": ["--help"],
        "locate --text": ["locate", "--text", "Coffee before the storm"],
        **{
            f"locate FILE --method {m}": ["locate", asked, "-o", out, "--method", m]
            for m in _METHODS
        },
    }
    rows = [[name, seconds(geosift.run, *arguments)] for name, arguments in commands.items()]
    show(["command, cold", "seconds"], rows)
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    print(f"Peak memory of any command: {peak_mb:,} MB\n")


def time_batches(client: httpx.Client, stock: Callable[[Path], float], asked: Path) -> None:
    body = asked.read_bytes()
    count = body.count(b"\n")
    runs: dict[str, Callable[[], float]] = {"stock Pyserini vote": lambda: stock(asked)}
    for method in _METHODS:
        runs[method] = functools.partial(
            seconds, locate_batch, client, body, "application/x-ndjson", method=method
        )
    rounds = [{name: run() for name, run in runs.items()} for _ in range(_WARM_UPS + _ROUNDS)]
    rates = {name: count / statistics.median(r[name] for r in rounds[_WARM_UPS:]) for name in runs}
    peer = rates["stock Pyserini vote"]
    rows = [
        [name, round(rate), rate / peer, round(count / rounds[0][name])]
        for name, rate in rates.items()
    ]
    show([f"batch of {count:,}", "tweets a second", "times stock", "first run"], rows)


def time_singles(client: httpx.Client, bodies: list[bytes]) -> None:
    def post(body: bytes, method: str) -> None:
        reply = client.post("/v1/geolocate", content=body, params={"method": method})
        orjson.loads(reply.raise_for_status().content)

    rows = []
    for method in _METHODS:
        cuts = statistics.quantiles([1000 * seconds(post, body, method) for body in bodies], n=100)
        rows.append([method, cuts[49], cuts[98]])
    show(["one request", "median ms", "99th percentile ms"], rows, ".1f")


@contextmanager
def stock_script(index: Path) -> Iterator[Callable[[Path], float]]:
    command = [sys.executable, "-m", "benchmarks.stock_vote", str(index)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        assert peer.stdout
        replies = (line.split()[1] for line in peer.stdout if line.startswith("took "))

        def run(asked: Path) -> float:
            print(asked, file=peer.stdin, flush=True)
            return float(next(replies))

        yield run


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
