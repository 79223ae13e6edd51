"""An event's tables. A change here needs a migration, and REVISION set to it."""

import sqlalchemy as sa

from app.events.fit import Scores
from app.relevance.batch import Batch
from app.relevance.image.chances import Chances
from indexing.columns import Columns

REVISION = "1"
metadata = sa.MetaData()
_ARRIVAL = sa.BigInteger().with_variant(
    sa.Integer, "sqlite"
)  # there, only INTEGER is the row's own number


def _columns(record: type[Columns]) -> list[sa.Column[object]]:
    kinds = record.kinds().items()
    return [sa.Column(name, sa.Text if kind is object else sa.Double) for name, kind in kinds]


state = sa.Table(
    "state",
    metadata,
    sa.Column("definition", sa.JSON, nullable=False),
    sa.Column("track", sa.JSON, nullable=False),
    sa.Column("fit", sa.BigInteger, nullable=False),  # `State` explains this and the rest
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("scored", sa.BigInteger, nullable=False),
    sa.Column("fitted_tweets", sa.BigInteger, nullable=False),
    sa.Column("new_tweets", sa.BigInteger, nullable=False),
    sa.Column("new_marks", sa.BigInteger, nullable=False),
    sa.Column("rescorings", sa.BigInteger, nullable=False),
    sa.Column("overhauls", sa.BigInteger, nullable=False),
)

tweets = sa.Table(
    "tweets",
    metadata,
    sa.Column("arrival", _ARRIVAL, primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False, index=True),
    sa.Column("fingerprint", sa.BigInteger, nullable=False),
    *_columns(Batch),
    sa.Index("ix_tweets_id", "id", unique=True),
    sa.Index("ix_tweets_originals", "fingerprint", "is_retweet", "created_at"),
    sqlite_autoincrement=True,
)

scores = sa.Table(
    "scores",
    metadata,
    sa.Column("fit", sa.BigInteger, primary_key=True),
    sa.Column("arrival", _ARRIVAL, primary_key=True),
    sa.Column("original", _ARRIVAL),  # the arrival of the tweet that this one repeats
    *_columns(Scores),
    sqlite_with_rowid=False,
)

fits = sa.Table(
    "fits",
    metadata,
    sa.Column("fit", sa.BigInteger, primary_key=True),
    sa.Column("models", sa.Text, nullable=False),
)

# From streams' notices. They outlive their tweets, so that an old file cannot bring one back.
deletions = sa.Table(
    "deletions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("arrival", _ARRIVAL),  # if the tweet was here
    sa.Column("revision", sa.BigInteger, nullable=False, index=True),
)

pictures = sa.Table(
    "pictures",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("problem", sa.Text, index=True),
    sa.Column("model", sa.Text),  # the one that gave the chances
    *_columns(Chances),
    sa.Column("digest", sa.Text, index=True),  # of the thumbnail
    sa.Column("thumbnail", sa.LargeBinary),
)

attachments = sa.Table(
    "attachments",
    metadata,
    sa.Column("arrival", _ARRIVAL, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False, index=True),
    sqlite_with_rowid=False,
)

weather = sa.Table(
    "weather",
    metadata,
    *(sa.Column(name, sa.Double, primary_key=True) for name in ("lat", "lon", "time")),
    sa.Column("wind_mph", sa.Double),
    sa.Column("rain_in", sa.Double),
)

filters = sa.Table(
    "filters",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("conditions", sa.JSON, nullable=False),
)
