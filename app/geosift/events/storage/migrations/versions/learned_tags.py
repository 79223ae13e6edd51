"""Each tag's chance, urgency, and analysts' corrections."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

_TAGS = "help casualty fire flood destruction road power wind shelter donation cleared"


def upgrade() -> None:
    op.add_column("tweets", sa.Column("corrections", sa.Text))
    op.add_column("scores", sa.Column("study", sa.Text))
    for name in ("urgency", *(f"{tag}_chance" for tag in _TAGS.split())):
        op.add_column("scores", sa.Column(name, sa.Double))
    unread = sa.text("urgency IS NULL")
    op.create_index(
        "ix_scores_unread", "scores", ["fit"], sqlite_where=unread, postgresql_where=unread
    )
