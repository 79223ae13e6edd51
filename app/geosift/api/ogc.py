"""OGC API Features, part 1, so that QGIS and ArcGIS open an event as a live layer.

An event's tweets are the collection NAME, its incidents NAME.incidents, and a filter's tweets
NAME.FILTER.
"""

from collections.abc import Iterable
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from geosift.api.context import Space, TweetId
from geosift.api.media import JSON
from geosift.errors import NotFoundError, validated
from geosift.events.incidents import board
from geosift.events.incidents import record as incident_record
from geosift.events.incidents.record import IncidentFilter
from geosift.events.reading import records as tweet_records
from geosift.events.reading.filters import seconds_of
from geosift.events.reading.records import Record, iso
from geosift.events.reading.view import MAX_PAGE, View
from geosift.tweets.writing import as_feature, to_json
from geosift.workspace import Workspace

PREFIX = "/ogc"
router = APIRouter(include_in_schema=False)
_GEOJSON, _OPENAPI = "application/geo+json", "application/vnd.oai.openapi+json;version=3.0"
_STANDARD = "http://www.opengis.net/spec/ogcapi-features-1/1.0/conf"
_CRS = "http://www.opengis.net/def/crs/OGC/1.3/CRS84"
_INCIDENTS = "incidents"
_TYPES = {float: "number", int: "integer", bool: "boolean", str: "string"}


class Items(IncidentFilter):
    limit: int = Field(1_000, ge=1)
    datetime: str | None = None
    after: int = Field(0, ge=0)
    f: str | None = None
    key: str | None = None

    def conditions(self, layer: str) -> IncidentFilter:
        """An interval includes its end, as `until` does not."""
        start, slash, end = (self.datetime or "/").partition("/")
        since, until = (each.strip(".") or None for each in (start, end if slash else start))
        named = None if layer in ("", _INCIDENTS) else layer
        given = self.model_dump(include=set(IncidentFilter.model_fields))
        wanted = validated(IncidentFilter, {"since": since, "until": until, "filter": named}, given)
        if until:
            wanted.until = iso(seconds_of(until) + 0.001)
        return wanted


@router.get("")
@router.get("/")
def landing(request: Request) -> Response:
    links = [
        _link(request, "self", ""),
        _link(request, "conformance", "/conformance"),
        _link(request, "data", "/collections"),
        _link(request, "service-desc", "/api", _OPENAPI),
    ]
    return _reply(
        {"title": "geosift", "description": "Scored posts and incidents.", "links": links}
    )


@router.get("/conformance")
def conformance() -> Response:
    return _reply({"conformsTo": [f"{_STANDARD}/{name}" for name in ("core", "oas30", "geojson")]})


@router.get("/api")
def definition(request: Request) -> Response:
    """Clients read the largest page from it."""
    limit = {"type": "integer", "minimum": 1, "maximum": MAX_PAGE, "default": Items().limit}
    schemas = {"limit": limit, "datetime": {"type": "string"}, "key": {"type": "string"}}
    schemas["bbox"] = {"type": "array", "items": {"type": "number"}}
    parameters = {
        name: {"name": name, "in": "query", "schema": schema, "explode": False}
        for name, schema in schemas.items()
    }
    ids = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in ("collectionId", "featureId")
    ]
    one, items = "/collections/{collectionId}", "/collections/{collectionId}/items"
    paths: dict[str, list[Any]] = {
        "/": [],
        "/conformance": [],
        "/collections": [],
        one: ids[:1],
        f"{items}/{{featureId}}": ids,
    }
    paths[items] = [ids[0], *parameters.values()]
    done = {"200": {"description": "Found"}}
    document = {
        "openapi": "3.0.3",
        "info": {"title": "geosift", "version": request.app.version},
        "servers": [{"url": _root(request)}],
        "paths": {
            path: {"get": {"parameters": given, "responses": done}} for path, given in paths.items()
        },
        "components": {"parameters": parameters},
    }
    return _reply(document, _OPENAPI)


@router.get("/collections")
def collections(request: Request, space: Space) -> Response:
    found = []
    for name in space.events.names():
        with space.events.open(name).view() as view:
            layers = dict.fromkeys(["", _INCIDENTS, *view.filters()])
            found += [_described(request, view, f"{name}.{each}".rstrip(".")) for each in layers]
    return _reply({"collections": found, "links": [_link(request, "self", "/collections")]})


@router.get("/collections/{name}")
def collection(name: str, request: Request, space: Space) -> Response:
    with _view(space, name) as view:
        view.resolve(Items().conditions(_layer(name)))
        return _reply(_described(request, view, name))


