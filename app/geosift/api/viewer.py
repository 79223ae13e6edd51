"""Serving the viewer's files, and telling it the settings that concern it."""

import mimetypes
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from geosift.relevance.tags import TAGS
from geosift.settings import Settings

router = APIRouter(tags=["viewer"])

_FILES = Path(__file__).parents[1] / "web"
_HEADERS = {"x-content-type-options": "nosniff", "cache-control": "no-cache"}


class ViewerSettings(BaseModel):
    tile_url: str | None
    tile_attribution: str
    has_geocoder: bool = Field(description="Whether /v1/places/address works.")
    tags: dict[str, str] = Field(description="The colour of each, the most urgent first.")
    may_write: bool = Field(description="False for the read-only key.")


@router.get("/viewer")
async def viewer_settings(request: Request) -> ViewerSettings:
    """The settings that a map needs."""
    settings: Settings = request.app.state.space.settings
    return ViewerSettings(
        tile_url=settings.tile_url,
        tile_attribution=settings.tile_attribution,
        has_geocoder=bool(settings.geocoder_url),
        tags={tag.name: tag.colour for tag in TAGS},
        may_write=request.state.may_write,
    )


class _Assets(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_HEADERS | {"content-security-policy": "default-src 'none'"})
        return response


def install(app: FastAPI, settings: Settings) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    page = (_FILES / "index.html").read_text("utf-8")
    if settings.api_key:
        page = page.replace("<body>", "<body data-needs-key>")
    # OpenStreetMap refuses tiles to a page that sends no Referer.
    headers = {"content-security-policy": _policy(settings), "referrer-policy": "strict-origin"}
    app.add_route(
        "/", lambda _: HTMLResponse(page, 200, _HEADERS | headers), include_in_schema=False
    )
    app.mount("/web", _Assets(directory=_FILES))


def _policy(settings: Settings) -> str:
    tiles = urlsplit((settings.tile_url or "").replace("{s}", "*"))
    host = f" {tiles.scheme}://{tiles.netloc}" if tiles.netloc else ""
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        f"img-src 'self' blob: data:{host}; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    )
