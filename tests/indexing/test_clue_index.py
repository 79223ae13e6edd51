import numpy as np
import pytest

from geosift_indexing.backend import Older
from geosift_indexing.clue_index import ClueIndex
from geosift_indexing.clue_writing import write_clue_index
from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.histories import LATEST
from geosift_indexing.posts import NOBODY, Posts
from geosift_indexing.uses import Uses


def build(backend, terms, lat, author, older=None):
    count = len(terms)
    where = np.array(lat, float), np.zeros(count)
    posts = Posts(*where, np.array(author), np.arange(count) * 100.0, np.zeros(count, bool))
    records = list(map(str, range(older.size if older else 0, count)))[::-1]
    write_clue_index(backend, posts, np.zeros(count, np.int8), Uses.of(terms), records, older)
    return ClueIndex(backend)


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


@pytest.mark.parametrize("seed", range(3))
def test_an_index_that_has_grown_twice_answers_like_one_made_at_once(tmp_path, seed):
    """No clue here has so many uses that one more leaves its statistics as they were."""
    random = np.random.default_rng(seed)
    terms = [" ".join(f"w{n}" for n in random.integers(0, 150, n % 7)) for n in range(440)]
    lat, author = random.integers(0, 9, 400) / 150, random.integers(NOBODY, 30, 400)
    older = None
    for size in (300, 301, 400):
        backend = Embedded(tmp_path / str(size))
        grown = build(backend, terms[:size], lat[:size], author[:size], older)
        older = Older(backend.folder, size)
    whole = build(Embedded(tmp_path / "whole"), terms[:400], lat, author)
    found, expected = (each.match(terms[350:], [""] * 90, records=True) for each in (grown, whole))
    assert expected.hits["exists"].mean() > 0.5
    assert found.records == expected.records
    for name in ("hits", "hit_scores", "spots", "clue_weights"):
        assert getattr(found, name).tobytes() == getattr(expected, name).tobytes()
