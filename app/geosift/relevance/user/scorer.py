"""The user score: the log of the chance of being verified, min-max scaled, as in the paper."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from geosift.relevance.batch import Batch
from geosift.relevance.scale import Scale, Scaling
from geosift.relevance.user.accounts import Accounts
from geosift.relevance.user.classifiers import Classifier
from geosift.relevance.user.selection import Selection, select
from geosift_indexing.columns import Floats

BUILT_IN = Path(__file__).with_name("built_in.json")
LEAST_OF_EACH, _MOST_TRAINING = 50, 30_000
_LEAST_CHANCE = 1e-4


def _built_in() -> Classifier:
    return Classifier(weights=tuple(json.loads(BUILT_IN.read_bytes())))


@dataclass(frozen=True)
class UserScorer:
    classifier: Classifier = field(default_factory=_built_in)
    scale: Scale = field(default_factory=lambda: Scale(0, _LEAST_CHANCE, 1))
    known: dict[str, float] = field(default_factory=dict)  # the chance of each account at the fit
    selection: Selection | None = None  # None while the built-in model serves

    def fitted(self, batch: Batch) -> Self:
        accounts = Accounts.of(batch)
        labelled = np.flatnonzero(~np.isnan(accounts.verified))
        training = np.random.default_rng(0).permutation(labelled)[:_MOST_TRAINING]
        if np.bincount(accounts.verified[training].astype(int), minlength=2).min() < LEAST_OF_EACH:
            return type(self)()
        classifier, held_out, selection = select(accounts[training])
        chance = classifier.chance(accounts.table)
        chance[training] = held_out
        known = dict(zip(accounts.key, chance.round(6).tolist(), strict=True))
        return type(self)(
            classifier, Scale.fit(chance.clip(_LEAST_CHANCE), Scaling.LOG), known, selection
        )

    def score(self, batch: Batch) -> Floats:
        """NaN without a count of followers, unless the account is known from other tweets."""
        accounts = Accounts.of_each_tweet(batch)
        chance = np.array([self.known.get(key) for key in accounts.key], float)
        new = np.isnan(chance) & ~np.isnan(batch.followers_count)
        if new.any():
            chance[new] = self.classifier.chance(accounts.table[new])
        return self.scale(chance)
