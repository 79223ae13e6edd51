import math
import shutil
import threading

import pytest

from indexing import jvm
from indexing.lucene import LuceneIndex, write_index
from indexing.similarities import Similarity

DOCUMENTS = ["pier", "", "pier pier gull crab boat net", "gull", "pier", "café 東京"]


@pytest.fixture
def index(tmp_path):
    write_index(tmp_path / "index", DOCUMENTS, [f"😀 {row}" for row in range(len(DOCUMENTS))])
    return LuceneIndex(tmp_path / "index")


def test_idf_ignores_length_and_frequency_and_ties_go_to_the_first(index):
    rows, scores = index.search(["pier"], Similarity.IDF, 4)
    assert rows.tolist() == [[0, 2, 4, -1]]
    idf = math.log(1 + (5 - 3 + 0.5) / (3 + 0.5))
    assert scores[0] == pytest.approx([idf, idf, idf, 0])


def test_each_similarity_scores_in_its_own_way(index):
    scores = {tuple(index.search(["pier gull"], kind, 3)[1][0]) for kind in Similarity}
    assert len(scores) == 5


@pytest.mark.parametrize("similarity", Similarity)
def test_empty_and_unmatched_queries_keep_their_place(index, similarity):
    rows, _ = index.search(["", "東京", "absent"] * 200, similarity, 1)
    assert rows.ravel().tolist() == [-1, 5, -1] * 200


def test_a_weight_multiplies_a_terms_score(index):
    _, scores = index.search(["crab", "crab|3"], Similarity.IDF, 1)
    assert scores[1] == pytest.approx(3 * scores[0])


def test_an_open_index_outlives_its_folder(index, tmp_path):
    shutil.rmtree(tmp_path / "index")
    rows, _ = index.search(["gull"], Similarity.IDF, 3)
    assert index.records(rows) == [["😀 2", "😀 3"]]


def test_dropping_an_index_does_not_attach_the_thread_to_the_jvm(index, tmp_path):
    def use_and_drop():
        LuceneIndex(tmp_path / "index").search(["pier"], Similarity.IDF, 1)

    def attached():
        threads = jvm.java("java.lang.Thread").getAllStackTraces().keySet().toArray()
        return {name for thread in threads if (name := thread.getName()).startswith("Thread-")}

    before = jvm.run(attached)
    for _ in range(5):
        thread = threading.Thread(target=use_and_drop)
        thread.start()
        thread.join()
    assert jvm.run(attached) == before
