"""An event's tables. A change here, or to the fields of `Tweet`, needs a migration."""

from pathlib import Path

import sqlalchemy as sa

from geosift.events.fit import Scores
from geosift.relevance.batch import Batch
from geosift.relevance.image.chances import Chances
from geosift.tweets.withdrawals import Withdrawal
from geosift_indexing.columns import Columns

# Migrations are numbered from 1.
REVISION = str(len(list(Path(__file__).with_name("migrations").glob("versions/*.py"))))
metadata = sa.MetaData()
_UNREAD = sa.text("urgency IS NULL")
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
    sa.Column("unerased", sa.BigInteger, nullable=False),
    sa.Column("last_incident", sa.BigInteger, nullable=False),
)

tweets = sa.Table(
    "tweets",
    metadata,
    sa.Column("arrival", _ARRIVAL, primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False, index=True),
    sa.Column("fingerprint", sa.BigInteger, nullable=False),  # `Wording` explains these two
    sa.Column("opening", sa.BigInteger),
    *_columns(Batch),
    sa.Index("ix_tweets_openings", "opening", "is_retweet"),
    sa.Index("ix_tweets_user_id", "user_id"),
    sa.Index("ix_tweets_id", "id", unique=True),
    sa.Index("ix_tweets_originals", "fingerprint", "is_retweet", "created_at"),
    sqlite_autoincrement=True,
)

scores = sa.Table(
    "scores",
    metadata,
    sa.Column("fit", sa.BigInteger, primary_key=True),
    sa.Column("arrival", _ARRIVAL, primary_key=True),
    sa.Column("fingerprint", sa.Double),  # these three are the tweet's, copied for filters
    sa.Column("is_retweet", sa.Double),
    sa.Column("revision", sa.Double),
    *_columns(Scores),
    sa.Index("ix_scores_unread", "fit", sqlite_where=_UNREAD, postgresql_where=_UNREAD),
    sqlite_with_rowid=False,
)

fits = sa.Table(
    "fits",
    metadata,
    sa.Column("fit", sa.BigInteger, primary_key=True),
    sa.Column("models", sa.Text, nullable=False),
)

# The tweets that were removed, for readers that hold them in memory.
departures = sa.Table(
    "departures",
    metadata,
    sa.Column("arrival", _ARRIVAL, primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False, index=True),
)

withdrawals = sa.Table(
    "withdrawals",
    metadata,
    *(sa.Column(name, sa.BigInteger, primary_key=True) for name in Withdrawal._fields),
    sqlite_with_rowid=False,
)

# What delete notices call a tweet, where that is not its id.
aliases = sa.Table(
    "aliases",
    metadata,
    sa.Column("alias", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True, index=True),
    sqlite_with_rowid=False,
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

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("cursor", sa.JSON, nullable=False),
    sa.Column("health", sa.JSON, nullable=False),
)

# Servers that a command or a Python program named, which may therefore be private.
trusted_servers = sa.Table("trusted_servers", metadata, sa.Column("url", sa.Text, primary_key=True))

# `feeds.py` explains these two.
feeds = sa.Table(
    "feeds",
    metadata,
    sa.Column("feed", sa.BigInteger, primary_key=True),
    sa.Column("subscription", sa.Text, nullable=False, unique=True),
    sa.Column("last", sa.BigInteger, nullable=False),  # the number of its newest change
    sa.Column("expired", sa.BigInteger, nullable=False),  # that of the last one dropped
    sa.Column("used_at", sa.Double, nullable=False),
)

changes = sa.Table(
    "changes",
    metadata,
    sa.Column("feed", sa.BigInteger, primary_key=True),
    sa.Column("subject", sa.BigInteger, primary_key=True),  # an arrival, or an incident's number
    sa.Column("number", sa.BigInteger, nullable=False),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("digest", sa.BigInteger),  # null once it has stopped passing
    sa.Column("removed_at", sa.Double),
    sa.Index("ix_changes_in_order", "feed", "number"),
    sqlite_with_rowid=False,
)

alerts = sa.Table(
    "alerts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("rule", sa.JSON, nullable=False),
    sa.Column("is_trusted", sa.Boolean, nullable=False),  # its target may be private
    sa.Column("cursor", sa.Text),
    sa.Column("last_sent_at", sa.Double),
    sa.Column("last_error", sa.Text),
)

alerted = sa.Table(
    "alerted",
    metadata,
    sa.Column("alert", sa.Text, primary_key=True),
    sa.Column("subject", sa.BigInteger, primary_key=True),
    sa.Column("level", sa.Double, nullable=False),  # how pressing it was then
    sqlite_with_rowid=False,
)

# The tweets that belong to an incident. `incidents/grouping.py` explains the columns.
reports = sa.Table(
    "reports",
    metadata,
    sa.Column("arrival", _ARRIVAL, primary_key=True),
    sa.Column("incident", sa.BigInteger, nullable=False, index=True),
    sa.Column("anchor", sa.BigInteger, index=True),
    sa.Column("place", sa.Text),
    sa.Column("fingerprint", sa.BigInteger, nullable=False, index=True),
    sa.Column("needs", sa.Integer, nullable=False),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("is_active", sa.Integer, nullable=False),
    sa.Column("is_fixed", sa.Integer, nullable=False),  # a person put it there
)

IS_REPORT = (reports.c.arrival == scores.c.arrival) & (reports.c.is_active == 1)

# Only those that a person has worked on have a row. `incidents/work.py` explains the columns.
incidents = sa.Table(
    "incidents",
    metadata,
    sa.Column("incident", sa.BigInteger, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("assignee", sa.Text),
    sa.Column("lat", sa.Double),
    sa.Column("lon", sa.Double),
    sa.Column("status_at", sa.Double),
    sa.Column("known_up_to", sa.BigInteger, nullable=False),
    sa.Column("times_reopened", sa.Integer, nullable=False),
    sa.Column("merged_into", sa.BigInteger),
)

history = sa.Table(
    "history",
    metadata,
    sa.Column("incident", sa.BigInteger, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("author", sa.Text),
    sa.Column("change", sa.JSON, nullable=False),
)
