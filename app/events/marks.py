"""Reading analysts' marks from a table."""

from collections.abc import Iterator

from pydantic import BaseModel

from app.tweets.columns import TWEETS, Layout
from app.tweets.record import Identifier
from app.tweets.tables import YesOrNo, read_table

_LAYOUT = Layout(
    {"id": TWEETS.aliases["id"], "related": ("related", "relevant", "label")}, "related"
)


class _Mark(BaseModel):
    id: Identifier
    related: YesOrNo | None = None


def read_marks(lines: Iterator[str]) -> dict[str, bool | None]:
    """A row left blank is not yet marked, and is skipped."""
    rows = read_table(lines, _LAYOUT, _Mark, day_first=None)
    return {row.id: row.related for row in rows if row.related is not None}
