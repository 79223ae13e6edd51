"""Reading and writing an event's tweets and scores, inside the caller's transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa

from app.events.fit import Scores
from app.events.storage.schema import scores, tweets
from app.events.storage.state import advance, next_revision
from app.events.storage.statements import upsert
from app.events.storage.words import index_words
from app.relevance.batch import ADDED_LATER, Batch
from app.relevance.text.templates import fingerprint
from app.tweets.record import plain_handle
from indexing.columns import Floats, Ints

CHUNK = 5_000
TWEET_COLUMNS = [tweets.c[name] for name in Batch.kinds()]


@dataclass(frozen=True)
class Stored:
    batch: Batch
    arrival: Ints
    original: Floats  # the arrival of the tweet that each repeats, or NaN


def in_partitions(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]
) -> Iterator[Sequence[Any]]:
    """The rows of a large query, which never are in memory all at once."""
    return connection.execute(query.execution_options(yield_per=CHUNK)).partitions()


def put_tweets(connection: sa.Connection, batch: Batch) -> int:
    """Upsert by id, keeping any mark and pictures. Returns how many were new."""
    batch = batch[np.array(list({key: row for row, key in enumerate(batch.id)}.values()))]
    last = connection.scalar(sa.select(sa.func.max(tweets.c.arrival))) or 0
    # A retweet names its source by handle. Tweets with no author are each by someone else.
    names = zip(batch.user, batch.user_id, batch.id, strict=True)
    handles = [plain_handle(user or user_id or key) for user, user_id, key in names]
    columns = {name: getattr(batch, name) for name in Batch.kinds() if name not in ADDED_LATER}
    columns["fingerprint"] = list(map(fingerprint, batch.text, handles, strict=True))
    revision = next_revision(connection)
    upsert(connection, tweets, ["id"], columns | {"revision": [revision] * len(batch)})
    index_words(connection, last, revision)
    added = connection.execute(
        sa.select(sa.func.count()).where(tweets.c.arrival > last)
    ).scalar_one()
    advance(connection, new_tweets=added)
    return added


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
    upsert(connection, scores, list(keys), keys | {"original": stored.original} | vars(values))


def read_tweets(connection: sa.Connection, after_revision: int = 0) -> Iterator[Stored]:
    """In chunks. Of copies, the original is the earliest that is not a retweet."""
    twin = tweets.alias()
    original = (
        sa.select(twin.c.arrival)
        .where(twin.c.fingerprint == tweets.c.fingerprint)
        .order_by(twin.c.is_retweet, twin.c.created_at.nulls_first(), twin.c.arrival)
        .limit(1)
        .scalar_subquery()
    )
    query = sa.select(tweets.c.arrival, sa.func.nullif(original, tweets.c.arrival), *TWEET_COLUMNS)
    query = (
        query.where(tweets.c.revision > after_revision)
        if after_revision
        else query.order_by(tweets.c.arrival)
    )
    for rows in in_partitions(connection, query):
        arrival, repeats = np.array([row[:2] for row in rows], float).T
        yield Stored(Batch.from_rows([row[2:] for row in rows]), arrival.astype(int), repeats)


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
    return Batch.joined([Batch.from_rows([]), *(chunk.batch for chunk in chunks)])
