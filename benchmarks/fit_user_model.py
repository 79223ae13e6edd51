"""Fits the built-in user model, which serves events that have few verified accounts.

python -m benchmarks.fit_user_model
"""

import csv
import gzip
import json

import numpy as np

from benchmarks.harness import REAL_DATA
from geosift.relevance.user.classifiers import Classifier
from geosift.relevance.user.scorer import BUILT_IN
from geosift_indexing.columns import Floats

_COLUMNS = ("followers_count", "friends_count", "statuses_count", "account_age_days")


def accounts_2020() -> tuple[Floats, Floats]:
    """Each account's own features, and whether it is verified."""
    with gzip.open(REAL_DATA / "accounts" / "accounts_2020.csv.gz", "rt") as file:
        rows = list(csv.DictReader(file))
    counts = np.array([[row[name] for name in _COLUMNS] for row in rows], float)
    return np.log1p(counts), np.array([row["verified"] == "True" for row in rows], float)


def main() -> None:
    table, verified = accounts_2020()
    # Exports often lack some counts, so the model meets every account again with gaps.
    gaps = np.random.default_rng(0).random(table.shape) < [0, 0.3, 0.5, 0.5]
    both = np.vstack([table, np.where(gaps, np.nan, table)])
    model = Classifier.fit(both, np.tile(verified, 2), {"ridge": 0.1})
    BUILT_IN.write_text(json.dumps(model.weights) + "\n")


if __name__ == "__main__":
    main()
