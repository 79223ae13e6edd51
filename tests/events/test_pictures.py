import json
import threading

import pytest

from geosift.errors import NotFoundError
from geosift.events.catalog import Events
from geosift.events.definition import Definition
from geosift.relevance.image.classifier import Classifier
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from tests import samples
from tests.pictures import BEACH, FLOOD, WRECK, inline, install_model, picture

PLAIN = {"terms": ["irma"], "text_model": "word2vec", "image_model": "colour"}


@pytest.fixture
def make(fresh):
    install_model(fresh.home)
    return lambda **choices: Events(fresh.settings).create("e", Definition(**PLAIN | choices))


def add(event, folder=None, **images):
    tweets = [Tweet(id=key, text=f"look {key}", images=listed) for key, listed in images.items()]
    event.add([[Row("", tweet=tweet, folder=folder) for tweet in tweets]])
    return settled(event)


def settled(event):
    event.picture_work.wait()
    return {tweet["id"]: tweet for tweet in samples.listed(event)}


def scores(tweets):
    return {
        key: t["unscored"]["image"] if t["image_score"] is None else round(t["image_score"])
        for key, t in tweets.items()
    }


def test_a_tweet_takes_its_best_picture_and_is_filtered_by_it(make):
    event = make()
    broken = "data:image/png;base64,AAAA"
    tweets = add(
        event, a=[inline(BEACH), broken, inline(FLOOD)], b=[inline(WRECK)], c=[inline(BEACH)], d=[]
    )
    assert scores(tweets) == {"a": 90, "b": 78, "c": 12, "d": 0}
    assert [t["tags"] for t in tweets.values()] == [["flood"], ["destruction", "wind"], [], []]
    assert [t["p_flood"] and round(t["p_flood"], 1) for t in tweets.values()] == [
        0.9,
        0.1,
        None,
        None,
    ]
    assert [t["id"] for t in samples.listed(event, tag=["wind"])] == ["b"]
    assert [t["id"] for t in samples.listed(event, min_image=50)] == ["a", "b"]
    event.refit()
    assert settled(event) == tweets


def test_files_are_read_only_from_beside_the_tweets_and_can_be_retried(make, tmp_path):
    event, folder = make(), tmp_path / "export"
    (folder / "media").mkdir(parents=True)
    for path in (folder / "media" / "é 1%20.png", tmp_path / "private.png"):
        path.write_bytes(picture(FLOOD))
    (folder / "torn.png").write_bytes(b"torn")
    names = {
        "beside": ("media\\é 1%20.png", 90),
        "above": ("../private.png", "not_allowed"),
        "absolute": (str(tmp_path / "private.png"), "not_allowed"),
        "torn": ("torn.png", "broken"),
        "late": ("late.png", "missing"),
        "no_file": ("media", "missing"),
        "url": ("https://127.0.0.1/a.png", "not_fetched"),
    }
    expected = {key: score for key, (_, score) in names.items()}
    assert (
        scores(add(event, folder, **{key: [name] for key, (name, _) in names.items()})) == expected
    )

    (folder / "late.png").write_bytes(picture(WRECK))
    event.retry_pictures()
    assert scores(settled(event)) == expected | {"late": 78}


def test_adding_a_tweet_again_loses_no_picture(make, tmp_path):
    event = make()
    (tmp_path / "a.png").write_bytes(picture(WRECK))
    add(event, tmp_path, file=["a.png"], sent=[inline(FLOOD)])
    (tmp_path / "a.png").unlink()
    before = settled(event)
    assert add(event, tmp_path, file=["a.png"], sent=[]) == before
    assert add(event, **{key: tweet["images"] for key, tweet in before.items()}) == before


def test_a_tweet_never_waits_for_its_picture(make, host):
    event, released = make(fetch_images=True), threading.Event()
    host.replies = {"/a": lambda: released.wait(15) and (200, {}, picture(FLOOD))}
    samples.add(event, [Tweet(id="a", text="irma", images=[f"{host.url}/a"])])
    [tweet] = samples.listed(event)
    assert (tweet["text_score"], tweet["unscored"]["image"]) == (100, "pending")
    released.set()
    assert scores(settled(event)) == {"a": 90}


def test_urls_are_fetched_once_and_only_when_the_event_says_so(make, host, monkeypatch):
    event, scored, score = make(), [], Classifier.__call__
    monkeypatch.setattr(Classifier, "__call__", lambda m, new: scored.extend(new) or score(m, new))
    host.replies = dict.fromkeys(("/a", "/copy"), (200, {}, picture(FLOOD)))
    assert scores(add(event, a=[f"{host.url}/a"])) == {"a": "not_fetched"}
    event.retry_pictures()
    assert (scores(settled(event)), host.hits) == ({"a": "not_fetched"}, {})

    event.update(Definition(**PLAIN, fetch_images=True))
    tweets = add(event, b=[f"{host.url}/a"], c=[f"{host.url}/copy"], d=[f"{host.url}/gone"])
    assert scores(tweets) == {"a": 90, "b": 90, "c": 90, "d": "missing"}
    assert (host.hits, len(scored)) == ({"/a": 1, "/copy": 1, "/gone": 1}, 1)


