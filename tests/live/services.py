"""Servers on loopback that speak each real protocol, and can drop, repeat, stall and refuse."""

import http.server
import json
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

from websockets import ConnectionClosed
from websockets.sync.server import serve

POSTS = "app.bsky.feed.post"


def eventually(holds, seconds=30):
    end = time.monotonic() + seconds
    while not (outcome := holds()):
        assert time.monotonic() < end, "it never came to hold"
        time.sleep(0.05)
    return outcome


class Jetstream:
    def __init__(self):
        self.log, self.cursors, self.url = [], [], ""
        self.oldest = 1  # the first number that it still has
        self.drop_every = None
        self.is_stalled = False

    def send(self, kind, did, **fields):
        now = datetime.now(UTC).isoformat()
        name = f"network.bsky.jetstream.subscribeEvents#{kind}"
        self.log.append({"$type": name, "seq": len(self.log) + 1, "did": did, "time": now} | fields)

    def post(self, rkey, text=None, did="did:plc:ann", operation="create"):
        record = (
            {"record": {"text": text, "createdAt": datetime.now(UTC).isoformat()}} if text else {}
        )
        self.send("commit", did, collection=POSTS, rkey=rkey, operation=operation, **record)

    def _check(self, connection, request):
        url = urlsplit(request.path)
        assert url.path == "/xrpc/network.bsky.jetstream.subscribeEvents"
        cursor = int(parse_qs(url.query).get("cursor", [0])[0])
        self.cursors.append(cursor)
        if 0 < cursor < self.oldest:
            return connection.respond(400, json.dumps({"error": "CursorTooOld"}))
        connection.first = cursor if 0 < cursor < 10**15 else self.oldest
        return None

    def _play(self, connection):
        at, sent, was_stalled = connection.first - 1, 0, self.is_stalled
        with suppress(ConnectionClosed):
            while sent != self.drop_every:
                if at < len(self.log) and not was_stalled:
                    connection.send(json.dumps({"$type": "message", "payload": self.log[at]}))
                    at, sent = at + 1, sent + 1
                else:
                    with suppress(TimeoutError):
                        connection.recv(0.005)
            connection.send(json.dumps({"$type": "error", "error": "ConsumerTooSlow"}))


@contextmanager
def jetstream():
    played = Jetstream()
    with serve(
        played._play, "127.0.0.1", 0, process_request=played._check, compression=None
    ) as server:
        played.url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield played


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.route, self.query, self.at = url.path, parse_qs(url.query), time.time()
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.asked.append(self)
        status, content, *headers = self.server.routes.get(url.path, lambda _: (404, ""))(self)
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        content = json.dumps(content) if isinstance(content, list | dict) else content
        with suppress(OSError):
            for piece in [content] if isinstance(content, str) else content:
                self.wfile.write(piece.encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def web():
    """Each of its `routes` gives a status, a body or its pieces, and any headers."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.routes, server.asked = {}, []
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()
