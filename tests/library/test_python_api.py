import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import geosift as library
from benchmarks.harness import write
from geosift.demo.storm import synthetic_track
from geosift.tweets.writing import save
from tests.files import CASES
from tests.samples import BAKERY, HARBOUR, HISTORY, LATER, STORM, village

PLAIN = {"terms": ["odessa"], "text_model": "word2vec"}
TABLE = {
    "id": ["a", "b", None, "d"],
    "Tweet Text": ["sourdough", None, "trawlers", "zeppelin"],
    "followers": [3, None, 5, 6],
}


@pytest.fixture
def space(fresh):
    return library.Workspace(**dict(fresh.settings))


@pytest.fixture(scope="module")
def region(geosift):
    return library.Workspace(**dict(geosift.settings)).region("village")


@pytest.mark.parametrize("index", [[7, 7, 3, 1], pd.MultiIndex.from_product([[1, 2], ["x", "y"]])])
def test_a_pandas_frame_gives_one_on_its_index(region, index):
    times = pd.to_datetime(["2024-03-01", None, None, "2024-03-02"])
    frame = pd.DataFrame(TABLE | {"created_at": times}).convert_dtypes().set_axis(index)
    before, found = frame.copy(), region.locate(frame)
    assert (found.index.equals(frame.index), frame.equals(before)) == (True, True)
    assert found.lat.round(2).fillna(0).tolist() == [BAKERY[0], 0, HARBOUR[0], 0]
    assert found.error.notna().tolist() == [False, True, False, False]
    assert region.locate(frame["Tweet Text"]).lat.equals(found.lat)
    assert list(region.locate(frame[:0]).columns) == list(found.columns)


def test_a_polars_frame_gives_the_same_as_polars(region):
    found = region.locate(pl.DataFrame(TABLE), method="vote", explain=True)
    expected = region.locate(pd.DataFrame(TABLE), method="vote")
    assert found["lat"].fill_null(0).to_list() == expected.lat.fillna(0).tolist()
    assert "tally" in json.loads(found["explanation"][0])


def test_texts_dicts_and_files_give_records(region, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "t.jsonl", village(2))
    one = region.locate("sourdough")
    assert isinstance(one, library.Location)
    assert (
        one
        == region.locate({"text": "sourdough"})
        == region.locate(library.Tweet(text="sourdough"))
    )
    assert [each.id for each in region.locate("t.jsonl")] == ["v0", "v1"]
    assert [each.id for each in region.locate(["t.jsonl", ".", "-"])] == [None] * 3
    assert region.search("note7", top_n=1)[0].id == "v7"


@pytest.mark.parametrize(
    ("tweets", "options", "naming"),
    [
        ("absent.csv", {}, "No such file"),
        ({"text": "a", "lat": 99, "lon": 1}, {}, "^lat"),
        (pd.DataFrame({"colour": ["a"]}), {}, "no column is named"),
        ("a", {"metod": "vote"}, "metod"),
    ],
)
def test_a_mistake_is_named(region, tweets, options, naming):
    with pytest.raises(library.InvalidInputError, match=naming):
        region.locate(tweets, **options)


@pytest.mark.parametrize("kind", [pd, pl], ids=["pandas", "polars"])
def test_an_event_goes_out_and_in_as_a_frame(space, kind):
    event, copy = (space.create_event(name, **PLAIN) for name in "ab")
    assert event.add(STORM[700:760]).added == 60
    event.label({STORM[700].id: True})
    frame = event.tweets(frame=kind.__name__, sort="arrival")
    assert (isinstance(frame, kind.DataFrame), frame["created_at"][0]) == (
        True,
        STORM[700].created_at,
    )
    copy.add(frame)
    event.refit()
    assert copy.tweets() == event.tweets()
    with pytest.warns(UserWarning, match="could not be read"):
        assert copy.add(kind.DataFrame(TABLE)).rejected == 1
    assert list(
        event.score(kind.DataFrame({"text": ["The street is flooded", "hi"]}))["tags"][0]
    ) == ["flood"]


def test_two_workspaces_keep_apart(tmp_path):
    one, other = (library.Workspace(tmp_path / name) for name in "ab")
    one.build_region("r", village())
    other.build_region("r", pd.DataFrame([dict(t) | {"lat": 1} for t in village()]))
    assert [round(each.region().locate("sourdough").lat) for each in (one, other)] == [50, 1]
    other.region("r").delete()
    assert (one.regions.names(), other.regions.names()) == (["r"], [])


def test_a_tables_own_columns_are_kept_and_a_networks_objects_are_not(space):
    event = space.create_event("e", **PLAIN)
    event.add(CASES / "311.csv", column={"text": "Description", "id": "Case Number"})
    event.add(CASES / "twitter-edit.jsonl")
    with pytest.warns(UserWarning, match="GEOSIFT_MAX_EXTRA_CHARS"):
        event.add({"id": "101-2700001", "text": "Rescued", "Status": "Closed", "scan": "x" * 9_000})
    first, *_, last = event.tweets(sort="arrival")
    assert (first.extra["Status"], first.extra["Channel"], last.extra) == ("Closed", "Phone", None)
    assert not {"scan", "Description", "Latitude"} & first.extra.keys()


def test_the_pages_examples_run(fresh, tagger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GEOSIFT_HOME", str(fresh.home))
    for name, tweets in (("geotagged.csv", HISTORY[:300]), ("others.csv", LATER[:20])):
        save((tweet.model_dump(exclude_defaults=True) for tweet in tweets), Path(name), None)
    write(Path("stream.jsonl"), STORM[700:900])
    write(Path("track.txt"), synthetic_track())
    page, names = (Path(__file__).parents[2] / "docs/python.md").read_text(), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["located"].lat_found.notna().any()
    assert [score.text_score > 50 for score in names["scores"]] == [True, False]
    assert (len(names["flooded"]) > 0, len(names["tweets"])) == (True, 200)
    for kind in ("Workspace", "Region", "Event"):
        [listed] = re.findall(rf"^\| `{kind}` \|(.*)", page, re.M)
        assert all(
            getattr(getattr(library, kind), name).__doc__ for name in re.findall(r"\w+", listed)
        )


HOST = """
import gc, logging, os, signal, sys

def state():
    root = logging.getLogger()
    handlers = list(map(signal.getsignal, signal.valid_signals()))
    collector = gc.get_threshold(), gc.get_freeze_count()
    return {*enumerate([*handlers, root.level, *root.handlers, collector]), *os.environ.items()}

before = state()
import geosift
assert not {"jnius", "numpy", "pydantic"} & sys.modules.keys()
space = geosift.Workspace(sys.argv[1])
assert space.region("city").locate("Gull Point Pier").lat
assert space.event("storm").score("Our street is flooded").tags == ["flood"]
assert state() == before, state() ^ before
import lightgbm
assert lightgbm.LGBMClassifier().get_params()
"""


@pytest.mark.embedded_only
def test_it_leaves_its_host_as_it_was(home, storm):
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("KMP", "OPENBLAS", "OMP"))
    }
    subprocess.run([sys.executable, "-c", HOST, home], check=True, env=kept)
