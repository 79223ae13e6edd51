import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.tweets.record import Tweet
from tests.deployments import InProcess

ONE, TEXT = "/v1/geolocate?region=village", b'{"text": "hi"}'


def assert_problem(reply, status, naming):
    assert (reply.status_code, reply.headers["content-type"]) == (
        status,
        "application/problem+json",
    )
    assert reply.json()["status"] == status
    assert naming in reply.json()["detail"]


@pytest.mark.parametrize(
    ("url", "body", "status", "naming"),
    [
        (ONE, b"", 422, "empty"),
        (ONE, b"{oops", 422, "line 1, column 2"),
        (ONE, b"\xff\xff\xff", 422, "UTF-8"),
        (ONE, b"{}", 422, "text"),
        (ONE, b'{"text": 5}', 422, "text"),
        (ONE, b'{"text": "a", "created_at": "soon"}', 422, "created_at"),
        (ONE, b'{"text": "a", "place_bbox": [1, 2]}', 422, "place_bbox"),
        (ONE, b'{"text": "a", "method": "vote"}', 422, "query parameter"),
        (ONE, b'[{"text": "a"}, {"text": "b"}]', 422, "batch"),
        (f"{ONE}&top_n=51", TEXT, 422, "top_n"),
        (f"{ONE}&method=magic", TEXT, 422, "method"),
        (f"{ONE}&min_confidence=nan", TEXT, 422, "min_confidence"),
        (f"{ONE}&method=ranked&top_n=5", TEXT, 422, "top_n"),
        (f"{ONE}&mehtod=vote", TEXT, 422, "mehtod"),
        ("/v1/geolocate", TEXT, 422, "city, village"),
        ("/v1/geolocate?region=paris", TEXT, 404, "city, village"),
        ("/v1/geolocate?region=../x", TEXT, 422, "valid name"),
        ("/v1/nothing", TEXT, 404, "Not Found"),
        ("/healthz", TEXT, 405, "Not Allowed"),
    ],
)
def test_bad_input_gets_a_problem_that_names_it(client, url, body, status, naming):
    assert_problem(client.post(url, content=body), status, naming)


@pytest.mark.parametrize(
    ("headers", "status", "naming"),
    [
        ({"content-type": "image/png"}, 415, "Content-Type"),
        ({"content-type": "text/plain", "origin": "https://example.com"}, 415, "Content-Type"),
        ({"content-type": "application/json; charset=klingon"}, 422, "klingon"),
        ({"content-encoding": "br"}, 415, "Content-Encoding"),
        ({"host": "example.com"}, 400, "GEOSIFT_ALLOWED_HOSTS"),
    ],
)
def test_bad_headers(client, headers, status, naming):
    assert_problem(client.post(ONE, content=TEXT, headers=headers), status, naming)


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["id", "coordinates", "text"]), inner)
    ),
    max_leaves=6,
)
names = st.sampled_from(
    [*Tweet.model_fields, "geo", "coordinates", "place", "data", "retweeted_status"]
)


@given(st.lists(st.dictionaries(names, values, max_size=3), max_size=20))
def test_any_json_objects_get_one_result_each(client, objects):
    tweets = [{"text": "harbour"} | fields for fields in objects]
    reply = client.post("/v1/geolocate/batch?region=village&keep_columns=true", json=tweets)
    assert len(reply.raise_for_status().json()["results"]) == len(tweets)


@pytest.fixture(scope="module")
def guarded(home):
    settings = {"GEOSIFT_API_KEY": "sesame", "GEOSIFT_MAX_BODY_MB": "1", "GEOSIFT_MAX_BATCH": "2"}
    with InProcess(home, settings).serving() as client:
        yield client


def test_a_key_guards_the_data_but_not_health(guarded):
    assert_problem(guarded.get("/v1/regions"), 401, "API key")
    assert_problem(guarded.post(ONE, content=TEXT, headers={"x-api-key": "open"}), 401, "API key")
    assert guarded.get("/v1/regions", headers={"authorization": "Bearer sesame"}).is_success
    assert guarded.get("/readyz").is_success


def test_limits(guarded):
    url, key = "/v1/geolocate/batch?region=village", {"x-api-key": "sesame"}
    assert_problem(guarded.post(url, json=[{"text": "a"}] * 3, headers=key), 413, "MAX_BATCH")
    for body in (b" " * 2**21, iter([b" " * 2**19] * 3)):
        assert_problem(guarded.post(url, content=body, headers=key), 413, "MAX_BODY_MB")


def test_an_option_beside_a_list_of_tweets_is_not_ignored(client):
    body = {"method": "vote", "tweets": [{"text": "sourdough"}]}
    reply = client.post("/v1/geolocate/batch?region=village", json=body)
    assert_problem(reply, 422, "method: is a query parameter")
