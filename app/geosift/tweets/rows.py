"""A row of a file, on its way to becoming a tweet."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from geosift.errors import InvalidInputError, TooLargeError
from geosift.settings import Settings
from geosift.tweets.notices import Notice
from geosift.tweets.record import Tweet
from geosift.tweets.understanding import Understanding

_UNDECODED = re.compile("[\udc80-\udcff]")
WRONG_ENCODING = (
    "holds bytes that are not UTF-8; save the file as UTF-8, or name its encoding with "
    "--encoding (over HTTP, charset in Content-Type), such as windows-1252"
)


@dataclass(slots=True)
class Row:
    """A container gives `columns`, a layout `fields`, and parsing `tweet`. Any may set `error`."""

    where: str
    columns: dict[str, Any] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)
    tweet: Tweet | None = None
    error: str | None = None
    unknown: Collection[str] = ()  # the names of a table's columns that no field takes
    understanding: Understanding | None = None
    is_trimmed: bool = False  # some of those were too long to keep
    notice: Notice | None = None  # in place of a tweet
    is_undated: bool = False  # its date was left out, since a pipe cannot wait to see its order
    page_keys: Collection[str] = ()  # those of the JSON object that listed it
    folder: Path | None = None  # where its pictures' files are; None if it may name no file

    @property
    def alias(self) -> str | None:
        """What a delete notice will call the tweet, if not its id."""
        return self.fields.get("alias")

    @property
    def problem(self) -> str:
        return f"{self.where}: {self.error}"


class CutShortError(InvalidInputError):
    """Nothing past this point can be read. What came before it is good."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(f"{where}: {cause}")
        self.row = Row(where, error=f"{cause}; nothing after it was read")


def check_size(characters: int, limits: Settings) -> None:
    if characters > limits.max_row_mb * 2**20:
        raise TooLargeError(
            f"one line or JSON object is over {limits.max_row_mb} MB; put each tweet on a line of "
            "its own, or raise GEOSIFT_MAX_ROW_MB"
        )


def is_undecoded(text: str) -> bool:
    """Whether decoding left bytes in the text that it could not read."""
    return not text.isascii() and _UNDECODED.search(text) is not None
