import pytest

from benchmarks.harness import wait_until, write
from tests.events.conftest import PLAIN
from tests.interfaces.test_problems import assert_problem
from tests.samples import HISTORY, STORM, add, village


def ended(client, reply):
    assert reply.status_code == 202, reply.text
    url = f"/v1/jobs/{reply.json()['id']}"
    wait_until(lambda: client.get(url).json()["finished_at"])
    return client.get(url).json()


@pytest.fixture
def form(tmp_path):
    def form(tweets, name="t.jsonl"):
        return [("tweets", (name, write(tmp_path / "sent", tweets).read_bytes()))]

    return form


def test_a_regions_whole_life_in_order_and_once_on_two_servers(fresh, form, traces):
    with fresh.serving() as one, fresh.serving() as other:
        files = form(village()[:10], "../../t.jsonl") + form(village()[10:20])
        built = ended(other, one.put("/v1/regions/r", files=files))
        assert (built["state"], built["attempts"], built["result"]["counts"]["added"]) == (
            "done",
            1,
            20,
        )
        assert_problem(one.put("/v1/regions/r", files=files), 409, "replace=true")

        one.post("/v1/regions/r/files", files=form(village()))
        forgot = ended(one, other.post("/v1/regions/r/forget", json={"users": ["villager1"]}))
        assert (forgot["result"]["manifest"]["tweets"], traces(b"villager1")) == (25, set())
        assert one.get("/v1/regions/r").json()["version"] == 3
        assert one.post("/v1/regions/r/allow", json={"users": ["villager1"]}).status_code == 204
        assert other.delete("/v1/regions/r").status_code == 204
    assert [line.split()[1] for line in fresh.run("job", "list").splitlines()] == [
        *("forget_in_region", "add_to_region", "build_region")
    ]


def test_a_job_outlives_its_server_and_can_be_stopped(fresh, form):
    with fresh.serving() as client:
        url = client.put("/v1/regions/r", files=form(HISTORY)).headers["location"]
        wait_until(lambda: client.get(url).json()["progress"])
    with fresh.serving() as client:
        wait_until(
            lambda: client.get(url).json()["attempts"] == 2 and any(fresh.home.glob("regions/r/*"))
        )
        assert ended(client, client.delete(url))["state"] == "cancelled"
        assert_problem(client.delete(url), 409, "cancelled")
    assert [*fresh.home.glob("regions/r"), *fresh.home.glob("jobs/*/inputs")] == []


def test_a_failure_names_the_users_own_file(fresh):
    with fresh.serving() as client:
        failed = ended(
            client, client.put("/v1/regions/r", files={"tweets": ("my.csv", "a,b\n1,2")})
        )
    assert (failed["state"], failed["error"][:31]) == ("failed", "tweets/my.csv: no column is nam")


def test_an_events_files_and_report(fresh, events, form):
    add(events.create("e", PLAIN), STORM[:10])
    with fresh.serving() as client:
        files = [*form(STORM[:40]), ("tweets", ("more.csv", "text,lat\nfine,\nbad,1\n"))]
        added = ended(client, client.post("/v1/events/e/files", files=files))
        assert [added["result"][key] for key in ("added", "updated", "rejected")] == [31, 10, 1]
        assert added["notes"][0].startswith("tweets/more.csv: line 3: lon")
        ended(client, client.post("/v1/events/e/report"))
        assert "e: 41 tweets" in client.get("/v1/jobs/latest/file").text


def test_a_bad_upload_is_refused_and_leaves_nothing(fresh):
    with fresh.using(max_upload_mb="1").serving() as client:
        for sent, status, naming in [
            ({"content": iter([bytes(2**20)] * 2)}, 413, "GEOSIFT_MAX_UPLOAD_MB"),
            ({"files": {"tweet": ("t.csv", "text")}}, 422, "as tweets"),
            ({"files": {"tweets": ("t.csv", "text")}, "data": {"replace": "1"}}, 422, "query"),
            ({"content": b""}, 422, "no file"),
        ]:
            assert_problem(client.put("/v1/regions/r", **sent), status, naming)
        assert_problem(client.get("/v1/jobs/..%2Fregions"), 404, "")
    assert list(fresh.home.glob("jobs/*")) == []
