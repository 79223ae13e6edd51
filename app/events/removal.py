"""Taking tweets out of an event, inside the caller's transaction."""

from collections.abc import Collection

import sqlalchemy as sa

from app.events import attachments, store
from app.events.database import insert_new
from app.events.schema import deletions, fits, scores, tweets
from app.parts import in_parts
from app.tweets.record import plain_handle


def forget(connection: sa.Connection, ids: Collection[str], users: Collection[str]) -> int:
    """Returns how many tweets went. They call for a refit, which drops what they taught."""
    names = set(map(plain_handle, users)) - {""}
    authors = connection.execute(sa.select(tweets.c.user, tweets.c.user_id).distinct())
    theirs = [(user, key) for user, key in authors if {plain_handle(user), key} & names]
    handles, keys = ({each[part] for each in theirs} - {None} for part in (0, 1))
    removed = _remove(
        connection, tweets.c.id.in_(ids) | tweets.c.user.in_(handles) | tweets.c.user_id.in_(keys)
    )
    store.advance(connection, overhauls=bool(removed))
    return removed


def obey_notices(connection: sa.Connection, ids: Collection[str]) -> int:
    """Returns how many tweets went. A stream has too many notices to refit for each."""
    removed = 0
    for some in in_parts(ids, store.CHUNK):
        revision, named = store.next_revision(connection), tweets.c.id.in_(some)
        held = dict(connection.execute(sa.select(tweets.c.id, tweets.c.arrival).where(named)).all())
        rows = [{"id": key, "arrival": held.get(key), "revision": revision} for key in some]
        insert_new(connection, deletions, rows)
        if held:
            # Their copies need a new original.
            texts = sa.select(tweets.c.fingerprint).where(named).correlate(None)
            copies = tweets.update().where(tweets.c.fingerprint.in_(texts))
            connection.execute(copies.values(revision=revision))
            removed += _remove(connection, named)
    return removed


def deleted_among(connection: sa.Connection, ids: Collection[str]) -> set[str]:
    if not connection.scalar(sa.select(sa.exists().select_from(deletions))):
        return set()
    query = sa.select(deletions.c.id)
    parts = (
        connection.scalars(query.where(deletions.c.id.in_(s))) for s in in_parts(ids, store.CHUNK)
    )
    return {key for part in parts for key in part}


def _remove(connection: sa.Connection, unwanted: sa.ColumnElement[bool]) -> int:
    arrivals = sa.select(tweets.c.arrival).where(unwanted)
    in_any_fit = scores.c.fit.in_(sa.select(fits.c.fit))  # this lets the key be used
    connection.execute(scores.delete().where(in_any_fit, scores.c.arrival.in_(arrivals)))
    attachments.detach(connection, arrivals)
    return connection.execute(tweets.delete().where(unwanted)).rowcount
