"""Getting and scoring an event's pictures, after their tweets are stored."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np
import sqlalchemy as sa

from geosift.errors import GeosiftError
from geosift.events.definition import Definition
from geosift.events.references import FILE, URL, Reference, reference
from geosift.events.scoring import Scoring
from geosift.events.storage import attachments, store
from geosift.events.storage.database import Database
from geosift.events.storage.schema import pictures
from geosift.events.storage.state import read_definition
from geosift.events.storage.statements import update_by
from geosift.progress import counting
from geosift.relevance.batch import PICTURE_COLUMNS, Batch
from geosift.relevance.image.chances import Chances
from geosift.relevance.image.classifier import CORES, classifier, digest, identity
from geosift.relevance.image.fetching import Fetcher
from geosift.relevance.image.problems import Problem
from geosift.relevance.image.thumbnails import Picture, thumbnail, thumbnail_of_file
from geosift.settings import Settings
from geosift.tweets.rows import Row

_AT_ONCE = 24
_IS_PENDING = pictures.c.problem == Problem.PENDING
_NO_CHANCES = (None,) * len(Chances.kinds())
type Outcome = tuple[Problem | None, *tuple[float | None, ...]]  # a problem, then the chances


class Gallery:
    def __init__(self, database: Database, scoring: Scoring, settings: Settings) -> None:
        self._database, self._scoring, self._settings = database, scoring, settings
        self._fetch = Fetcher(settings)

    def references(self, rows: Sequence[Row]) -> list[list[Reference]]:
        """Those of each row's tweet."""
        settings, fetch = self._settings, self._definition().fetch_images
        return [
            [reference(name, row.folder, settings, fetch=fetch) for name in row.tweet.images]
            for row in rows
            if row.tweet
        ]

    def has_pending(self) -> bool:
        with self._database.reading() as connection:
            return bool(connection.scalar(sa.select(sa.exists().where(_IS_PENDING))))

    def requeue(self, connection: sa.Connection, problems: Collection[Problem]) -> None:
        """Those with these problems, if another try could help, and those of another model."""
        definition = read_definition(connection)
        hopeless = set() if definition.fetch_images else {Problem.NOT_FETCHED}
        model = identity(self._settings, definition.image_model)
        attachments.requeue(connection, model, set(problems) - hopeless)

    def work_off(self) -> None:
        """Until no picture is pending. What needs no download goes first."""
        order, has_model = pictures.c.key.startswith(URL), True
        while True:
            with self._database.exclusively("pictures"):
                with self._database.reading() as connection:
                    query = sa.select(pictures.c.key).where(_IS_PENDING).order_by(order)
                    keys = connection.scalars(query.limit(store.CHUNK)).all()
                if not keys:
                    return
                for at in counting(range(0, len(keys), _AT_ONCE), "pictures", f"× {_AT_ONCE}"):
                    has_model = self.work_on(keys[at : at + _AT_ONCE], has_model=has_model)

    def work_on(self, keys: Collection[str], *, has_model: bool = True) -> bool:
        """Returns whether the model could be had, since finding out that it cannot is slow."""
        with self._database.reading() as connection:
            definition = read_definition(connection)
            query = sa.select(pictures.c.key, pictures.c.thumbnail).where(pictures.c.key.in_(keys))
            held = dict(connection.execute(query.where(_IS_PENDING)).all())
        got = self._obtain(held, definition)
        outcomes: list[Outcome] = [
            (each if isinstance(each, Problem) else Problem.NO_MODEL, *_NO_CHANCES) for each in got
        ]
        model = None
        if has_model:
            try:
                outcomes = self._score(got, definition)
                model = identity(self._settings, definition.image_model)
            except GeosiftError as error:
                logging.getLogger(__name__).warning("Pictures were not scored: %s", error)
        changes = [
            dict(zip(["problem", *Chances.kinds()], outcome, strict=True))
            | {"key": key, "model": None if outcome[0] else model}
            | _stored(picture)
            for key, picture, outcome in zip(held, got, outcomes, strict=True)
        ]
        with self._database.writing() as connection:
            if read_definition(connection) == definition:  # or else they stay pending
                update_by(connection, pictures, "key", changes)
                attachments.refresh(connection, held)
                self._scoring.catch_up(connection)
        return model is not None

    def with_pictures(self, batch: Batch, rows: Sequence[Row]) -> Batch:
        """For tweets that are not stored: the batch with its pictures got and scored now."""
        listed, definition = self.references(rows), self._definition()
        given = list({each.key: each.picture for some in listed for each in some}.items())
        if not given:
            return batch
        outcomes: dict[str, Outcome] = {}
        for at in range(0, len(given), _AT_ONCE):
            some = dict(given[at : at + _AT_ONCE])
            wanted = dict.fromkeys(key for key in some if some[key] is Problem.PENDING)
            some |= zip(wanted, self._obtain(wanted, definition), strict=True)
            outcomes |= zip(some, self._score(list(some.values()), definition), strict=True)
        fields = [attachments.of_tweet([(e.name, *outcomes[e.key]) for e in es]) for es in listed]
        kinds = Batch.kinds()
        columns = zip(PICTURE_COLUMNS, zip(*fields, strict=True), strict=True)
        return replace(batch, **{name: np.array(values, kinds[name]) for name, values in columns})

    def _definition(self) -> Definition:
        with self._database.reading() as connection:
            return read_definition(connection)

    def _obtain(self, held: dict[str, Any], definition: Definition) -> list[Picture]:
        """A thumbnail for each key, given any that is held already."""
        urls = [key for key in held if key.startswith(URL) and not held[key]]
        wanted = [url.removeprefix(URL) for url in urls if definition.fetch_images]
        fetched = dict(zip(urls, self._fetch(wanted), strict=False))

        def obtain(key: str) -> Picture:
            if key.startswith(FILE):
                path = Path(url2pathname(urlsplit(key.removeprefix(FILE)).path))
                read = thumbnail_of_file(path, self._settings)
                return (held[key] or read) if isinstance(read, Problem) else read
            content = fetched.get(key, Problem.NOT_FETCHED)
            return held[key] or (
                content if isinstance(content, Problem) else thumbnail(content, self._settings)
            )

        return list(CORES.map(obtain, held))

    def _score(self, got: list[Picture], definition: Definition) -> list[Outcome]:
        """A picture that the event has seen, under any name, is not scored again."""
        digests = {each: digest(each) for each in got if isinstance(each, bytes)}
        with self._database.reading() as connection:
            query = sa.select(pictures.c.digest, *attachments.CHANCES).where(
                pictures.c.digest.in_(digests.values()),
                pictures.c.model == identity(self._settings, definition.image_model),
            )
            known = {row[0]: row[1:] for row in connection.execute(query)}
        if new := [each for each in digests if digests[each] not in known]:
            chances = classifier(self._settings, definition.image_model)(new)
            for each, row in zip(new, np.column_stack([*vars(chances).values()]), strict=True):
                known[digests[each]] = tuple(None if np.isnan(p) else float(p) for p in row)
        return [
            (each, *_NO_CHANCES) if isinstance(each, Problem) else (None, *known[digests[each]])
            for each in got
        ]


def _stored(picture: Picture) -> dict[str, Any]:
    if isinstance(picture, Problem):
        return {"digest": None, "thumbnail": None}
    return {"digest": digest(picture), "thumbnail": picture}
