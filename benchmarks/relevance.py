"""The text and user models on real events.

python -m benchmarks.relevance
"""

import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.fit_user_model import accounts_2020
from benchmarks.harness import REAL_DATA, Geosift, real_tweets, show
from geosift.events.marks import read_marks
from geosift.geolocation.evaluation.statistics import by_author
from geosift.relevance.batch import Batch
from geosift.relevance.text.terms import mention
from geosift.relevance.user.accounts import FEATURES, Accounts
from geosift.relevance.user.scorer import UserScorer
from geosift.relevance.user.selection import select
from geosift.settings import Settings
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import files_at
from geosift.tweets.tally import Tally

# The tweets, their labels, the terms and the hazard.
_EVENTS = {
    "irma": ("irma/tweets.csv.gz", "irma/labels.csv", "irma,hurricane", "hurricane"),
    "sandy": (*["crisislex/sandy.csv.gz"] * 2, "sandy,hurricane", "hurricane"),
    "alberta": (*["crisislex/alberta.csv.gz"] * 2, "flood", "flood"),
    "oklahoma": (*["crisislex/oklahoma.csv.gz"] * 2, "tornado", "tornado"),
}
_MARKS = 200


def main() -> None:
    if not REAL_DATA.is_dir():
        sys.exit(f"There are no real tweets in {REAL_DATA}; set REAL_DATA to their folder.")
    with tempfile.TemporaryDirectory() as home:
        rows = [text_row(Geosift(Path(home)), name, *event) for name, event in _EVENTS.items()]
    show(
        ["F1", "tweets", "term match", "word2vec at 30", "semantic at 50", f"with {_MARKS} marks"],
        rows,
    )
    show(["accounts", "model", "AUC", "F1"], user_rows(), ".3f")


def text_row(geosift: Geosift, name: str, *event: str) -> list[Any]:
    """Ids with an even checksum were used for tuning, and give the marks; the odd are measured."""
    tweets, labels, terms, hazard = event
    marks = read_marks(files_at([str(REAL_DATA / labels)], Settings()), Conventions(), Tally())
    tuning, measured = ([key for key in marks if _checksum(key) % 2 == half] for half in (0, 1))
    truth = np.array([marks[key][""] for key in measured], bool)

    def column(field: str) -> list[Any]:
        records = map(orjson.loads, geosift.run("event", "export", name).split("\n")[:-1])
        values = {record["id"]: record[field] for record in records}
        return [values[key] for key in measured]

    def f1(passes: Any) -> str:
        def of(rows: Any) -> float:
            return 2 * (truth & passes)[rows].sum() / (truth[rows].sum() + passes[rows].sum())

        found = by_author(of, np.arange(len(truth)))  # resampling tweets: CrisisLex has no authors
        return f"{found.value:.3f} ({found.low:.3f} to {found.high:.3f})" if found else "-"

    geosift.run(
        "event", "create", name, "--terms", terms, "--hazard", hazard, "--text-model", "word2vec"
    )
    geosift.run("event", "add", name, REAL_DATA / tweets)
    row = [name, len(truth), f1(mention(tuple(terms.split(",")), column("text")))]
    row.append(f1(np.array(column("text_score")) >= 30))
    geosift.run("event", "update", name, "--text-model", "semantic")
    row.append(f1(np.array(column("text_score")) >= 50))
    chosen = np.random.default_rng(0).permutation(tuning)[:_MARKS]
    geosift.run(
        "event",
        "label",
        name,
        "-",
        stdin="id,related\n" + "".join(f"{key},{marks[key]['']}\n" for key in chosen),
    )
    return [*row, f1(np.array(column("text_score")) >= 50)]


def user_rows() -> list[list[Any]]:
    table, verified = accounts_2020()
    no_tweets = np.full((len(table), len(FEATURES) - table.shape[1]), np.nan)
    harvey = Accounts.of(Batch.of(real_tweets("accounts/harvey_tweets.csv.gz")))
    collections = {
        "2020": Accounts(verified.astype(object), np.hstack([table, no_tweets]), verified),
        "Harvey": harvey,
    }
    rows: list[list[Any]] = [
        [name, trial.family.value, trial.auc, trial.f1]
        for name, accounts in collections.items()
        for trial in select(accounts)[2].trials
    ]
    chance = UserScorer().classifier.chance(harvey.table)
    return [
        *rows,
        [
            "Harvey",
            "built in",
            roc_auc_score(harvey.verified, chance),
            f1_score(harvey.verified, chance >= 0.5),
        ],
    ]


def _checksum(key: str) -> int:
    return zlib.crc32(key.encode())


if __name__ == "__main__":
    main()
