"""Reading and writing an event's tweets and scores, inside the caller's transaction."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
import sqlalchemy as sa

from geosift.events.fit import Scores
from geosift.events.search import tokens
from geosift.events.storage import copies
from geosift.events.storage.schema import scores, state, tweets
from geosift.events.storage.state import State, advance, next_revision
from geosift.events.storage.statements import update_by, upsert
from geosift.events.storage.words import index_words
from geosift.relevance.batch import ADDED_LATER, Batch
from geosift.relevance.tags import TAGS
from geosift.relevance.text.tagger.tagger import Study
from geosift.relevance.text.tagging import study_in
from geosift.tweets.record import Tweet
from geosift_indexing.columns import Ints

type Said = Mapping[str, bool | None]

CHUNK = 5_000
TWEET_COLUMNS = [tweets.c[name] for name in Batch.kinds()]


@dataclass(frozen=True)
class Stored:
    batch: Batch
    arrival: Ints
    fingerprint: Ints
    revision: Ints


def in_partitions(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]
) -> Iterator[Sequence[Any]]:
    """The rows of a large query, which never are in memory all at once."""
    return connection.execute(query.execution_options(yield_per=CHUNK)).partitions()


def put_tweets(connection: sa.Connection, batch: Batch) -> int:
    """Upsert tweets with distinct ids, keeping any mark and pictures. Returns how many were new."""
    last = connection.scalar(sa.select(sa.func.max(tweets.c.arrival))) or 0
    revision = next_revision(connection)
    _write(connection, batch, revision)
    newer = sa.select(sa.func.count()).where(tweets.c.arrival > last)
    added = connection.execute(newer).scalar_one()
    advance(connection, new_tweets=added)
    return added


def derive_anew(connection: sa.Connection) -> None:
    """After a migration: work out again all that follows from the tweets alone."""
    was_scored = not State.read(connection).has_unscored
    arrivals = connection.scalars(sa.select(tweets.c.arrival).order_by(tweets.c.arrival)).all()
    for some in itertools.batched(arrivals, CHUNK):
        rows = connection.execute(sa.select(*TWEET_COLUMNS).where(tweets.c.arrival.in_(some)))
        _write(connection, Batch.from_rows(rows.all()), next_revision(connection))
    own = tweets.c.arrival == scores.c.arrival
    copied = {name: tweets.c[name] for name in ("fingerprint", "is_retweet")}
    connection.execute(scores.update().where(own).values(copied))
    if was_scored:
        connection.execute(state.update().values(scored=state.c.revision))


def held(connection: sa.Connection, column: sa.Column[Any], values: Iterable[str]) -> list[Tweet]:
    """The tweets that have any of these values in the column."""
    parts = (
        connection.execute(sa.select(*TWEET_COLUMNS).where(column.in_(some)))
        for some in itertools.batched(values, CHUNK)
    )
    return Batch.from_rows([row for part in parts for row in part]).tweets()


def _write(connection: sa.Connection, batch: Batch, revision: int) -> None:
    columns = {name: getattr(batch, name) for name in Batch.kinds() if name not in ADDED_LATER}
    columns |= copies.columns_of(batch) | {"revision": [revision] * len(batch)}
    upsert(connection, tweets, ["id"], columns)
    written = sa.select(tweets.c.id, tweets.c.arrival).where(tweets.c.revision == revision)
    arrivals = dict(connection.execute(written).all())
    found_by = list(map(tokens.of_tweet, batch.text, batch.user, batch.user_id, strict=True))
    index_words(connection, [arrivals[key] for key in batch.id], found_by)
    copies.join_retweets(connection, revision)


def holds(connection: sa.Connection, key: str) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().where(tweets.c.id == key))))


def count_after(connection: sa.Connection, revision: int) -> int:
    changed = sa.select(sa.func.count()).where(tweets.c.revision > revision)
    return connection.execute(changed).scalar_one()


def put_marks(connection: sa.Connection, marks: Mapping[str, Said]) -> list[str]:
    """By tweet, then by rater. Most raters decide a tweet's label; in a tie, it is related."""

    def label(said: Said) -> dict[str, Any]:
        return {"label": float(2 * sum(map(bool, said.values())) >= len(said)) if said else None}

    return _lay_over(connection, tweets.c.marks, marks, label)


