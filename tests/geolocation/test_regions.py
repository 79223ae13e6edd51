import json
import shutil
import subprocess
import time

import pytest

from benchmarks.harness import write
from geosift.errors import ConflictError, InvalidInputError, NotFoundError, UnreadableDataError
from geosift.geolocation.options import SearchOptions
from geosift.geolocation.storage.versions import Versions
from geosift.tweets.record import Tweet
from tests.samples import BAKERY, CHAPEL, HISTORY, ask, km_from, village

SECRET = Tweet(id="s1", user="HiddenHandle", user_id="31337", lat=50.2, lon=-5.6, text="qqzzxxvv")


def stored(tmp_path):
    return [path for path in (tmp_path / "home").rglob("*") if path.is_file()]


def test_only_exact_geotags_train(regions):
    others = [Tweet(text="a", place_bbox=(1, 2, 3, 4)), Tweet(text="b", lat=0, lon=0)]
    change = regions.build("r", village() + others)
    assert (change.manifest.tweets, change.counts.without_geotag) == (30, 2)


def test_too_few_tweets_say_what_a_region_needs(regions):
    with pytest.raises(InvalidInputError, match=r"at least 10 .* exact geotag .* found 9"):
        regions.build("r", village(9))
    assert regions.names() == []


def test_building_again_needs_replace(regions):
    regions.build("r", village())
    with pytest.raises(ConflictError, match="--replace"):
        regions.build("r", village(12))
    manifest = regions.build("r", village(12), replace=True).manifest
    assert (manifest.tweets, manifest.version) == (12, 2)


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", ".hidden", "x" * 65, "r\n"])
def test_a_name_cannot_leave_the_data_folder(regions, name):
    with pytest.raises(InvalidInputError, match="not a valid name"):
        regions.build(name, village())


def test_add_upserts_by_id(regions):
    regions.build("r", village())
    moved = village()[0].model_copy(update={"lat": CHAPEL[0], "lon": CHAPEL[1]})
    change = regions.add("r", [moved, SECRET])
    assert (change.counts.added, change.counts.updated, change.manifest.tweets) == (1, 1, 31)
    assert km_from(CHAPEL, ask(regions.open("r"), "note0", {"top_n": 1})) < 1


def test_a_few_more_tweets_are_indexed_with_the_training_that_there_is(regions):
    def weights():
        hits = ask(regions.open("r"), HISTORY[0].text, {"top_n": 9, "explain": True})
        return {hit["user"]: hit["weight"] for hit in hits["explanation"]["hits"]}

    first, before = regions.build("r", HISTORY[:1000]).manifest, weights()
    # As the oldest tweets, they move every other author's number on by one.
    spot = {"lat": HISTORY[0].lat + 0.02, "lon": HISTORY[0].lon}
    new = [SECRET.model_copy(update=spot | {"id": f"s{n}"}) for n in range(5)]
    grown = regions.add("r", new).manifest
    assert (grown.tweets_since_training, grown.ranked) == (5, first.ranked)
    assert weights() == before
    assert len(set(before.values())) > 1
    assert km_from(spot.values(), ask(regions.open("r"), SECRET.text, {"min_confidence": 0})) < 1
    retrained = regions.add("r", HISTORY[1000:1100]).manifest
    assert (retrained.tweets_since_training, retrained.ranked.held_out_tweets) == (0, 110)


def test_a_grown_region_finds_what_a_new_one_finds(regions):
    edited = HISTORY[7].model_copy(update={"text": "kumquat marmalade"})
    regions.build("grown", HISTORY[:1000])
    for some in (HISTORY[990:1010], [edited], HISTORY[1010:1030]):
        grown = regions.add("grown", some).manifest
    whole = regions.build("whole", [*HISTORY[:1030], edited]).manifest
    same = {"tweets", "authors", "cells", "bbox", "first_tweet_at", "last_tweet_at"}
    assert grown.tweets_since_training == 31
    assert grown.model_dump(include=same) == whole.model_dump(include=same)
    for tweet in (edited, *HISTORY[995:1030:5]):
        for choices in ({}, {"similarity": "bm25"}, {"index": "cells"}):
            found, expected = (
                regions.open(name).model.search(tweet.text, SearchOptions(**choices))
                for name in ("grown", "whole")
            )
            assert found == expected != []


