"""A city on OpenSearch and an event on PostgreSQL, beside the embedded back ends in one run.

python -m benchmarks.cluster
"""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx
import orjson

from benchmarks.engines import Engines, running_engines
from benchmarks.harness import (
    REAL_DATA,
    Geosift,
    locate_batch,
    measured,
    real_tweets,
    seconds,
    show,
    status_of,
    write,
)
from benchmarks.load import send_singles
from benchmarks.speed import corpus
from geosift.demo.storm import storm_tweets

_METHODS = ("ranked", "vote", "baseline")
_NDJSON = "application/x-ndjson"
_EVENT_TWEETS, _SIZES = 100_000, (13_000, 130_000)
_CLIENTS, _WARM_UPS, _ROUNDS = 32, 6, 3  # three JVMs on two cores take long to warm up


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_engines(heap_mb=1536) as engines:
        scratch = Path(folder)
        both = [Geosift(scratch / "embedded"), Geosift(scratch / "shared", engines.environment())]
        for rows in (city(both, scratch), events(both, scratch)):
            show(["", "Embedded", "Shared"], list(rows), ",.1f")
        header = [
            "tweets",
            "build s",
            "build MB",
            "folder MB",
            "shards MB",
            "server MB",
            "ranked/s",
        ]
        show(header, [growth(engines, scratch, size) for size in _SIZES], ",.1f")


def city(both: list[Geosift], scratch: Path) -> Iterator[list[object]]:
    if REAL_DATA.is_dir():
        history, later = (
            real_tweets(f"cities/philadelphia/{part}.csv.gz") for part in ("history", "later")
        )
    else:
        _, history, later = corpus(25_000)
    source = write(scratch / "history.jsonl", history)
    body = write(scratch / "later.jsonl", later).read_bytes()
    print(f"{len(history):,} tweets indexed and {len(later):,} asked; real: {REAL_DATA.is_dir()}")
    yield ["region build, s", *(measured(each, "region", "build", "c", source)[0] for each in both)]
    with both[0].serving() as embedded, both[1].serving() as shared:
        for method in _METHODS:
            yield from _located([embedded, shared], body, method)


def growth(engines: Engines, scratch: Path, size: int) -> list[object]:
    """A region of this size on OpenSearch, and a server that has answered 20,000 tweets from it."""
    _, indexed, asked = corpus(_SIZES[-1])
    geosift, name = Geosift(scratch / str(size), engines.environment()), f"size{size}"
    source = write(scratch / "indexed.jsonl", indexed[:: len(indexed) // size])
    built = measured(geosift, "region", "build", name, source)
    stats = engines.opensearch.http.get(f"/geosift-{name}-*/_stats/store").json()["_all"]
    folder_mb = sum(path.stat().st_size for path in geosift.home.rglob("*")) / 1e6
    with geosift.server() as server:
        body = write(scratch / "asked.jsonl", asked).read_bytes()
        took = seconds(locate_batch, server.client, body, _NDJSON)
        private_mb = status_of(server.process, "RssAnon") / 1e3
    shards_mb = stats["primaries"]["store"]["size_in_bytes"] / 1e6
    return [size, *built, folder_mb, shards_mb, private_mb, len(asked) / took]


def _located(clients: list[httpx.Client], body: bytes, method: str) -> Iterator[list[object]]:
    lines = body.splitlines()
    answers = [locate_batch(each, body, _NDJSON, method=method).splitlines() for each in clients]
    equal = sum(ours == theirs for ours, theirs in zip(*answers, strict=True))
    yield [f"{method}: equal answers, %", None, 100 * equal / len(lines)]
    rounds = [
        [seconds(locate_batch, client, body, _NDJSON, method=method) for client in clients]
        for _ in range(_WARM_UPS + _ROUNDS)
    ]
    medians = map(statistics.median, zip(*rounds[_WARM_UPS:], strict=True))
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
    tweets = list(storm_tweets(_EVENT_TWEETS + 100, 12_000))
    source = write(scratch / "storm.jsonl", tweets[:_EVENT_TWEETS])
    for geosift in both:
        geosift.run("event", "create", "storm", "--terms", "odessa", "--text-model", "word2vec")
    for command in (("add", source), ("refit",), ("export", "-o", scratch / "out.jsonl")):
        took = [measured(each, "event", command[0], "storm", *command[1:])[0] for each in both]
        yield [f"event {command[0]}, synthetic tweets/s", *(_EVENT_TWEETS / s for s in took)]

    url = "/v1/events/storm/tweets"
    with both[0].serving() as embedded, both[1].serving() as shared:
        for query in ("filter=related", "q=power out"):
            yield [
                f"GET {query}, median ms",
                *(_ms(c, f"{url}?{query}") for c in (embedded, shared)),
            ]
        bodies = [orjson.dumps(t.model_dump(mode="json")) for t in tweets[_EVENT_TWEETS:]]
        trips = [
            [seconds(_post_and_list, c, url, body) for body in bodies] for c in (embedded, shared)
        ]
        yield ["POST one, then GET, median ms", *(1e3 * statistics.median(each) for each in trips)]


def _ms(client: httpx.Client, url: str) -> float:
    times = [seconds(lambda: client.get(url).raise_for_status()) for _ in range(50)]
    return 1e3 * statistics.median(times)


def _post_and_list(client: httpx.Client, url: str, body: bytes) -> None:
    client.post(url, content=body).raise_for_status()
    client.get(url).raise_for_status()


if __name__ == "__main__":
    main()
