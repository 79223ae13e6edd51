"""Taking tweets out of an event, and keeping them out, inside the caller's transaction."""

import itertools
from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from geosift.events.incidents import work
from geosift.events.storage import attachments, store
from geosift.events.storage.schema import (
    aliases,
    departures,
    fits,
    reports,
    scores,
    tweets,
    withdrawals,
)
from geosift.events.storage.state import next_revision, owe_erasure
from geosift.events.storage.statements import insert_new
from geosift.geolocation.authors import named_by
from geosift.relevance.batch import Batch
from geosift.tweets.notices import Ask, Notice
from geosift.tweets.withdrawals import Withdrawal, Withdrawals, of_forgotten, of_notice

_OF_AUTHORS = (Ask.DELETE_AUTHOR, Ask.UNPLACE_AUTHOR)


def forget(connection: sa.Connection, ids: Collection[str], users: Collection[str]) -> int:
    """Returns how many tweets went."""
    byline = sa.func.coalesce(tweets.c.user, ""), sa.func.coalesce(tweets.c.user_id, "")
    latest = sa.func.max(tweets.c.created_at).nulls_first(), sa.func.max(tweets.c.arrival)
    in_time_order = sa.select(*byline).group_by(tweets.c.user, tweets.c.user_id).order_by(*latest)
    signed = [(user, user_id) for user, user_id in connection.execute(in_time_order)]
    names = {key: name for key, name in zip(signed, named_by(users, signed), strict=True) if name}
    theirs = sa.select(tweets.c.id).where(sa.tuple_(*byline).in_(list(names)))
    gone = store.held(connection, tweets.c.id, {*ids, *connection.scalars(theirs)})
    entries = (of_forgotten(t, names.get((t.user or "", t.user_id or ""))) for t in gone)
    _remember(connection, set(itertools.chain.from_iterable(entries)))
    concerned = set[int]()
    for some in itertools.batched((tweet.key for tweet in gone), store.CHUNK):
        arrivals = sa.select(tweets.c.arrival).where(tweets.c.id.in_(some))
        concerned.update(
            connection.scalars(sa.select(reports.c.incident).where(reports.c.arrival.in_(arrivals)))
        )
    removed = _remove(connection, [tweet.key for tweet in gone])
    work.forget(connection, concerned)
    return removed


def lift(connection: sa.Connection, ids: Collection[str], users: Collection[str]) -> bool:
    """Let in again what was forgotten. Returns whether any of it had been."""
    rows = connection.execute(sa.select(withdrawals).where(withdrawals.c.request != 0))
    lifted = Withdrawals(itertools.starmap(Withdrawal, rows)).forgotten_as(ids, users)
    requests = {entry.request for entry in lifted}
    connection.execute(withdrawals.delete().where(withdrawals.c.request.in_(requests)))
    return bool(lifted)


def obey(connection: sa.Connection, notices: Sequence[Notice]) -> int:
    """Returns how many tweets went."""
    notices = _by_id(connection, notices)
    asked = Withdrawals()
    for notice in notices:
        asked.obey(notice)
    restored = {of_notice(each).digest for each in notices if each.ask is Ask.RESTORE_AUTHOR}
    for some in itertools.batched(restored, store.CHUNK):
        connection.execute(withdrawals.delete().where(withdrawals.c.digest.in_(some)))
    _remember(connection, asked)

    posts = {each.subject for each in notices if each.ask not in _OF_AUTHORS}
    authors = {each.subject for each in notices if each.ask in _OF_AUTHORS}
    concerned = [
        *store.held(connection, tweets.c.id, posts),
        *store.held(connection, tweets.c.user_id, authors),
    ]
    outcomes = {tweet.key: (tweet, asked.admitted(tweet)) for tweet in concerned}
    if unplaced := [left for tweet, left in outcomes.values() if left and left != tweet]:
        store.put_tweets(connection, Batch.of(unplaced))
        owe_erasure(connection)
    return _remove(connection, [key for key, (_, left) in outcomes.items() if not left])


def withdrawals_among(connection: sa.Connection, digests: Iterable[int]) -> Withdrawals:
    """The digests are not even worked out if the event has no withdrawal."""
    if not connection.scalar(sa.select(sa.exists().select_from(withdrawals))):
        return Withdrawals()
    return Withdrawals(
        Withdrawal(*row)
        for some in itertools.batched(set(digests), store.CHUNK)
        for row in connection.execute(sa.select(withdrawals).where(withdrawals.c.digest.in_(some)))
    )


def ids_by_alias(connection: sa.Connection, names: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for some in itertools.batched(names, store.CHUNK):
        for alias, key in connection.execute(sa.select(aliases).where(aliases.c.alias.in_(some))):
            found.setdefault(alias, []).append(key)
    return found


def _by_id(connection: sa.Connection, notices: Sequence[Notice]) -> list[Notice]:
    """An alias that posts from several servers share does not say which to delete."""
    ids = ids_by_alias(connection, {notice.subject for notice in notices})
    return [
        Notice(notice.ask, subjects[0], notice.up_to)
        for notice in notices
        if len(subjects := ids.get(notice.subject, [notice.subject])) == 1
    ]


def _remember(connection: sa.Connection, entries: Iterable[Withdrawal]) -> None:
    insert_new(connection, withdrawals, [entry._asdict() for entry in entries])


def _remove(connection: sa.Connection, ids: Collection[str]) -> int:
    for some in itertools.batched(ids, store.CHUNK):
        arrivals = sa.select(tweets.c.arrival).where(tweets.c.id.in_(some))
        leaving = arrivals.add_columns(sa.literal(next_revision(connection)))
        connection.execute(departures.insert().from_select(["arrival", "revision"], leaving))
        in_any_fit = scores.c.fit.in_(sa.select(fits.c.fit))  # this lets the key be used
        connection.execute(scores.delete().where(in_any_fit, scores.c.arrival.in_(arrivals)))
        connection.execute(reports.delete().where(reports.c.arrival.in_(arrivals)))
        attachments.detach(connection, arrivals)
        for table in (aliases, tweets):
            connection.execute(table.delete().where(table.c.id.in_(some)))
        owe_erasure(connection)
    return len(ids)
