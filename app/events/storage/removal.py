"""Taking tweets out of an event, inside the caller's transaction."""

import itertools
from collections.abc import Collection

import sqlalchemy as sa

from app.events.storage import attachments, store
from app.events.storage.schema import deletions, fits, scores, tweets
from app.events.storage.state import advance, next_revision
from app.events.storage.statements import insert_new
from app.geolocation.authors import are_by


def forget(connection: sa.Connection, ids: Collection[str], users: Collection[str]) -> int:
    """Returns how many tweets went. They call for a refit, which drops what they taught."""
    byline = sa.func.coalesce(tweets.c.user, ""), sa.func.coalesce(tweets.c.user_id, "")
    latest = sa.func.max(tweets.c.created_at).nulls_first(), sa.func.max(tweets.c.arrival)
    in_time_order = sa.select(*byline).group_by(tweets.c.user, tweets.c.user_id).order_by(*latest)
    signed = [(user, user_id) for user, user_id in connection.execute(in_time_order)]
    theirs = list(itertools.compress(signed, are_by(users, signed)))
    removed = _remove(connection, tweets.c.id.in_(ids) | sa.tuple_(*byline).in_(theirs))
    advance(connection, overhauls=1 if removed else 0)
    return removed


def obey_notices(connection: sa.Connection, ids: Collection[str]) -> int:
    """Returns how many tweets went. A stream has too many notices to refit for each."""
    removed = 0
    for some in itertools.batched(ids, store.CHUNK):
        revision, named = next_revision(connection), tweets.c.id.in_(some)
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
        connection.scalars(query.where(deletions.c.id.in_(s)))
        for s in itertools.batched(ids, store.CHUNK)
    )
    return {key for part in parts for key in part}


def _remove(connection: sa.Connection, unwanted: sa.ColumnElement[bool]) -> int:
    arrivals = sa.select(tweets.c.arrival).where(unwanted)
    in_any_fit = scores.c.fit.in_(sa.select(fits.c.fit))  # this lets the key be used
    connection.execute(scores.delete().where(in_any_fit, scores.c.arrival.in_(arrivals)))
    attachments.detach(connection, arrivals)
    return connection.execute(tweets.delete().where(unwanted)).rowcount
