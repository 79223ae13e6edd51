"""Which tweets have which pictures, inside the caller's transaction."""

import itertools
from collections.abc import Collection, Sequence
from typing import Any

import orjson
import sqlalchemy as sa

from geosift.errors import InvalidInputError
from geosift.events.references import FILE, REFUSED, UPLOAD, URL, Reference
from geosift.events.storage import store
from geosift.events.storage.schema import attachments, pictures, tweets
from geosift.events.storage.state import next_revision
from geosift.events.storage.statements import insert_new, update_by
from geosift.relevance.batch import PICTURE_COLUMNS
from geosift.relevance.image.chances import Chances
from geosift.relevance.image.classifier import digest
from geosift.relevance.image.problems import Problem
from geosift.tweets.values import MAX_IMAGES

CHANCES = [pictures.c[name] for name in Chances.kinds()]
_NO_PICTURE = dict.fromkeys(PICTURE_COLUMNS)


def attach(
    connection: sa.Connection, by_id: dict[str, list[Reference]], *, replace: bool = True
) -> None:
    """Give stored tweets these pictures. Uploads are never replaced: they have no other home."""
    for ids in itertools.batched(by_id, store.CHUNK):
        found = connection.execute(
            sa.select(tweets.c.arrival, tweets.c.id).where(tweets.c.id.in_(ids))
        )
        given = {arrival: by_id[key] for arrival, key in found}
        theirs = attachments.c.arrival.in_(given)
        held: dict[int, dict[str, str]] = {}
        for row in connection.execute(
            sa.select(attachments).where(theirs).order_by(attachments.c.position)
        ):
            held.setdefault(row.arrival, {})[row.name] = row.key
        rows = [
            {"arrival": arrival, "position": position, "name": name, "key": key}
            for arrival, references in given.items()
            for position, (name, key) in enumerate(
                _merged(held.get(arrival, {}), references, replace=replace).items()
            )
        ]
        if rows or held:
            _put_pictures(connection, [each for listed in given.values() for each in listed])
            connection.execute(attachments.delete().where(theirs))
            insert_new(connection, attachments, rows)
            _drop_unused(connection, [key for keys in held.values() for key in keys.values()])
            _copy_to_tweets(connection, theirs)
            bare = held.keys() - {row["arrival"] for row in rows}
            update_by(
                connection, tweets, "arrival", [_NO_PICTURE | {"arrival": each} for each in bare]
            )


def refresh(connection: sa.Connection, keys: Collection[str]) -> None:
    """Pass on a change in these pictures to their tweets."""
    for some in itertools.batched(keys, store.CHUNK):
        showing = sa.select(attachments.c.arrival).where(attachments.c.key.in_(some))
        _copy_to_tweets(connection, attachments.c.arrival.in_(showing.correlate(None)))


def requeue(connection: sa.Connection, model: str, problems: Collection[Problem]) -> None:
    """Queue the pictures that have these problems or another model's scores."""
    can_be_had = pictures.c.key.startswith(URL) | pictures.c.key.startswith(FILE)
    failed = pictures.c.problem.in_(problems) & (can_be_had | pictures.c.digest.is_not(None))
    queueing = pictures.update().where(failed | (pictures.c.model != model))
    keys = connection.scalars(queueing.values(problem=Problem.PENDING).returning(pictures.c.key))
    refresh(connection, keys.all())


def detach(connection: sa.Connection, arrivals: sa.Select[Any]) -> None:
    """Delete these tweets' pictures, but for any that another tweet has."""
    theirs = attachments.delete().where(attachments.c.arrival.in_(arrivals))
    _drop_unused(connection, connection.scalars(theirs.returning(attachments.c.key)).all())


def picture_counts(connection: sa.Connection) -> dict[str, int]:
    """How many pictures are scored, and how many have each problem."""
    query = sa.select(pictures.c.problem, sa.func.count()).group_by(pictures.c.problem)
    return {problem or "scored": count for problem, count in connection.execute(query)}


def of_tweet(rows: Sequence[Sequence[Any]]) -> tuple[Any, ...]:
    """A tweet's PICTURE_COLUMNS, from each picture's name, problem and chances. The best counts."""
    if not rows:
        return (None,) * len(PICTURE_COLUMNS)
    _, problem, related, *tags = max(
        rows, key=lambda row: (row[2] is not None, row[2], row[1] == Problem.PENDING)
    )
    names = orjson.dumps([row[0] for row in rows]).decode()
    return names, problem if related is None else None, related, *tags


def _merged(held: dict[str, str], given: list[Reference], *, replace: bool) -> dict[str, str]:
    """Keys by name. An export that comes back over HTTP names files that it may not read."""
    new = {
        each.name: held.get(each.name, each.key) if each.key.startswith(REFUSED) else each.key
        for each in given
    }
    if replace:
        return new | {name: key for name, key in held.items() if key.startswith(UPLOAD)}
    if len(held | new) > MAX_IMAGES:
        raise InvalidInputError(f"a tweet may have up to {MAX_IMAGES} pictures")
    return held | new


def _put_pictures(connection: sa.Connection, references: list[Reference]) -> None:
    for each in references:
        if isinstance(each.picture, bytes):  # it may be known already, by name alone
            connection.execute(
                pictures.delete().where(pictures.c.key == each.key, pictures.c.digest.is_(None))
            )
    insert_new(
        connection,
        pictures,
        [
            {"key": each.key, "problem": each.picture, "digest": None, "thumbnail": None}
            if isinstance(each.picture, Problem)
            else {
                "key": each.key,
                "problem": Problem.PENDING,
                "digest": digest(each.picture),
                "thumbnail": each.picture,
            }
            for each in references
        ],
    )
    # A file may have appeared or changed since it was last read.
    files = [{"key": e.key, "problem": e.picture} for e in references if e.key.startswith(FILE)]
    update_by(connection, pictures, "key", files)


def _drop_unused(connection: sa.Connection, keys: Collection[str]) -> None:
    is_used = sa.exists().where(attachments.c.key == pictures.c.key)
    for some in itertools.batched(keys, store.CHUNK):
        connection.execute(pictures.delete().where(pictures.c.key.in_(some), ~is_used))


def _copy_to_tweets(connection: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    revision = next_revision(connection)
    query = (
        sa.select(attachments.c.arrival, attachments.c.name, pictures.c.problem, *CHANCES)
        .join_from(attachments, pictures, attachments.c.key == pictures.c.key)
        .where(which)
        .order_by(attachments.c.arrival, attachments.c.position)
    )
    changes = [
        dict(zip(PICTURE_COLUMNS, of_tweet([row[1:] for row in rows]), strict=True))
        | {"arrival": arrival, "revision": revision}
        for arrival, rows in itertools.groupby(connection.execute(query), lambda row: row[0])
    ]
    update_by(connection, tweets, "arrival", changes)