def test_adding_tweets_that_are_already_there_writes_nothing(regions):
    regions.build("r", village())
    change = regions.add("r", village(12))
    assert (change.counts.updated, change.manifest.version) == (12, 1)


@pytest.mark.parametrize(("ids", "users"), [(["s1"], []), ([], ["@hiddenhandle"]), ([], ["31337"])])
def test_forget_leaves_no_trace_on_disk(regions, traces, ids, users):
    marks = (b"qqzzxxvv", b"hiddenhandle", b'"31337"')
    regions.build("r", [*village(), SECRET])
    assert len(traces(*marks)) == 3
    assert regions.forget("r", ids, users).counts.removed == 1
    assert traces(*marks) == set()
    assert regions.open("r").model.search("qqzzxxvv", SearchOptions()) == []


def test_a_forget_that_cannot_be_done_changes_nothing(regions):
    regions.build("r", village(10))
    with pytest.raises(NotFoundError):
        regions.forget("r", ["absent"], [])
    with pytest.raises(ConflictError, match="region delete r"):
        regions.forget("r", ["v1"], [])
    assert regions.manifest("r").version == 1


def test_delete_removes_every_file(regions, tmp_path):
    regions.build("r", village())
    regions.delete("r")
    assert [path.name for path in stored(tmp_path) if path.stat().st_size] == []


def test_nothing_stored_is_a_pickle(home):
    for path in filter(lambda path: path.is_file(), home.rglob("*")):
        start = path.read_bytes()[:4096]
        assert not start.startswith(b"\x80")
        assert b"'|O'" not in start


def test_a_killed_build_leaves_the_old_version_whole(regions, fresh, tmp_path):
    regions.build("r", village())
    root, big = tmp_path / "home" / "regions" / "r", write(tmp_path / "big.jsonl", HISTORY)
    with fresh.start("region", "build", "r", big, "--replace", stdout=subprocess.DEVNULL) as build:
        while len(list(root.glob("version-*/cells"))) < 2:
            assert build.poll() is None
            time.sleep(0.01)
        build.kill()
    assert km_from(BAKERY, ask(regions.open("r"), "sourdough")) < 1
    assert regions.add("r", [SECRET]).manifest.tweets == 31
    assert len(list(root.glob("version-*"))) == 1


def test_a_region_in_use_keeps_answering_when_it_is_replaced(regions):
    regions.build("r", village())
    opened = regions.open("r")
    regions.add("r", [SECRET])
    assert km_from(BAKERY, ask(opened, "sourdough")) < 1


def test_deleting_a_copy_spares_the_original(regions, fresh):
    regions.build("r", village())
    shutil.copytree(fresh.home / "regions" / "r", fresh.home / "regions" / "copy")
    assert ask(regions.open("copy"), "sourdough")["region"] == "copy"
    regions.delete("copy")
    assert km_from(BAKERY, ask(regions.open("r"), "sourdough")) < 1


def test_one_writer_at_a_time(regions, tmp_path):
    with (
        Versions(tmp_path / "home" / "regions" / "r").locked(shutil.rmtree),
        pytest.raises(ConflictError),
    ):
        regions.build("r", village())


@pytest.mark.embedded_only
def test_damaged_and_newer_regions_get_a_message(regions, tmp_path):
    regions.build("r", village())
    [manifest] = tmp_path.rglob("manifest.json")
    (manifest.parent / "tweets" / "rows.npy").write_bytes(b"torn")
    with pytest.raises(UnreadableDataError, match="damaged"):
        regions.open("r")
    manifest.write_text(json.dumps({"format": 99}))
    with pytest.raises(UnreadableDataError, match="newer geosift"):
        regions.open("r")
