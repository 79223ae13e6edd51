"""Keeping an event's stored scores current: catching up, and refitting."""

import functools
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import numpy as np
import sqlalchemy as sa

from geosift.errors import NotFoundError, UnavailableError
from geosift.events.definition import Definition
from geosift.events.fit import Fit, Learnt, Scorer, Surroundings
from geosift.events.incidents.grouping import group
from geosift.events.storage import store, storm
from geosift.events.storage.database import Database
from geosift.events.storage.schema import fits, scores, state, tweets
from geosift.events.storage.state import State, advance, read_definition
from geosift.geolocation.regions import Regions
from geosift.geolocation.version import RegionVersion
from geosift.progress import counting
from geosift.relevance.geo.stations import Stations
from geosift.relevance.geo.track import Track
from geosift.relevance.image.scorer import ImageScorer
from geosift.relevance.text.tagger.tagger import Tagger, load
from geosift.settings import Settings

_CHANGES = ("new_tweets", "new_marks", "overhauls")


class Scoring:
    def __init__(self, database: Database, regions: Regions, settings: Settings) -> None:
        self._database, self._regions, self._settings = database, regions, settings
        self._loaded: tuple[int, Scorer] | None = None

    def scorer(self, connection: sa.Connection) -> Scorer:
        """That of the fit in use."""
        number, loaded = State.read(connection).fit, self._loaded
        if not loaded or loaded[0] != number:
            fit = _read_fit(connection, number)
            around = self._surroundings(connection, fit.definition)
            self._loaded = loaded = number, Scorer(fit, around)
        return loaded[1]

    def catch_up(self, connection: sa.Connection) -> None:
        """Score the tweets written since scores last were. Needs a write transaction."""
        now = State.read(connection)
        for chunk in store.read_tweets(connection, now.scored) if now.has_unscored else ():
            values = self.scorer(connection)(chunk.batch)
            store.put_scores(connection, now.fit, chunk, values)
            group(connection, chunk, values)
        connection.execute(state.update().values(scored=state.c.revision))

    def alone(self) -> AbstractContextManager[object]:
        """Waits until no other thread or process is refitting, and keeps them waiting."""
        return self._database.exclusively("refit")

    def check_image_scale(self, connection: sa.Connection) -> None:
        """Pictures are scored after a fit, and may lie beyond the scale that it froze."""
        fit, best = self.scorer(connection).fit, tweets.c.p_related
        if fit.image.scale:
            ends = connection.execute(sa.select(sa.func.min(best), sa.func.max(best))).one()
            due = ImageScorer.fit(np.array(ends, float), fit.definition.image_scaling) != fit.image
            advance(connection, rescorings=int(due))

    def refit(self, *, force: bool = False) -> None:
        """If one is due: fit, score everything beside the old scores, then switch. Be `alone`."""
        with self._database.reading() as connection:
            then = State.read(connection)
            relearn = force or then.must_relearn
            if not relearn and not then.rescorings:
                return
            definition = read_definition(connection)
            around = self._surroundings(connection, definition)
            chunks = list(store.read_tweets(connection))
            kept = None if relearn else _read_fit(connection, then.fit).learnt

        batch = store.all_of(chunks)
        learnt = kept or Learnt.of(batch, definition, around.tagger())
        scorer = Scorer(Fit.of(batch, definition, learnt, around), around)
        number = time.time_ns() // 1000
        for chunk in counting(chunks, "scoring", "batches"):
            self._score_beside(chunk, scorer, number, then, is_relearnt=relearn)
        # What came meanwhile is scored here, so that the switch keeps writers waiting only briefly.
        with self._database.reading() as connection:
            later, late = State.read(connection), list(store.read_tweets(connection, then.revision))
        for chunk in late:
            self._score_beside(chunk, scorer, number, then, is_relearnt=True)

        with self._writing_beside(then.fit) as connection:
            connection.execute(
                fits.insert().values(fit=number, models=scorer.fit.model_dump_json())
            )
            connection.execute(state.update().values(fit=number, scored=later.revision))
            absorbed = ("rescorings", *(_CHANGES if relearn else ()))
            advance(connection, **{name: -getattr(then, name) for name in absorbed})
            if relearn:
                connection.execute(state.update().values(fitted_tweets=len(batch)))
            self._loaded = number, scorer
            self.catch_up(connection)
        with self._writing_beside(number) as connection:
            for table in (scores, fits):  # the old fit, and the remains of any that was killed
                connection.execute(table.delete().where(table.c.fit < number))
                connection.execute(table.delete().where(table.c.fit > number))

    def _score_beside(
        self, chunk: store.Stored, scorer: Scorer, number: int, then: State, *, is_relearnt: bool
    ) -> None:
        """For the fit of this number, taking what still holds from the fit in use."""
        with self._database.reading() as connection:
            old = (
                None if is_relearnt else store.read_scores(connection, then.fit, chunk, then.scored)
            )
            if not old and (tagger := scorer.around.tagger()):
                tagger.remember(store.read_studies(connection, then.fit, chunk))
        values = scorer.rescaled(chunk.batch, vars(old)) if old else scorer(chunk.batch)
        with self._writing_beside(then.fit) as connection:
            store.put_scores(connection, number, chunk, values)
            if not old:
                group(connection, chunk, values)

    @contextmanager
    def _writing_beside(self, fit: int) -> Iterator[sa.Connection]:
        """During a long refit, the event may be deleted and another made under its name."""
        with self._database.writing() as connection:
            if State.read(connection).fit != fit:
                raise NotFoundError(f"event {self._database.name!r} was deleted meanwhile")
            yield connection

    def _surroundings(self, connection: sa.Connection, definition: Definition) -> Surroundings:
        fixes, readings = storm.read_track(connection), storm.read_weather(connection)
        return Surroundings(
            Track.of(fixes) if fixes else None,
            Stations.of(readings) if readings.size else None,
            functools.partial(self._region, definition.region),
            functools.cache(functools.partial(self.tagger, definition)),
        )

    def tagger(self, definition: Definition) -> Tagger | None:
        """With word2vec, an event goes on without tags if their model cannot be had."""
        try:
            return load(self._settings.text_encoder)
        except UnavailableError:
            if definition.text_model == "semantic":
                raise
            return None

    def _region(self, name: str | None) -> RegionVersion | None:
        try:
            return self._regions.open(name) if name else None
        except NotFoundError:  # a deleted region must not stop the stream
            return None


def _read_fit(connection: sa.Connection, number: int) -> Fit:
    return Fit.model_validate_json(
        connection.execute(sa.select(fits.c.models).where(fits.c.fit == number)).scalar_one()
    )
