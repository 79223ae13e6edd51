"""Clients that send single tweets. They share the server's cores, so they do very little."""

import asyncio
import itertools
import re
import time
from collections.abc import Callable, Sequence

import httpx


def send_singles(
    client: httpx.Client,
    query: str,
    bodies: Sequence[bytes],
    clients: int,
    goes_on: Callable[[int], bool],
) -> list[float]:
    """Each request's seconds. `goes_on` is told how many have been answered."""
    head = f"POST /v1/geolocate?{query} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ".encode()
    requests = itertools.cycle([b"%b%d\r\n\r\n%b" % (head, len(body), body) for body in bodies])
    times: list[float] = []

    async def one_client() -> None:
        reader, writer = await asyncio.open_connection(client.base_url.host, client.base_url.port)
        while goes_on(len(times)):
            start = time.perf_counter()
            writer.write(next(requests))
            reply = await reader.readuntil(b"\r\n\r\n")
            if not (length := re.match(rb"HTTP/1.1 200.*?content-length: (\d+)", reply, re.DOTALL)):
                raise RuntimeError(reply)
            await reader.readexactly(int(length[1]))
            times.append(time.perf_counter() - start)
        writer.close()

    async def all_clients() -> None:
        await asyncio.gather(*(one_client() for _ in range(clients)))

    asyncio.run(all_clients())
    return times
