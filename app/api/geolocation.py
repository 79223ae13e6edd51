"""Routes that locate tweets and search a region."""

import functools
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from app.api import schemas
from app.api.bodies import CSV, JSON, NDJSON, Sent
from app.api.downloads import Download, Format
from app.api.regions import Store
from app.geolocation.locating import locate, locate_rows, table_columns
from app.geolocation.options import LocateOptions, SearchOptions
from app.tweets.conventions import Conventions
from app.tweets.writing import WRITERS, to_json

router = APIRouter(tags=["geolocation"])


class TweetOptions(LocateOptions, Conventions):
    pass


class BatchOptions(TweetOptions):
    keep_columns: bool = Field(False, description="Return each input's fields beside its result.")
    format: Format | None = Field(
        None, description="Stream the results so; X-Total-Count says how many will come."
    )


@router.post("/geolocate", response_model=schemas.Location, openapi_extra=schemas.ONE_TWEET)
def geolocate(options: Annotated[TweetOptions, Query()], body: Sent, regions: Store) -> Response:
    """Where one tweet was sent from."""
    [location] = locate(regions.open(options.region), [body.tweet(options)], options)
    return Response(to_json(location), media_type=JSON)


@router.post(
    "/geolocate/batch",
    response_model=schemas.Locations,
    responses={200: {"content": {NDJSON: {}, CSV: {}}}},
    openapi_extra=schemas.MANY_TWEETS,
)
def geolocate_batch(
    options: Annotated[BatchOptions, Query()], body: Sent, regions: Store
) -> Response:
    """One result for each tweet, in order and in the format sent. A bad row gets an `error`."""
    region, rows = regions.open(options.region), body.rows(options)
    columns = table_columns(options, keep_columns=options.keep_columns)
    locating = functools.partial(locate_rows, region, keep_columns=options.keep_columns)
    if not options.format:
        return body.reply(locating(rows, options), columns)
    read, write = list(rows), WRITERS[f".{options.format}"]  # fail before the status is sent
    download = Download(
        lambda out: write(locating(read, options), out, columns), "located", options.format
    )
    download.headers["x-total-count"] = str(len(read))
    return download


@router.post("/search", response_model=schemas.SearchResult, openapi_extra=schemas.ONE_TWEET)
def search(options: Annotated[SearchOptions, Query()], body: Sent, regions: Store) -> Response:
    """The Top-N tweets or cells for a text."""
    region = regions.open(options.region)
    hits = region.model.search(body.tweet(Conventions()).text, options)
    return Response(to_json({"region": region.manifest.name, "hits": hits}), media_type=JSON)
