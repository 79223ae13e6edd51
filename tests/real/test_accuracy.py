"""On real tweets, which are kept beside the repository."""

import json

import pytest

from benchmarks.harness import REAL_DATA

PHILADELPHIA = REAL_DATA / "cities" / "philadelphia"


@pytest.mark.skipif(not PHILADELPHIA.is_dir(), reason="needs the real data")
def test_philadelphias_accuracy_holds(fresh):
    files = [PHILADELPHIA / "history.csv.gz", "--test", PHILADELPHIA / "later.csv.gz"]
    results = json.loads(fresh.run("evaluate", *files, "--json"))
    assert results["with_author"]["acc_1km"]["value"] >= 0.689 - 0.02
    assert results["text_only"]["acc_1km"]["value"] >= 0.437 - 0.02
