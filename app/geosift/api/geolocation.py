"""Routes that locate tweets and search a region."""

import functools
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from geosift.api import schemas
from geosift.api.access import changes_nothing
from geosift.api.bodies import Body, Sent
from geosift.api.context import Space
from geosift.api.downloads import Download, Format
from geosift.api.media import CSV, JSON, NDJSON, reply
from geosift.api.monitoring import TWEETS
from geosift.geolocation.locating import Record, locate_rows, table_columns
from geosift.geolocation.location import Location
from geosift.geolocation.options import LocateOptions, SearchOptions
from geosift.tweets import converting
from geosift.tweets.content import ZIP_SIGNATURE
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import files_at
from geosift.tweets.preview import Preview, preview
from geosift.tweets.writing import WRITERS, to_json

router = APIRouter(tags=["geolocation"])
_SMALL_BYTES = 2**16


class TweetOptions(LocateOptions, Conventions):
    pass


class BatchOptions(TweetOptions):
    keep_columns: bool = Field(False, description="Return each input's fields beside its result.")
    format: Format | None = Field(
        None, description="Stream the results so; X-Total-Count says how many will come."
    )


@router.post("/geolocate", response_model=Location, openapi_extra=schemas.ONE_TWEET)
@changes_nothing
async def geolocate(options: Annotated[TweetOptions, Query()], request: Request) -> Response:
    """Where one tweet was sent from."""
    body = await Body.of(request)
    # For a small body, the trip to a thread would cost more than the work.
    is_small = len(body.content) < _SMALL_BYTES and body.is_plain
    tweet = body.tweet(options) if is_small else await run_in_threadpool(body.tweet, options)
    [location] = _counted([await request.app.state.gatherer.locate(tweet, options)])
    return Response(to_json(location), media_type=JSON)


@router.post(
    "/geolocate/batch",
    response_model=schemas.Locations,
    responses=schemas.binary(NDJSON, CSV),
    openapi_extra=schemas.MANY_TWEETS,
)
@changes_nothing
def geolocate_batch(
    options: Annotated[BatchOptions, Query()], body: Sent, space: Space
) -> Response:
    """One result for each tweet, in order and in the format sent. A bad row gets an `error`.

    Options go in the query. By default a batch may hold 250,000 tweets. The reply comes when all
    are located, so allow a second for each thousand, or set `format` to have it streamed. After a
    503, wait as `Retry-After` says and send it again.
    """
    region, rows = space.regions.open(options.region), body.rows(options)
    columns = None if options.keep_columns else table_columns(options)
    read = list(rows) if options.format else []  # a stream must fail before its status is sent
    results = _counted(
        locate_rows(region, read or rows, options, keep_columns=options.keep_columns)
    )
    if not options.format:
        return reply(body.media_type, results, columns)
    write = functools.partial(WRITERS[f".{options.format}"], results)
    download = Download(lambda out: write(out, columns), "located", options.format)
    download.headers["x-total-count"] = str(len(read))
    return download


@router.post("/search", response_model=schemas.SearchResult, openapi_extra=schemas.ONE_TWEET)
@changes_nothing
def search(options: Annotated[SearchOptions, Query()], body: Sent, space: Space) -> Response:
    """The Top-N tweets or cells for a text."""
    region = space.regions.open(options.region)
    text = body.tweet(Conventions()).text
    hits = region.ask(lambda now: now.model_for("search").search(text, options))
    return Response(to_json({"region": region.manifest.name, "hits": hits}), media_type=JSON)


@router.post("/convert", response_model=schemas.Converted, openapi_extra=schemas.MANY_TWEETS)
@changes_nothing
def convert(options: Annotated[Conventions, Query()], body: Sent) -> Response:
    """The tweets in a file as they were understood: one record each, in the format sent."""
    return reply(body.media_type, converting.converted(body.rows(options)), converting.COLUMNS)


@router.post("/preview", openapi_extra=schemas.MANY_TWEETS)
@changes_nothing
def preview_file(options: Annotated[Conventions, Query()], body: Sent) -> Preview:
    """Which column of a file becomes which field, and how its first rows are read."""
    if not body.content.startswith(ZIP_SIGNATURE) or b"xl/workbook" in body.content:
        return preview([body.file], options)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "body.zip")).write_bytes(body.content)
        files = files_at([str(path)], body.settings, body.charset)
        return preview(
            [replace(file, name=file.name.removeprefix(f"{path}/")) for file in files], options
        )


def _counted(locations: Iterable[Record]) -> Iterator[Record]:
    reasons: Counter[str | None] = Counter()
    for location in locations:
        reasons[location["reason"]] += 1
        yield location
    for reason, count in reasons.items():
        TWEETS.labels(reason or "located").inc(count)
