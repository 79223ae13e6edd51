"""Rows as they were understood."""

from collections.abc import Iterable, Iterator

from geosift.tweets.record import Tweet
from geosift.tweets.rows import Row
from geosift.tweets.values import mend_text
from geosift.tweets.writing import Record, columns_of

COLUMNS = columns_of(Tweet) | {"error": str}


def converted(rows: Iterable[Row]) -> Iterator[Record]:
    blank = dict.fromkeys(COLUMNS)
    for row in rows:
        yield blank | (vars(row.tweet) if row.tweet else {"error": mend_text(row.problem)})
