"""Reading analysts' marks from a table."""

from collections.abc import Sequence

from pydantic import BaseModel

from geosift.tweets.columns import TWEETS, Layout
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.tables import YesOrNo, read_table
from geosift.tweets.tally import Tally
from geosift.tweets.values import Identifier

_LAYOUT = Layout(
    {"id": TWEETS.aliases["id"], "related": ("related", "relevant", "label")}, ("related",)
)


class _Mark(BaseModel):
    id: Identifier
    related: YesOrNo | None = None


def read_marks(
    files: Sequence[InputFile], conventions: Conventions, tally: Tally
) -> dict[str, bool | None]:
    """A row left blank is not yet marked, and is skipped."""
    rows = read_table(files, _LAYOUT, _Mark, conventions, tally)
    return {row.id: row.related for row in rows if row.related is not None}
