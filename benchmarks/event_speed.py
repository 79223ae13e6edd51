"""A small event, and one of the paper's size: every command, and the routes that the viewer uses.

python -m benchmarks.event_speed [TWEETS...]
"""

import statistics
import sys
import tempfile
from pathlib import Path

import httpx

from benchmarks.bulk import bulk
from benchmarks.harness import REAL_DATA, Geosift, measured, real_tweets, seconds, show, write
from geosift.demo import storm

_SMALL, _TWEETS, _POSTED = 10_000, 784_000, 5_000
_SCREENS = ["view=-89,23,-76,32&zoom=7", "view=-80.5,25.6,-80,26&zoom=11"]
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
    "q=flood+OR+surge+-traffic",
]


def main(*sizes: int) -> None:
    for count in sizes or (_SMALL, _TWEETS):
        print(f"{count:,} synthetic tweets\n")
        with tempfile.TemporaryDirectory() as folder:
            time_event(Path(folder), count)


def time_event(scratch: Path, count: int) -> None:
    total, geosift = count + _POSTED, Geosift(scratch / "home")
    has_real = REAL_DATA.is_dir()
    tweets = (
        bulk(real_tweets("irma/tweets.csv.gz"), total)
        if has_real
        else storm.storm_tweets(total, 50_000)
    )
    path = write(scratch / "bulk.jsonl", (next(tweets) for _ in range(count)))
    later = write(scratch / "later.jsonl", tweets).read_bytes().splitlines(keepends=True)
    track, weather = storm_files(scratch)
    commands: dict[str, list[str | Path]] = {
        "create": ["--terms", "irma,odessa,hurricane", "--track", track],
        "add": [path],
        "update": ["--weather", weather],
        "export": ["-o", scratch / "out.csv"],
        "report": ["-o", scratch / "report.html"],
    }
    if count == _SMALL:  # for a large event, they take as long as `add`, which ends in a refit
        commands |= {"refit": [], "forget": ["--id", "00"]}
    rows = [
        [name, *measured(geosift, "event", name, "bench", *more)] for name, more in commands.items()
    ]
    show(["event, cold", "seconds", "peak MB"], rows, ".1f")

    with geosift.serving() as client:
        time_filters(client)
        post(client, later[:100])
        # No tweet is sent twice, since the tagger remembers the texts that it has seen.
        rates = {
            f"POST {len(some):,}": len(some) / seconds(post, client, some)
            for some in (later[200:], later[100:200])
        }
        rates["GET as CSV"] = total / seconds(client.get, "/v1/events/bench/tweets?format=csv")
    show(["over HTTP", "tweets a second"], list(map(list, rates.items())), ",.0f")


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
            median_ms("incidents", query.partition("&sort=")[0]),
            *(median_ms("map", f"{query}&{screen}") for screen in _SCREENS),
        ]
        for query in _FILTERS
    ]
    show(
        ["filter", "total", "first page, ms", "summary", "incidents", "map of Florida", "of Miami"],
        rows,
        ".0f",
    )


def post(client: httpx.Client, lines: list[bytes]) -> None:
    headers = {"content-type": "application/x-ndjson"}
    client.post(
        "/v1/events/bench/tweets", content=b"".join(lines), headers=headers
    ).raise_for_status()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
