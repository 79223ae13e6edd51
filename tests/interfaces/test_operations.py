"""Keys, other sites, overload, stopping, logs and metrics."""

import json
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import samples
from tests.deployments import InProcess

PLAIN = {"terms": ["irma"], "text_model": "word2vec"}
KEYS = {"GEOSIFT_API_KEY": "write-secret", "GEOSIFT_READ_KEY": "read-secret"}
READING_POSTS = ("/preview", "/geolocate", "/batch", "/search", "/score", "/convert")


def operations(client):
    """Each route under /v1, and whether it changes data."""
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods if path.startswith("/v1") else ():
            writes = method != "get" and not path.endswith(READING_POSTS)
            yield method, re.sub(r"\{\w+\}", "0", path), writes


def begin_request(client, length):
    """A request whose body has not come yet."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port))
    head = (
        "POST /v1/geolocate?region=village HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    )
    connection.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode())
    assert b"100 Continue" in connection.recv(100)
    return connection


def test_every_route_needs_a_key_and_the_readers_key_changes_nothing(tmp_path):
    with InProcess(tmp_path, KEYS).serving() as client:
        for method, path, writes in operations(client):
            replies = [
                client.request(method, path, headers={"x-api-key": key}).status_code
                for key in ("", "read-secret", "write-secret")
            ]
            refusals = [status if status in (401, 403) else None for status in replies]
            assert refusals == [401, 403 if writes else None, None], path


def test_a_readers_key_alone_does_not_leave_the_server_open(tmp_path):
    refused = InProcess(tmp_path, {"GEOSIFT_READ_KEY": "a"}).attempt("serve", "--port", "0")
    assert "needs a different GEOSIFT_API_KEY" in refused.stderr


@pytest.mark.parametrize(
    "headers",
    [{"origin": "https://example.com"}, {"origin": "null"}, {"sec-fetch-site": "same-site"}],
)
def test_another_sites_page_can_change_nothing(client, headers):
    writing = [(method, path) for method, path, writes in operations(client) if writes]
    assert {client.request(*each, headers=headers).status_code for each in writing} == {403}


@pytest.mark.parametrize("name", ["%2e%2e", "..%2Fx", "%2Ftmp%2Fx", "a%00", ".hidden", "a%5Cb"])
def test_no_name_leaves_the_data_folder(client, name):
    replies = [
        client.put(f"/v1/events/{name}", json=PLAIN),
        client.get(f"/v1/regions/{name}"),
        client.post(f"/v1/geolocate?region={name}", json={"text": "a"}),
        client.put("/v1/events/new", json=PLAIN | {"image_model": "../" + name}),
        client.get(f"/web/{name}/settings.py"),
    ]
    assert {reply.status_code for reply in replies} <= {404, 422}


def test_single_requests_at_once_each_get_their_own_answer(client):
    def ask(number):
        tweet = samples.LATER[number].model_dump(mode="json")
        method = ("ranked", "vote", "baseline")[number % 3]
        return client.post(f"/v1/geolocate?region=city&method={method}", json=tweet).json()

    with ThreadPoolExecutor(24) as pool:
        assert list(pool.map(ask, range(120))) == list(map(ask, range(120)))


def test_overload_is_a_503_and_sigterm_finishes_what_is_in_flight(home):
    body = b'{"text": "harbour"}'
    with InProcess(home, {"GEOSIFT_MAX_REQUESTS": "2"}).server() as server:
        waiting = [begin_request(server.client, len(body)) for _ in range(2)]
        refused = server.client.get("/v1/regions")
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert server.client.get("/healthz").is_success

        server.process.terminate()
        time.sleep(0.5)
        for connection in waiting:
            with connection:
                connection.sendall(body)
                assert connection.recv(100).startswith(b"HTTP/1.1 200")
        assert server.process.wait() == 0
        assert server.log.read_text().count('"route":"/v1/geolocate"') == 2


def test_large_bodies_do_not_pile_up(home):
    most = b" " * 1_900_000
    with InProcess(home, {"GEOSIFT_MAX_BODY_MB": "2"}).serving() as client:
        waiting = [begin_request(client, 2_000_000) for _ in range(2)]
        for connection in waiting:
            connection.sendall(most)
        time.sleep(0.5)
        url, tweet = "/v1/geolocate?region=village", b'{"text": "a"}'
        assert [client.post(url, content=b).status_code for b in (tweet + most, tweet)] == [
            503,
            200,
        ]
        for connection in waiting:
            connection.close()


def test_logs_and_metrics_name_routes_and_nothing_that_was_sent(tmp_path):
    tweet = {"id": "qqzzid", "user": "qqzzuser", "text": "irma qqzztext", "lat": 12.3456, "lon": 5}
    with InProcess(tmp_path, KEYS).server() as server:
        client = server.client
        client.headers["authorization"] = "Bearer write-secret"
        client.put("/v1/events/e", json=PLAIN)
        client.post("/v1/events/e/tweets", json=[tweet, tweet | {"lon": "qqzzbad"}])
        client.get("/v1/events/e/tweets?q=qqzztext&near=12.3456,5")
        reply = client.get("/v1/events/e/tweets/qqzzid", headers={"x-request-id": "mine"})
        client.get("/qqzzpath")
        metrics = client.get("/metrics").text

        with (tmp_path / "events" / "e.db").open("rb") as file:
            assert b"qqzztext" in file.read()
        InProcess(tmp_path).run("event", "forget", "e", "--user", "qqzzuser")
        assert not [p for p in tmp_path.rglob("*") if p.is_file() and b"qqzz" in p.read_bytes()]

        server.process.terminate()
        server.process.wait()
        log = server.log.read_text().partition("\n")[2]
    lines = list(map(json.loads, log.splitlines()))
    [mine] = [
        line for line in lines if line["request_id"] == reply.headers["x-request-id"] == "mine"
    ]
    assert (mine["route"], mine["status"]) == ("/v1/events/{name}/tweets/{id}", 200)
    assert 'geosift_tweets_total{outcome="stored"} 1.0' in metrics
    assert (
        'geosift_requests_total{method="PUT",route="/v1/events/{name}",status="201"} 1' in metrics
    )
    assert not re.search(r"qqzz|12\.3456|secret", log + metrics)
