"""The one reader behind every command and route that takes tweets."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from app.errors import InvalidInputError
from app.tweets.columns import TWEETS
from app.tweets.containers.json_text import read_json_lines
from app.tweets.content import Content, Kind
from app.tweets.conventions import Conventions
from app.tweets.parsing import parse_rows
from app.tweets.rows import Row
from app.tweets.sources import Source
from app.tweets.tally import Tally

_DELETE = '"delete"'


def read_tweets(
    sources: Sequence[Source], conventions: Conventions, tally: Tally, image_dir: Path | None = None
) -> Iterator[Row]:
    """The rows in order, each with a tweet, an error or a deletion."""
    layout = TWEETS.choosing(conventions.chosen)
    for source in sources:
        if not source.is_pipe:  # a notice comes after its tweet, so look ahead
            with contextlib.suppress(InvalidInputError):
                tally.deleted.update(_deletions(source))

    def read(source: Source, content: Content) -> Iterator[Row]:
        folder = image_dir or (source.path.parent if source.path else Path())
        for row in parse_rows(content.rows(layout), conventions, source.limits):
            row.folder = folder
            yield row

    return without_deleted(tally.counting(sources, read), tally)


def without_deleted(rows: Iterable[Row], tally: Tally) -> Iterator[Row]:
    for row in rows:
        if row.tweet:
            if row.tweet.id in tally.deleted:
                tally.removed += 1
                continue
            tally.damaged_ids += row.tweet.has_damaged_id
        elif row.deletes:
            tally.deleted.add(row.deletes)
        yield row


def _deletions(source: Source) -> Iterator[str]:
    with source.open() as content:
        kind = content.kind()
    if kind in (Kind.JSON, Kind.JSON_LINES) and _may_delete(source):
        with source.open() as content:
            notices = read_json_lines(
                (line for line in content.lines() if _DELETE in line), source.limits
            )
            rows = notices if kind is Kind.JSON_LINES else content.rows(TWEETS)
            yield from (row.deletes for row in rows if row.deletes)


def _may_delete(source: Source) -> bool:
    """A look at the bytes is far quicker than decoding them. Those of UTF-16 have zeros."""
    with source.unpacked() as stream:
        edge = b""
        while block := stream.read1(2**20):
            if _DELETE.encode() in edge + block or b"\0" in block:
                return True
            edge = block[-len(_DELETE) :]
    return False
