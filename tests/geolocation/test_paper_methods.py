from dataclasses import replace

import numpy as np
import pytest

from geosift.geolocation.locating import locate
from geosift.geolocation.options import LocateOptions
from geosift.geolocation.paper.credibility import credibility
from geosift.geolocation.paper.vote import votes, winner
from geosift.tweets.record import Tweet
from geosift_indexing import grid
from geosift_indexing.posts import NOBODY
from geosift_indexing.similarities import Similarity
from tests.samples import BAKERY, CHAPEL, HARBOUR, LATER, ask, errors, km_from, village


def test_equation_1_weight_beats_count_and_count_breaks_ties():
    cells = np.array([[7, 8, 8], [7, 8, 8]])
    assert winner(cells, np.array([[0.9, 0.3, 0.3], [0.6, 0.3, 0.3]])).tolist() == [0, 1]


def test_equation_2_a_hit_votes_for_its_own_cell_and_padding_for_none():
    assert votes(np.array([[7, 8, 7, -1]]))[0].sum(axis=1).tolist() == [2, 1, 2, 0]


def test_equation_3_and_the_pooled_mean_for_the_unseen():
    author, near = np.array([0, 0, 0, 0, 1, NOBODY]), np.array([1, 1, 1, 0, 0, 0], bool)
    assert credibility(author, near, 3).tolist() == [0.75, 0, 0.5, 0.5]


@pytest.mark.parametrize("similarity", Similarity)
@pytest.mark.parametrize("method", ["baseline", "vote"])
def test_the_answer_is_the_centre_of_the_matching_cell(village, method, similarity):
    found = ask(village, "Trawler!", {"method": method, "similarity": similarity})
    assert km_from(grid.centre_of(grid.cell_of(*HARBOUR)), found) < 0.001
    assert (found["confidence"], found["radius_km"], found["reason"]) == (None, None, None)


@pytest.mark.parametrize(
    ("text", "top_n", "reason"),
    [
        ("note0 note1 note2", 3, "no_majority"),
        ("note0 note3 note1", 3, None),
        ("note0 note3 note1 note2", 4, "no_majority"),
        ("note0", 3, "no_majority"),
        ("note0", 1, None),
        ("zeppelin", 3, "no_match"),
    ],
)
def test_the_winner_must_hold_more_than_half_of_n(village, text, top_n, reason):
    assert ask(village, text, {"top_n": top_n})["reason"] == reason


@pytest.mark.parametrize(("min_share", "reason"), [(0, None), (0.5, None), (0.51, "no_majority")])
def test_min_share_takes_the_place_of_the_majority(village, min_share, reason):
    options = {"top_n": 4, "min_share": min_share}
    assert ask(village, "note0 note3 note1 note2", options)["reason"] == reason


def test_the_held_out_tweets_are_indexed_afterwards(village):
    assert km_from(CHAPEL, ask(village, "note29", {"top_n": 1})) < 1


def test_a_credible_minority_blocks_a_misleading_majority(regions):
    def post(user, point, text):
        return Tweet(user=user, lat=point[0], lon=point[1], text=text)

    older = [post("bot", BAKERY, f"gale {n}") for n in "ab"] + [post("ann", HARBOUR, "gale c")]
    filler = [tweet.model_copy(update={"created_at": None}) for tweet in village(14)]
    regions.build("r", [*older, *filler, post("cy", HARBOUR, "gale d")])
    found = ask(regions.open("r"), "gale", {"method": "vote", "explain": True})
    assert [hit["weight"] for hit in found["explanation"]["hits"]] == [0, 0, 1]
    assert [cell["votes"] for cell in found["explanation"]["tally"]] == [1, 2]
    assert found["reason"] == "no_majority"
    assert km_from(HARBOUR, ask(regions.open("r"), "gale", {"min_share": 0})) < 1
    unweighted = replace(regions.open("r"), model=regions.open("r").model.unweighted())
    assert km_from(BAKERY, ask(unweighted, "gale", {"min_share": 0})) < 1


def test_voting_trades_recall_for_accuracy_as_in_the_paper(city):
    choices = [{"method": "baseline"}, {"top_n": 3}, {"top_n": 25}]
    km = [errors(LATER, locate(city, LATER, LocateOptions(**choice))) for choice in choices]
    baseline, top_3, top_25 = (each[~np.isnan(each)] for each in km)
    assert len(baseline) > len(top_3) > len(top_25)
    assert baseline.mean() > top_3.mean() > top_25.mean()


@pytest.mark.parametrize("method", ["baseline", "vote", "ranked"])
@pytest.mark.parametrize("text", ["", "  ", "😊🌴", "the and of", "https://example.com/x"])
def test_a_text_without_words_is_an_abstention(city, method, text):
    found = ask(city, text, {"method": method})
    assert (found["lat"], found["lon"], found["reason"]) == (None, None, "no_terms")
    assert found["hint"]
