"""Reading an event as it stood at one moment."""

import base64
import functools
import struct
from collections.abc import Iterable
from typing import Any

import numpy as np
import sqlalchemy as sa
from pydantic import Field

from geosift.errors import ConflictError, InvalidInputError, NotFoundError
from geosift.events.definition import Definition
from geosift.events.fit import Scores
from geosift.events.reading import matching
from geosift.events.reading.filters import BUILT_IN, Conditions, Filter, Listing
from geosift.events.reading.ordering import lowest, sort_keys
from geosift.events.reading.records import Links, Record, describe, iso
from geosift.events.reading.snapshot import Snapshot, Snapshots
from geosift.events.reading.summary import Summary, summarise, why_empty
from geosift.events.search.tokens import Tokens
from geosift.events.storage import copies, sources, store, storm
from geosift.events.storage.attachments import picture_counts
from geosift.events.storage.schema import (
    IS_REPORT,
    attachments,
    filters,
    pictures,
    reports,
    scores,
    state,
    tweets,
    weather,
)
from geosift.events.storage.sources import Health
from geosift.events.storage.state import State, read_definition
from geosift.events.storage.words import arrivals_with
from geosift.relevance.batch import Batch
from geosift.relevance.geo.track import Fix
from geosift.relevance.image.problems import ADVICE
from geosift_indexing.columns import Floats, Ints, Mask

PAGE, MAX_PAGE = 100, 10_000
UNTAGGED = (
    "Some tweets lack today's tags, so a call for help may be missed. Run event refit with a "
    "network, or with GEOSIFT_TEXT_ENCODER set to the text model's folder."
)
_CURSOR = struct.Struct("<16sqdd")  # the sort, the fit, and the last tweet's key and arrival
_SAME_IN_EVERY_FIT = {"q", "since", "until", "created_at", "arrival"}


class Overview(Definition):
    name: str
    tweets: int
    marks: int
    untagged: int = Field(description="Tweets whose text the tagger has not read.")
    track_fixes: int
    weather_readings: int
    pictures: dict[str, int] = Field(description="How many are scored, or have each problem.")
    fitted_at: str
    fitted_tweets: int
    filters: list[str] = Field(description="Built in and saved.")
    sources: list[Health] = Field(description="Those that it follows.")

    @property
    def headline(self) -> str:
        kind = "synthetic tweets" if self.synthetic else "tweets"
        storm = f"{self.track_fixes:,} track positions, {self.weather_readings:,} weather readings"
        return f"{self.name}: {self.tweets:,} {kind}, {storm}"


