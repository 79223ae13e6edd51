"""An event of the paper's size: ingesting, filtering and exporting.

python -m benchmarks.event_speed [TWEETS]
"""

import random
import resource
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx

from app.demo import storm
from app.tweets.record import Tweet
from benchmarks.harness import REAL_DATA, Geosift, real_tweets, seconds, show, write

_TWEETS, _POSTED = 784_000, 20_000
_FILTERS = [
    "",
    "filter=related",
    "filter=impact&sort=-text_score",
    "filter=paper",
    "min_geo=50&min_user=20&automated=false&sort=-geo_score",
    "tag=flood,destruction&near=25.77,-80.19&within_km=10&since=2017-09-10T12:00Z",
    "bbox=-83,24,-79,29&location_source=geotag&sort=image_score",
    "q=power+out",
    "q=the",
]


def main(count: int = _TWEETS) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        geosift, tweets = Geosift(scratch / "home"), bulk(count + _POSTED)
        path = write(scratch / "bulk.jsonl", (next(tweets) for _ in range(count)))
        later = write(scratch / "later.jsonl", tweets).read_bytes().splitlines(keepends=True)
        track, weather = storm_files(scratch)
        geosift.run(
            "event",
            "create",
            "bench",
            "--terms",
            "irma,odessa,hurricane",
            "--track",
            track,
            "--weather",
            weather,
        )
        rows = [["event add", count / seconds(geosift.run, "event", "add", "bench", path)]]
        peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
        rows += [
            [
                "event export",
                count / seconds(geosift.run, "event", "export", "bench", "-o", scratch / "out.csv"),
            ]
        ]
        with geosift.serving() as client:
            time_filters(client)
            post(client, later[:100])
            rows += [
                [f"POST {size:,}", size / seconds(post, client, later[-size:])]
                for size in (_POSTED - 100, 100)
            ]
    print(f"{count:,} synthetic tweets; event add peaked at {peak_mb:,} MB\n")
    show(["", "tweets a second"], rows, ",.0f")


def bulk(count: int) -> Iterator[Tweet]:
    """Synthetic. Each joins halves of two Irma tweets by one author, so that few are alike."""
    if not REAL_DATA.is_dir():
        yield from storm.storm_tweets(count, 50_000)
        return
    real, draw = real_tweets("irma/tweets.csv.gz"), random.Random(0)
    by_author: dict[str | None, list[list[str]]] = {}
    for tweet in real:
        by_author.setdefault(tweet.user, []).append(tweet.text.split())
    for number in range(count):
        tweet = real[number * len(real) // count]
        first, second = tweet.text.split(), draw.choice(by_author[tweet.user])
        stray = draw.choice(draw.choice(real).text.split() or [""])
        text = " ".join([*first[: len(first) // 2], stray, *second[len(second) // 2 :]])
        account = storm.synthetic_account(f"{tweet.user}_{draw.randrange(25)}")
        yield tweet.model_copy(update=account | {"id": str(number), "text": text})


def storm_files(scratch: Path) -> tuple[Path, Path]:
    if REAL_DATA.is_dir():
        return REAL_DATA / "irma/track.txt", REAL_DATA / "irma/weather.csv"
    return write(scratch / "track", storm.synthetic_track()), write(
        scratch / "weather", storm.synthetic_weather()
    )


def time_filters(client: httpx.Client) -> None:
    def get(route: str, query: str) -> int:
        return client.get(f"/v1/events/bench/{route}?{query}").raise_for_status().json()["total"]

    def median_ms(route: str, query: str) -> float:
        return 1000 * statistics.median(seconds(get, route, query) for _ in range(7))

    rows = [
        [
            query or "none",
            get("tweets", query),
            median_ms("tweets", query),
            median_ms("summary", query),
        ]
        for query in _FILTERS
    ]
    show(["filter", "total", "first page, ms", "summary, ms"], rows, ".0f")


def post(client: httpx.Client, lines: list[bytes]) -> None:
    headers = {"content-type": "application/x-ndjson"}
    client.post(
        "/v1/events/bench/tweets", content=b"".join(lines), headers=headers
    ).raise_for_status()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
