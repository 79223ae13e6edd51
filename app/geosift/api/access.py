"""Who may talk to the server: the Host check, the keys, and the check on other sites' pages."""

import base64
import contextlib
import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer
from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from geosift.api.problems import problem
from geosift.settings import Settings


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class HostCheck:
    """Refuses other host names, so that a page elsewhere cannot reach us by DNS rebinding."""

    def __init__(self, app: ASGIApp, allowed: str) -> None:
        self._app = app
        self._allowed = {"127.0.0.1", *allowed.lower().replace(",", " ").split()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            host = _without_port(Headers(scope=scope).get("host", "").lower())
            if host not in self._allowed and not is_loopback(host):
                detail = f"Host: {host!r} is not allowed; add it to GEOSIFT_ALLOWED_HOSTS"
                app = problem(HTTPStatus.BAD_REQUEST, detail)
        await app(scope, receive, send)


def changes_nothing[Route: Callable[..., object]](route: Route) -> Route:
    """Marks a POST that a reader may send. Any other method but GET counts as a write."""
    vars(route)["changes_nothing"] = True
    return route


def guard(settings: Settings) -> Callable[..., Awaitable[None]]:
    """The dependency of every route that shows or changes data."""

    async def by_key(
        request: Request,
        bearer: Annotated[
            HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))
        ],
        header: Annotated[str | None, Depends(APIKeyHeader(name="X-API-Key", auto_error=False))],
    ) -> None:
        given = header or (bearer.credentials if bearer else "") or _key_of_a_gis(request)
        request.state.may_write = _matches(given, settings.api_key)
        if not request.state.may_write and not _matches(given, settings.read_key):
            raise HTTPException(
                HTTPStatus.UNAUTHORIZED,
                "Send the API key as 'Authorization: Bearer KEY' or 'X-API-Key: KEY'.",
                {"WWW-Authenticate": "Bearer"},
            )
        if not request.state.may_write and _writes(request):
            raise HTTPException(HTTPStatus.FORBIDDEN, "This key may read, but change nothing.")

    async def by_origin(request: Request) -> None:
        request.state.may_write = True
        if _writes(request) and _is_from_another_site(request.headers):
            raise HTTPException(HTTPStatus.FORBIDDEN, "Another site's page may change nothing.")

    return by_key if settings.api_key else by_origin


def _key_of_a_gis(request: Request) -> str:
    """QGIS sends a password, and ArcGIS a parameter. Only the read-only /ogc takes them."""
    if not request.scope["path"].startswith("/ogc"):
        return ""
    kind, _, encoded = request.headers.get("authorization", "").partition(" ")
    with contextlib.suppress(ValueError):
        if kind.lower() == "basic":
            return base64.b64decode(encoded).decode("latin-1").partition(":")[2]
    return request.query_params.get("key", "").encode().decode("latin-1")


def _matches(given: str, key: SecretStr | None) -> bool:
    return key is not None and secrets.compare_digest(
        given.encode("latin-1"), key.get_secret_value().encode()
    )


def _writes(request: Request) -> bool:
    return request.method != "GET" and not hasattr(request.scope["endpoint"], "changes_nothing")


def _is_from_another_site(headers: Headers) -> bool:
    if site := headers.get("sec-fetch-site"):  # unlike Host, no proxy rewrites it
        return site not in ("same-origin", "none")
    return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return (name if colon and port.isdigit() else host).strip("[]")
