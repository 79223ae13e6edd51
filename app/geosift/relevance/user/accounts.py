"""The paper's features of an account and its tweets (section 4.1.3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from geosift.relevance.batch import Batch
from geosift_indexing.columns import DAY, Columns, Floats, Texts

OF_THE_ACCOUNT = ("followers", "friends", "statuses", "age")
FEATURES = (*OF_THE_ACCOUNT, "links", "hashtags", "retweets", "geotags", "tweets")


@dataclass(frozen=True)
class Accounts(Columns):
    key: Texts
    table: Floats  # FEATURES, with counts as logs; NaN if unknown
    verified: Floats

    @classmethod
    def of_each_tweet(cls, batch: Batch) -> Self:
        """As if each tweet were its author's only one."""
        age_days = (batch.created_at - batch.account_created_at) / DAY
        counts = [
            batch.followers_count,
            batch.friends_count,
            batch.statuses_count,
            age_days.clip(0),
        ]
        marks = np.array([(text.count("http"), text.count("#")) for text in batch.text], float)
        habits = [
            *marks.reshape(-1, 2).T,
            batch.is_retweet,
            ~np.isnan(batch.lat),
            np.zeros(len(batch)),
        ]
        keys = [
            author or f"tweet {key}" for author, key in zip(batch.author, batch.id, strict=True)
        ]
        is_bought = np.array([(kind or "").lower() == "blue" for kind in batch.verified_type], bool)
        table = np.column_stack([*np.log1p(counts), *habits])
        return cls(np.array(keys, object), table, np.where(is_bought, 0, batch.verified))

    @classmethod
    def of(cls, batch: Batch) -> Self:
        """Each account that has a count of followers: its latest counts, and its mean habits."""
        each = cls.of_each_tweet(batch)
        each = each[np.argsort(batch.created_at, kind="stable")]
        each = each[~np.isnan(each.table[:, 0])]
        numbers: dict[str, int] = {}
        account = np.array([numbers.setdefault(key, len(numbers)) for key in each.key], int)
        latest, tweets = np.zeros(len(numbers), int), np.bincount(account)
        latest[account] = np.arange(len(account))
        accounts = each[latest]
        for column in range(len(OF_THE_ACCOUNT), len(FEATURES) - 1):
            accounts.table[:, column] = np.bincount(account, each.table[:, column]) / tweets
        accounts.table[:, -1] = np.log(tweets)
        return accounts
