"""Reading and writing an event's rows, inside the caller's transaction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from app.events.definition import Definition
from app.events.fit import Scores
from app.events.storage.schema import scores, state, tweets, weather
from app.events.storage.statements import upsert
from app.events.storage.words import index_words
from app.parts import in_parts
from app.relevance.batch import ADDED_LATER, Batch, Floats
from app.relevance.geo.weather_files import Reading
from app.relevance.text.templates import fingerprint
from app.tweets.record import plain_handle
from app.tweets.rows import Row

CHUNK = 5_000
_ROWS_A_COMMIT = 25_000  # each commit rewrites much of the indexes, however few its rows
TWEET_COLUMNS = [tweets.c[name] for name in Batch.kinds()]


@dataclass(frozen=True)
class Stored:
    batch: Batch
    arrival: NDArray[np.int64]
    original: Floats  # the arrival of the tweet that each repeats, or NaN


def in_chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    return in_parts(rows, _ROWS_A_COMMIT)


def in_partitions(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]
) -> Iterator[Sequence[Any]]:
    """The rows of a large query, which never are in memory all at once."""
    return connection.execute(query.execution_options(yield_per=CHUNK)).partitions()


def start(connection: sa.Connection) -> None:
    """Give a new event its state."""
    zeros = dict.fromkeys(state.c.keys(), 0)
    connection.execute(state.insert().values(zeros).values(definition={}, track=[]))


def read_state(connection: sa.Connection) -> Any:
    """The counters of the table `state`."""
    return connection.execute(
        sa.select(*(c for c in state.c if c.name not in ("definition", "track")))
    ).one()


def read_definition(connection: sa.Connection) -> Definition:
    return Definition.model_validate(connection.scalar(sa.select(state.c.definition)))


def advance(connection: sa.Connection, **counts: int) -> None:
    connection.execute(
        state.update().values({name: state.c[name] + n for name, n in counts.items()})
    )


def next_revision(connection: sa.Connection) -> int:
    """Every write to the tweets takes one."""
    advance(connection, revision=1)
    return read_state(connection).revision


def put_tweets(connection: sa.Connection, batch: Batch) -> int:
    """Upsert by id, keeping any mark and pictures. Returns how many were new."""
    batch = batch[np.array(list({key: row for row, key in enumerate(batch.id)}.values()))]
    last = connection.scalar(sa.select(sa.func.max(tweets.c.arrival))) or 0
    # A retweet names its source by handle. Tweets with no author are each by someone else.
    names = zip(batch.user, batch.user_id, batch.id, strict=True)
    handles = [plain_handle(user or user_id or key) for user, user_id, key in names]
    columns = {name: getattr(batch, name) for name in Batch.kinds() if name not in ADDED_LATER}
    columns["fingerprint"] = list(map(fingerprint, batch.text, handles))
    revision = next_revision(connection)
    upsert(connection, tweets, ["id"], columns | {"revision": [revision] * len(batch)})
    index_words(connection, last, revision)
    added = connection.execute(
        sa.select(sa.func.count()).where(tweets.c.arrival > last)
    ).scalar_one()
    advance(connection, new_tweets=added)
    return added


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


def put_weather(connection: sa.Connection, readings: Sequence[Reading]) -> None:
    """Wind and rain may come in separate files, so a blank does not replace a value."""
    for name in ("wind_mph", "rain_in"):
        rows = [(r.lat, r.lon, r.time.timestamp(), getattr(r, name)) for r in readings]
        table = np.array([row for row in rows if row[-1] is not None], float).reshape(-1, 4)
        keys = ["lat", "lon", "time"]
        upsert(connection, weather, keys, dict(zip([*keys, name], table.T, strict=True)))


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
