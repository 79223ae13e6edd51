"""The candidates and their evidence, as `explain=true` shows them."""

from typing import Any

import numpy as np

from geosift.geolocation.geotagged import shown
from geosift.geolocation.ranked.candidates import Candidates
from geosift.geolocation.ranked.evidence import Evidence
from geosift.geolocation.ranked.ranker import choose
from geosift_indexing import grid
from geosift_indexing.columns import Floats
from geosift_indexing.sphere import from_xyz

_SHOWN = ("hits_in_top_3", "hits_in_top_9", "hits_in_top_30", "credibility_tally", "history_share")
_HITS_SHOWN = 9


def explanations(
    evidence: Evidence, candidates: Candidates, confidence: Floats
) -> list[dict[str, Any]]:
    """The answer comes first. Counts and shares are of what lies within 1 km of a candidate."""
    priority = confidence.copy()
    priority[choose(confidence)] = np.inf
    hits, scores = evidence.matches.hits, evidence.matches.hit_scores

    def candidate(at: tuple[int, int]) -> dict[str, Any]:
        def values(*names: str) -> dict[str, float]:
            return {name: round(float(candidates.features[name][at]), 4) for name in names}

        return _point(candidates.xyz[at]) | {
            "confidence": round(float(confidence[at]), 4),
            "precision": "place" if candidates.is_place[at] else "point",
            "weight": values(*(source.name for source in evidence.spans)),
            "evidence": values(*_SHOWN),
        }

    return [
        {
            "known_author": bool(evidence.knows_author[row]),
            "candidates": [
                candidate((row, column))
                for column in np.argsort(-priority[row], kind="stable")
                if candidates.exists[row, column]
            ],
            "hits": [
                shown(record) | _point(hit["xyz"]) | {"score": round(float(score), 4)}
                for record, hit, score in zip(
                    records[:_HITS_SHOWN], hits[row], scores[row], strict=False
                )
            ],
        }
        for row, records in enumerate(evidence.matches.records or ())
    ]


def _point(xyz: Floats) -> dict[str, Any]:
    lat, lon = (round(float(degrees), 6) for degrees in from_xyz(xyz))
    return {"lat": lat, "lon": lon, "cell": grid.name_of(int(grid.cell_of(lat, lon)))}
