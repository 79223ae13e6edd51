import numpy as np
import pytest

from geosift.demo.city import CENTRE
from geosift.geolocation import metrics
from geosift.geolocation.locating import locate
from geosift.geolocation.options import LocateOptions
from geosift.tweets.record import Tweet
from geosift_indexing import boxes
from geosift_indexing.sphere import distance_km
from tests.samples import BAKERY, HARBOUR, LATER, ask, errors, km_from, village, without

ALWAYS = {"min_confidence": 0}
PIER = "Sunset from the ferry at Gull Point Pier"


def answers(region, tweets, **options):
    return locate(region, tweets, LocateOptions(**options))


def column(locations, name):
    return np.array([location[name] for location in locations], float)


def test_it_covers_more_than_the_vote_at_the_same_accuracy(city):
    vote = metrics.quality(errors(LATER, answers(city, LATER, method="vote")))
    ranked = answers(city, LATER, **ALWAYS)
    km, confidence = errors(LATER, ranked), column(ranked, "confidence")
    assert metrics.coverage_at(vote.acc_1km, km, confidence) > 1.3 * vote.recall


@pytest.mark.parametrize(
    "tweets",
    [
        LATER,
        without(LATER, "user"),
        without(LATER, "created_at"),
        [tweet for tweet in LATER if tweet.user.startswith("visitor")],
    ],
    ids=["whole", "no author", "no time", "unknown author"],
)
def test_confidence_and_radius_are_honest(city, tweets):
    found = answers(city, tweets, **ALWAYS)
    km = errors(tweets, found)
    assert metrics.calibration_error(km, column(found, "confidence")) < 0.08
    assert 0.72 < (km <= column(found, "radius_km")).mean() < 0.9


def test_the_radius_agrees_with_the_confidence(city):
    found = answers(city, LATER, **ALWAYS)
    confidence, radius = column(found, "confidence"), column(found, "radius_km")
    assert radius[confidence > 0.801].max() <= 1 <= radius[confidence < 0.799].min()


def test_a_guess_is_not_an_answer(city):
    assert ask(city, "so humid today")["reason"] == "low_confidence"
    assert 0 < ask(city, "so humid today", ALWAYS)["confidence"] < 0.5
    assert np.nanmin(column(answers(city, LATER), "confidence")) >= 0.5


@pytest.mark.parametrize("text", ["", "😊", "zeppelin", "RT @a: b", "Fun @ Paris, France"])
def test_confidence_0_always_answers(city, village, text):
    assert km_from(CENTRE, ask(city, text, ALWAYS)) < 30
    assert km_from(BAKERY, ask(village, text, ALWAYS)) < 10


def test_a_tweets_own_geotag_is_not_read(city):
    assert answers(city, LATER, **ALWAYS) == answers(city, without(LATER, "lat", "lon"), **ALWAYS)


def test_a_tweet_gets_the_same_answer_alone_as_in_a_batch(city):
    alone = [answers(city, [tweet], **ALWAYS)[0] for tweet in LATER]
    assert alone == answers(city, LATER, **ALWAYS)


@pytest.mark.parametrize(
    "author", [{"user": "Villager1"}, {"user": "@VILLAGER1"}, {"user_id": "901"}, {"user": "901"}]
)
def test_an_author_matches_by_handle_or_id(village, author):
    assert km_from(HARBOUR, ask(village, "good morning", **author)) < 0.01


def test_a_handle_with_another_id_is_someone_else(village):
    assert ask(village, "good morning", user="Villager1", user_id="5")["reason"] == "low_confidence"


def test_a_retweet_is_located_by_its_author_and_never_by_its_text(village):
    assert ask(village, "RT @a: warm sourdough from the bakery")["reason"] == "retweet"
    assert ask(village, "warm sourdough from the bakery", is_retweet=True)["reason"] == "retweet"
    assert km_from(HARBOUR, ask(village, "RT @a: sourdough bakery", user="villager1")) < 0.01


@pytest.mark.parametrize("method", ["ranked", "vote", "baseline"])
def test_a_box_elsewhere_is_outside_the_region(city, method):
    found = ask(city, PIER, {"method": method}, place_bbox=(-82.7, 27.8, -82.3, 28.1))
    assert (found["lat"], found["reason"]) == (None, "outside_region")


