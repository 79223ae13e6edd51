"""Where the tweet's most telling words gather."""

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
from geosift_indexing.columns import Floats, Singles
from geosift_indexing.spots import SPOTS


class WordSpots(CandidateSource):
    name = "word_spots"
    rough: ClassVar = {
        "constant": -1, "concentration": 2, "authors": 1.1, "authors_anywhere": -0.5, "own": 0.6,
        "rank": -0.4, "best_score": 1.4, "words": -0.8, "unfamiliar_pairs": -1.4, "narrowness": 0.7,
    }  # fmt: skip

    def sites(self, found: Lookups) -> Sites:
        return found.matches.spots.reshape(len(found.questions), -1)

    def signals(self, found: Lookups, of_tweet: Named) -> Named:
        clues, count = found.matches.clues, len(found.questions)
        uses, authors = (clues[name].reshape(count, -1) for name in ("spot_uses", "spot_authors"))

        def per_spot(per_clue: Singles) -> Singles:
            return per_clue.repeat(SPOTS, axis=-1)

        return {
            "weight": per_spot(np.log(found.matches.clue_weights + 1e-3)),
            "concentration": np.log(uses / per_spot(clues["uses"] + 1) + 1e-3),
            "uses": np.log1p(uses),
            "authors": np.log1p(authors),
            "authors_anywhere": per_spot(np.log1p(clues["authors"])),
            "secondary": np.arange(uses.shape[1]) % SPOTS > 0,
            "rank": per_spot(log_rank(clues.shape[1])),
            "own": found.are_own(self.sites(found)),
        }

    def ballots(self, own: Named, found: Lookups, credibility: Floats) -> Named:
        return {"spot_share": shares(np.exp(own["weight"]))}
