"""Reading analysts' marks from a table."""

from collections.abc import Sequence

from pydantic import BaseModel

from app.tweets.columns import TWEETS, Layout
from app.tweets.conventions import Conventions
from app.tweets.record import Identifier
from app.tweets.sources import Source
from app.tweets.tables import YesOrNo, read_table
from app.tweets.tally import Tally

_LAYOUT = Layout(
    {"id": TWEETS.aliases["id"], "related": ("related", "relevant", "label")}, ("related",)
)


class _Mark(BaseModel):
    id: Identifier
    related: YesOrNo | None = None


def read_marks(
    sources: Sequence[Source], conventions: Conventions, tally: Tally
) -> dict[str, bool | None]:
    """A row left blank is not yet marked, and is skipped."""
    rows = read_table(sources, _LAYOUT, _Mark, conventions, tally)
    return {row.id: row.related for row in rows if row.related is not None}
