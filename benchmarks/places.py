"""Placing posts from map files alone, through the batch endpoint.

python -m benchmarks.places

The finder's constants were set on the even-numbered questions and on New York's `history`.
"""

import tempfile
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import orjson

from benchmarks import place_questions
from benchmarks.harness import (
    CITIES,
    REAL_DATA,
    Geosift,
    locate_batch,
    real_tweets,
    seconds,
    show,
)
from geosift.geolocation.metrics import calibration_error
from geosift.geolocation.options import MIN_CONFIDENCE
from geosift.geolocation.queries import geotags
from geosift.tweets.record import Tweet
from geosift_indexing.columns import Floats, Mask
from geosift_indexing.sphere import distance_km

_PLACES, _NDJSON = REAL_DATA / "places", "application/x-ndjson"
_MIDTOWN, _LIECHTENSTEIN = (
    _PLACES / f"{name}.osm.pbf" for name in ("midtown_manhattan", "liechtenstein")
)
_MAPS = {
    "philadelphia": [path for path in _PLACES.glob("philadelphia/*") if "police" not in path.name],
    "new_york": [_MIDTOWN],
    "liechtenstein": [_LIECHTENSTEIN],
}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        geosift = Geosift(Path(home))
        for name, files in _MAPS.items():
            geosift.run("region", "build", f"{name}-map", "--places", *files)
            if name in CITIES:
                history = REAL_DATA / "cities" / name / "history.csv.gz"
                geosift.run("region", "build", f"{name}-tweets", history)
                geosift.run("region", "build", f"{name}-both", history, "--places", *files)
        with geosift.serving() as client:
            time_batches(client)
            ask_questions(client)
            compare_sources(client)


def time_batches(client: httpx.Client) -> None:
    """Before anything else is asked, so that the texts are new to the server."""
    rows = []
    for city in ("new_york", "philadelphia"):
        tweets, region = real_tweets(f"cities/{city}/history.csv.gz"), f"{city}-map"
        locate_batch(client, _body(tweets[:500]), _NDJSON, region=region)
        took = seconds(locate_batch, client, _body(tweets[500:]), _NDJSON, region=region)
        rows.append([region, len(tweets) - 500, round((len(tweets) - 500) / took)])
    show(["region", "real tweets", "a second"], rows)


def ask_questions(client: httpx.Client) -> None:
    addresses, crossings = place_questions.osm_addresses, place_questions.osm_crossings
    questions = [
        ("philadelphia", "police crossings", 0.25, place_questions.police(crossings=True)),
        ("philadelphia", "police blocks", 1, place_questions.police(crossings=False)),
        ("new_york", "addresses", 0.25, addresses(_MIDTOWN, number_last=False)),
        ("new_york", "crossings", 0.25, crossings(_MIDTOWN)),
        ("liechtenstein", "addresses", 0.25, addresses(_LIECHTENSTEIN, number_last=True)),
        ("liechtenstein", "crossings", 0.25, crossings(_LIECHTENSTEIN)),
    ]
    rows = []
    for city, kind, within_km, tweets in questions:
        km, confidence = _errors(client, tweets, f"{city}-map")
        is_right = (km <= within_km) & (confidence >= MIN_CONFIDENCE)
        shares = 100 * is_right.mean(), 100 * is_right[1::2].mean()
        rows.append([city, kind, within_km, len(tweets), *shares, _miscalibration(km, confidence)])
    show(["map", "kind", "km", "asked", "right %", "odd-numbered %", "calibration"], rows, ".3g")


def compare_sources(client: httpx.Client) -> None:
    later = {city: real_tweets(f"cities/{city}/later.csv.gz") for city in CITIES}
    everything = real_tweets("cities/new_york/history.csv.gz") + later["new_york"]
    rows = [["new_york-map, all tweets", *_figures(client, everything, "new_york-map"), None]]
    for city in ("new_york", "philadelphia"):
        strangers = [tweet for other in CITIES if other != city for tweet in later[other]]
        for region in (f"{city}-{source}" for source in ("map", "tweets", "both")):
            pinned = 100 * _answered(client, strangers, region).mean()
            rows.append([f"{region}, later", *_figures(client, later[city], region), pinned])
    show(["", "right", "% of answers", "calibration", "other cities' %"], rows, ".3g")


def _figures(client: httpx.Client, tweets: list[Tweet], region: str) -> list[Any]:
    km, confidence = _errors(client, tweets, region)
    is_right = km[_answered(client, tweets, region)] <= 1
    return [int(is_right.sum()), 100 * is_right.mean(), _miscalibration(km, confidence)]


def _miscalibration(km: Floats, confidence: Floats) -> float:
    return calibration_error(km[confidence > 0], confidence[confidence > 0])


def _errors(client: httpx.Client, tweets: list[Tweet], region: str) -> tuple[Floats, Floats]:
    """In km, with their confidence, however low it is."""
    lat, lon, confidence = _located(client, tweets, region=region, min_confidence=0)
    return distance_km(lat, lon, *geotags(tweets)), np.nan_to_num(confidence)


def _answered(client: httpx.Client, tweets: list[Tweet], region: str) -> Mask:
    return ~np.isnan(_located(client, tweets, region=region)[0])


def _located(client: httpx.Client, tweets: list[Tweet], **options: Any) -> Floats:
    found = map(orjson.loads, locate_batch(client, _body(tweets), _NDJSON, **options).splitlines())
    return np.array([(each["lat"], each["lon"], each["confidence"]) for each in found], float).T


def _body(tweets: list[Tweet]) -> bytes:
    sent = {"text", "user", "created_at"}
    return "\n".join(tweet.model_dump_json(include=sent) for tweet in tweets).encode()


if __name__ == "__main__":
    main()
