import csv
import io
import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geosift.demo.city import CENTRE
from geosift.events.incidents.grouping import NEEDS
from geosift.relevance.tags import bits_of
from geosift_indexing.sphere import distance_km
from tests.interfaces.test_problems import assert_problem
from tests.samples import STORM, listed

URL = "/v1/events/storm"


@pytest.fixture(scope="module")
def everything(storm):
    return listed(storm)


@pytest.fixture(scope="module")
def get(client, storm):
    return lambda query, route="tweets": client.get(f"{URL}/{route}?{query}")


def ids(tweets):
    return [tweet["id"] for tweet in tweets]


def test_with_no_filter_every_tweet_is_listed(everything):
    assert ids(everything) == [tweet.id for tweet in STORM]


@given(
    st.dictionaries(
        st.sampled_from(["geo", "text", "user", "image"]), st.sampled_from([0, 0.1, 30, 85.5, 100])
    )
)
def test_minimums_are_joined_by_and(get, everything, minimums):
    query = "&".join(f"min_{name}={least}" for name, least in minimums.items())
    passing = [
        t
        for t in everything
        if all((t[f"{name}_score"] or 0) >= least for name, least in minimums.items())
    ]
    page = get(f"{query}&sort=arrival").json()
    assert (page["total"], ids(page["tweets"])) == (len(passing), ids(passing)[:100])
    for name, removed in get(query, "summary").json()["removed"].items():
        values = [
            t[f"{name}_score"]
            for t in everything
            if (t[f"{name}_score"] or 0) < minimums.get(name, 0)
        ]
        assert removed == {"null": values.count(None), "failed": len(values) - values.count(None)}


CONDITIONS = {
    "tag=flood,help": lambda t: {"flood", "help"} & set(t["tags"]),
    "tag=flood&tag=help": lambda t: {"flood", "help"} & set(t["tags"]),
    "q=TREES+(down": lambda t: "tree down" in t["text"],
    "near=27.25,-80.4&within_km=3": lambda t: (
        t["lat"] and distance_km(t["lat"], t["lon"], *CENTRE) <= 3
    ),
    "bbox=-80.45,27.2,-80.3,27.3": lambda t: (
        t["lat"] and 27.2 <= t["lat"] <= 27.3 and -80.45 <= t["lon"] <= -80.3
    ),
    "since=2024-06-03T14:00:00+02:00&until=2024-06-04": lambda t: (
        "2024-06-03T12" <= t["created_at"] < "2024-06-04"
    ),
    "location_source=predicted,none": lambda t: t["location_source"] in ("predicted", None),
    "automated=true": lambda t: t["automated"],
    "duplicates=false": lambda t: not t["duplicate_of"],
    "filter=impact": lambda t: (
        t["text_score"] >= 50 and bits_of(t["tags"]) & NEEDS and not t["duplicate_of"]
    ),
    "filter=paper&min_image=0&min_user=0": lambda t: (
        t["text_score"] >= 30 and (t["geo_score"] or 0) >= 50
    ),
}


@pytest.mark.parametrize("query", CONDITIONS)
def test_each_condition(get, everything, query):
    expected = list(filter(CONDITIONS[query], everything))
    assert 0 < len(expected) < len(everything)
    assert get(f"{query}&sort=arrival&limit=2000").json()["tweets"] == expected


@pytest.mark.parametrize("sort", ["-text_score", "geo_score", "-geo_score", "image_score"])
def test_pages_give_every_tweet_once_in_order(get, everything, sort):
    seen, cursor = [], ""
    while cursor is not None:
        page = get(f"sort={sort}&limit=170&cursor={cursor}").json()
        seen, cursor = seen + page["tweets"], page["next"]
    name, sign = sort.lstrip("-"), -1 if sort[0] == "-" else 1
    assert ids(seen) == ids(
        sorted(everything, key=lambda t: (t[name] is None, sign * (t[name] or 0)))
    )


def test_an_empty_result_says_which_minimum_emptied_it(get):
    assert get("filter=paper").json()["hint"] == "No tweet passes min_image."
    assert "together. Without" in get("location_source=none&min_geo=1").json()["hint"]


def test_the_summary_adds_up(get):
    summary = get("filter=related", "summary").json()
    assert (
        sum(step["count"] for step in summary["timeline"]) == summary["total"] < summary["stored"]
    )
    assert sum(summary["histograms"]["text"]) == summary["stored"]
    assert sum(summary["histograms"]["text"][10:]) == summary["total"]


def test_exports_hold_every_passing_tweet(get, storm):
    expected = listed(storm, filter="related")
    lines, table, features = (
        get(f"filter=related&sort=arrival&format={kind}") for kind in ("ndjson", "csv", "geojson")
    )
    assert list(map(json.loads, lines.text.splitlines())) == expected
    assert ids(csv.DictReader(io.StringIO(table.text))) == ids(expected)
    assert [feature["properties"] for feature in features.json()["features"]] == expected


def test_an_abandoned_export_lets_go_of_its_snapshot(client, storm):
    for _ in range(3):
        with client.stream("GET", f"{URL}/tweets?format=geojson") as reply:
            next(reply.iter_bytes())
    storm.database.purge()  # waits for readers, and fails if one stays
    assert client.get(f"{URL}/tweets?limit=0").json()["total"] == len(STORM)


def test_terms_by_the_hour(get):
    hours = get("at=2024-06-03T12:30Z&hours=1", "terms").json()["hours"]
    assert [hour["hour"][11:16] for hour in hours] == ["11:00", "12:00", "13:00"]


def test_a_page_fits_its_schema(client, get):
    document = client.get("/openapi.json").json()
    jsonschema.validate(get("").json(), document | {"$ref": "#/components/schemas/Page"})


def test_a_saved_filter(client, get):
    url = f"{URL}/filters/mine"
    saved = client.put(url, json={"filter": "related", "near": "27.25,-80.4"}).json()
    assert saved == client.get(url).json() == {"min_text": 50, "near": [27.25, -80.4]}
    assert get("filter=mine").json() == get("min_text=50&near=27.25,-80.4").json()
    assert_problem(client.put(f"{URL}/filters/impact", json={}), 422, "built in")
    assert client.delete(url).status_code == 204
    assert_problem(get("filter=mine"), 404, "related, impact, paper")


@pytest.mark.parametrize(
    ("query", "naming"),
    [
        ("min_txt=50", "min_txt"),
        ("min_geo=101", "min_geo"),
        ("tag=hail", "tag"),
        ("near=95,0", "near"),
        ("near=nan,0", "near"),
        ("within_km=5", "near"),
        ("within_km=5&format=csv", "near"),
        ("bbox=1,2,3", "bbox"),
        ("since=yesterday", "since"),
        ("since=03/04/2017", "since"),
        ("q=%22", "q"),
        ("cursor=abc", "cursor"),
        ("limit=10001", "limit"),
        ("sort=loudness", "sort"),
    ],
)
def test_a_mistake_is_an_error_and_never_an_unfiltered_list(get, query, naming):
    assert_problem(get(query), 422, naming)
