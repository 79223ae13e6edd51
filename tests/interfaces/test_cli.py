import csv
import itertools
import json
import re
import subprocess
import sys

import pytest

from benchmarks.harness import Geosift, write
from tests.deployments import InProcess
from tests.samples import BAKERY, HARBOUR, km_from, village

LOCATE = ("locate", "--region", "village")


def test_a_regions_life(fresh, tmp_path):
    tweets = write(tmp_path / "t.jsonl", village())
    assert "30 tweets by 6 authors in 3 cells" in fresh.run("region", "build", "r", tweets)
    assert "1 added" in fresh.run("region", "add", "r", "-", stdin="lat,lon,text\n50,-5,new\n")
    assert "5 removed" in fresh.run("region", "forget", "r", "--user", "@villager2")
    assert json.loads(fresh.run("region", "list", "--json"))[0]["tweets"] == 26
    assert "Too small to train on" in fresh.run("region", "show", "r")
    fresh.run("region", "delete", "r")
    assert fresh.run("region", "list") == ""


def test_show_gives_accuracy_at_thresholds(geosift):
    page = geosift.run("region", "show", "city")
    assert "synthetic" in page
    assert "Too small" not in page
    assert "| 0.9 " in page


def test_locate_one_text(geosift):
    found = json.loads(geosift.run(*LOCATE, "--text", "good morning", "--user", "villager1"))
    assert km_from(HARBOUR, found) < 0.01


def test_locate_a_pipe_with_notes_on_standard_error(geosift):
    done = geosift.attempt(*LOCATE, "-", stdin='{"text": "sourdough"}\n{oops\n')
    located, refused = map(json.loads, done.stdout.splitlines())
    assert km_from(BAKERY, located) < 0.01
    assert refused["error"].startswith("line 2")
    assert "Located 1 of 2" in done.stderr


def test_keep_columns_loses_none_of_the_input(geosift, tmp_path):
    (tmp_path / "in.csv").write_text("id,lat,lon,text,note\n007,1,2,harbour,=1+1\n")
    geosift.run(*LOCATE, tmp_path / "in.csv", "-o", tmp_path / "out.csv", "--keep-columns")
    [row] = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (row["id"], row["input_lat"], row["note"], row["lat"]) == ("007", "1", "'=1+1", "50.13")


def test_a_failure_leaves_the_old_output(geosift, tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("text\nprecious\n")
    assert geosift.attempt(*LOCATE, tmp_path / "absent.csv", "-o", out).returncode
    assert geosift.attempt(*LOCATE, out, "-o", out).returncode
    assert [path.read_text() for path in tmp_path.iterdir()] == ["text\nprecious\n"]


@pytest.mark.parametrize(
    ("arguments", "naming"),
    [
        (["locate"], "FILE or --text"),
        (["locate", "--text", "a"], "city, village"),
        (["locate", "--text", "a", "--top-n", "99"], "--top-n"),
        (["locate", "--region", "village", "--text", "a", "--created-at", "soon"], "created_at"),
        (["locate", "--region", "village", "--text", "a", "-o", "out.xyz"], ".geojson"),
        ([*LOCATE, "--text", "a", "-o", "absent/out.csv"], "absent/out.csv"),
        (["region", "build", "new", "absent.csv"], "absent.csv: No such file"),
        (["region", "build", "city", "absent.csv"], "--replace"),
        (["region", "show", "paris"], "no region 'paris'"),
        (["evaluate", "a.csv", "--plot", "plot.doc"], "plot: "),
        (["serve", "--host", "0.0.0.0"], "GEOSIFT_API_KEY"),
        (["nonsense"], "nonsense"),
    ],
)
def test_a_mistake_gets_one_line_and_a_failing_exit(geosift, arguments, naming):
    done = geosift.attempt(*arguments)
    [line] = done.stderr.splitlines()
    assert (done.returncode > 0, done.stdout) == (True, "")
    assert naming in line


def test_a_mistake_is_shown_even_while_java_starts(geosift):
    done = geosift.apart.attempt("locate", "--text", "a")
    [line] = done.stderr.splitlines()
    assert (done.returncode, "city, village" in line) == (1, True)


def test_a_process_locates_with_no_network_and_no_noise(geosift):
    script = """
import os, sys
from geosift.cli.main import geosift
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(3))
geosift()"""
    done = Geosift(geosift.home, command=sys.executable).attempt(
        "-c", script, *LOCATE, "--text", "sourdough"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert km_from(BAKERY, json.loads(done.stdout)) < 0.01


def test_a_bad_setting_is_named(home):
    done = InProcess(home, {"GEOSIFT_MAX_BATCH": "many"}).attempt("region", "list")
    assert "GEOSIFT_MAX_BATCH" in done.stderr


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("opensearch_url", "ann:qqzz@127.0.0.1"),
        ("opensearch_url", "https://ann:qq/zz@127.0.0.1"),
        ("opensearch_url", "https://ann:qqzz@127.0.0.1:99999"),
        ("database_url", "mysql://ann:qqzz@127.0.0.1/db"),
        ("database_url", "postgresql://ann:qqzz@127.0.0.1:port/db"),
    ],
)
def test_a_bad_url_is_named_without_its_password(fresh, name, url):
    [line] = fresh.using(**{name: url}).attempt("event", "list").stderr.splitlines()
    assert (f"GEOSIFT_{name.upper()}" in line, "qq" in line) == (True, False)


def test_help_imports_nothing_heavy():
    script = "import sys, geosift.cli.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"numpy", "pydantic", "fastapi", "jnius"}.isdisjoint(modules)


def test_the_demo_prints_curl_lines_that_work_even_offline(demo_home, tmp_path):
    offline = Geosift(demo_home, {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")})
    with offline.start(
        "demo", "--port", "0", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as demo:
        try:
            printed = "".join(itertools.takewhile(lambda line: "Serving" not in line, demo.stdout))
            located, impact = (
                json.loads(subprocess.check_output(f"{curl} -s --noproxy '*'", shell=True))
                for curl in re.findall("curl .*", printed)
            )
        finally:
            demo.terminate()
    assert "synthetic" in printed
    assert "has no tags" in printed
    assert (located["region"], located["confidence"] > 0.9) == ("demo", True)
    assert "may be missed" in impact["hint"]