@pytest.mark.parametrize("town", ["Tampa, FL", "Denver, CO", "Lisbon, Portugal"])
def test_a_check_in_in_a_far_town_is_outside_the_region(city, town):
    assert ask(city, f"I'm at Gull Point Pier in {town}")["reason"] == "outside_region"


def test_mentioning_a_far_town_is_not_being_there(city):
    assert ask(city, f"{PIER}, thinking of Tampa, FL")["reason"] is None
    assert ask(city, "I'm at Gull Point Pier in Port Merrow, FL")["reason"] is None


def test_a_strangers_template_around_unknown_names_is_not_pinned(city):
    texts = [f"Leg day @ Zork{n} Quux{n} https://example.com/{n}" for n in range(20)]
    texts += [f"I'm at Zork{n} in Quux{n} https://example.com/{n}" for n in range(20)]
    assert all(each["reason"] for each in answers(city, [Tweet(text=text) for text in texts]))


def test_a_box_narrows_the_candidates(city):
    lat, lon = np.array([(tweet.lat, tweet.lon) for tweet in LATER]).T
    around = boxes.around(lat, lon, np.array([[0.5, 1, 2.5, 2]]))
    boxed = [
        t.model_copy(update={"place_bbox": tuple(b)}) for t, b in zip(LATER, around, strict=True)
    ]
    found = answers(city, boxed, **ALWAYS)
    assert boxes.holds(around, column(found, "lat"), column(found, "lon"), 0.21).all()
    plain = errors(LATER, answers(city, LATER, **ALWAYS))
    assert (errors(LATER, found) <= 1).mean() > (plain <= 1).mean() + 0.05


def test_a_venues_box_alone_is_an_answer(city, village):
    for region, (lat, lon) in [(city, (27.2, -80.3)), (village, (50.11, -5.48))]:
        found = ask(region, "zeppelin", place_bbox=(lon, lat, lon, lat))
        assert km_from((lat, lon), found) < 0.3


def test_an_answer_on_a_towns_centroid_is_marked(city):
    found = ask(city, "Leg day @ Port Merrow, Florida https://example.com/1")
    assert (found["precision"], km_from(CENTRE, found) < 0.01) == ("place", True)
    assert ask(city, PIER)["precision"] == "point"


def test_explain_lists_the_answer_first_with_its_evidence(city):
    found = ask(city, PIER, {"explain": True})
    best = found["explanation"]["candidates"][0]
    assert [best[key] for key in ("lat", "lon", "confidence")] == [
        found[key] for key in ("lat", "lon", "confidence")
    ]
    assert best["evidence"]["hits_in_top_3"] == 3
    assert best["evidence"]["credibility_tally"] > 0
    assert "Pier" in found["explanation"]["hits"][0]["text"]


def test_a_small_region_still_answers_sensibly(village):
    assert not village.manifest.ranked.trained
    for text in ("fresh sourdough", "queue at the bakery again"):
        assert km_from(BAKERY, ask(village, text)) < 0.01
    assert ask(village, "nothing to say")["reason"] == "low_confidence"


AWKWARD = {
    "no authors or times": lambda t, n: {"user": None, "user_id": None, "created_at": None},
    "one author": lambda t, n: {"user": "solo", "user_id": None},
    "one point": lambda t, n: {"lat": HARBOUR[0], "lon": HARBOUR[1]},
    "no words": lambda t, n: {"text": ""},
    "antimeridian": lambda t, n: {"lat": -16.8, "lon": (179.999, -179.999)[n % 2]},
    "worldwide": lambda t, n: {"lat": n * 37 % 170 - 85, "lon": n * 91 % 360 - 179.5},
}


@pytest.mark.parametrize("count", [10, 1_000])
@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_awkward_regions_build_and_answer_within_themselves(regions, change, count):
    tweets = [t.model_copy(update=change(t, n)) for n, t in enumerate(village(count))]
    regions.build("r", tweets)
    found = ask(regions.open("r"), "harbour trawlers", ALWAYS, user="solo")
    km = distance_km(found["lat"], found["lon"], *np.array([(t.lat, t.lon) for t in tweets]).T)
    assert km.min() < 1
    assert 0 <= found["confidence"] <= 1
    assert 0 < found["radius_km"] <= 20_040
