"""Every error as an RFC 9457 problem document."""

import errno
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from geosift import errors
from geosift.tweets.writing import to_json

MEDIA_TYPE = "application/problem+json"

_STATUSES: dict[type[Exception], HTTPStatus] = {
    errors.InvalidInputError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.TooLargeError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.UnsupportedMediaError: HTTPStatus.UNSUPPORTED_MEDIA_TYPE,
    errors.UnreadableDataError: HTTPStatus.SERVICE_UNAVAILABLE,
    errors.UnavailableError: HTTPStatus.SERVICE_UNAVAILABLE,
    ClientDisconnect: HTTPStatus.BAD_REQUEST,
}
_DISK_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    document = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return Response(to_json(document.model_dump()), status, headers, MEDIA_TYPE)


def problem_of(error: Exception) -> Response:
    status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
    wait = "1" if isinstance(error, errors.BusyError) else "30"
    is_passing = status == HTTPStatus.SERVICE_UNAVAILABLE
    return problem(status, str(error), {"Retry-After": wait} if is_passing else None)


def install(app: FastAPI) -> None:
    """Any other error is a fault of ours, which `Monitoring` logs."""
    for kind in (*_STATUSES, HTTPException, RequestValidationError, OSError):
        app.add_exception_handler(kind, _respond)


async def _respond(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        named = [{**each, "loc": each["loc"][1:]} for each in error.errors()]
        return problem(HTTPStatus.UNPROCESSABLE_ENTITY, errors.describe(named))
    if isinstance(error, OSError):
        if error.errno not in _DISK_TROUBLE:
            raise error
        error = errors.UnavailableError(f"the data folder cannot be written: {error.strerror}")
    return problem_of(error)
