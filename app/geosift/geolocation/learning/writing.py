"""Writing a version of a region."""

import itertools
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from geosift.geolocation.history import History, save_withdrawals
from geosift.geolocation.learning.archive import Archive
from geosift.geolocation.learning.modelling import build_model
from geosift.geolocation.model import MIN_TWEETS, Model
from geosift.geolocation.storage.manifest import Manifest
from geosift.places.atlas.atlas import Atlas
from geosift.places.atlas.report import FOLDER, MapReport
from geosift.places.maps.features import Features
from geosift.tweets.values import box_around
from geosift_indexing.backend import Backend
from geosift_indexing.ragged import run_starts


def write_version(
    backend: Backend,
    history: History,
    places: Features | Path | None,
    trained: Model | None,
    **about: Any,
) -> Manifest:
    """`places` is a map's features, or the folder of an older version's map that stays as it is.

    Too few tweets to learn from are kept until more come. The history is emptied, to free memory.
    """
    folder = backend.folder
    older = Archive.found_in(trained.backend.folder) if trained else None
    if history.edits or history.loaded != len(older or ()):
        older = None  # its rows are no longer the history's first
    known = len(older or ())
    save_withdrawals(folder, history.withdrawals)
    archive = Archive.write(folder, history.drain(known), older)
    report = None if places is None else _write_map(backend, places)
    model = (
        build_model(backend, archive, (), trained, known) if len(archive) >= MIN_TWEETS else None
    )
    first, last = _first_and_last(archive)
    manifest = Manifest(
        **about,
        tweets=len(archive),
        authors=model.authors.count if model else 0,
        cells=len(model.footprint) if model else 0,
        bbox=box_around([*_outline(archive), *itertools.batched(report.bbox if report else (), 2)]),
        first_tweet_at=first,
        last_tweet_at=last,
        ranked=model and model.ranked.report,
        map=report,
    )
    manifest.save(folder)
    return manifest


def _first_and_last(archive: Archive) -> list[datetime | None]:
    if np.isnan(time := archive.numbers("time")).all():
        return [None, None]
    ends = np.array([np.nanargmin(time), np.nanargmax(time)])
    return [tweet.created_at for tweet in archive.tweets(ends)]


def _outline(archive: Archive) -> list[tuple[float, float]]:
    """A few points with the same box as all the tweets: their ends in each degree of longitude."""
    lat, lon = archive.numbers("lat"), np.sort(archive.numbers("lon"))
    is_first = run_starts(np.floor(lon))
    ends = lon[is_first | np.roll(is_first, -1)].tolist()
    return [(each, side) for each in ends for side in (lat.min(), lat.max())]


def _write_map(backend: Backend, places: Features | Path) -> MapReport:
    folder = backend.folder / FOLDER
    if isinstance(places, Path):
        places.copy(folder)
    else:
        from geosift.places.atlas.building import build  # slow to import

        build(places, folder)
    Atlas.index(backend)
    return MapReport.load(folder)
