"""Writing a version of a region."""

import itertools
from pathlib import Path
from typing import Any

from geosift.geolocation.geotagged import in_time_order
from geosift.geolocation.history import History
from geosift.geolocation.model import MIN_TWEETS, Model
from geosift.geolocation.storage.manifest import Manifest
from geosift.places.atlas.atlas import Atlas
from geosift.places.atlas.report import FOLDER, MapReport
from geosift.places.maps.features import Features
from geosift.tweets.values import box_around
from geosift_indexing.backend import Backend


def write_version(
    backend: Backend,
    history: History,
    places: Features | Path | None,
    trained: Model | None,
    **about: Any,
) -> Manifest:
    """`places` is a map's features, or the folder of an older version's map that stays as it is.

    Too few tweets to learn from are kept until more come.
    """
    folder, ordered = backend.folder, in_time_order(history.tweets.values())
    history.save(folder, ordered)
    report = None if places is None else _write_map(backend, places)
    model = Model.build(backend, ordered, trained=trained) if len(ordered) >= MIN_TWEETS else None
    times = [tweet.created_at for tweet in ordered if tweet.created_at]
    corners = itertools.batched(report.bbox if report else (), 2)
    manifest = Manifest(
        **about,
        tweets=len(ordered),
        authors=model.authors.count if model else 0,
        cells=len(model.footprint) if model else 0,
        bbox=box_around({*((tweet.lon, tweet.lat) for tweet in ordered), *corners}),
        first_tweet_at=min(times, default=None),
        last_tweet_at=max(times, default=None),
        ranked=model and model.ranked.report,
        map=report,
    )
    manifest.save(folder)
    return manifest


def _write_map(backend: Backend, places: Features | Path) -> MapReport:
    folder = backend.folder / FOLDER
    if isinstance(places, Path):
        places.copy(folder)
    else:
        from geosift.places.atlas.building import build  # slow to import

        build(places, folder)
    Atlas.index(backend)
    return MapReport.load(folder)
