"""A city on OpenSearch and an event on PostgreSQL, beside the embedded back ends in one run.

python -m benchmarks.cluster
"""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx
import orjson

from app.demo.city import synthetic_tweets
from app.demo.storm import storm_tweets
from benchmarks.engines import Engines, running_engines
from benchmarks.harness import (
    REAL_DATA,
    Geosift,
    Server,
    locate_batch,
    measured,
    real_tweets,
    seconds,
    show,
    status_of,
    write,
)
from benchmarks.load import send_singles

_METHODS = ("ranked", "vote", "baseline")
_NDJSON = "application/x-ndjson"
_EVENT_TWEETS, _CLIENTS, _ROUNDS = 100_000, 32, 3


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_engines(heap_mb=1536) as engines:
        scratch = Path(folder)
        both = [Geosift(scratch / "embedded"), Geosift(scratch / "shared", engines.environment())]
        header = ["", "Embedded", "Shared"]
        show(header, list(regions(both, engines, scratch)), ",.1f")
        show(header, list(events(both, scratch)), ",.1f")


def regions(both: list[Geosift], engines: Engines, scratch: Path) -> Iterator[list[object]]:
    if REAL_DATA.is_dir():
        history, later = (real_tweets(f"cities/philadelphia/{part}.csv.gz") for part in _PARTS)
    else:
        tweets = list(synthetic_tweets(50_000))
        history, later = tweets[:45_000], tweets[45_000:]
    source = write(scratch / "history.jsonl", history)
    body = write(scratch / "later.jsonl", later).read_bytes()
    print(f"{len(history):,} tweets indexed and {len(later):,} asked; real: {REAL_DATA.is_dir()}")

    builds = [measured(geosift, "region", "build", "city", source) for geosift in both]
    yield ["Build, s", *(took for took, _ in builds)]
    yield ["Build, MB", *(peak_mb for _, peak_mb in builds)]
    yield ["Data folder, MB", *(_size_mb(geosift.home) for geosift in both)]
    stats = engines.opensearch.http.get("/_stats/store").json()["_all"]["primaries"]
    yield ["Primary shards, MB", None, stats["store"]["size_in_bytes"] / 1e6]

    with both[0].server() as embedded, both[1].server() as shared:
        for method in _METHODS:
            yield from _located([embedded.client, shared.client], body, method)
        yield ["Server, private MB", *map(_private_mb, (embedded, shared))]


def _located(clients: list[httpx.Client], body: bytes, method: str) -> Iterator[list[object]]:
    lines = body.splitlines()
    answers = [locate_batch(each, body, _NDJSON, method=method).splitlines() for each in clients]
    equal = sum(ours == theirs for ours, theirs in zip(*answers, strict=True))
    yield [f"{method}: equal answers, %", None, 100 * equal / len(lines)]
    rounds = [
        [seconds(locate_batch, client, body, _NDJSON, method=method) for client in clients]
        for _ in range(_ROUNDS)
    ]
    medians = map(statistics.median, zip(*rounds, strict=True))
    yield [f"{method}: batch, tweets/s", *(len(lines) / took for took in medians)]
    query = f"method={method}"
    alone = [send_singles(client, query, lines, 1, lambda done: done < 300) for client in clients]
    yield [f"{method}: one client, median ms", *(1e3 * statistics.median(each) for each in alone)]
    crowds = [
        seconds(send_singles, client, query, lines, _CLIENTS, lambda done: done < 3_000)
        for client in clients
    ]
    yield [f"{method}: {_CLIENTS} clients, requests/s", *(3_000 / took for took in crowds)]


def events(both: list[Geosift], scratch: Path) -> Iterator[list[object]]:
    tweets = list(storm_tweets(_EVENT_TWEETS + 100, 0))
    source = write(scratch / "storm.jsonl", tweets[:_EVENT_TWEETS])
    for geosift in both:
        geosift.run("event", "create", "storm", "--terms", "odessa", "--text-model", "word2vec")
    for command in (("add", source), ("refit",), ("export", "-o", scratch / "out.jsonl")):
        took = [measured(each, "event", command[0], "storm", *command[1:])[0] for each in both]
        yield [f"event {command[0]}, synthetic tweets/s", *(_EVENT_TWEETS / s for s in took)]

    url = "/v1/events/storm/tweets"
    with both[0].serving() as embedded, both[1].serving() as shared:
        for query in ("filter=related", "q=power out"):
            yield [f"GET {query}, median ms", *(_ms(c, f"{url}?{query}") for c in (embedded, shared))]
        bodies = [orjson.dumps(t.model_dump(mode="json")) for t in tweets[_EVENT_TWEETS:]]
        trips = [[seconds(_post_and_list, c, url, body) for body in bodies] for c in (embedded, shared)]
        yield ["POST one, then GET, median ms", *(1e3 * statistics.median(each) for each in trips)]


def _ms(client: httpx.Client, url: str) -> float:
    times = [seconds(lambda: client.get(url).raise_for_status()) for _ in range(50)]
    return 1e3 * statistics.median(times)


def _post_and_list(client: httpx.Client, url: str, body: bytes) -> None:
    client.post(url, content=body).raise_for_status()
    client.get(url).raise_for_status()


def _size_mb(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


def _private_mb(server: Server) -> float:
    return status_of(server.process, "RssAnon") / 1e3


if __name__ == "__main__":
    main()
