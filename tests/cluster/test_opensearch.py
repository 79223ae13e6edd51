"""How regions fare when the cluster refuses, fails in part or is guarded."""

import base64
import re
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from benchmarks.harness import wait_until, write
from geosift.errors import UnavailableError
from geosift.geolocation.regions import Regions
from geosift.geolocation.storage.backends import Backends
from geosift_indexing.backend import EngineError
from tests.deployments import InProcess
from tests.indexing.test_backends import numbered
from tests.samples import BAKERY, HISTORY, ask, km_from, village

PASSWORD = "p@ss,wörd"


def indexes(opensearch, name):
    """Each index of a region, with its aliases."""
    found = opensearch.http.get(f"/geosift-{name}-*/_alias").json()
    return {index: list(entry["aliases"]) for index, entry in found.items()}


def built(geosift, name):
    regions = Regions(geosift.settings)
    regions.build(name, village())
    return regions


def answers(regions, name):
    return km_from(BAKERY, ask(regions.open(name), "sourdough")) < 1


def test_a_change_moves_the_aliases_and_drops_only_its_own_old_indexes(
    shared, opensearch, tmp_path
):
    neighbour = built(InProcess(tmp_path / "other", shared.environment), "moved")
    theirs = indexes(opensearch, "moved").keys()
    regions = built(shared, "moved")
    old = indexes(opensearch, "moved").keys() - theirs
    regions.forget("moved", ["v1"], [])
    new = {k: aliases for k, aliases in indexes(opensearch, "moved").items() if k not in theirs}
    assert (len(old), len(new), old & new.keys()) == (5, 5, set())
    assert all(aliases == [index.rpartition("-")[0]] for index, aliases in new.items())
    assert opensearch.http.get("/geosift-moved-tweets/_count").json()["count"] == 29
    assert not list(shared.home.rglob("lucene"))

    regions.delete("moved")
    assert indexes(opensearch, "moved").keys() == theirs
    assert answers(neighbour, "moved")


def test_the_indexes_of_a_killed_build_go_with_the_next_change(shared, opensearch, tmp_path):
    tweets = write(tmp_path / "tweets.jsonl", HISTORY)
    with shared.start("region", "build", "killed", tweets, stdout=subprocess.DEVNULL) as build:
        wait_until(lambda: len(indexes(opensearch, "killed")) > 1)
        build.kill()
    built(shared, "killed")
    assert len(indexes(opensearch, "killed")) == 5


@contextmanager
def overloaded(opensearch):
    """The cluster's own circuit breaker answers any but a tiny request with 429."""

    def limit(size):
        settings = {"transient": {"network.breaker.inflight_requests.limit": size}}
        opensearch.http.put("/_cluster/settings", json=settings).raise_for_status()

    limit("1kb")
    try:
        yield lambda: limit(None)
    finally:
        limit(None)


def test_a_429_is_waited_out_or_else_reported(shared, opensearch):
    regions, text = built(shared, "busy"), " ".join(f"note{n}" for n in range(30))
    expected = ask(regions.open("busy"), text, {"method": "baseline"})
    with overloaded(opensearch) as relieve:
        with pytest.raises(UnavailableError, match="429"):
            ask(regions.open("busy"), text, {"method": "baseline"})
        threading.Timer(1, relieve).start()
        assert ask(regions.open("busy"), text, {"method": "baseline"}) == expected
    with overloaded(opensearch) as relieve:
        threading.Timer(3, relieve).start()
        assert regions.forget("busy", ["v1"], []).counts.removed == 1


def test_one_refused_document_is_an_error(shared):
    backend = Backends(shared.settings).for_new(shared.home / "regions" / "odd" / "version")
    with pytest.raises(EngineError, match=r"400 mapper_parsing_exception$"):
        backend.write_documents("d", ["a", "b", "c"], numbered(3), ["a", {"not": "text"}, "c"])


def test_after_a_refused_build_the_old_version_stays(shared, opensearch):
    regions, fields = built(shared, "picky"), {"_routing": {"required": True}}
    template = {"index_patterns": ["geosift-picky-tweets-*"], "template": {"mappings": fields}}
    opensearch.http.put("/_index_template/picky", json=template).raise_for_status()
    with pytest.raises(UnavailableError, match=r"400 routing_missing"):
        regions.forget("picky", ["v1"], [])
    assert (regions.manifest("picky").version, len(indexes(opensearch, "picky"))) == (1, 5)
    assert answers(regions, "picky")


def test_a_lost_shard_or_document_is_an_error_and_never_a_worse_answer(shared, opensearch):
    regions = built(shared.using(opensearch_replicas="0"), "thin")
    opensearch.nodes[2].kill()
    for method in ("ranked", "vote"):
        with pytest.raises(UnavailableError, match="OpenSearch"):
            ask(regions.open("thin"), "sourdough", {"method": method})
    opensearch.start()
    assert answers(regions, "thin")

    opensearch.http.delete("/geosift-thin-timeline/_doc/0?refresh").raise_for_status()
    with pytest.raises(UnavailableError, match="not whole"):
        regions.open("thin").ask(lambda version: version.check())


@contextmanager
def guarded(opensearch, authority):
    """The cluster behind TLS and a password, which this build of OpenSearch lacks."""
    expected = f"Basic {base64.b64encode(f'ann:{PASSWORD}'.encode()).decode()}"

    class Gate(BaseHTTPRequestHandler):
        def relay(self):
            content = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, body = 401, b"{}"
            if self.headers["authorization"] == expected:
                headers = {"content-type": self.headers["content-type"]}
                reply = opensearch.http.request(
                    self.command, self.path, content=content, headers=headers
                )
                status, body = reply.status_code, reply.content
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_PUT = do_POST = do_DELETE = relay  # noqa: N815

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), Gate) as gate:
        gate.socket = context.wrap_socket(gate.socket, server_side=True)
        threading.Thread(target=gate.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{gate.server_port}"
        finally:
            gate.shutdown()


def test_tls_is_verified_and_a_password_is_sent_but_never_shown(shared, opensearch, tmp_path):
    authority, trusted = trustme.CA(), str(tmp_path / "authority.pem")
    authority.cert_pem.write_to_path(trusted)
    with guarded(opensearch, authority) as address:
        right = shared.using(opensearch_url=f"https://ann:p%40ss%2Cw%C3%B6rd@{address}")
        assert answers(built(right.using(opensearch_ca=trusted), "guarded"), "guarded")
        wrong = shared.using(opensearch_url=f"https://ann:p%40ss@{address}", opensearch_ca=trusted)
        for geosift, cause in ((right, "TLS"), (wrong, "credentials")):
            [line] = geosift.apart.attempt("locate", "--text", "sourdough").stderr.splitlines()
            assert cause in line
            assert not re.search("p(@|%40)ss", line)


def test_a_region_stays_where_it_was_built_until_it_is_built_again(shared, opensearch):
    alone = InProcess(shared.home)
    built(alone, "moving")
    assert answers(Regions(shared.settings), "moving")
    [source] = shared.home.glob("regions/moving/*/tweets.jsonl")
    shared.run("region", "build", "moving", source, "--replace")
    assert len(indexes(opensearch, "moving")) == 5
    assert "set GEOSIFT_OPENSEARCH_URL" in alone.attempt("locate", "--text", "bakery").stderr


def test_another_kind_of_server_at_the_address_is_named(shared, replicas):
    with pytest.raises(UnavailableError, match="is not OpenSearch"):
        built(shared.using(opensearch_url=str(replicas[0].base_url)), "astray")
