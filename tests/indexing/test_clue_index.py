import numpy as np
import pytest

from geosift_indexing.clue_index import ClueIndex
from geosift_indexing.clues import clues_of
from geosift_indexing.histories import LATEST
from geosift_indexing.posts import NOBODY, Posts


def build(backend, terms, lat, author):
    count = len(terms)
    posts = Posts(
        np.array(terms, object),
        np.array(lat, float),
        np.zeros(count),
        np.array(author),
        np.arange(count) * 100.0,
        np.zeros(count, bool),
    )
    return ClueIndex.build(backend, posts, np.zeros(count, np.int8), clues_of(posts.terms.tolist()))


@pytest.fixture
def index(backend):
    terms = ["red lion", "lion red", "red lion", "zoo", "zoo", "zoo", "lol", "lol", "lol"]
    return build(backend, terms, [1, 2, 1, 3, 3, 4, 5, 6, 7], [0, 1, 0, 0, 1, 1, 2, 2, NOBODY])


def test_word_order_counts_and_the_newer_of_equals_wins(index):
    assert index.match(["red lion"], [""]).hits["time"][0, :3].tolist() == [200, 0, 100]


def test_a_word_that_gathers_outweighs_one_that_is_scattered(index):
    assert index.match(["lol zoo"], [""]).hits["time"][0, :3].tolist() == [500, 400, 300]


def test_a_words_spots(index):
    [zoo, unseen] = index.match(["", ""], ["zoo", "unseen"]).venue
    assert (zoo["uses"], zoo["authors"]) == (3, 2)
    assert (zoo["spot_uses"].tolist(), zoo["spot_authors"].tolist()) == ([2, 1], [2, 1])
    assert unseen["uses"] == 0


def test_unfamiliar_words_are_counted(index):
    matches = index.match(["red zoo okapi", ""], ["", ""])
    assert (matches.unfamiliar_words.tolist(), matches.unfamiliar_pairs.tolist()) == (
        [1, 0],
        [2, 0],
    )
    assert not matches.hits["exists"][1].any()


def test_a_history_runs_back_from_the_querys_time(index):
    history = index.history(np.array([0, 0, NOBODY]), np.array([250, np.nan, 900]))
    assert history.sites["time"][:2, :2].tolist() == [[200, 0], [300, 200]]
    assert history.stands_for.sum(axis=1).tolist() == [3, 3, 0]


def test_a_long_history_is_sampled_but_keeps_its_weight(backend):
    index = build(backend, ["word"] * 500, [1] * 500, [0] * 500)
    history = index.history(np.array([0]), np.array([np.nan]))
    assert history.sites["time"][0, :LATEST].tolist() == [(499 - n) * 100 for n in range(LATEST)]
    assert history.stands_for.sum() == pytest.approx(500)
