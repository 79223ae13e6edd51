"""Keeping what a caller of the API has named away from private addresses.

A name is checked when it is given, for a clear message. Each connection is checked too, since a
name can change its address, and a server can redirect.
"""

import functools
import ipaddress
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

from geosift.errors import InvalidInputError
from geosift.settings import Settings

_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")  # NAT64 holds an IPv4 address in its low bits
_allowed: ContextVar[set[str] | None] = ContextVar("allowed", default=None)


def require_public(host: str, settings: Settings) -> None:
    if host.lower() not in _listed(settings) and not all(map(_is_public, _addresses(host))):
        raise InvalidInputError(
            f"{host!r} is a private address; add it to GEOSIFT_PRIVATE_HOSTS, or use the command"
        )


@contextmanager
def public_only(settings: Settings, *, unless: bool = False) -> Iterator[None]:
    """Inside, this thread connects only to public addresses, the listed hosts and any proxy."""
    _watch_connections()
    proxies = (urlsplit(url).hostname or "" for kind, url in getproxies().items() if kind != "no")
    hosts = () if unless else (*_listed(settings), *proxies)
    token = _allowed.set(None if unless else {each for host in hosts for each in _addresses(host)})
    try:
        yield
    finally:
        _allowed.reset(token)


@functools.cache
def _watch_connections() -> None:
    """An audit hook sees every library's sockets, whether they speak HTTP or SMTP."""

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.connect" and (allowed := _allowed.get()) is not None:
            found = _addresses(arguments[1][0]) if isinstance(arguments[1], tuple) else []
            if not found or not all(each in allowed or _is_public(each) for each in found):
                raise PermissionError("it leads to a private address")

    sys.addaudithook(check)


def _listed(settings: Settings) -> list[str]:
    return settings.private_hosts.lower().replace(",", " ").split()


def _addresses(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host.strip("[]"), None)]
    except OSError, ValueError:
        return []


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if address in _TRANSLATED:
        address = ipaddress.IPv4Address(int(address) % 2**32)
    return address.is_global and not address.is_multicast
