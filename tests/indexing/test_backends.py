"""What every back end must do. `make test-cluster` runs these on OpenSearch too."""

import math

import numpy as np
import pytest

from geosift_indexing.embedded.backend import Embedded
from geosift_indexing.similarities import Similarity
from geosift_indexing.table import Table

TERMS = ["pier", "", "pier pier gull crab boat net", "gull", "pier", "café 東京"]


def numbered(count):
    return np.array([(n,) for n in (*range(count), -1)], [("n", "i8")])


@pytest.fixture
def documents(backend):
    records = [f"😀 {n}" for n in range(len(TERMS))]
    backend.write_documents("d", TERMS, numbered(len(TERMS)), records)
    return backend.documents("d")


def test_idf_ignores_length_and_frequency_and_ties_go_to_the_first(documents):
    hits = documents.search(["pier"], Similarity.IDF, 4, records=True)
    assert hits.points["n"].tolist() == [[0, 2, 4, -1]]
    assert hits.records == [["😀 0", "😀 2", "😀 4"]]
    idf = math.log(1 + (5 - 3 + 0.5) / (3 + 0.5))
    assert hits.score[0] == pytest.approx([idf, idf, idf, 0])


def test_each_similarity_scores_in_its_own_way(documents):
    scores = {tuple(documents.search(["pier gull"], kind, 3).score[0]) for kind in Similarity}
    assert len(scores) == 5


def test_empty_and_unmatched_queries_keep_their_place(documents):
    for similarity in Similarity:
        hits = documents.search(["", "東京", "absent"] * 200, similarity, 1)
        assert hits.points["n"].ravel().tolist() == [-1, 5, -1] * 200


def test_a_weight_multiplies_a_terms_score(documents):
    scores = documents.search(["crab", "crab|3"], Similarity.IDF, 1).score
    assert scores[1] == pytest.approx(3 * scores[0])


def test_with_no_similarity_a_document_scores_the_sum_of_its_weights(documents):
    hits = documents.search(["pier|2 gull|5 absent|9"], None, 3)
    assert (hits.points["n"].tolist(), hits.score.tolist()) == ([[2, 3, 0]], [[7, 5, 2]])


def test_rankings_equal_those_of_one_lucene_index(backend, tmp_path):
    random = np.random.default_rng(0)
    texts = [
        " ".join(f"w{n}" for n in random.zipf(1.3, random.integers(1, 60))) for _ in range(2_300)
    ]
    both = (backend, Embedded(tmp_path / "reference"))
    for each in both:
        each.write_documents("d", texts[:2_000], numbered(2_000))
    for similarity in Similarity:
        ours, theirs = (each.documents("d").search(texts[2_000:], similarity, 9) for each in both)
        assert ours.points.tolist() == theirs.points.tolist()
        assert ours.score == pytest.approx(theirs.score, rel=1e-6)


@pytest.mark.parametrize("count", [0, 1, 30_000])
def test_a_table_finds_its_keys_and_no_others(backend, count):
    keys = np.unique(np.random.default_rng(0).integers(1, 2**64 - 2, count, np.uint64))
    backend.write_table("t", Table(keys, numbered(count)))
    asked = np.concatenate([keys[::-1], keys + 1, np.array([0, 2**64 - 1], np.uint64)])
    found = backend.table("t").look_up(asked)["n"].tolist()
    assert found == [*range(count)][::-1] + [-1] * (count + 2)


def test_a_timeline_counts_each_authors_posts(backend):
    random = np.random.default_rng(0)
    author, second = np.unique(random.integers([-1, 0], [1_200, 50], (5_000, 2)), axis=0).T
    backend.write_timeline("t", author, second, numbered(len(author)))
    timeline, who = backend.timeline("t"), np.arange(1_201)
    when = random.integers(0, 60, len(who))
    first, earlier, size = timeline.turns(who, when)
    theirs = author == who[:, None]
    assert size.tolist() == theirs.sum(axis=1).tolist()
    assert earlier.tolist() == (theirs & (second <= when[:, None])).sum(axis=1).tolist()
    assert first[size > 0].tolist() == theirs.argmax(axis=1)[size > 0].tolist()
    turns = random.integers(-1, len(timeline), (100, 64))
    assert timeline.take(turns)["n"].tolist() == turns.tolist()
