"""An event, and every change that can be made to it."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import sqlalchemy as sa

from geosift.errors import (
    ConflictError,
    InvalidInputError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
)
from geosift.events.briefing.facts import Briefing, Period, briefing
from geosift.events.chore import Chore
from geosift.events.definition import Definition
from geosift.events.feeds import Feeds
from geosift.events.gallery import Gallery
from geosift.events.incidents import board
from geosift.events.ingestion import Along, Ingested, in_chunks, ingest
from geosift.events.marks import Marks
from geosift.events.reading.filters import BUILT_IN, Conditions, Listing
from geosift.events.reading.records import Record, describe
from geosift.events.reading.snapshot import Snapshots
from geosift.events.reading.view import Overview, View
from geosift.events.references import Reference
from geosift.events.scoring import Scoring
from geosift.events.storage import attachments, removal, sources, store, storm
from geosift.events.storage.database import Database
from geosift.events.storage.schema import alerts, filters
from geosift.events.storage.state import (
    State,
    advance,
    mark_erased,
    owe_erasure,
    put_definition,
    read_definition,
)
from geosift.files import checked_name
from geosift.geolocation.regions import Regions
from geosift.relevance.batch import Batch
from geosift.relevance.geo.track import Fix
from geosift.relevance.geo.weather_files import Reading
from geosift.relevance.image.classifier import identity
from geosift.relevance.image.problems import Problem
from geosift.relevance.image.thumbnails import Picture
from geosift.settings import Settings
from geosift.tweets.rows import Row
from geosift.tweets.values import mend_text

# Runs a due refit of the named event elsewhere, and waits for it if asked to.
type Refitter = Callable[[str, bool], None]

_SMALL = 300  # tweets; refitting so few is quicker than starting a process
_REST_FACTOR = 20  # erasing takes at most one part in this many of the time


class StoredEvent:
    def __init__(
        self,
        database: Database,
        regions: Regions,
        settings: Settings,
        refitter: Refitter | None = None,
    ) -> None:
        self.name, self.database = database.name, database
        self.scoring = Scoring(self.database, regions, settings)
        self._regions, self._settings, self._refitter = regions, settings, refitter
        self._snapshots = Snapshots()
        self.feeds = Feeds(self.database, self.view)
        self._gallery = Gallery(self.database, self.scoring, settings)
        self.picture_work = Chore(self._work_off_pictures, f"scoring {self.name}'s pictures")
        self._catching_up = Chore(self.settle, f"scoring {self.name}'s tweets")
        self._erasing = Chore(self._erase_then_rest, f"erasing what {self.name} has deleted")
        self.database.migrate()

    @contextmanager
    def view(self) -> Iterator[View]:
        """What a killed writer left unscored is scored first, or by a server meanwhile."""
        if not self._refitter and self.state().has_unscored:
            self.settle()
        with self.database.reading() as connection:
            view = View(self.name, connection, self._snapshots)
            if self._refitter and view.state.has_unscored:
                self._catching_up.start()
            yield view

    @property
    def region(self) -> str | None:
        with self.database.reading() as connection:
            return read_definition(connection).region

    def health(self) -> list[sources.Health]:
        """Of each source that it follows."""
        with self.database.reading() as connection:
            return sources.read_health(connection, read_definition(connection))

    def trusted_servers(self) -> set[str]:
        with self.database.reading() as connection:
            return sources.trusted(connection)

    def trust(self, urls: list[str]) -> None:
        """Let these servers be private."""
        with self.database.writing() as connection:
            sources.trust(connection, urls)

    def resume(self) -> None:
        """Load the scores, and take up in the background whatever a stop left undone."""
        with self.view() as view:
            view.page(Listing())
        self._catching_up.start()

    def overview(self) -> Overview:
        with self.view() as view:
            return view.overview()

    def add(
        self, chunks: Iterable[Sequence[Row]], *, live: bool = False, along: Along = None
    ) -> Ingested:
        """Store and score. If `live`, each chunk is scored as it comes, and not all at the end.

        Pictures follow in the background.
        """
        result = Ingested()
        try:
            for rows in chunks:
                ingest(self.database, self._gallery, rows, result, is_live=live, along=along)
                if live:
                    self.settle(is_live=True)
        except InvalidInputError, TooLargeError:
            self.settle()  # what came before the damage is kept
            raise
        try:
            self.settle(is_live=live and bool(along))
        except UnavailableError as error:
            raise UnavailableError(f"the tweets are stored, but not yet scored: {error}") from None
        return result

    def score(self, rows: Iterable[Row]) -> Iterator[Record]:
        """A record for each row, without storing. That of a bad row has only its `error`."""
        with self.database.reading() as connection:
            scorer = self.scoring.scorer(connection)
        for some in in_chunks(rows):
            batch = self._gallery.with_pictures(
                Batch.of([row.tweet for row in some if row.tweet]), some
            )
            has_track = bool(scorer.around.track)
            scored = iter(
                describe(batch, scorer(batch), [(None, None)] * len(batch), has_track=has_track)
            )
            yield from (
                next(scored) if row.tweet else {"error": mend_text(row.problem)} for row in some
            )

    def update(
        self,
        definition: Definition | None = None,
        track: Sequence[Fix] = (),
        weather: Sequence[Reading] = (),
        *,
        wait: bool = True,
    ) -> None:
        """Replace the definition or the track, or add weather, and rescore."""
        if definition:
            self._check(definition)
        with self.database.writing() as connection:
            if definition and put_definition(connection, definition):
                self._gallery.requeue(connection, [Problem.NO_MODEL, Problem.NOT_FETCHED])
            if definition:
                sources.keep_only(connection, definition)
            if track:
                storm.put_track(connection, track)
            if weather:
                storm.put_weather(connection, weather)
        self.settle(wait=wait)

    def label(self, marks: Marks) -> list[str]:
        """Mark tweets related or not; None removes a mark. Returns the ids that are not here."""
        with self.database.writing() as connection:
            missing = store.put_marks(connection, marks)
            if marks and len(missing) == len(marks):
                others = ", nor any of the others" if len(missing) > 1 else ""
                raise NotFoundError(f"event {self.name!r} has no tweet {missing[0]!r}{others}")
        self.settle()
        return missing

    def correct(self, key: str, tags: Mapping[str, bool | None]) -> None:
        """Give a tweet tags, or take them away; None leaves a tag to the tagger again."""
        with self.database.writing() as connection:
            if store.put_corrections(connection, {key: tags}):
                raise NotFoundError(f"event {self.name!r} has no tweet {key[:80]!r}")
        self.settle()

    def work_on[C](
        self, incident: int, action: Callable[[sa.Connection, int, C], int], change: C
    ) -> Record:
        """Make one of the changes in `incidents.work`. Returns the incident that results."""
        with self.database.writing() as connection:
            self.scoring.catch_up(connection)
            number = action(connection, incident, change)
            self.scoring.catch_up(connection)
        with self.view() as view:
            return board.whole(view, number)

    def briefing(self, period: Period) -> Briefing:
        with self.view() as view:
            region = self.scoring.scorer(view.connection).around.region()
            return briefing(view, period, region.atlas if region else None)

    def upload(self, key: str, pictures: Sequence[Picture]) -> None:
        """Add pictures to a tweet, and score them now."""
        references = list(map(Reference.of_upload, pictures))
        with self.database.writing() as connection:
            if not store.holds(connection, key):
                raise NotFoundError(f"event {self.name!r} has no tweet {key[:80]!r}")
            attachments.attach(connection, {key: references}, replace=False)
        self._gallery.work_on([each.key for each in references])
        self.picture_work.start()

    def retry_pictures(self) -> None:
        with self.database.writing() as connection:
            self._gallery.requeue(connection, list(Problem))
        self.settle()

    def refit(self, *, force: bool = True) -> None:
        with self.scoring.alone():
            self.scoring.refit(force=force)

    def forget(self, ids: Collection[str], users: Collection[str]) -> int:
        """Remove tweets and all that was learnt from them, and keep them out. Returns how many."""
        with self.database.writing() as connection:
            removed = removal.forget(connection, ids, users)
        self.erase()  # even if nothing matched: an earlier try may have been cut off
        if not removed:
            raise NotFoundError(f"event {self.name!r} holds no tweet with that id or author")
        return removed

    def allow(self, ids: Collection[str], users: Collection[str]) -> None:
        """Let what was forgotten be added again."""
        with self.database.writing() as connection:
            if not removal.lift(connection, ids, users):
                raise NotFoundError(f"event {self.name!r} has not forgotten that id or author")

    def owe_erasure(self) -> None:
        """For when its region forgets someone, whose home the event may have predicted."""
        with self.database.writing() as connection:
            owe_erasure(connection)

    def erase(self) -> None:
        """Take the traces of what was removed out of the models and the database's files."""
        if not (then := self.state()).unerased:
            return
        with self.database.writing() as connection:
            advance(connection, overhauls=1)
        self._refit_if_due(then.size, wait=True)
        with self.scoring.alone():
            self.database.purge()
        with self.database.writing() as connection:
            mark_erased(connection, then)

    def save_filter(self, name: str, conditions: Conditions | None) -> None:
        """None deletes it."""
        if checked_name("filter", name) in BUILT_IN:
            raise InvalidInputError(f"filter: {name!r} is built in; choose another name")
        with self.database.writing() as connection:
            existed = connection.execute(filters.delete().where(filters.c.name == name)).rowcount
            if conditions:
                connection.execute(
                    filters.insert().values(name=name, conditions=conditions.given())
                )
            elif name in {rule["filter"] for rule in connection.scalars(sa.select(alerts.c.rule))}:
                raise ConflictError(f"filter: an alert uses {name!r}; delete that first")
            elif not existed:
                raise NotFoundError(f"event {self.name!r} has no filter {name!r}")

    def settle(self, *, wait: bool = False, is_live: bool = False) -> None:
        """Return once every stored tweet has scores. Other work may go on afterwards."""
        if (now := self.state()).unerased:
            if now.size > _SMALL and (self._refitter or is_live):
                self._erasing.start()
            else:
                self._try_erasing()
        with self.database.reading() as connection:
            now = State.read(connection)
            backlog = store.count_after(connection, now.scored)
        if now.must_refit:
            # Scores for a large backlog would be thrown away at once.
            self._refit_if_due(now.size, wait=wait or (backlog >= now.size / 4 and not is_live))
        if now.has_unscored:
            with self.database.writing() as connection:
                self.scoring.catch_up(connection)
        if self._gallery.has_pending():
            self.picture_work.start()

    def _try_erasing(self) -> None:
        try:
            self.erase()
        except ConflictError:  # an export is still reading
            self._erasing.start()

    def _erase_then_rest(self) -> None:
        """A stream has too many notices to rewrite the database for each."""
        start = time.monotonic()
        self._try_erasing()
        time.sleep(_REST_FACTOR * (time.monotonic() - start))

    def _refit_if_due(self, size: int, *, wait: bool) -> None:
        if self._refitter and size > _SMALL:
            self._refitter(self.name, wait)
        else:
            self.refit(force=False)

    def state(self) -> State:
        with self.database.reading() as connection:
            return State.read(connection)

    def _work_off_pictures(self) -> None:
        self._gallery.work_off()
        with self.database.writing() as connection:
            self.scoring.check_image_scale(connection)
        self.settle()

    def _check(self, definition: Definition) -> None:
        """Fail now, and not at every later tweet, if it needs what cannot be had."""
        if definition.region:
            self._regions.manifest(definition.region)
        elif definition.assume_local:
            raise InvalidInputError("assume_local: needs a region")
        identity(self._settings, definition.image_model)
        if definition.text_model == "semantic":
            try:
                self.scoring.tagger(definition)
            except UnavailableError as error:
                raise UnavailableError(
                    f"{error}; or use --text-model word2vec, without tags"
                ) from None