def put_corrections(connection: sa.Connection, corrections: Mapping[str, Said]) -> list[str]:
    """By tweet, then by tag."""
    return _lay_over(connection, tweets.c.corrections, corrections, lambda _: {})


def _lay_over(
    connection: sa.Connection,
    column: sa.Column[Any],
    given: Mapping[str, Said],
    derived: Callable[[Said], dict[str, Any]],
) -> list[str]:
    """Over what was said before; None takes it back. Returns the ids that the event lacks."""
    revision, rows = next_revision(connection), []
    for some in itertools.batched(given, CHUNK):
        query = sa.select(tweets.c.id, column).where(tweets.c.id.in_(some))
        for key, before in connection.execute(query):
            said = orjson.loads(before or "{}") | dict(given[key])
            said = {name: holds for name, holds in said.items() if holds is not None}
            text = orjson.dumps(said).decode() if said else None
            rows.append({"id": key, column.name: text, "revision": revision} | derived(said))
    update_by(connection, tweets, "id", rows)
    advance(connection, new_marks=len(rows))
    found = {row["id"] for row in rows}
    return [key for key in given if key not in found]


def arrivals_with_chance(
    connection: sa.Connection, fit: int, tags: Sequence[str], least: float
) -> Ints:
    """Of any of these tags. Where a chance is not known, having the tag counts."""
    has = (
        sa.func.coalesce(
            scores.c[tag.chance_field], sa.cast(scores.c.tags, sa.Integer) // tag.bit % 2
        )
        >= least
        for tag in TAGS
        if tag.name in tags
    )
    query = sa.select(scores.c.arrival).where(scores.c.fit == fit, sa.or_(*has))
    return np.array(connection.scalars(query).all(), int)


def put_scores(connection: sa.Connection, fit: int, stored: Stored, values: Scores) -> None:
    keys = {"fit": [fit] * len(values), "arrival": stored.arrival}
    copied = {
        "fingerprint": stored.fingerprint,
        "is_retweet": stored.batch.is_retweet,
        "revision": stored.revision,
    }
    upsert(connection, scores, list(keys), keys | copied | vars(values))


def read_tweets(connection: sa.Connection, after_revision: int = 0) -> Iterator[Stored]:
    """In chunks."""
    query = sa.select(tweets.c.arrival, tweets.c.fingerprint, tweets.c.revision, *TWEET_COLUMNS)
    query = (
        query.where(tweets.c.revision > after_revision)
        if after_revision
        else query.order_by(tweets.c.arrival)
    )
    for rows in in_partitions(connection, query):
        yield Stored(
            Batch.from_rows([row[3:] for row in rows]), *np.array([row[:3] for row in rows]).T
        )


def read_scores(
    connection: sa.Connection, fit: int, stored: Stored, revision: int
) -> Scores | None:
    """Theirs in this fit, or None unless every one of the tweets is as it was at this revision."""
    first, last = stored.arrival[[0, -1]].tolist()
    rows = connection.execute(
        sa.select(*(scores.c[name] for name in Scores.kinds()))
        .join_from(scores, tweets, tweets.c.arrival == scores.c.arrival)
        .where(scores.c.fit == fit, scores.c.arrival.between(first, last))
        .where(tweets.c.revision + 0 <= revision)  # the sum keeps SQLite off the wrong index
        .order_by(scores.c.arrival)
    ).all()
    return Scores.from_rows(rows) if len(rows) == len(stored.arrival) else None


def read_studies(connection: sa.Connection, fit: int, stored: Stored) -> list[Study]:
    among = scores.c.arrival.between(int(stored.arrival.min()), int(stored.arrival.max()))
    query = sa.select(scores.c.study).where(scores.c.fit == fit, among, scores.c.study.is_not(None))
    return list(map(study_in, connection.scalars(query)))


def all_of(chunks: Sequence[Stored]) -> Batch:
    """In order of time and id, so that a fit does not depend on the order of arrival."""
    batch = Batch.joined([Batch.from_rows([]), *(chunk.batch for chunk in chunks)])
    by_id = batch.id.argsort()
    return batch[by_id[batch.created_at[by_id].argsort(kind="stable")]]
