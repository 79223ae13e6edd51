"""Trying again after a failure, ever more patiently."""

import logging
import random

import httpx
import websockets

from geosift.errors import GeosiftError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60  # seconds


class RefusalError(GeosiftError):
    """A service said no, and may have said for how many seconds."""

    def __init__(self, cause: str, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


def pause_after(failures: int, error: Exception) -> float:
    usual = min(_FIRST_PAUSE * 2 ** min(failures - 1, 20), _LONGEST_PAUSE)
    asked = error.seconds if isinstance(error, RefusalError) else 0
    return max(usual * random.uniform(0.8, 1.2), asked)


def cause_of(error: Exception) -> str:
    """A library's own message may quote a token or a post, so only its kind is given."""
    if isinstance(error, GeosiftError):
        return str(error)
    if isinstance(error, httpx.ConnectError) and "private address" in str(error):
        return "it leads to a private address"
    if isinstance(error, OSError | httpx.HTTPError | websockets.WebSocketException):
        return f"the connection failed ({type(error).__name__})"
    logging.getLogger(__name__).error("following failed", exc_info=error)
    return f"geosift failed with {type(error).__name__}"
