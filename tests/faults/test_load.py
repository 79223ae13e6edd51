"""A server under long, hostile or random use."""

import gzip
import io
import json
import resource
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchmarks.harness import Geosift, status_of
from benchmarks.load import send_singles
from geosift import Workspace
from tests import samples
from tests.files import workbook


def test_memory_and_threads_are_flat_over_many_requests(geosift, pytestconfig):
    early, late = (40_000, 160_000) if pytestconfig.getoption("soak") else (5_000, 5_000)
    bodies = [tweet.model_dump_json(exclude_defaults=True).encode() for tweet in samples.LATER]
    with geosift.server() as server:

        def after(count):
            for method, share in (("vote", 0.8), ("ranked", 0.2)):
                query, most = f"region=city&method={method}", count * share
                send_singles(server.client, query, bodies, 32, most.__gt__)
            return [status_of(server.process, name) for name in ("RssAnon", "Threads")]

        (early_kb, early_threads), (late_kb, late_threads) = after(early), after(late)
    print(f"{early_kb:,} to {late_kb:,} KB; {early_threads} to {late_threads} threads")
    assert late_kb < early_kb * 1.15
    assert late_threads <= early_threads + 2


def repeating_parquet():
    column = pa.DictionaryArray.from_arrays([0] * 100_000, ["a" * 2**20])
    pq.write_table(pa.table({"text": column}), out := io.BytesIO(), dictionary_pagesize_limit=2**22)
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "setting"),
    [
        (lambda: iter([b"{" + bytes(2**20)] * 4_000), "MAX_BODY_MB"),
        (lambda: gzip.compress(bytes(2**24)) * 500, "MAX_UNPACKED_MB"),
        (repeating_parquet, "MAX_UNPACKED_MB"),
        (lambda: workbook([["text"], *[["a" * 30_000]] * 1_500]), "MAX_UNPACKED_MB"),
        (lambda: b"text\n" + b"a\n" * 10**7, "MAX_BATCH"),
        (lambda: b'{"text": [' + b"[]," * 10**7, "MAX_ROW_MB"),
        (lambda: b'{"text": "a", "b":' + b"[" * 300 + b"]" * 300 + b"}", "MAX_NESTING"),
        (lambda: b"[" * 10**6, "MAX_NESTING"),
        (lambda: json.dumps({"text": "a " * 10**6}), "MAX_TEXT_CHARS"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_past_a_limit_is_refused_under_a_memory_cap(capped, make, setting):
    reply = capped.post("/v1/geolocate/batch?region=village", content=make())
    assert f"GEOSIFT_{setting}" in reply.text
    assert capped.get("/readyz").is_success


@pytest.mark.parametrize(
    "body",
    [
        b'{"text": "a"}' + b" " * 7_000_000 + b"x",
        b'{"text": "a", "user": "[' + b"()," * 2_000_000 + b']"}',
    ],
    ids=["spaces", "a list in a cell"],
)
def test_what_is_just_within_the_limits_takes_little_memory(capped, body):
    assert capped.post("/v1/geolocate/batch?region=village", content=body).status_code in (200, 422)


@pytest.fixture(scope="module")
def capped(home):
    limits = {"BODY_MB": "40", "UNPACKED_MB": "40", "ROW_MB": "8"}
    with Geosift(home, {f"GEOSIFT_MAX_{k}": v for k, v in limits.items()}).server() as server:
        cap = (status_of(server.process, "VmData") + 2 * 2**20) * 1024
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        yield server.client


def test_no_request_that_the_api_describes_gets_a_500(
    tagger, picture_model, tmp_path, monkeypatch, pytestconfig
):
    space = Workspace(tmp_path)
    space.build_region("demo", samples.village())
    space.create_event("demo", terms=["odessa"], region="demo").add(samples.STORM[700:760])
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.name" = "demo"\n')
    hook = (
        'import schemathesis\nschemathesis.serializer.alias("application/x-ndjson", "text/plain")'
    )
    (tmp_path / "hook.py").write_text(hook)
    monkeypatch.setenv("SCHEMATHESIS_HOOKS", "hook")
    is_soak = pytestconfig.getoption("soak")
    examples, phases = ("25", "examples,coverage,fuzzing") if is_soak else ("3", "fuzzing")
    with Geosift(tmp_path, {"GEOSIFT_IMAGE_HOSTS": ","}).serving() as client:
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{client.base_url}/openapi.json",
        ]
        command += ["--checks", "not_a_server_error", "--seed", "1", "--max-examples", examples]
        command += ["--phases", phases, "--request-timeout", "120"]
        for which in ("--exclude-method", "--include-method"):  # or the event would soon be gone
            done = subprocess.run([*command, which, "DELETE"], cwd=tmp_path, capture_output=True)
            assert done.returncode == 0, done.stdout.decode()
