"""Incidents, their history, and the marks of each rater."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"

_ARRIVAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("tweets", sa.Column("marks", sa.Text))
    for label, said in ((0, "false"), (1, "true")):  # by a rater with no name
        marks = sa.text("UPDATE tweets SET marks = :marks WHERE label = :label")
        op.get_bind().execute(marks, {"marks": f'{{"":{said}}}', "label": label})
    op.add_column(
        "state", sa.Column("last_incident", sa.BigInteger, nullable=False, server_default="0")
    )
    op.create_table(
        "reports",
        sa.Column("arrival", _ARRIVAL, primary_key=True),
        sa.Column("incident", sa.BigInteger, nullable=False, index=True),
        sa.Column("anchor", sa.BigInteger, index=True),
        sa.Column("place", sa.Text),
        sa.Column("fingerprint", sa.BigInteger, nullable=False, index=True),
        sa.Column("needs", sa.Integer, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("is_active", sa.Integer, nullable=False),
        sa.Column("is_fixed", sa.Integer, nullable=False),
    )
    op.create_table(
        "incidents",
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
    op.create_table(
        "history",
        sa.Column("incident", sa.BigInteger, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("change", sa.JSON, nullable=False),
    )
