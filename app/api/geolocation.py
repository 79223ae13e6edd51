"""Routes that locate tweets and search a region."""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.api import schemas
from app.api.access import changes_nothing
from app.api.bodies import Body, Sent
from app.api.downloads import Download, Format
from app.api.media import CSV, JSON, NDJSON, reply
from app.api.monitoring import TWEETS
from app.api.regions import Store
from app.geolocation.locating import Location, locate_rows, table_columns
from app.geolocation.options import LocateOptions, SearchOptions
from app.tweets.conventions import Conventions
from app.tweets.writing import WRITERS, to_json

router = APIRouter(tags=["geolocation"])
_SMALL_BYTES = 2**16


class TweetOptions(LocateOptions, Conventions):
    pass


class BatchOptions(TweetOptions):
    keep_columns: bool = Field(False, description="Return each input's fields beside its result.")
    format: Format | None = Field(
        None, description="Stream the results so; X-Total-Count says how many will come."
    )


@router.post("/geolocate", response_model=schemas.Location, openapi_extra=schemas.ONE_TWEET)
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
    responses={200: {"content": {NDJSON: {}, CSV: {}}}},
    openapi_extra=schemas.MANY_TWEETS,
)
@changes_nothing
def geolocate_batch(
    options: Annotated[BatchOptions, Query()], body: Sent, regions: Store
) -> Response:
    """One result for each tweet, in order and in the format sent. A bad row gets an `error`.

    Options go in the query. By default a batch may hold 250,000 tweets. The reply comes when all
    are located, so allow a second for each thousand, or set `format` to have it streamed. After a
    503, wait as `Retry-After` says and send it again.
    """
    region, rows = regions.open(options.region), body.rows(options)
    columns = table_columns(options, keep_columns=options.keep_columns)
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
def search(options: Annotated[SearchOptions, Query()], body: Sent, regions: Store) -> Response:
    """The Top-N tweets or cells for a text."""
    region = regions.open(options.region)
    text = body.tweet(Conventions()).text
    hits = region.ask(lambda model: model.search(text, options))
    return Response(to_json({"region": region.manifest.name, "hits": hits}), media_type=JSON)


def _counted(locations: Iterable[Location]) -> Iterator[Location]:
    reasons: Counter[str | None] = Counter()
    for location in locations:
        reasons[location["reason"]] += 1
        yield location
    for reason, count in reasons.items():
        TWEETS.labels(reason or "located").inc(count)
