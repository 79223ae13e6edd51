"""The posts whose words best match the tweet."""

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
from geosift_indexing.posts import NOBODY

_VOTERS = 9


class SimilarTweets(CandidateSource):
    name = "similar_tweets"
    rough: ClassVar = {
        "constant": -1.4, "same_style": 0.7, "score": 0.4, "rank": -0.2, "best_match": -1,
        "known_author": -0.7, "words": -1, "narrowness": 1.6,
    }  # fmt: skip

    def sites(self, found: Lookups) -> Sites:
        return found.matches.hits

    def signals(self, found: Lookups, of_tweet: Named) -> Named:
        score = found.matches.hit_scores + 1e-3
        author = np.ascontiguousarray(found.matches.hits["author"])
        same_author = (author[:, :, None] == author[:, None, :]).sum(axis=2, dtype="u1")
        return {
            "score": np.log(score / score[:, :1]),
            "match": score / (found.matches.full_score[:, None] + 1e-3),
            "rank": log_rank(score.shape[1]),
            "own": found.are_own(found.matches.hits),
            "repeats": np.log(np.where(author == NOBODY, 1, same_author), dtype="f4"),
        }

    def ballots(self, own: Named, found: Lookups, credibility: Floats) -> Named:
        hits = found.matches.hits
        rank = np.arange(hits.shape[1])
        return {
            **{f"hits_in_top_{n}": rank < n for n in (1, 3, _VOTERS, len(rank))},
            "credibility_tally": credibility[hits["author"]] * (rank < _VOTERS),  # equation 1
            "hit_share": shares(found.matches.hit_scores),
            "hit_authors": np.exp(-own["repeats"]),
            "own_hits": own["own"],
        }