def test_another_model_rescores_the_thumbnails_and_a_lost_one_is_a_reason(make, tmp_path):
    event = make()
    add(event, a=[inline(FLOOD)])
    path = install_model(tmp_path / "home", "blue", "2, 0, 0, 0")
    event.update(Definition(**PLAIN | {"image_model": "blue"}))
    assert scores(settled(event)) == {"a": 8}

    path.unlink()
    assert scores(add(event, b=[inline(WRECK)])) == {"a": 8, "b": "no_model"}
    with pytest.raises(NotFoundError, match="the models are colour"):
        event.retry_pictures()
    event.update(Definition(**PLAIN))
    assert scores(settled(event)) == {"a": 90, "b": 78}


def test_the_papers_scale_spans_the_events_pictures(make):
    tweets = add(make(image_scaling="log"), a=[inline(FLOOD)], b=[inline(WRECK)], c=[inline(BEACH)])
    assert scores(tweets) == {"a": 100, "b": 93, "c": 0}  # log(200/30) / log(230/30)


def test_forget_removes_thumbnails_but_not_those_of_other_tweets(make, traces):
    event = make()
    add(event, a=[inline(FLOOD), inline(WRECK)], b=[inline(WRECK)])
    with event.view() as view:
        own, shared = view.thumbnail("a", 0), view.thumbnail("a", 1)
    event.forget(["a"], [])
    ends = [each[-200:] for each in (own, shared)]  # a database may split a long value
    assert traces(*ends) == {ends[1]}


def test_the_commands_score_files_and_fetch_urls(fresh, host, tmp_path):
    geosift = fresh.using(image_hosts="127.0.0.1")
    install_model(geosift.home)
    (tmp_path / "media").mkdir()
    (tmp_path / "media" / "a.png").write_bytes(picture(FLOOD))
    host.replies = {"/b": [(404, {}, b""), (200, {}, picture(WRECK))]}
    (tmp_path / "t.csv").write_text(f"id,text,image\n1,irma,media/a.png\n2,irma,{host.url}/b\n")
    options = "--terms irma --text-model word2vec --image-model colour --fetch-images"
    geosift.run("event", "create", "e", *options.split())
    assert "1 of the event's pictures are not found" in (
        geosift.attempt("event", "add", "e", tmp_path / "t.csv").stderr
    )
    assert geosift.run("event", "retry", "e") == "e: 2 pictures scored\n"
    assert len(geosift.run("event", "export", "e", "--min-image", "70").splitlines()) == 2

    out = geosift.run("image", "score", tmp_path / "t.csv", tmp_path / "media", "--model", "colour")
    results = list(map(json.loads, out.splitlines()))
    assert [(r["reason"], r["tags"]) for r in results] == [("broken", []), (None, ["flood"])]
    refused = geosift.attempt("image", "score", tmp_path / "t.csv", "-o", tmp_path / "out.csv")
    assert "no picture is usable" in refused.stderr
    assert not (tmp_path / "out.csv").exists()


def test_the_routes_take_uploads_and_never_read_the_servers_disk(fresh, tmp_path):
    install_model(fresh.home)
    (tmp_path / "a.png").write_bytes(picture(FLOOD))
    with fresh.serving() as client:
        url = "/v1/images/score?model=colour"
        assert client.post(url, content=picture(FLOOD)).json()["tags"] == ["flood"]
        files = [("files", ("é.png", picture(BEACH))), ("files", ("b.txt", b"words"))]
        results = client.post(url, files=files).json()["results"]
        assert [(r["file"], r["related"]) for r in results] == [("é.png", False), ("b.txt", None)]
        assert client.post(url, content=b"words").status_code == 422

        client.put("/v1/events/e", json=PLAIN).raise_for_status()
        names = [str(tmp_path / "a.png"), f"file:{(tmp_path / 'a.png').as_uri()}"]
        tweets = [{"id": "a/1", "text": "irma", "images": names}]
        client.post("/v1/events/e/tweets", json=tweets).raise_for_status()
        tweet = "/v1/events/e/tweets/a/1"
        assert client.get(tweet).json()["unscored"]["image"] == "not_allowed"
        assert client.post(f"{tweet}/images", content=picture(WRECK)).json()["image_score"] > 70
        replies = [client.get(f"{tweet}/images/{n}") for n in range(4)]
        assert [reply.status_code for reply in replies] == [404, 404, 200, 404]
        assert replies[2].headers["content-type"] == "image/jpeg"

        tweets.append({"text": "irma", "images": [inline(FLOOD)]})
        results = client.post("/v1/events/e/score", json=tweets).json()["results"]
        assert [r["tags"] for r in results] == [[], ["flood"]]
        counts = client.post("/v1/events/e/images/retry").json()["pictures"]
        assert counts == {"scored": 1, "not_allowed": 2}
