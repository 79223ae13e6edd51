"""Storing rows as they were read: tweets, their pictures and delete notices."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from pydantic import BaseModel, Field

from app.events.gallery import Gallery
from app.events.storage import attachments, removal, store
from app.events.storage.database import Database
from app.relevance.batch import Batch
from app.tweets.record import mend_text
from app.tweets.rows import Row
from app.tweets.tally import PROBLEMS_KEPT

_ROWS_A_COMMIT = 25_000  # each commit rewrites much of the indexes, however few its rows


class Ingested(BaseModel):
    added: int = 0
    updated: int = 0
    deleted: int = Field(0, description="By a stream's notices.")
    rejected: int = 0
    errors: list[str] = Field([], description=f"Why; the first {PROBLEMS_KEPT}.")


def in_chunks(rows: Iterable[Row]) -> Iterator[Sequence[Row]]:
    return itertools.batched(rows, _ROWS_A_COMMIT)


def ingest(database: Database, gallery: Gallery, rows: Sequence[Row], result: Ingested) -> None:
    """In one transaction. What became of the rows is added to `result`."""
    problems = [mend_text(row.problem) for row in rows if row.error]
    result.rejected += len(problems)
    result.errors += problems[: PROBLEMS_KEPT - len(result.errors)]
    batch, references = Batch.of([row.tweet for row in rows if row.tweet]), gallery.references(rows)
    pictured = {key: some for key, some in zip(batch.id, references, strict=True) if some}
    with database.writing() as connection:
        notices = {row.deletes for row in rows if row.deletes}
        result.deleted += removal.obey_notices(connection, notices)
        deleted = removal.deleted_among(connection, batch.id.tolist())
        if batch := batch[np.array([key not in deleted for key in batch.id], bool)]:
            added = store.put_tweets(connection, batch)
            attachments.attach(connection, pictured)
            result.added += added
            result.updated += len(batch) - added
