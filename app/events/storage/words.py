"""The index behind `q`. SQLite's tokenizer serves both engines, so that they find the same."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np
import sqlalchemy as sa
from xxhash import xxh3_64_intdigest

from app.events.storage.schema import tweets
from app.events.storage.statements import is_sqlite, upsert
from indexing.columns import Ints

# In PostgreSQL. Stems are hashed, since an entry of an index may not be long.
_words = sa.Table(
    "words",
    sa.MetaData(),
    sa.Column("arrival", sa.BigInteger),
    sa.Column("stems", sa.ARRAY(sa.BigInteger)),
)


def index_words(connection: sa.Connection, after_arrival: int, revision: int) -> None:
    """Of the tweets just written with this revision; those after that arrival are new."""
    if is_sqlite(connection):
        # Triggers follow changes and deletions. One for new tweets would flush the index at each.
        new = (
            "INSERT INTO words(rowid, text) SELECT arrival, text FROM tweets WHERE arrival > :last"
        )
        connection.execute(sa.text(new), {"last": after_arrival})
    else:
        written = sa.select(tweets.c.arrival, tweets.c.text).where(tweets.c.revision == revision)
        arrivals, texts = zip(*connection.execute(written), strict=True)
        upsert(connection, _words, ["arrival"], {"arrival": arrivals, "stems": _stems(texts)})


def arrivals_with(connection: sa.Connection, text: str) -> Ints:
    """The tweets that hold all these words, in any form. Nothing in them is an operator."""
    words = re.findall(r"[^\W_]+", text)
    if not words:
        found = None
    elif is_sqlite(connection):
        search = sa.text("SELECT group_concat(rowid) FROM words WHERE words MATCH :query")
        found = connection.scalar(search, {"query": " ".join(f'"{word}"' for word in words)})
    else:
        search = sa.text(
            "SELECT string_agg(arrival::text, ',') FROM words "
            "WHERE stems @> CAST(:stems AS bigint[])"
        )
        [stems] = _stems([" ".join(words)])
        found = connection.scalar(search, {"stems": stems}) if stems != "{}" else None
    return np.fromstring(found or "", int, sep=",")


def _stems(texts: Sequence[str]) -> list[str]:
    """Each text's, as PostgreSQL writes an array."""
    stems: list[list[str]] = [[] for _ in texts]
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.executescript(
            "CREATE VIRTUAL TABLE texts USING fts5(text, content='', "
            "tokenize='porter unicode61 remove_diacritics 2');"
            "CREATE VIRTUAL TABLE uses USING fts5vocab(texts, instance)"
        )
        scratch.executemany("INSERT INTO texts(rowid, text) VALUES (?, ?)", enumerate(texts))
        by_stem = "SELECT CAST(term AS BLOB), group_concat(doc) FROM uses GROUP BY term"
        for stem, rows in scratch.execute(by_stem):
            key = str(xxh3_64_intdigest(stem) >> 1)
            for row in set(rows.split(",")):
                stems[int(row)].append(key)
    return [f"{{{','.join(keys)}}}" for keys in stems]