class View:
    def __init__(self, name: str, connection: sa.Connection, snapshots: Snapshots) -> None:
        self._name, self.connection, self._snapshots = name, connection, snapshots
        self.state = State.read(connection)

    @functools.cached_property
    def snapshot(self) -> Snapshot:
        return self._snapshots.at(self.connection, self.state)

    def parts(self) -> Iterable[Snapshot]:
        """The snapshot, for a reader that needs only some of it at a time."""
        return self._snapshots.in_parts(self.connection, self.state)

    @functools.cached_property
    def definition(self) -> Definition:
        return read_definition(self.connection)

    def overview(self) -> Overview:
        unread = sa.select(sa.func.count()).where(
            scores.c.fit == self.state.fit, scores.c.urgency.is_(None)
        )
        return Overview(
            **self.definition.model_dump(),
            name=self._name,
            tweets=self._one(sa.func.count(tweets.c.arrival)),
            marks=self._one(sa.func.count(tweets.c.label)),
            untagged=self.connection.execute(unread).scalar_one(),
            track_fixes=self._track_fixes,
            weather_readings=self._one(sa.func.count(weather.c.time)),
            pictures=picture_counts(self.connection),
            fitted_at=iso(self.state.fit // 10**6),
            fitted_tweets=self.state.fitted_tweets,
            filters=list(self.filters()),
            sources=sources.read_health(self.connection, self.definition),
        )

    def filters(self) -> dict[str, Conditions]:
        saved = sorted(self.connection.execute(sa.select(filters)), key=lambda row: row.name)
        return BUILT_IN | {name: Conditions.model_validate(given) for name, given in saved}

    def resolve(self, wanted: Filter) -> Conditions:
        if wanted.filter is None:
            return Conditions(**wanted.given())
        known = self.filters()
        if wanted.filter not in known:
            raise NotFoundError(
                f"filter: there is no {wanted.filter!r}; the filters are {', '.join(known)}"
            )
        return Conditions(**known[wanted.filter].given() | wanted.given())

    @property
    def revision(self) -> str:
        """Changes whenever a tweet or a score does."""
        return f"{self.state.fit}.{self.state.scored}"

    @property
    def has_untagged(self) -> bool:
        return bool(np.isnan(self.snapshot.urgency).any())

    def track(self) -> list[Fix]:
        return storm.read_track(self.connection)

    def passing(self, wanted: Filter) -> Mask:
        """For each row of the snapshot."""
        return matching.all_of(self.snapshot, self.masks(wanted))

    def summary(self, wanted: Filter) -> Summary:
        found = self.masks(wanted)
        summary = summarise(self.snapshot, found)
        return summary if summary.total else summary.model_copy(update={"hint": self._hint(found)})

    def page(self, wanted: Listing, cursor: str | None = None) -> dict[str, Any]:
        limit = PAGE if wanted.limit is None else wanted.limit
        if limit > MAX_PAGE:
            raise InvalidInputError(f"limit: a page holds up to {MAX_PAGE:,}; for more, set format")
        found = self.masks(wanted)
        rows = np.flatnonzero(matching.all_of(self.snapshot, found))
        key, arrival = sort_keys(self.snapshot, rows, wanted.sort), self.snapshot.arrival[rows]
        total = len(key)
        if cursor:
            depends = not {*found, wanted.sort.lstrip("-")} <= _SAME_IN_EVERY_FIT
            last_key, last_arrival = self._decode(cursor, wanted.sort, depends_on_fit=depends)
            later = (key > last_key) | ((key == last_key) & (arrival > last_arrival))
            key, arrival = key[later], arrival[later]
        first = lowest(key, limit)
        page = {"total": total, "tweets": self.records(arrival[first]), "next": None}
        if 0 < limit < len(key):
            packed = _CURSOR.pack(
                wanted.sort.encode(), self.state.fit, key[first[-1]], arrival[first[-1]]
            )
            page["next"] = base64.urlsafe_b64encode(packed).decode().rstrip("=")
        return page if total else page | {"hint": self._hint(found)}

    def tweet(self, key: str) -> Record:
        arrivals = self.connection.scalars(
            sa.select(tweets.c.arrival).where(tweets.c.id == key)
        ).all()
        for record in self.records(np.array(arrivals, float)):
            return record
        raise NotFoundError(f"event {self._name!r} has no tweet {key[:80]!r}")

    def records(self, arrivals: Floats) -> list[Record]:
        return describe(*self.scored(arrivals), has_track=self._track_fixes > 0)

    def thumbnail(self, key: str, position: int) -> bytes:
        found = self.connection.execute(
            sa.select(pictures.c.thumbnail, pictures.c.problem)
            .join(attachments, attachments.c.key == pictures.c.key)
            .join(tweets, tweets.c.arrival == attachments.c.arrival)
            .where(tweets.c.id == key, attachments.c.position == position)
        ).first()
        if not found:
            count = len(self.tweet(key)["images"])
            raise NotFoundError(f"the tweet has {count} pictures, and the first is number 0")
        if not found.thumbnail:
            raise NotFoundError(f"the picture is {ADVICE[found.problem]}")
        return found.thumbnail

    def scored(self, arrivals: Floats) -> tuple[Batch, Scores, list[Links]]:
        """These tweets in this order, their scores, and their links."""
        numbers = arrivals.astype(int).tolist()
        query = (
            sa.select(
                scores.c.arrival,
                copies.original_id(),
                reports.c.incident,
                *store.TWEET_COLUMNS,
                *(scores.c[name] for name in Scores.kinds()),
            )
            .join_from(scores, tweets, tweets.c.arrival == scores.c.arrival)
            .outerjoin(reports, IS_REPORT)
            .where(scores.c.fit == self.state.fit, scores.c.arrival.in_(numbers))
        )
        found = {row[0]: row[1:] for row in self.connection.execute(query)}
        rows = [found[number] for number in numbers if number in found]
        edge = 2 + len(store.TWEET_COLUMNS)
        batch = Batch.from_rows([row[2:edge] for row in rows])
        return batch, Scores.from_rows([row[edge:] for row in rows]), [row[:2] for row in rows]

    def texts(self, arrivals: Floats) -> list[str]:
        query = sa.select(tweets.c.text).order_by(tweets.c.arrival)
        parts = np.array_split(arrivals.astype(int), len(arrivals) // store.CHUNK + 1)
        return [
            text
            for part in parts
            for text in self.connection.scalars(query.where(tweets.c.arrival.in_(part.tolist())))
        ]

    @functools.cached_property
    def _track_fixes(self) -> int:
        """Without parsing them, which every page would pay for."""
        return len(self._one(state.c.track))

    def masks(self, wanted: Filter, rows: Snapshot | None = None) -> dict[str, Mask]:
        """For each condition, over the snapshot or some of its rows."""
        snapshot = self.snapshot if rows is None else rows
        return matching.masks(snapshot, self.resolve(wanted), self.search, self.likely)

    def search(self, words: Tokens) -> Ints:
        return arrivals_with(self.connection, words)

    def likely(self, tags: tuple[str, ...], least: float) -> Ints:
        return store.arrivals_with_chance(self.connection, self.state.fit, tags, least)

    def _hint(self, found: dict[str, Mask]) -> str:
        if not len(self.snapshot) and self._one(sa.func.count(tweets.c.arrival)):
            return "The event's tweets are being scored."
        is_unread = "tag" in found and self.has_untagged
        return why_empty(self.snapshot, found) + (f" {UNTAGGED}" if is_unread else "")

    def _decode(self, cursor: str, sort: str, *, depends_on_fit: bool) -> tuple[float, float]:
        try:
            sorted_by, fit, key, arrival = _CURSOR.unpack(base64.urlsafe_b64decode(cursor + "=="))
        except ValueError, struct.error:
            raise InvalidInputError(
                "cursor: pass the `next` of the page before, unchanged"
            ) from None
        if sorted_by.rstrip(b"\0") != sort.encode():
            raise InvalidInputError("cursor: it belongs to another sort")
        if depends_on_fit and fit != self.state.fit:
            raise ConflictError("cursor: the event has been rescored; start from the first page")
        return key, arrival

    def _one(self, column: sa.ColumnElement[Any]) -> Any:
        return self.connection.scalar(sa.select(column))
