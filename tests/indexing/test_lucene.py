import shutil
import threading

import pytest

from geosift_indexing import jvm
from geosift_indexing.embedded.lucene import LuceneIndex
from geosift_indexing.embedded.writing import write_index
from geosift_indexing.similarities import Similarity

DOCUMENTS = ["pier", "", "pier pier gull crab boat net", "gull", "pier", "café 東京"]


@pytest.fixture
def index(tmp_path):
    write_index(tmp_path / "index", DOCUMENTS, [f"😀 {row}" for row in range(len(DOCUMENTS))])
    return LuceneIndex(tmp_path / "index")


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
