"""Talking to OpenSearch: every answer is whole, or an error."""

import base64
import itertools
import ssl
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

import opensearchpy
import orjson

from geosift_indexing.backend import EngineError

type Json = dict[str, Any]

# How long to go on retrying: a search has someone waiting, and a build has much to lose.
SEARCH_PATIENCE_S, BUILD_PATIENCE_S = 5, 120
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.05, 5
_BUILD_TIMEOUT_S = 3600  # for one step, such as a merge
_SEARCHES_AT_ONCE, _BULK_BYTES = 250, 2**21
_NDJSON = {"content-type": "application/x-ndjson"}
_SEARCH_FIELDS = ",".join(
    f"responses.{field}"
    for field in (
        *("status", "error.type", "error.root_cause.type", "timed_out", "_shards", "aggregations"),
        *("hits.total", "hits.hits.sort", "hits.hits.fields", "hits.hits._source"),
    )
)


class _PassingError(EngineError):
    """Trying again may help."""


class _Orjson(opensearchpy.JSONSerializer):
    def loads(self, s: str) -> Any:
        return orjson.loads(s)


@dataclass(frozen=True)
class ClusterOptions:
    urls: Sequence[str]  # of nodes, with any credentials
    authority: Path | None  # the certificates to trust; by default, the system's
    timeout_s: float
    shards: int | None  # by default, as many as an index's size needs
    replicas: int


class Cluster:
    def __init__(self, options: ClusterOptions) -> None:
        self.options = options
        self._transport = opensearchpy.OpenSearch(
            list(map(_node, options.urls)),
            ssl_context=ssl.create_default_context(cafile=options.authority),
            serializer=_Orjson(),
            pool_maxsize=64,
            max_retries=len(options.urls) - 1,  # each node once; the pauses are ours
            retry_on_timeout=True,
            retry_on_status=(),
        ).transport

    def ping(self) -> None:
        _persist(lambda: self._send("GET", "/"), SEARCH_PATIENCE_S)

    def administer(self, method: str, path: str, body: Json | None = None, **params: str) -> Json:
        """One step of a build. It must be safe to repeat."""

        def attempt() -> Json:
            content = orjson.dumps(body) if body else None
            reply = self._send(method, path, content, params, _BUILD_TIMEOUT_S)
            if reply.get("_shards", {}).get("failed") or reply.get("acknowledged") is False:
                raise _PassingError("OpenSearch did only part of a step")
            return reply

        return _persist(attempt, BUILD_PATIENCE_S)

    def search(
        self, header: Json, bodies: Sequence[Json], patience_s: float = SEARCH_PATIENCE_S
    ) -> list[Json]:
        """The reply to each of these searches, which share a header."""
        start = orjson.dumps(header | {"allow_partial_search_results": False}) + b"\n"
        lines = [start + orjson.dumps(body) + b"\n" for body in bodies]

        def send(some: bytes) -> list[Json]:
            reply = self._send("POST", "/_msearch", some, {"filter_path": _SEARCH_FIELDS})
            return reply["responses"]

        parts = itertools.batched(lines, _SEARCHES_AT_ONCE)
        return [reply for some in parts for reply in _all_answered(send, some, patience_s)]

    def fill(self, index: str, documents: Iterable[Json]) -> None:
        """Stream documents in. Each is created under its `number`, so none is stored twice."""

        def send(some: bytes) -> list[Json]:
            fields = {"filter_path": "items.*.status,items.*.error.type"}
            reply = self._send("POST", f"/{index}/_bulk", some, fields, BUILD_PATIENCE_S)
            items = [item["create"] for item in reply["items"]]
            return [{} if item["status"] == HTTPStatus.CONFLICT else item for item in items]

        lines = (
            b'{"create":{"_id":"%d"}}\n%b\n' % (document["number"], orjson.dumps(document))
            for document in documents
        )
        for some in _up_to(_BULK_BYTES, lines):
            _all_answered(send, some, BUILD_PATIENCE_S)

    def _send(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        params: dict[str, str] | None = None,
        timeout_s: float | None = None,
    ) -> Json:
        headers = _NDJSON if path.endswith(("_msearch", "_bulk")) else None
        try:
            reply = self._transport.perform_request(
                method, path, params, body, timeout_s or self.options.timeout_s, headers=headers
            )
        except opensearchpy.SSLError as error:
            raise EngineError(f"OpenSearch failed the TLS check: {error.error}") from None
        except opensearchpy.ConnectionError as error:
            cause = type(error.info).__name__
            raise _PassingError(f"OpenSearch cannot be reached ({cause})") from None
        except opensearchpy.TransportError as error:
            if error.error == "resource_already_exists_exception":  # a lost reply's repeat
                return {}
            # A proxy's page is no reason, and may be long.
            kind = error.error if error.error.isidentifier() else ""
            raise _refusal(int(error.status_code), kind) from None
        except opensearchpy.SerializationError, orjson.JSONDecodeError:
            reply = None
        if not isinstance(reply, dict):
            raise EngineError("what answers at OpenSearch's address is not OpenSearch")
        return reply


