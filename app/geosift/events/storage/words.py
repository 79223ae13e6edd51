"""The index behind `q`: FTS5 in SQLite, and a GIN index in PostgreSQL."""

from collections.abc import Sequence

import numpy as np
import sqlalchemy as sa

from geosift.events.search.tokens import Tokens
from geosift.events.storage.statements import is_sqlite, upsert
from geosift_indexing.columns import Ints

_words = sa.Table(
    "words", sa.MetaData(), sa.Column("arrival", sa.BigInteger), sa.Column("tokens", sa.Text)
)


def index_words(connection: sa.Connection, arrivals: Sequence[int], tokens: Sequence[str]) -> None:
    """A deleted tweet's entry goes with it, by a trigger or a foreign key."""
    if is_sqlite(connection):
        rows = sorted(zip(arrivals, tokens, strict=True))  # FTS5 is slow out of order
        connection.exec_driver_sql("REPLACE INTO words(rowid, tokens) VALUES (?, ?)", rows)
    else:
        upsert(connection, _words, ["arrival"], {"arrival": arrivals, "tokens": tokens})


def arrivals_with(connection: sa.Connection, run: Tokens) -> Ints:
    """The tweets that have these tokens one after another."""
    if is_sqlite(connection):
        search = "SELECT group_concat(rowid) FROM words WHERE words MATCH '\"' || :run || '\"'"
    else:
        search = (
            "SELECT string_agg(arrival::text, ',') FROM words "
            "WHERE string_to_array(tokens, ' ') @> string_to_array(:run, ' ') "
            "AND strpos(tokens, ' ' || :run || ' ') > 0"
        )
    found = connection.scalar(sa.text(search), {"run": " ".join(run)})
    return np.fromstring(found or "", int, sep=",")
