"""Street addresses, from a service that speaks Nominatim's API."""

import functools
import threading
import time

import httpx

from geosift.errors import UnavailableError
from geosift.release import USER_AGENT

_SECONDS_APART, _PATIENCE_SECONDS = 1, 10  # Nominatim allows one request a second


class Geocoder:
    def __init__(self, url: str) -> None:
        base = httpx.URL(url)
        self._url = base.copy_with(path=base.path.rstrip("/").removesuffix("/reverse") + "/reverse")
        self._turn, self._last = threading.Lock(), 0.0
        self.address = functools.lru_cache(maxsize=1_000)(self._address)

    def _address(self, lat: float, lon: float) -> str | None:
        if not self._turn.acquire(timeout=_PATIENCE_SECONDS):
            raise UnavailableError("the geocoder takes one request a second; try again")
        try:
            time.sleep(max(0, self._last + _SECONDS_APART - time.monotonic()))
            reply = httpx.get(
                self._url.copy_merge_params({"lat": lat, "lon": lon, "format": "json"}),
                headers={"user-agent": USER_AGENT},
                timeout=_PATIENCE_SECONDS,
            )
            name = reply.raise_for_status().json().get("display_name")
            return str(name) if name else None
        except (httpx.HTTPError, ValueError, AttributeError) as error:
            # Its own message would show the URL, which may hold a key.
            raise UnavailableError(f"the geocoder failed ({type(error).__name__})") from None
        finally:
            self._last = time.monotonic()
            self._turn.release()
