"""Keeping the tweets that are one report under one fingerprint, inside the caller's transaction."""

import functools
import itertools
from collections import defaultdict
from typing import Any

import numpy as np
import sqlalchemy as sa

from geosift.events.storage.schema import tweets
from geosift.events.storage.statements import update_by
from geosift.relevance.batch import Batch
from geosift.relevance.text.copies import Wording
from geosift.tweets.values import plain_handle

_AT_ONCE = 5_000


def columns_of(batch: Batch) -> dict[str, list[int]]:
    # A retweet names its source by handle. Tweets with no author are each by someone else.
    names = zip(batch.user, batch.user_id, batch.id, strict=True)
    handles = [plain_handle(user or user_id or key) for user, user_id, key in names]
    wordings = list(map(Wording.of, batch.text, handles, strict=True))
    has_point = ~np.isnan(batch.lat)
    points = np.where(has_point, [batch.lat, batch.lon], [batch.south, batch.west]).round(4)
    positions = ["" if lat != lat else f"{lat} {lon}" for lat, lon in points.T.tolist()]
    return {
        "fingerprint": list(map(Wording.fingerprint, wordings, positions, strict=True)),
        "opening": [wording.opening for wording in wordings],
    }


def join_retweets(connection: sa.Connection, revision: int) -> None:
    """Give retweets the fingerprint of their source, if either was written with this revision.

    Their own would differ, since they lack its position and may lack its end.
    """
    written = sa.select(tweets.c.opening).where(tweets.c.revision == revision).correlate(None)
    twin, columns = (
        tweets.alias(),
        [tweets.c[name] for name in ("opening", "text", "fingerprint", "arrival")],
    )
    has_source = sa.exists().where(twin.c.opening == tweets.c.opening, twin.c.is_retweet == 0)
    of_new_sources = tweets.c.opening.in_(written.where(tweets.c.is_retweet == 0))
    retweets = {
        row
        for is_due in (tweets.c.revision == revision, of_new_sources)
        for row in connection.execute(
            sa.select(*columns).where(is_due, tweets.c.is_retweet == 1, has_source)
        )
    }
    sources: dict[int, dict[Wording, int]] = defaultdict(dict)
    for some in itertools.batched({row.opening for row in retweets}, _AT_ONCE):
        query = sa.select(*columns).where(tweets.c.opening.in_(some), tweets.c.is_retweet == 0)
        for row in connection.execute(query.order_by(tweets.c.created_at.nulls_first())):
            sources[row.opening].setdefault(Wording.of(row.text, ""), row.fingerprint)

    @functools.cache
    def of_source(opening: int, text: str) -> int | None:
        is_source = Wording.of(text, "").is_retweet_of
        return next((value for each, value in sources[opening].items() if is_source(each)), None)

    changes = [
        {"arrival": row.arrival, "fingerprint": fingerprint, "revision": revision}
        for row in retweets
        if (fingerprint := of_source(row.opening, row.text)) not in (None, row.fingerprint)
    ]
    update_by(connection, tweets, "arrival", changes)


def original_id() -> sa.ColumnElement[Any]:
    """Of the tweet that a row repeats: among copies, the earliest that is not a retweet."""
    twin = tweets.alias()
    first = (
        sa.select(twin.c.id)
        .where(twin.c.fingerprint == tweets.c.fingerprint)
        .order_by(twin.c.is_retweet, twin.c.created_at.nulls_first(), twin.c.arrival)
        .limit(1)
    )
    return sa.func.nullif(first.scalar_subquery(), tweets.c.id)
