"""geosift beside plain scripts on stock Pyserini and on bm25s, taking turns in one run.

python -m benchmarks.speed [TWEETS_TO_INDEX]
"""

import functools
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import orjson
import pandas as pd

from benchmarks.bulk import reworded
from benchmarks.harness import (
    CITIES,
    REAL_DATA,
    Geosift,
    locate_batch,
    measured,
    real_tweets,
    seconds,
    show,
    write,
)
from benchmarks.load import send_singles
from geosift import Workspace
from geosift.demo.city import synthetic_tweets
from geosift.tweets.record import Tweet

_INDEXED, _ASKED, _SMALL = 130_000, 20_000, 200
_FEWER, _CLIENTS = 10, 32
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
        time_commands(geosift, index, write(scratch / "few.jsonl", indexed[::_FEWER]), large, small)
        with geosift.serving() as client:
            with script("pyserini", index) as stock, script("bm25s", index) as fastest:
                for size in (_ASKED, _SMALL):
                    batches = fresh_batches(asked, size, scratch)
                    time_batches(client, {"stock Pyserini": stock, "bm25s": fastest}, batches)
            time_singles(client, large.read_bytes())
        time_python(geosift, fresh_batches(asked[::-1], _ASKED, scratch))
        took, _ = measured(
            geosift, "region", "add", "bench", write(small, asked[: len(indexed) // 100])
        )
        print(f"region add of a hundredth: {took:.1f} s")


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


def time_commands(geosift: Geosift, index: Path, few: Path, large: Path, small: Path) -> None:
    out, first_id = (
        large.with_name("out.csv"),
        orjson.loads(small.read_bytes().splitlines()[0])["id"],
    )
    commands: dict[str, list[str | Path]] = {
        "region build, a tenth": ["region", "build", "few", few],
        "region add 200 to it": ["region", "add", "few", small],
        "region forget 1": ["region", "forget", "few", "--id", first_id],
        "region delete": ["region", "delete", "few", "--yes"],
        "evaluate a tenth": ["evaluate", few],
        "region build": ["region", "build", "bench", index],
        "--help": ["--help"],
        **{
            f"locate --text, run {n}": ["locate", "--text", "Coffee on the pier"] for n in (1, 2, 3)
        },
        "locate 200": ["locate", small, "-o", out],
        **{f"locate 20,000, {m}": ["locate", large, "-o", out, "--method", m] for m in _METHODS},
    }
    rows = [[name, *measured(geosift, *arguments)] for name, arguments in commands.items()]
    show(["command, cold", "seconds", "peak MB"], rows)


def fresh_batches(asked: list[Tweet], size: int, scratch: Path) -> list[Path]:
    """One for each round. Halves of real tweets are joined anew, so no cache has seen a text."""
    return [
        write(scratch / f"round{number}.jsonl", reworded(asked, size, seed=size + number))
        for number in range(_WARM_UPS + _ROUNDS)
    ]


def time_batches(
    client: httpx.Client, peers: dict[str, Callable[[Path], float]], batches: list[Path]
) -> None:
    def ours(method: str, asked: Path) -> float:
        body = asked.read_bytes()
        return seconds(locate_batch, client, body, "application/x-ndjson", method=method)

    count = batches[0].read_bytes().count(b"\n")
    runs = peers | {method: functools.partial(ours, method) for method in _METHODS}
    rounds = [{name: run(asked) for name, run in runs.items()} for asked in batches]
    rates = {name: count / statistics.median(r[name] for r in rounds[_WARM_UPS:]) for name in runs}
    rows = [
        [name, round(rate), *(rate / rates[peer] for peer in peers), round(count / rounds[0][name])]
        for name, rate in rates.items()
    ]
    show(
        [
            f"batch of {count:,}",
            "tweets a second",
            *(f"times {peer}" for peer in peers),
            "first run",
        ],
        rows,
    )


def time_python(geosift: Geosift, batches: list[Path]) -> None:
    region = Workspace(geosift.home).region("bench")
    frames = [pd.read_json(path, lines=True, dtype={"id": str}) for path in batches]
    took = statistics.median([seconds(region.locate, frame) for frame in frames][_WARM_UPS:])
    print(f"ranked, on a DataFrame of {len(frames[0]):,}: {len(frames[0]) / took:,.0f} a second")


def time_singles(client: httpx.Client, asked: bytes) -> None:
    bodies, rows = asked.splitlines(), []

    def add(name: str, times: list[float], clients: int = 1) -> None:
        cuts = statistics.quantiles([1000 * each for each in times], n=100, method="inclusive")
        rows.append(
            [name, clients * len(times) / sum(times), cuts[49], cuts[98], 1000 * max(times)]
        )

    for method in _METHODS:
        for clients, count in ((1, 500), (_CLIENTS, 6_000)):
            times = send_singles(client, f"method={method}", bodies, clients, count.__gt__)
            add(f"{method}, {clients} at once", times, clients)
    add("search", [seconds(client.post, "/v1/search", content=body) for body in bodies[:500]])
    with ThreadPoolExecutor(1) as pool:
        batch = pool.submit(locate_batch, client, asked * 5, "application/x-ndjson")
        add(
            "ranked, beside 100,000",
            send_singles(client, "", bodies, 1, lambda _: not batch.done()),
        )
        batch.result()
    show(["single requests", "a second", "median ms", "99th percentile", "slowest"], rows, ".1f")


@contextmanager
def script(engine: str, index: Path) -> Iterator[Callable[[Path], float]]:
    command = [sys.executable, "-m", "benchmarks.stock_vote", engine, str(index)]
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
