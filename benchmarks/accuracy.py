"""Accuracy on real cities: build from `history`, then locate `later` through the batch endpoint.

python -m benchmarks.accuracy
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import orjson

from benchmarks.harness import CITIES, REAL_DATA, Geosift, locate_batch, real_tweets, show
from geosift.geolocation.metrics import Quality, quality
from geosift.geolocation.queries import geotags
from geosift.tweets.record import Tweet
from geosift_indexing.similarities import Similarity
from geosift_indexing.sphere import distance_km

_WITH_AUTHOR, _TEXT_ONLY = {"text", "created_at", "user"}, {"text", "created_at"}
_METHODS: dict[str, dict[str, Any]] = {
    **{f"baseline {kind}": {"method": "baseline", "similarity": kind.value} for kind in Similarity},
    **{f"vote Top-{n}": {"method": "vote", "top_n": n} for n in (3, 5, 7, 9)},
    "ranked": {},
    "ranked, every tweet": {"min_confidence": 0},
}
_NORTH_OF_MIAMI = 27.0  # over 50 km from the region's edge


def main() -> None:
    if not REAL_DATA.is_dir():
        sys.exit(f"There are no real tweets in {REAL_DATA}; set REAL_DATA to their folder.")
    later = {city: real_tweets(f"cities/{city}/later.csv.gz") for city in CITIES}
    florida = [t for t in real_tweets("irma/tweets.csv.gz") if t.lat and t.lat > _NORTH_OF_MIAMI]
    with tempfile.TemporaryDirectory() as home:
        geosift = Geosift(Path(home))
        for city in CITIES:
            history = REAL_DATA / "cities" / city / "history.csv.gz"
            print(geosift.run("region", "build", city, history))
            print(geosift.run("evaluate", history, "--test", history.with_name("later.csv.gz")))
        with geosift.serving() as client:
            compare_methods(client, later)
            count_outsiders(client, later | {"Florida north of 27°": florida})


def compare_methods(client: httpx.Client, later: dict[str, list[Tweet]]) -> None:
    def cell(city: str, options: dict[str, Any]) -> str:
        found = measure(client, later[city], _WITH_AUTHOR, region=city, **options)
        accuracy, recall = 100 * (found.acc_1km or 0), 100 * found.recall
        return f"{found.mean_km:.2f} / {found.median_km:.2f} / {accuracy:.1f} / {recall:.1f}"

    rows = [[name, *(cell(city, options) for city in CITIES)] for name, options in _METHODS.items()]
    show(["mean km / median km / Acc@1km % / recall %", *CITIES], rows)


def count_outsiders(client: httpx.Client, sources: dict[str, list[Tweet]]) -> None:
    def cell(tweets: list[Tweet], region: str) -> str:
        results = (
            measure(client, tweets, sent, region=region) for sent in (_WITH_AUTHOR, _TEXT_ONLY)
        )
        return " / ".join(f"{100 * result.recall:.1f}" for result in results)

    rows = [
        [name, *("-" if city == name else cell(tweets, city) for city in CITIES)]
        for name, tweets in sources.items()
    ]
    show(["% answered, with author / text only", *(f"by {city}" for city in CITIES)], rows)


def measure(client: httpx.Client, tweets: list[Tweet], sent: set[str], **options: Any) -> Quality:
    body = "\n".join(tweet.model_dump_json(include=sent) for tweet in tweets).encode()
    lines = locate_batch(client, body, "application/x-ndjson", **options).splitlines()
    found = np.array([(each["lat"], each["lon"]) for each in map(orjson.loads, lines)], float)
    return quality(distance_km(found[:, 0], found[:, 1], *geotags(tweets)))


if __name__ == "__main__":
    main()
