"""Storing rows as they were read: tweets, their pictures and marks, and notices."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime

import sqlalchemy as sa
from pydantic import BaseModel, Field

from geosift.events.gallery import Gallery
from geosift.events.marks import corrections_in, marks_in
from geosift.events.references import Reference
from geosift.events.storage import attachments, removal, store
from geosift.events.storage.database import Database
from geosift.events.storage.schema import aliases, tweets
from geosift.events.storage.statements import insert_new
from geosift.relevance.batch import Batch
from geosift.tweets import identity
from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from geosift.tweets.tally import PROBLEMS_KEPT
from geosift.tweets.values import mend_text
from geosift.tweets.withdrawals import digests_of

type Along = Callable[[sa.Connection], None] | None

_ROWS_A_COMMIT = 25_000  # each commit rewrites much of the indexes, however few its rows


class Ingested(BaseModel):
    added: int = 0
    updated: int = 0
    deleted: int = Field(0, description="By a stream's notices.")
    withheld: int = Field(0, description="Not stored, since they were deleted or forgotten before.")
    rejected: int = 0
    errors: list[str] = Field([], description=f"Why; the first {PROBLEMS_KEPT}.")
    columns: dict[str, str] = Field({}, description="For each field, the column that it came from.")
    unused: dict[str, str] = Field(
        {}, description="Columns that look like a time, position or author."
    )


def in_chunks(rows: Iterable[Row]) -> Iterator[Sequence[Row]]:
    return itertools.batched(rows, _ROWS_A_COMMIT)


def ingest(
    database: Database,
    gallery: Gallery,
    rows: Sequence[Row],
    result: Ingested,
    *,
    is_live: bool,
    along: Along = None,
) -> None:
    """In one transaction with what `along` writes. What became of the rows goes to `result`."""
    problems = [mend_text(row.problem) for row in rows if row.error]
    result.rejected += len(problems)
    result.errors += problems[: PROBLEMS_KEPT - len(result.errors)]
    for each in dict.fromkeys(row.understanding for row in rows if row.understanding):
        result.columns, result.unused = each.columns | result.columns, result.unused | each.unused
    given, references = [(row, row.tweet) for row in rows if row.tweet], gallery.references(rows)
    # The rest of a pipe's or a long file's rows are in other chunks.
    is_numbered = is_live or result.added + result.updated > 0
    is_numbered |= identity.are_numbered([tweet for _, tweet in given])
    with database.writing() as connection:
        result.deleted += removal.obey(connection, [row.notice for row in rows if row.notice])
        digests = (each for row, tweet in given for each in digests_of(tweet, row.alias))
        withdrawals = removal.withdrawals_among(connection, digests)
        merger, taken = _Merger(connection, given, is_numbered), 0
        for (row, tweet), pictures in zip(given, references, strict=True):
            if admitted := withdrawals.admitted(tweet, row.alias):
                merger.take(row, admitted, pictures)
                taken += 1
        added = merger.write()
        if along:
            along(connection)
    result.added += added
    result.updated += taken - added
    result.withheld += len(given) - taken


class _Merger:
    """Lays arriving tweets over those that the event holds, and then writes the outcome."""

    def __init__(
        self, connection: sa.Connection, given: list[tuple[Row, Tweet]], is_numbered: bool
    ) -> None:
        self._connection, self._is_numbered = connection, is_numbered
        self._now = datetime.now(UTC)
        self._by_alias = removal.ids_by_alias(
            connection, {row.alias for row, _ in given if row.alias}
        )
        self._held = self._load({tweet.key for _, tweet in given}.union(*self._by_alias.values()))
        doubtful = (t for _, t in given if t.key in self._held or identity.is_row_number(t.key))
        self._held |= self._load({key for tweet in doubtful for key in identity.spare_keys(tweet)})
        self._changed: dict[str, Tweet] = {}
        self._pictures: dict[str, list[Reference]] = {}
        self._marks: dict[str, dict[str, bool | None]] = {}
        self._corrections: dict[str, dict[str, bool | None]] = {}
        self._aliases: list[dict[str, str]] = []

    def take(self, row: Row, tweet: Tweet, pictures: list[Reference]) -> None:
        is_early = bool(tweet.created_at and tweet.created_at > self._now)
        if is_early:  # the author's app chose that time, so go by when it was first seen
            tweet = tweet.model_copy(update={"id": tweet.key, "created_at": None})
        key = self._key_of(tweet, row.alias)
        old = self._held.get(key)
        news = identity.news_in(tweet, old) if old else {}
        if "images" in news or (pictures and not old):
            self._pictures[key] = pictures
        tweet = old or tweet
        if is_early and not tweet.created_at:
            news["created_at"] = self._now
        if news or key != tweet.id:
            tweet = tweet.model_copy(update=news | {"id": key})
        self._held[key] = self._changed[key] = tweet
        if (mark := row.fields.get("mark")) is not None:
            self._marks[key] = marks_in(row.fields.get("marks")) or {"": mark}
        if corrections := row.fields.get("corrections"):
            self._corrections[key] = corrections_in(corrections)
        if row.alias:
            self._aliases.append({"alias": row.alias, "id": key})

    def write(self) -> int:
        """Returns how many tweets are new."""
        if not self._changed:
            return 0
        added = store.put_tweets(self._connection, Batch.of(list(self._changed.values())))
        attachments.attach(self._connection, self._pictures)
        insert_new(self._connection, aliases, self._aliases)
        if self._marks:
            store.put_marks(self._connection, self._marks)
        if self._corrections:
            store.put_corrections(self._connection, self._corrections)
        return added

    def _key_of(self, tweet: Tweet, alias: str | None) -> str:
        for key in self._by_alias.get(alias or "", ()):
            if key.isdecimal() and self._held[key].created_at == tweet.created_at:
                return key  # format 1 stored it under its server's own number
        return identity.key_among(self._held.get, tweet, is_numbered=self._is_numbered)

    def _load(self, keys: set[str]) -> dict[str, Tweet]:
        return {tweet.key: tweet for tweet in store.held(self._connection, tweets.c.id, keys)}
