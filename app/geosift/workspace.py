"""One data folder and its settings. Commands, routes and Python programs all work through this.

Most imports are inside the methods, so that a command loads only what it uses.
"""

import contextlib
import functools
import logging
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from geosift.errors import GeosiftError
from geosift.files import plot_format, replacing
from geosift.jobs.queue import Jobs
from geosift.library.frames import Library, frame_of
from geosift.library.inputs import File, Files, MapChoices, Note, Reader, Reading, Tweets, listed
from geosift.settings import Settings, load_settings
from geosift.tweets.preview import Preview, preview
from geosift.tweets.record import Tweet
from geosift.tweets.understanding import Aside
from geosift.tweets.writing import columns_of

if TYPE_CHECKING:
    from geosift.events.catalog import Events
    from geosift.events.event import Refitter
    from geosift.geolocation.evaluation.results import Evaluation
    from geosift.geolocation.regions import Regions
    from geosift.library.event import Event
    from geosift.library.region import Region
    from geosift.relevance.image.results import ScoredPicture


def _warn(text: str) -> None:
    if isinstance(text, Aside):
        logging.getLogger("geosift").info(text)
        return
    warnings.warn(
        text,
        stacklevel=2,
        skip_file_prefixes=(str(Path(__file__).parent), contextlib.__file__[:-3]),
    )


class Workspace:
    """The regions, events and jobs in a data folder.

    `home` and any other `settings`, such as `database_url`, take the place of the `GEOSIFT_*`
    variables. `note` is told what was left out of an input; by default that is a warning.
    """

    def __init__(self, home: File | None = None, *, note: Note = _warn, **settings: Any) -> None:
        self.settings: Settings = load_settings(
            **settings | ({"home": os.fspath(home)} if home else {})
        )
        self.note, self.jobs = note, Jobs(self.settings.home / "jobs")
        self.refitter: Refitter | None = None  # a server refits in other processes

    def __repr__(self) -> str:
        return f"Workspace({str(self.settings.home)!r})"

    @functools.cached_property
    def regions(self) -> Regions:
        """Their store. `regions.names()` lists them."""
        from geosift.geolocation.regions import Regions

        return Regions(self.settings)

    @functools.cached_property
    def events(self) -> Events:
        """Their store. `events.names()` lists them."""
        from geosift.events.catalog import Events

        return Events(self.settings, self.regions, self.refitter)

    def region(self, name: str | None = None) -> Region:
        """The region of this name, or the only one."""
        from geosift.library.region import Region

        return Region(self, self.regions.existing(name))

    def build_region(
        self,
        name: str,
        tweets: Tweets | None = None,
        *,
        places: Files = (),
        replace: bool = False,
        **choices: Unpack[MapChoices],
    ) -> Region:
        """Build a region from geotagged tweets, from map files, or from both."""
        from geosift.library.region import Region

        region = Region(self, name)
        region.build(() if tweets is None else tweets, places=places, replace=replace, **choices)
        return region

    def event(self, name: str) -> Event:
        """The event of this name."""
        from geosift.library.event import Event

        return Event(self, name)

    def create_event(self, name: str, **choices: Any) -> Event:
        """Create an event. `choices` are the options of `geosift event create`; give `terms`."""
        from geosift.library.event import defined

        definition, track, weather = defined(self, choices)
        self.events.create(name, definition, track, weather).trust(definition.mastodon)
        if not definition.region:
            self._suggest_map(name)
        return self.event(name)

    def _suggest_map(self, event: str) -> None:
        with contextlib.suppress(GeosiftError):  # a damaged region is no concern of this event's
            if mapped := [name for name in self.regions.names() if self.regions.manifest(name).map]:
                self.note(
                    "the event has no map, so addresses will get no position. To give it one, "
                    f"run: geosift event update {event} --region {mapped[0]}"
                )

    def evaluate(
        self,
        tweets: Tweets,
        *,
        test: Tweets | None = None,
        plot: File | None = None,
        **reading: Unpack[Reading],
    ) -> Evaluation:
        """Compare the methods on geotagged tweets. No region is stored."""
        from geosift.geolocation.evaluation import results, splitting, trials

        def read(given: Tweets) -> Iterator[Tweet]:
            return (row.tweet for row in self.reader(reading).stream(given) if row.tweet)

        image_format = plot_format(Path(plot)) if plot else ""
        with replacing(Path(plot)) if plot else contextlib.nullcontext() as image:
            split = (
                splitting.like_the_paper(read(tweets))
                if test is None
                else splitting.with_test_file(read(tweets), read(test))
            )
            for text in split.notes:
                self.note(text)
            tried = trials.run_trials(split, self.settings)
            if image:
                from geosift.geolocation.evaluation.plot import draw

                draw(tried, image, image_format)
        return results.summarise(split, tried)

    def preview(self, file: File, **reading: Unpack[Reading]) -> Preview:
        """Which column of a file becomes which field, and how its first rows are read."""
        reader = self.reader(reading)
        return preview(reader.files(file), reader.conventions)

    def score_images(self, files: Files, model: str | None = None) -> Iterator[ScoredPicture]:
        """Score pictures, or all those in a folder: one result each, in order."""
        from geosift.library import pictures

        return pictures.score_files(files, self.settings, model)

    def train_image_model(
        self, labels: File, name: str, plot: File, *, encoding: str = "utf-8", **recipe: Any
    ) -> str:
        """Train on a table of labelled pictures. Returns the table of its test figures."""
        from geosift.library import pictures
        from geosift.relevance.image.training.recipe import Recipe

        return pictures.train(
            Path(labels), name, Path(plot), Recipe(**recipe), encoding, self.settings, self.note
        )

    def reader(self, reading: Reading) -> Reader:
        """What turns any input into rows, under this workspace's limits."""
        return Reader.of(self.settings, self.note, reading)


@overload
def read(files: Files, *, frame: Library, **reading: Unpack[Reading]) -> Any: ...
@overload
def read(files: Files, **reading: Unpack[Reading]) -> list[Tweet]: ...
def read(files: Files, *, frame: Library | None = None, **reading: Unpack[Reading]) -> Any:
    """The tweets in files of any format. With `frame`, as a "pandas" or "polars" DataFrame."""
    rows = Workspace().reader(reading).stream(list(map(Path, listed(files))))
    tweets = [row.tweet for row in rows if row.tweet]
    return frame_of(map(vars, tweets), columns_of(Tweet), frame) if frame else tweets
