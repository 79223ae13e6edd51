"""How a file's first rows would be read."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from geosift.errors import InvalidInputError
from geosift.tweets.columns import TWEETS
from geosift.tweets.containers.delimited import first_rows
from geosift.tweets.content import Kind
from geosift.tweets.conventions import Conventions
from geosift.tweets.input_files import InputFile
from geosift.tweets.reading import read_tweets
from geosift.tweets.record import Tweet
from geosift.tweets.tally import Tally
from geosift.tweets.understanding import Understanding
from geosift.tweets.values import mend_text
from geosift.tweets.writing import as_text

_SHOWN = 8


class Preview(BaseModel):
    layout: str | None = Field(description="The tool or network that was recognised.")
    columns: dict[str, str] = Field(description="For each field, the column that it is read from.")
    unused: dict[str, str] = Field(description="Columns that look like a time, position or author.")
    lacks_zone: bool = Field(description="Its times name no zone, and none was given.")
    samples: dict[str, str] = Field(description="Every column, with its first value.")
    tweets: list[Tweet]
    problems: list[str] = Field(description="With those rows.")
    error: str | None = Field(description="Why the file cannot be read as it is.")


def preview(files: Sequence[InputFile], conventions: Conventions) -> Preview:
    tally, rows, error = Tally(), [], None
    try:
        once = [replace(file, is_skimmed=True) for file in files]
        rows = list(
            itertools.islice(
                (row for row in read_tweets(once, conventions, tally) if not row.notice), _SHOWN
            )
        )
    except InvalidInputError as invalid:
        error = mend_text(str(invalid))
    samples: dict[str, str] = {}
    for columns in [row.columns for row in rows if row.columns] or _raw_rows(files[0]):
        for name, value in columns.items():
            key = mend_text(str(name))
            samples[key] = samples.get(key) or mend_text(as_text(value) or "")[:120]
    understood = next(iter(tally.understandings.values()), Understanding())
    return Preview(
        layout=understood.layout,
        columns=understood.columns,
        unused=understood.unused,
        lacks_zone=tally.lacks_zone,
        samples=samples,
        tweets=[row.tweet for row in rows if row.tweet],
        problems=tally.problems,
        error=error,
    )


def _raw_rows(file: InputFile) -> list[dict[str, Any]]:
    """Of a file that could not be read, so that its columns can still be chosen."""
    try:
        with file.open() as content:
            if content.kind() is Kind.DELIMITED:
                names, *rows = first_rows(list(content.head(_SHOWN)))
                return [dict(zip(names, cells, strict=False)) for cells in rows or [names]]
            return [row.columns for row in itertools.islice(content.columns(TWEETS), _SHOWN)]
    except InvalidInputError:
        return []
