"""A row of a file, on its way to becoming a tweet."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from app.tweets.record import Tweet

_UNDECODED = re.compile("[\udc80-\udcff]")
WRONG_ENCODING = (
    "holds bytes that are not UTF-8; save the file as UTF-8, or name its encoding with "
    "--encoding (over HTTP, charset in Content-Type), such as windows-1252"
)


@dataclass(slots=True)
class Row:
    """Readers fill in `columns` and `fields`; parsing then sets `tweet`. Either may set `error`."""

    where: str
    columns: dict[str, Any] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)
    tweet: Tweet | None = None
    error: str | None = None
    folder: Path | None = None  # where its pictures' files are; None if it may name no file

    @property
    def problem(self) -> str:
        return f"{self.where}: {self.error}"


def is_undecoded(text: str) -> bool:
    """Whether decoding left bytes in the text that it could not read."""
    return not text.isascii() and _UNDECODED.search(text) is not None
