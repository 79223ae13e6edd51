"""The README's examples, run as they are written."""

import csv
import gzip
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from benchmarks.harness import Geosift
from geosift.demo.streets import synthetic_map
from geosift.tweets.writing import write_csv
from tests.samples import HISTORY, LATER

ROOT = Path(__file__).parents[2]
LINES = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)).splitlines()


def examples(program):
    return [line for line in LINES if line.startswith(f"{program} ")]


@pytest.fixture
def shell(fresh, tmp_path):
    path = f"{fresh.command.parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "GEOSIFT_HOME": str(fresh.home), "no_proxy": "*"}
    return lambda line: subprocess.check_output(line, shell=True, cwd=tmp_path, env=environment)


def test_no_example_escapes_these_tests():
    assert {line.split()[0] for line in LINES if line} == {"make", "curl", "geosift"}


def test_make_knows_every_target():
    for line in examples("make"):
        subprocess.run(["make", "--dry-run", line.split()[1]], cwd=ROOT, check=True)


def test_the_requests_to_the_demo(demo_home, shell, tagger):
    with Geosift(demo_home).serving("demo") as client:
        address = client.base_url.netloc.decode()
        located, impact = (
            json.loads(shell(line.replace("localhost:8000", address))) for line in examples("curl")
        )
    assert located["confidence"] > 0.9
    assert [bool(tweet["tags"]) for tweet in impact["tweets"]] == [True] * 3


def test_the_commands_on_ones_own_files(shell, tmp_path, tagger):
    for name, tweets in (("geotagged.csv.gz", HISTORY[:900]), ("others.csv", LATER[:50])):
        with (gzip.open if name.endswith(".gz") else open)(tmp_path / name, "wb") as out:
            write_csv((tweet.model_dump(exclude_defaults=True) for tweet in tweets), out, None)
    (tmp_path / "streets.geojson").write_text(json.dumps(synthetic_map()))
    (tmp_path / "addresses.csv").write_text("LON,LAT,NUMBER,STREET\n-80.25,27.2,12,Quince St")
    call = "We are trapped by the flood at 12 Quince St and need a boat"
    (tmp_path / "today.csv").write_text(f"Date,Message\n8/27/2017 6:56 PM,{call}")
    for line in examples("geosift"):
        if line != "geosift serve":  # it never ends, and the demo's test covers it
            shell(line)
    assert len(json.loads((tmp_path / "located.geojson").read_text())["features"]) == 50
    [incident] = csv.DictReader((tmp_path / "incidents.csv").read_text().splitlines())
    assert (incident["lat"], incident["first_at"]) == ("27.2", "2017-08-27T22:56:00Z")
    assert "18:56 EDT" in (tmp_path / "briefing.html").read_text()
