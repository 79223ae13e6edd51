"""The author's latest posts, and an even sample of the rest."""

from typing import ClassVar

import numpy as np

from geosift.geolocation.ranked.evidence import (
    CandidateSource,
    Lookups,
    Named,
    Sites,
    log_rank,
    shares,
)
from geosift_indexing.columns import Floats


class AuthorHistory(CandidateSource):
    name = "author_history"
    rough: ClassVar = {
        "constant": -1.2, "same_style": 0.4, "same_hour": 0.4, "at_venue": -0.7, "rank": -0.7,
        "known_author": 2.8, "history": -0.4, "words": -0.4, "narrowness": 0.5,
    }  # fmt: skip

    def sites(self, found: Lookups) -> Sites:
        return found.history.sites

    def signals(self, found: Lookups, of_tweet: Named) -> Named:
        stands_for = found.history.stands_for
        return {"stands_for": np.log(stands_for.clip(1)), "rank": log_rank(stands_for.shape[1])}

    def ballots(self, own: Named, found: Lookups, credibility: Floats) -> Named:
        stands_for = found.history.stands_for
        days = stands_for / found.history.sites["burst"]
        return {
            "history_share": shares(stands_for),
            "history_days": days,
            "share_of_days": shares(days),
            "share_of_style": shares(stands_for * own["same_style"]),
            **{f"of_last_{n}": np.arange(stands_for.shape[1]) < n for n in (1, 8)},
        }
