"""Reading analysts' marks from a table."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from app.tweets.columns import TWEETS, Layout
from app.tweets.record import Identifier
from app.tweets.tables import read_table

_LAYOUT = Layout(
    {"id": TWEETS.aliases["id"], "related": ("related", "relevant", "label")}, "related"
)
_WORDS = {
    "related": True,
    "on-topic": True,
    "unrelated": False,
    "not related": False,
    "off-topic": False,
}


def _yes_or_no(value: Any) -> Any:
    word = str(value).strip().lower()
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return _WORDS.get(word, word)


class _Mark(BaseModel):
    id: Identifier
    related: Annotated[bool, BeforeValidator(_yes_or_no)] | None = None


def read_marks(lines: Iterator[str]) -> dict[str, bool | None]:
    """A row left blank is not yet marked, and is skipped."""
    rows = read_table(lines, _LAYOUT, _Mark, day_first=None)
    return {row.id: row.related for row in rows if row.related is not None}
