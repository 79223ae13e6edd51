"""A server that follows a Jetstream on this machine: how fast it reads, and how soon it tells.

python -m benchmarks.live
"""

import http.server
import itertools
import queue
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx
import numpy as np
import orjson
from websockets import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from benchmarks.bulk import reworded
from benchmarks.harness import REAL_DATA, Geosift, real_tweets, show, wait_until, write
from geosift.tweets.networks.bluesky import POSTS

_STORED, _PASSING_BY = 20_000, 100_000
_A_SECOND, _SECONDS = 200, 30
_ALERTED = 40  # one post in so many, so that each fits in its message
_NUMBER = re.compile(rb"post/n(\d+)")

type Times = dict[int, float]  # by the post's number


class _Stream:
    def __init__(self) -> None:
        self.sent: Times = {}
        self._frames, self._numbers = queue.SimpleQueue[bytes](), itertools.count(1)

    def post(self, text: str) -> int:
        number, now = next(self._numbers), datetime.now(UTC)
        commit = {"seq": number, "did": f"did:plc:{number % 999}", "time": now, "collection": POSTS}
        record = {"text": text, "createdAt": now}
        commit |= {"rkey": f"n{number}", "operation": "create", "record": record}
        self._frames.put(orjson.dumps({"$type": "message", "payload": commit}))
        self.sent[number] = time.monotonic()
        return number

    def play(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            while frame := self._frames.get():
                connection.send(frame, text=True)

    def end(self) -> None:
        self._frames.put(b"")


def _note(heard: Times, content: bytes) -> None:
    for number in _NUMBER.findall(content):
        heard.setdefault(int(number), time.monotonic())


@contextmanager
def _webhook(heard: Times) -> Iterator[str]:
    """It also stands in for Bluesky's profiles."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(b'{"profiles": []}')

        def do_POST(self) -> None:
            _note(heard, self.rfile.read(int(self.headers["content-length"])))
            self.do_GET()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"


def _listen(client: httpx.Client, heard: Times) -> None:
    url, headers = "/v1/events/e/changes?after=now", {"accept": "text/event-stream"}
    with suppress(httpx.HTTPError), client.stream("GET", url, headers=headers) as feed:
        for line in feed.iter_lines():
            _note(heard, line.encode())


def _steadily(stream: _Stream, texts: Iterator[str]) -> list[int]:
    start, numbers = time.monotonic(), []
    for turn in range(_A_SECOND * _SECONDS):
        time.sleep(max(start + turn / _A_SECOND - time.monotonic(), 0))
        numbers.append(stream.post(f"{next(texts)} irma{'' if turn % _ALERTED else ' needle'}"))
    return numbers


def _time(client: httpx.Client, stream: _Stream, alerted: Times, matching: Iterator[str]) -> None:
    fed: Times = {}
    threading.Thread(target=_listen, args=(client, fed), daemon=True).start()

    def wait_for(number: int) -> None:
        wait_until(lambda: number in fed)

    time.sleep(2)
    wait_for(stream.post("irma has come"))
    chatter = list(reworded(real_tweets("cities/new_york/history.csv.gz"), _PASSING_BY, seed=1))
    first, *_ = (stream.post(each.text) for each in chatter)
    wait_for(last := stream.post("irma has gone"))
    print(f"{_PASSING_BY / (fed[last] - stream.sent[first]):,.0f} other messages a second\n")

    rows: list[list[object]] = []
    for name in ("steady", "during a refit"):
        if rows:
            client.post("/v1/events/e/refit").raise_for_status()
        numbers = _steadily(stream, matching)
        wait_for(numbers[-1])
        time.sleep(3)
        for kind, heard, some in (("feed", fed, numbers), ("alert", alerted, numbers[::_ALERTED])):
            delays = [heard[each] - stream.sent[each] for each in some if each in heard]
            rows.append(
                [f"{kind}, {name}", len(some), len(delays), *np.percentile(delays, [50, 99])]
            )
    show([f"{_A_SECOND} matching posts a second", "sent", "told", "median s", "99%"], rows)


def main() -> None:
    stream, alerted = _Stream(), dict[int, float]()
    irma = list(reworded(real_tweets("irma/tweets.csv.gz")[30_000:], _STORED + 15_000, seed=1))
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(stream.play, "127.0.0.1", 0, compression=None) as jetstream,
        _webhook(alerted) as host,
    ):
        threading.Thread(target=jetstream.serve_forever, daemon=True).start()
        url = f"ws://127.0.0.1:{jetstream.socket.getsockname()[1]}"
        geosift = Geosift(Path(folder)).using(jetstream_url=url, bluesky_api_url=f"http://{host}")
        streets = REAL_DATA / "places" / "midtown_manhattan.osm.pbf"
        geosift.run("region", "build", "r", "--places", streets)
        geosift.run("event", "create", "e", "--terms", "irma", "--region", "r", "--bluesky")
        geosift.run("event", "add", "e", write(Path(folder, "stored.jsonl"), irma[:_STORED]))
        try:
            with geosift.serving() as client:
                client.put("/v1/events/e/filters/few", json={"q": "needle"}).raise_for_status()
                geosift.run("event", "alert", "e", "a", "--to", f"json://{host}", "--filter", "few")
                _time(client, stream, alerted, (each.text for each in irma[_STORED:]))
        finally:
            stream.end()


if __name__ == "__main__":
    main()
