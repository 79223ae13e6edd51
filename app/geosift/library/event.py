"""An event, for Python programs."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from pydantic import BaseModel

from geosift.errors import validated
from geosift.events.agreement import Agreement, agreement
from geosift.events.definition import Definition
from geosift.events.ingestion import Ingested, in_chunks
from geosift.events.marks import corrections_of, read_marks
from geosift.events.reading.exporting import Export, Exported
from geosift.events.reading.filters import Filter, Listing
from geosift.events.reading.records import COLUMNS, BadRow, ScoredTweet
from geosift.events.reading.summary import Summary
from geosift.events.reading.view import UNTAGGED, Overview
from geosift.files import replacing
from geosift.library.frames import Frame, Library, frame_of
from geosift.library.incidents import Incidents
from geosift.library.inputs import File, Names, One, Reading, Tweets, in_kind, is_live, listed
from geosift.library.news import News
from geosift.library.storm import StormFiles, read_storm
from geosift.relevance.geo.track import Fix
from geosift.relevance.geo.weather_files import Reading as WeatherReading
from geosift.relevance.image.problems import ADVICE, Problem
from geosift.tweets.pipes import as_they_come
from geosift.tweets.writing import save
from geosift_indexing.imports import keeping_environment

if TYPE_CHECKING:
    from geosift.workspace import Workspace


class Event(Incidents, News):
    """A disaster's scored tweets. `conditions` are those of a filter, as in `filter="impact"`."""

    def __init__(self, space: Workspace, name: str) -> None:
        self.name, self._space, self._stored = name, space, space.events.open(name)

    def __repr__(self) -> str:
        return f"<Event {self.overview.headline}>"

    @property
    def overview(self) -> Overview:
        """Its definition and size."""
        return self._stored.overview()

    def add(
        self, tweets: Tweets, *, image_dir: File | None = None, **reading: Unpack[Reading]
    ) -> Ingested:
        """Score and store tweets. Their pictures' files are under `image_dir`, or beside them."""
        folder, live = Path(image_dir) if image_dir else None, is_live(tweets)
        rows = self._space.reader(reading).stream(tweets, image_dir=folder)
        result = self._stored.add(as_they_come(rows) if live else in_chunks(rows), live=live)
        if result.withheld:
            self._space.note(
                f"{result.withheld:,} tweets were left out, since they were deleted or forgotten"
            )
        self._finish()
        return result

    @overload
    def score(self, tweets: Frame, **reading: Unpack[Reading]) -> Any: ...
    @overload
    def score(  # type: ignore[overload-overlap]
        self, tweets: str | Mapping[str, Any] | BaseModel, **reading: Unpack[Reading]
    ) -> ScoredTweet: ...
    @overload
    def score(
        self, tweets: os.PathLike[str] | Iterable[One], **reading: Unpack[Reading]
    ) -> list[ScoredTweet | BadRow]: ...
    def score(self, tweets: Tweets, **reading: Unpack[Reading]) -> Any:
        """One result for each tweet, and nothing stored. A DataFrame gives one on its index."""
        records = self._stored.score(self._space.reader(reading).rows(tweets, "scoring"))
        return in_kind(tweets, records, COLUMNS | {"error": str}, _as_scored)

    @overload
    def tweets(self, *, frame: Library, **conditions: Any) -> Any: ...
    @overload
    def tweets(self, **conditions: Any) -> list[ScoredTweet]: ...
    def tweets(self, *, frame: Library | None = None, **conditions: Any) -> Any:
        """Those that pass, newest first. With `frame`, as a "pandas" or "polars" DataFrame."""
        with self._stored.view() as view:
            records = Export(view, validated(Listing, conditions))
            return (
                frame_of(records, COLUMNS, frame)
                if frame
                else list(map(ScoredTweet.model_validate, records))
            )

    def export(self, path: File, **conditions: Any) -> Exported:
        """Write those that pass, in the format that the file's name gives."""
        wanted = validated(Listing, conditions)
        with self._stored.view() as view:
            save(export := Export(view, wanted), Path(path), COLUMNS)
            return export.outcome()

    def summary(self, **conditions: Any) -> Summary:
        """How many pass, with histograms and a timeline."""
        with self._stored.view() as view:
            return view.summary(validated(Filter, conditions))

    def report(self, path: File) -> None:
        """Write the 2021 paper's analyses as one HTML page."""
        with keeping_environment():
            from geosift.events.report.page import render  # slow to import

        with replacing(Path(path)) as out:
            out.write(render(self._stored).encode())

    def update(self, **choices: Any) -> None:
        """Change any choice of `Workspace.create_event`, and rescore."""
        with self._stored.view() as view:
            before = view.definition.model_dump()
        definition, track, weather = defined(self._space, choices, before)
        if choices.get("mastodon"):
            self._stored.trust(definition.mastodon)
        self._stored.update(definition, track, weather)
        self._stored.picture_work.wait()

    def label(
        self,
        marks: Mapping[str, bool | None],
        table: File | None = None,
        *,
        by: str = "",
        **reading: Unpack[Reading],
    ) -> int:
        """Mark tweets as related or not, by id and from a table. Returns how many were marked.

        `by` names the rater, unless the table does.
        """
        given = {str(key): {by: related} for key, related in marks.items()}
        if table:
            reader = self._space.reader(reading)
            with reader.tallying() as tally:
                given = read_marks(reader.files(table), reader.conventions, tally, by) | given
        if missing := self._stored.label(given):
            self._space.note(f"{len(missing):,} ids are not in the event, such as {missing[0]}")
        return len(given) - len(missing)

    def correct(self, id: str | int, **tags: bool | None) -> ScoredTweet:
        """Give a tweet tags or take them away, as in `help=True`. None undoes a correction."""
        self._stored.correct(str(id), corrections_of(tags))
        with self._stored.view() as view:
            return ScoredTweet(**view.tweet(str(id)))

    def agreement(self) -> Agreement:
        """How far the raters agree, and the tweets on which they differ."""
        with self._stored.view() as view:
            return agreement(view.connection)

    def refit(self) -> None:
        """Fit every model and scale anew, and rescore."""
        self._stored.refit()

    def retry_pictures(self) -> None:
        """Try again every picture that has no score."""
        self._stored.retry_pictures()
        self._finish()

    def forget(self, *, ids: Names = (), users: Names = ()) -> int:
        """Remove tweets and all that was learnt from them, and keep them out. Returns how many."""
        return self._stored.forget(listed(ids), listed(users))

    def allow(self, *, ids: Names = (), users: Names = ()) -> None:
        """Let what was forgotten be added again."""
        self._stored.allow(listed(ids), listed(users))

    def delete(self) -> None:
        """With its tweets."""
        self._space.events.delete(self.name)

    def _finish(self) -> None:
        """Wait for the pictures, and say what could not be scored."""
        self._stored.picture_work.wait()
        overview = self.overview
        if overview.untagged:
            self._space.note(UNTAGGED)
        for problem, count in overview.pictures.items():
            if problem in ADVICE:
                self._space.note(
                    f"{count:,} of the event's pictures are {ADVICE[Problem(problem)]}"
                )


def defined(
    space: Workspace, choices: dict[str, Any], before: dict[str, Any] | None = None
) -> tuple[Definition, list[Fix], list[WeatherReading]]:
    """From the choices of a definition, of a storm's files and of how to read them, all in one."""
    reading, storm = (
        {name: choices.pop(name) for name in choices.keys() & kind.__annotations__}
        for kind in (Reading, StormFiles)
    )
    return validated(Definition, choices, before), *read_storm(space.reader(reading), storm)  # type: ignore[arg-type]


def _as_scored(record: Mapping[str, Any]) -> ScoredTweet | BadRow:
    return (BadRow if "error" in record else ScoredTweet).model_validate(record)
