from dataclasses import replace

import numpy as np
import pytest

from geosift.demo.storm import LANDFALL, synthetic_account
from geosift.relevance.batch import Batch
from geosift.relevance.user.accounts import Accounts
from geosift.relevance.user.scorer import UserScorer
from geosift.tweets.record import Tweet


@pytest.fixture(scope="module")
def crowd():
    return Batch.of(
        [Tweet(text="hi", created_at=LANDFALL, **synthetic_account(f"u{n}")) for n in range(2_000)]
    )


def test_it_learns_verified_from_the_account(crowd):
    scorer = UserScorer().fitted(crowd)
    assert len(scorer.selection.trials) == 3
    assert scorer.selection.trials[0].auc > 0.85
    assert max(scorer.selection.importances, key=scorer.selection.importances.get) == "followers"
    scores = scorer.score(crowd)
    assert (scores.min(), scores.max()) == pytest.approx((0, 100), abs=0.1)


def test_no_account_is_scored_by_a_model_that_saw_its_label(crowd):
    random = replace(crowd, verified=np.random.default_rng(0).integers(2, size=len(crowd)) * 1.0)
    scores = UserScorer().fitted(random).score(random)
    assert abs(np.corrcoef(scores, random.verified)[0, 1]) < 0.08


def test_with_few_verified_accounts_the_built_in_model_serves(crowd):
    scorer = UserScorer().fitted(crowd[:100])
    counts = [
        {"followers_count": 20},
        {"followers_count": 20, "verified": True},
        {"followers_count": 10**6},
        {},
    ]
    small, flagged, large, unknown = scorer.score(
        Batch.of([Tweet(text="hi", **each) for each in counts])
    )
    assert scorer.selection is None
    assert small == flagged < 60 < 85 < large
    assert np.isnan(unknown)


def test_a_bought_check_mark_does_not_count():
    kinds = ["blue", "government", None]
    tweets = [
        Tweet(text=str(kind), followers_count=1, verified=True, verified_type=kind)
        for kind in kinds
    ]
    assert Accounts.of(Batch.of(tweets)).verified.tolist() == [0, 1, 1]