@router.get("/collections/{name}/schema")
def schema(name: str, space: Space) -> Response:
    """So that a field which is null in the first features still gets its type."""
    with _view(space, name):
        columns = (incident_record if _layer(name) == _INCIDENTS else tweet_records).COLUMNS
    properties: dict[str, Any] = {field: {"type": _TYPES[kind]} for field, kind in columns.items()}
    properties |= {
        field: {"type": "string", "format": "date-time"}
        for field in columns
        if field.endswith("_at")
    }
    properties["geometry"] = {"x-ogc-role": "primary-geometry", "format": "geometry-point"}
    return _reply({"type": "object", "properties": properties}, "application/schema+json")


@router.get("/collections/{name}/items")
def items(
    name: str, options: Annotated[Items, Query()], request: Request, space: Space
) -> Response:
    """In order of arrival, so that pages hold while posts come in and the event refits."""
    wanted, is_incidents = options.conditions(_layer(name)), _layer(name) == _INCIDENTS
    with _view(space, name) as view:
        every = (
            np.sort(board.passing(view, wanted).number)
            if is_incidents
            else view.snapshot.arrival[view.passing(wanted)]
        )
        later = every[every > options.after]
        page = later[: min(options.limit, MAX_PAGE)]
        features = _features(board.records(view, page) if is_incidents else view.records(page))
    path = f"/collections/{name}/items"
    links = [_link(request, "self", path, _GEOJSON, request.query_params.multi_items())]
    if len(page) < len(later):
        query = [pair for pair in request.query_params.multi_items() if pair[0] != "after"]
        links.append(_link(request, "next", path, _GEOJSON, [*query, ("after", f"{page[-1]:.0f}")]))
    counts = {"numberMatched": len(every), "numberReturned": len(features)}
    return _reply(
        {"type": "FeatureCollection", **counts, "links": links, "features": features}, _GEOJSON
    )


@router.get("/collections/{name}/items/{id:path}")
def item(name: str, id: TweetId, request: Request, space: Space) -> Response:
    with _view(space, name) as view:
        if _layer(name) != _INCIDENTS:
            record = view.tweet(id)
        elif id.isdecimal() and len(id) < 16:
            whole = board.whole(view, int(id))
            record = {field: whole[field] for field in incident_record.COLUMNS}
        else:
            raise NotFoundError("an incident's id is a number")
    own = _link(request, "self", f"/collections/{name}/items/{quote(id, safe='')}", _GEOJSON)
    links = [own, _link(request, "collection", f"/collections/{name}")]
    return _reply(_features([record])[0] | {"links": links}, _GEOJSON)


def _view(space: Workspace, collection: str) -> Any:
    return space.events.open(collection.partition(".")[0]).view()


def _layer(collection: str) -> str:
    return collection.partition(".")[2]


def _features(records: Iterable[Record]) -> list[Record]:
    """A GIS takes no list or object in a field."""

    def flat(value: Any) -> Any:
        if isinstance(value, list) and all(isinstance(each, str | float) for each in value):
            return ",".join(map(str, value))
        return to_json(value).decode() if isinstance(value, list | dict) else value

    return [
        as_feature({name: flat(value) for name, value in record.items()}) | {"id": record["id"]}
        for record in records
    ]


def _described(request: Request, view: View, name: str) -> Record:
    path, lat, lon = f"/collections/{name}", view.snapshot.lat, view.snapshot.lon
    is_placed = ~np.isnan(lat)
    box = (
        [end(each[is_placed]).item() for end in (np.min, np.max) for each in (lon, lat)]
        if is_placed.any()
        else [-180, -90, 180, 90]
    )
    links = [
        _link(request, "self", path),
        _link(request, "items", f"{path}/items", _GEOJSON),
        _link(
            request,
            "http://www.opengis.net/def/rel/ogc/1.0/schema",
            f"{path}/schema",
            "application/schema+json",
        ),
    ]
    extent = {"spatial": {"bbox": [box], "crs": _CRS}}
    return {
        "id": name,
        "title": name,
        "itemType": "feature",
        "crs": [_CRS],
        "extent": extent,
        "links": links,
    }


def _root(request: Request) -> str:
    return str(request.base_url).rstrip("/") + PREFIX


def _link(
    request: Request,
    rel: str,
    path: str,
    media_type: str = JSON,
    query: Iterable[tuple[str, str]] = (),
) -> Record:
    """Clients send their key again by themselves, so no link repeats it."""
    kept = urlencode([pair for pair in query if pair[0] != "key"])
    return {"rel": rel, "type": media_type, "href": f"{_root(request)}{path}{kept and f'?{kept}'}"}


def _reply(document: Record, media_type: str = JSON) -> Response:
    return Response(to_json(document), media_type=media_type)
