"""Followed sources, change feeds and alerts."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("scores", sa.Column("revision", sa.Double))
    op.create_table(
        "sources",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("cursor", sa.JSON, nullable=False),
        sa.Column("health", sa.JSON, nullable=False),
    )
    op.create_table("trusted_servers", sa.Column("url", sa.Text, primary_key=True))
    op.create_table(
        "feeds",
        sa.Column("feed", sa.BigInteger, primary_key=True),
        sa.Column("subscription", sa.Text, nullable=False, unique=True),
        sa.Column("last", sa.BigInteger, nullable=False),
        sa.Column("expired", sa.BigInteger, nullable=False),
        sa.Column("used_at", sa.Double, nullable=False),
    )
    op.create_table(
        "changes",
        sa.Column("feed", sa.BigInteger, primary_key=True),
        sa.Column("subject", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("digest", sa.BigInteger),
        sa.Column("removed_at", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_changes_in_order", "changes", ["feed", "number"])
    op.create_table(
        "alerts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("rule", sa.JSON, nullable=False),
        sa.Column("is_trusted", sa.Boolean, nullable=False),
        sa.Column("cursor", sa.Text),
        sa.Column("last_sent_at", sa.Double),
        sa.Column("last_error", sa.Text),
    )
    op.create_table(
        "alerted",
        sa.Column("alert", sa.Text, primary_key=True),
        sa.Column("subject", sa.BigInteger, primary_key=True),
        sa.Column("level", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
