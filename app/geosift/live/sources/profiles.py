"""Bluesky's authors. Jetstream names them only by id, and the user score needs their counts."""

import contextlib
import itertools
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import orjson
import sqlalchemy as sa
from cachetools import TTLCache
from pydantic import ValidationError

from geosift.events.storage import store
from geosift.events.storage.schema import tweets
from geosift.live.sources.fetching import service
from geosift.live.sources.follower import Follower
from geosift.relevance.batch import Batch
from geosift.tweets.networks.bluesky import account_of
from geosift.tweets.networks.nested import dig, known, objects
from geosift.tweets.record import Tweet
from geosift_indexing.columns import HOUR

_PATH, _MOST_ACTORS = "/xrpc/app.bsky.actor.getProfiles", 25
_POSTS_AT_ONCE, _SECONDS_APART = 500, 0.11  # Bluesky allows ten requests a second


def follow(follower: Follower) -> None:
    """The cursor is the arrival of the last post that was seen to."""
    accounts: TTLCache[str, dict[str, Any]] = TTLCache(100_000, HOUR)
    lacking = sa.select(*tweets.c["arrival", "id", "user_id"]).order_by(tweets.c.arrival)
    lacking = lacking.where(tweets.c.user_id.startswith("did:"), tweets.c.followers_count.is_(None))
    with service(follower.settings.bluesky_api_url, follower) as bluesky:
        while follower.rest(1):
            with follower.event.database.reading() as connection:
                later = tweets.c.arrival > follower.cursor.get("arrival", 0)
                posts = connection.execute(lacking.where(later).limit(_POSTS_AT_ONCE)).all()
                newest = connection.scalar(sa.select(sa.func.max(tweets.c.arrival))) or 0
            unknown = {post.user_id for post in posts} - accounts.keys()
            for some in itertools.batched(sorted(unknown), _MOST_ACTORS):
                for profile in objects(
                    dig(orjson.loads(bluesky.get(_PATH, actors=some)), "profiles")
                ):
                    accounts[str(profile.get("did"))] = _account(profile)
                if not follower.rest(_SECONDS_APART):
                    return
            _complete([post.id for post in posts if accounts.get(post.user_id)], accounts, follower)
            cursor = {"arrival": posts[-1].arrival if len(posts) == _POSTS_AT_ONCE else newest}
            follower.deliver([], cursor, datetime.now(UTC) if unknown else None)


def _account(profile: dict[str, Any]) -> dict[str, Any]:
    fields = known(account_of(profile))
    if fields.get("user") == "handle.invalid":  # shared by all whose domain has lapsed
        del fields["user"]
    with contextlib.suppress(ValidationError):
        return Tweet(text="", **fields).model_dump(include=set(fields))
    return {}


def _complete(ids: list[str], accounts: Mapping[str, dict[str, Any]], follower: Follower) -> None:
    """In one transaction, so that a post that is edited or deleted meanwhile stays so."""
    if not ids:
        return
    with follower.event.database.writing() as connection:
        held = store.held(connection, tweets.c.id, ids)
        completed = [each.model_copy(update=accounts.get(str(each.user_id))) for each in held]
        if completed:
            store.put_tweets(connection, Batch.of(completed))
    follower.event.settle(is_live=True)
