"""Locating a stream of rows: one result for each, in order."""

import functools
import itertools
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from geosift.geolocation.answers import HINTS, Answers, Reason
from geosift.geolocation.location import Location
from geosift.geolocation.method import Method
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.queries import Queries
from geosift.geolocation.version import RegionVersion
from geosift.places.mentions.columns import find, with_addresses
from geosift.places.mentions.fields import MentionFields
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from geosift.tweets.values import mend_text
from geosift.tweets.writing import columns_of
from geosift_indexing import grid

type Record = dict[str, Any]  # with the fields of `Location`, which would be slower to make

_FIELDS = {
    name: kind
    for name, kind in columns_of(Location).items()
    if Location.model_fields[name].is_required()
}
CHUNK = 500
# While Lucene searches for one chunk, Python prepares the next.
_WORKERS = min(os.cpu_count() or 1, 4) + 1


def table_columns(options: LocateOptions) -> dict[str, type]:
    return _FIELDS | {"error": str} | ({"explanation": str} if options.explain else {})


def locate_rows(
    region: RegionVersion,
    rows: Iterable[Row],
    options: LocateOptions,
    *,
    keep_columns: bool = False,
) -> Iterator[Record]:
    remaining = iter(rows)
    # Small chunks first, so that a short batch uses both cores too.
    sizes = itertools.chain([CHUNK // 5] * 2, itertools.repeat(CHUNK))
    pending: deque[Future[list[Record]]] = deque()
    with ThreadPoolExecutor(_WORKERS) as pool:
        while chunk := list(itertools.islice(remaining, next(sizes))):
            pending.append(pool.submit(_locate_chunk, region, chunk, options, keep_columns))
            if len(pending) > _WORKERS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def locate(region: RegionVersion, tweets: list[Tweet], options: LocateOptions) -> list[Record]:
    if not tweets:
        return []
    described = region.ask(functools.partial(_described, tweets, options))
    blank = _blank(region, options)
    locations = [
        blank | {"id": tweet.id} | fields for tweet, fields in zip(tweets, described, strict=True)
    ]
    if options.prefer_geotag:
        for number, tweet in enumerate(tweets):
            if tweet.lat is not None and tweet.lon is not None:
                kept = ("id", *MentionFields.model_fields)
                locations[number] = blank | {
                    **{name: locations[number][name] for name in kept},
                    "lat": tweet.lat,
                    "lon": tweet.lon,
                    "precision": "place" if (tweet.lat, tweet.lon) in region.centroids else "point",
                    "cell": grid.name_of(int(grid.cell_of(tweet.lat, tweet.lon))),
                    "method": "geotag",
                }
    return locations


def _described(tweets: list[Tweet], options: LocateOptions, region: RegionVersion) -> list[Record]:
    queries = Queries.of(tweets, region.authors)
    if options.chosen_method is not Method.RANKED:
        model = region.model_for(f"method {options.chosen_method}")
        return list(_describe(model.answer(queries, options)))
    texts = [with_addresses(tweet.text, tweet.extra) for tweet in tweets]
    mentions, pins = find(texts, queries.box, region.atlas)
    records = list(_describe(region.ranked(queries, options, pins)))
    for number, fields in mentions.shown():
        records[number] |= fields
    return records


def _locate_chunk(
    region: RegionVersion, rows: list[Row], options: LocateOptions, keep_columns: bool
) -> list[Record]:
    located = iter(locate(region, [row.tweet for row in rows if row.tweet], options))
    results = [
        next(located) if row.tweet else _blank(region, options) | _refusal(row) for row in rows
    ]
    return list(map(_beside_columns, results, rows, strict=True)) if keep_columns else results


def _blank(region: RegionVersion, options: LocateOptions) -> Record:
    named = {"method": options.chosen_method.value, "region": region.manifest.name}
    return dict.fromkeys(_FIELDS) | named


def _describe(answers: Answers) -> Iterator[Record]:
    lat, lon = np.nan_to_num(answers.lat), np.nan_to_num(answers.lon)
    measures = {
        "confidence": answers.confidence,
        "radius_km": answers.radius_km,
        "vote_share": answers.vote_share,
    }
    columns = {"lat": lat.round(6).tolist(), "lon": lon.round(6).tolist()}
    columns |= {name: v.round(4).tolist() for name, v in measures.items() if v is not None}
    cells, places = grid.cell_of(lat, lon).tolist(), answers.is_place.tolist()
    for number, reason in enumerate(answers.reason.tolist()):
        if reason:
            fields = {"reason": reason.value, "hint": HINTS[reason]}
        else:
            fields = {name: values[number] for name, values in columns.items()}
            fields["precision"] = "place" if places[number] else "point"
            fields["cell"] = grid.name_of(cells[number])
        if answers.explanations:
            fields["explanation"] = answers.explanations[number]
        yield fields


def _refusal(row: Row) -> Record:
    given_id = row.fields.get("id")
    return {
        "id": mend_text(str(given_id)) if isinstance(given_id, str | int) and given_id else None,
        "reason": Reason.INVALID_INPUT.value,
        "hint": HINTS[Reason.INVALID_INPUT],
        "error": mend_text(row.problem),
    }


def _beside_columns(location: Record, row: Row) -> Record:
    """The input's columns first. One that a result's field would hide gets `input_` before it."""
    kept = {}
    for name, value in row.columns.items():
        if name != "id" or (value and str(value) != location["id"]):
            key = name
            while key in (*_FIELDS, "error", "explanation") or (key != name and key in row.columns):
                key = f"input_{key}"
            kept[key] = value
    return {"id": location["id"]} | kept | location
