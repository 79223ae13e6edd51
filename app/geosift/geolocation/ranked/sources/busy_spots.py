"""The last resort: the region's busiest spots, then the centre of the tweet's place box."""

from typing import ClassVar

import numpy as np

from geosift.geolocation.ranked.evidence import (
    CandidateSource,
    Lookups,
    Named,
    Sites,
)
from geosift_indexing import boxes
from geosift_indexing.clue_index import HUBS
from geosift_indexing.sites import nowhere
from geosift_indexing.sphere import to_xyz


class BusySpots(CandidateSource):
    name = "busy_spots"
    rough: ClassVar = {
        "constant": -3.8, "area_authors": 0.3, "known_author": -0.5, "narrowness": 1.2,
        "narrow_box": 0.8,
    }  # fmt: skip

    def sites(self, found: Lookups) -> Sites:
        box = found.questions.box
        sites = np.tile(np.append(found.index.hubs, nowhere()), (len(box), 1))
        rows = np.flatnonzero(~np.isnan(box[:, 0]))
        sites["xyz"][rows, -1] = to_xyz(*boxes.centre(box[rows]))
        sites["exists"][rows, -1] = sites["is_place"][rows, -1] = True
        return sites

    def signals(self, found: Lookups, of_tweet: Named) -> Named:
        is_centre = np.arange(HUBS + 1) == HUBS
        return {"box": is_centre, "narrow_box": is_centre * of_tweet["narrowness"][:, None]}
