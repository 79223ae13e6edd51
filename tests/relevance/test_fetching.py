import itertools
import threading
import time
from email.utils import formatdate

import pytest

from geosift.relevance.image.fetching import Fetcher
from geosift.relevance.image.problems import Problem
from geosift.settings import Settings

OK = (200, {}, b"picture")


def fetch(*urls, **settings):
    return Fetcher(Settings(**settings))(urls)


def test_redirects_are_followed_within_the_allowed_hosts(host):
    host.replies = {"/a": (302, {"location": "/b"}, b""), "/b": OK}
    assert fetch(f"{host.url}/a", f"{host.url}/gone") == [b"picture", Problem.MISSING]


@pytest.mark.parametrize(
    "other",
    ["http://127.0.0.1:{}/b", "https://localhost:{}/b", "https://me:pass@127.0.0.1:{}/b"],
)
def test_no_other_address_is_asked_directly_or_by_redirect(host, other):
    other = other.format(host.server_port)
    host.replies = {"/a": (302, {"location": other}, b""), "/b": OK}
    assert fetch(other, f"{host.url}/a") == [Problem.NOT_ALLOWED] * 2
    assert host.hits == {"/a": 1}


def test_a_malformed_url_is_refused(host):
    assert set(fetch("https://", "https://[", "https://127.0.0.1:x/")) == {Problem.NOT_ALLOWED}


def test_a_certificate_that_is_not_trusted_is_refused(host, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    host.replies = {"/a": OK}
    assert fetch(f"{host.url}/a") == [Problem.UNREACHABLE]


@pytest.mark.parametrize("is_date", [False, True])
def test_retry_after_is_honoured(host, is_date):
    due, asked = int(time.time()) + 2, []
    header = formatdate(due, usegmt=True) if is_date else "2"
    host.replies = {
        "/a": [(429, {"retry-after": header}, b""), lambda: asked.append(time.time()) or OK]
    }
    assert fetch(f"{host.url}/a") == [b"picture"]
    assert asked[0] >= due - 0.01


def test_a_host_that_asks_for_a_long_pause_is_left_alone(host):
    host.replies = {"/a": (503, {"retry-after": "3600"}, b""), "/b": OK}
    fetcher = Fetcher(Settings())
    assert [fetcher([host.url + path]) for path in ("/a", "/b")] == [[Problem.UNREACHABLE]] * 2
    assert host.hits == {"/a": 1}


def test_what_never_ends_is_cut_off(host):
    host.replies = {
        "/endless": lambda: (200, {}, itertools.repeat(bytes(2**16))),
        "/loop": (302, {"location": "/loop"}, b""),
        "/failing": (500, {}, b""),
    }
    assert fetch(*(host.url + path for path in host.replies), max_image_mb=1) == [
        Problem.TOO_LARGE,
        *[Problem.UNREACHABLE] * 2,
    ]
    assert host.hits == {"/endless": 1, "/loop": 6, "/failing": 3}
    host.replies["/drip"] = lambda: (200, {}, (time.sleep(0.05) or b"." for _ in range(999)))
    assert fetch(f"{host.url}/drip", image_timeout_s=0.3) == [Problem.UNREACHABLE]


def test_only_a_few_downloads_run_at_once(host):
    running, seen = set(), []

    def slowly():
        running.add(threading.current_thread())
        time.sleep(0.1)
        seen.append(len(running))
        running.remove(threading.current_thread())
        return OK

    host.replies = {"/a": slowly}
    assert fetch(*[f"{host.url}/a"] * 30) == [b"picture"] * 30
    assert 1 < max(seen) <= 8