def _node(url: str) -> Json:
    """The client's own parsing would send a password as Latin-1, where OpenSearch reads UTF-8."""
    parts = urlsplit(url)
    credentials = base64.b64encode(unquote_to_bytes(parts.netloc.rpartition("@")[0])).decode()
    return {
        "host": parts.hostname,
        "port": parts.port,
        "use_ssl": parts.scheme == "https",
        "url_prefix": parts.path.rstrip("/"),
        "headers": {"authorization": f"Basic {credentials}"} if credentials else {},
    }


def _all_answered(
    send: Callable[[bytes], list[Json]], items: Sequence[bytes], patience_s: float
) -> list[Json]:
    """Send items together, and those that fail again, until each has a whole reply."""
    replies: dict[int, Json] = {}

    def attempt() -> None:
        wanted = [number for number in range(len(items)) if number not in replies]
        failures = []
        for number, reply in zip(wanted, send(b"".join(items[n] for n in wanted)), strict=True):
            if failure := _failure(reply):
                failures.append(failure)
            else:
                replies[number] = reply
        if failures:
            raise min(failures, key=lambda failure: isinstance(failure, _PassingError))

    _persist(attempt, patience_s)
    return [replies[number] for number in range(len(items))]


def _persist[T](attempt: Callable[[], T], patience_s: float) -> T:
    deadline, pause = time.monotonic() + patience_s, _FIRST_PAUSE_S
    while True:
        try:
            return attempt()
        except _PassingError:
            if time.monotonic() + pause > deadline:
                raise
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE_S)


def _failure(reply: Json) -> EngineError | None:
    if error := reply.get("error"):  # its reason may quote a tweet, so only its type is shown
        return _refusal(reply["status"], (error.get("root_cause") or [error])[0]["type"])
    shards = reply.get("_shards")
    if reply.get("timed_out") or (shards and shards["successful"] < shards["total"]):
        return _PassingError("some of OpenSearch's shards did not answer")
    return None


def _refusal(status: int, kind: str) -> EngineError:
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) and "block" not in kind:
        return EngineError(f"OpenSearch refused the credentials ({status})")
    if kind == "index_not_found_exception":
        return EngineError("OpenSearch does not hold the region's indexes; build it again")
    is_passing = (
        status == HTTPStatus.TOO_MANY_REQUESTS
        or status >= HTTPStatus.INTERNAL_SERVER_ERROR
        or kind == "search_context_missing_exception"  # a node went between two phases
    )
    message = f"OpenSearch answered {status} {kind}".strip()
    return _PassingError(message) if is_passing else EngineError(message)


def _up_to(size: int, lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    some, held = [], 0
    for line in lines:
        some.append(line)
        if (held := held + len(line)) >= size:
            yield some
            some, held = [], 0
    if some:
        yield some
