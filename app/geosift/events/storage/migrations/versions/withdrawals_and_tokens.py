"""Withdrawals as digests, aliases, new fields, and an index that `Database.migrate` fills."""

import time

import sqlalchemy as sa
from alembic import op

from geosift.tweets.networks.mastodon import alias_of
from geosift.tweets.notices import Ask, Notice, serial_number
from geosift.tweets.withdrawals import of_notice

revision = "2"
down_revision = "1"

_ARRIVAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("state", sa.Column("unerased", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("tweets", sa.Column("edited_at", sa.Double))
    op.add_column("tweets", sa.Column("extra", sa.Text))
    op.add_column("tweets", sa.Column("opening", sa.BigInteger))
    op.create_index("ix_tweets_openings", "tweets", ["opening", "is_retweet"])
    op.create_index("ix_tweets_user_id", "tweets", ["user_id"])
    op.execute("ALTER TABLE scores DROP COLUMN original")
    op.add_column("scores", sa.Column("mention", sa.Text))
    mention = ("mention_kind", "mention_lat", "mention_lon", "mention_radius_km")
    for name in ("fingerprint", "is_retweet", *mention):
        op.add_column("scores", sa.Column(name, sa.Double))
    for table in ("tweets", "scores"):
        op.execute(
            f"UPDATE {table} SET created_at = {(now := int(time.time()))} WHERE created_at > {now}"
        )
    _replace_deletions()
    _add_aliases()
    _replace_words()


def _replace_deletions() -> None:
    op.create_table(
        "departures",
        sa.Column("arrival", _ARRIVAL, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False, index=True),
    )
    withdrawals = op.create_table(
        "withdrawals",
        *(
            sa.Column(name, sa.BigInteger, primary_key=True)
            for name in ("digest", "request", "up_to")
        ),
        sqlite_with_rowid=False,
    )
    ids = op.get_bind().scalars(sa.text("SELECT id FROM deletions"))
    entries = {
        of_notice(Notice(Ask.DELETE_POST, name)) for key in ids for name in (key, alias_of(key))
    }
    op.bulk_insert(withdrawals, [entry._asdict() for entry in entries])
    were_here = "FROM deletions WHERE arrival IS NOT NULL"
    op.execute(f"INSERT INTO departures SELECT arrival, revision {were_here}")
    op.execute(f"UPDATE state SET unerased = (SELECT coalesce(max(revision), 0) {were_here})")
    op.drop_table("deletions")


def _add_aliases() -> None:
    aliases = op.create_table(
        "aliases",
        sa.Column("alias", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    # Format 1 knew Mastodon's posts by their local ids, whose high bits are their milliseconds.
    dated = sa.text("SELECT id, created_at FROM tweets WHERE created_at IS NOT NULL")
    rows = [
        {"alias": alias_of(key), "id": key}
        for key, seconds in op.get_bind().execute(dated)
        if abs((serial_number(key) >> 16) / 1000 - seconds) < 86_400
    ]
    op.bulk_insert(aliases, rows)


def _replace_words() -> None:
    op.execute("DROP TABLE words")
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP TRIGGER words_dropped")
        op.execute("DROP TRIGGER words_changed")
        op.execute(
            "CREATE VIRTUAL TABLE words USING "
            "fts5(tokens, columnsize=0, tokenize=\"ascii tokenchars '#@|._-'\")"
        )
        op.execute(
            "CREATE TRIGGER words_dropped AFTER DELETE ON tweets "
            "BEGIN DELETE FROM words WHERE rowid = old.arrival; END"
        )
    else:
        op.execute(
            "CREATE TABLE words "
            "(arrival bigint PRIMARY KEY REFERENCES tweets ON DELETE CASCADE, tokens text NOT NULL)"
        )
        op.execute("CREATE INDEX ix_words_tokens ON words USING gin (string_to_array(tokens, ' '))")
