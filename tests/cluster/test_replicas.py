"""Two servers on one OpenSearch cluster and one database."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.harness import wait_until
from geosift.events.catalog import Events
from geosift.geolocation.locating import locate
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.regions import Regions
from geosift.settings import Settings
from tests.cluster.conftest import HISTORY
from tests.events.test_interfaces import as_json
from tests.interfaces.test_problems import assert_problem
from tests.pictures import FLOOD, install_model, picture
from tests.samples import LATER, STORM, add, listed, without

METHODS = ("ranked", "vote", "baseline")
PLAIN = {"terms": ["odessa"], "text_model": "word2vec"}


def located(client, tweets, method="ranked"):
    reply = client.post(f"/v1/geolocate/batch?method={method}", json=as_json(tweets))
    return reply.raise_for_status().json()["results"]


def test_the_answers_are_the_embedded_ones(replicas, tmp_path):
    regions = Regions(Settings(home=tmp_path))
    regions.build("city", HISTORY)
    tweets = LATER[:150] + without(LATER[150:250], "user", "user_id") + HISTORY[::60]
    for method in METHODS:
        expected = locate(regions.open("city"), tweets, LocateOptions(method=method))
        assert located(replicas[0], tweets, method) == expected


def test_what_one_replica_takes_the_other_shows(replicas, deployment):
    one, other = replicas
    install_model(deployment.home)
    definition = PLAIN | {"region": "city", "assume_local": True, "image_model": "colour"}
    one.put("/v1/events/shown", json=definition).raise_for_status()
    url = "/v1/events/shown/tweets"
    assert other.get(url).json()["total"] == 0

    one.post(url, json={"id": "1", "text": "Odessa flooded Gull Point Pier"}).raise_for_status()
    one.post(f"{url}/1/images", content=picture(FLOOD)).raise_for_status()
    [tweet] = other.get(f"{url}?filter=impact&q=pier&min_image=50").json()["tweets"]
    assert tweet["location_source"] == "predicted"
    assert other.get(f"{url}/1/images/0").headers["content-type"] == "image/jpeg"

    other.delete("/v1/events/shown").raise_for_status()
    other.put("/v1/events/shown", json=PLAIN).raise_for_status()
    assert one.get(url).json()["total"] == 0


def test_replicas_that_take_tweets_and_refit_side_by_side_lose_nothing(replicas):
    replicas[0].put("/v1/events/busy", json=PLAIN).raise_for_status()

    def post(number):
        client, tweets = replicas[number % 2], as_json(STORM[number * 100 :][:100])
        client.post("/v1/events/busy/tweets", json=tweets).raise_for_status()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(post, range(15)))
    wait_until(lambda: replicas[0].get("/v1/events/busy").json()["fitted_tweets"] > 700)
    for client in replicas:
        assert client.get("/v1/events/busy/tweets?limit=0").json()["total"] == 1_500


def test_only_one_refits_at_a_time(replicas, deployment):
    replicas[0].put("/v1/events/turns", json=PLAIN).raise_for_status()
    one, other = (Events(deployment.settings).open("turns") for _ in range(2))
    add(one, STORM[:10])
    with ThreadPoolExecutor(1) as pool:
        with one.scoring.alone():
            refit = pool.submit(other.refit)
            time.sleep(2)
            assert (refit.done(), one.overview().fitted_tweets) == (False, 0)
        refit.result()
    assert (one.overview().fitted_tweets, len(listed(one))) == (10, 10)


def test_killing_a_data_node_under_load_loses_nothing(replicas, opensearch):
    tweets, stop = LATER[:10], threading.Event()
    expected = {method: located(replicas[0], tweets, method) for method in METHODS}
    answered = dict.fromkeys(METHODS, 0)

    def keep_asking(client, method):
        while not stop.is_set():
            assert located(client, tweets, method) == expected[method]
            answered[method] += 1
            time.sleep(0.2)  # the node that is coming back needs the cores

    def each_answers_thrice():
        before = dict(answered)
        wait_until(
            lambda: (
                any(asker.done() for asker in askers)
                or all(answered[method] >= before[method] + 3 for method in METHODS)
            )
        )

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(keep_asking, replicas[n % 2], m) for n, m in enumerate(METHODS)]
        try:
            each_answers_thrice()
            opensearch.nodes[1].kill()
            each_answers_thrice()
            assert replicas[1].get("/readyz").is_success
            opensearch.start()
            each_answers_thrice()
        finally:
            stop.set()
    assert [asker.exception() for asker in askers] == [None] * 3


@pytest.mark.parametrize("engine", ["opensearch", "postgresql"])
def test_with_an_engine_down_requests_get_503_until_it_is_back(
    replicas, deployment, request, engine
):
    url = f"/v1/events/{engine}"
    replicas[0].put(url, json=PLAIN | {"region": "city", "assume_local": True}).raise_for_status()
    replicas[0].post(f"{url}/tweets", json=as_json(STORM[:1])).raise_for_status()
    route = "/v1/geolocate" if engine == "opensearch" else f"{url}/score"
    tweet, servers = {"text": "Gull Point Pier"}, request.getfixturevalue(engine)
    expected = replicas[0].post(route, json=tweet).json()

    servers.kill()
    with deployment.apart.serving() as latecomer:
        for client in (replicas[0], latecomer):
            assert client.get("/readyz").status_code == 503
            assert client.get("/healthz").status_code == 200
            refused = client.post(route, json=tweet)
            assert_problem(refused, 503, "OpenSearch" if engine == "opensearch" else "PostgreSQL")
            assert "retry-after" in refused.headers
        servers.start()
        for client in (*replicas, latecomer):
            wait_until(lambda client=client: client.get("/readyz").is_success)
            assert client.post(route, json=tweet).json() == expected
            assert client.get(f"{url}/tweets").json()["total"] == 1
