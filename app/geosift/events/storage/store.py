"""Reading and writing an event's tweets and scores, inside the caller's transaction."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa

from geosift.events.fit import Scores
from geosift.events.search import tokens
from geosift.events.storage import copies
from geosift.events.storage.schema import scores, state, tweets
from geosift.events.storage.state import State, advance, next_revision
from geosift.events.storage.statements import upsert
from geosift.events.storage.words import index_words
from geosift.relevance.batch import ADDED_LATER, Batch
from geosift.tweets.record import Tweet
from geosift_indexing.columns import Ints

CHUNK = 5_000
TWEET_COLUMNS = [tweets.c[name] for name in Batch.kinds()]


@dataclass(frozen=True)
class Stored:
    batch: Batch
    arrival: Ints
    fingerprint: Ints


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


def put_marks(connection: sa.Connection, marks: dict[str, bool | None]) -> list[str]:
    """Returns the ids that the event does not hold."""
    mark = tweets.update().values(revision=next_revision(connection))
    labels = {key: None if related is None else float(related) for key, related in marks.items()}
    missing = [
        key
        for key, label in labels.items()
        if not connection.execute(mark.where(tweets.c.id == key).values(label=label)).rowcount
    ]
    advance(connection, new_marks=len(marks) - len(missing))
    return missing


def put_scores(connection: sa.Connection, fit: int, stored: Stored, values: Scores) -> None:
    keys = {"fit": [fit] * len(values), "arrival": stored.arrival}
    copied = {"fingerprint": stored.fingerprint, "is_retweet": stored.batch.is_retweet}
    upsert(connection, scores, list(keys), keys | copied | vars(values))


def read_tweets(connection: sa.Connection, after_revision: int = 0) -> Iterator[Stored]:
    """In chunks."""
    query = sa.select(tweets.c.arrival, tweets.c.fingerprint, *TWEET_COLUMNS)
    query = (
        query.where(tweets.c.revision > after_revision)
        if after_revision
        else query.order_by(tweets.c.arrival)
    )
    for rows in in_partitions(connection, query):
        yield Stored(
            Batch.from_rows([row[2:] for row in rows]), *np.array([row[:2] for row in rows]).T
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


def all_of(chunks: Sequence[Stored]) -> Batch:
    """In order of time and id, so that a fit does not depend on the order of arrival."""
    batch = Batch.joined([Batch.from_rows([]), *(chunk.batch for chunk in chunks)])
    by_id = batch.id.argsort()
    return batch[by_id[batch.created_at[by_id].argsort(kind="stable")]]
