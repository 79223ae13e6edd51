"""Hits as users see them."""

from typing import Any

from geosift.geolocation.geotagged import shown
from geosift_indexing import grid
from geosift_indexing.posts import Hits


def describe_hits(hits: Hits) -> list[list[dict[str, Any]]]:
    """Each query's hits: score, point and cell, and the tweet itself if it was fetched."""
    described = []
    for query, (scores, points) in enumerate(zip(hits.score, hits.points, strict=True)):
        found = points[points["cell"] >= 0][["lat", "lon", "cell"]].tolist()
        tweets = list(map(shown, hits.records[query])) if hits.records else [{}] * len(found)
        described.append(
            [
                tweet | {"lat": lat, "lon": lon, "cell": grid.name_of(cell), "score": float(score)}
                for tweet, (lat, lon, cell), score in zip(tweets, found, scores, strict=False)
            ]
        )
    return described
