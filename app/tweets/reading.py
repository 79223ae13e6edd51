"""The one reader behind every command and route that takes tweets."""

import codecs
import io
import itertools
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import webencodings
from xopen import xopen

from app.errors import InvalidInputError
from app.tweets.columns import TWEETS, Layout
from app.tweets.csv_rows import read_csv
from app.tweets.json_rows import read_json
from app.tweets.parsing import parse_rows
from app.tweets.rows import Row

Format = Callable[[Iterator[str]], Iterator[Row]]

_OPENS_JSON = re.compile(r"\s*(\{|\[\s*([\[\]{]|$))")
_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Conventions:
    """What a file may be unable to say about itself."""

    encoding: str = "utf-8"
    day_first: bool | None = None
    image_dir: Path | None = None


@dataclass
class Tally:
    """What became of the rows that were read."""

    good: int = 0
    bad: int = 0
    damaged_ids: int = 0
    problems: list[str] = field(default_factory=list)

    def notes(self) -> list[str]:
        notes = list(self.problems)
        if self.bad:
            shown = f"; the first {len(notes)} are above" if self.bad > len(notes) else ""
            notes.append(f"{self.bad:,} of {self.good + self.bad:,} rows could not be read{shown}")
        if self.damaged_ids:
            notes.append(
                f"{self.damaged_ids:,} ids are damaged (a spreadsheet rounded them, as in "
                "9.06E+17); those tweets are told apart by author, time and text"
            )
        return notes


def read_files(paths: Iterable[str], conventions: Conventions, tally: Tally) -> Iterator[Row]:
    """The rows of files, in order, each with a tweet or an error. Each needs one usable row."""
    for path in paths:
        with lines_of(path, conventions.encoding) as lines:
            rows = parse_rows(any_format(lines), conventions.day_first)
            folder = conventions.image_dir or Path(path).parent
            for row in _count(rows, _name(path), tally):
                row.folder = folder
                yield row


@contextmanager
def lines_of(path: str, encoding: str) -> Iterator[Iterator[str]]:
    """A file's lines, compressed or not; `-` is standard input. Errors get the file's name."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            yield decode(stream, encoding)
    except InvalidInputError as error:
        raise InvalidInputError(f"{_name(path)}: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or f"damaged or cut short ({error})"
        raise InvalidInputError(f"{_name(path)}: {cause}") from None


def decode(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """The lines of a stream. A byte-order mark overrides `encoding`, as it does in a browser."""
    # A second buffer would wait until it was full, and so hold up a live pipe.
    buffered: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    try:
        _, found = webencodings.decode(buffered.peek(len(codecs.BOM_UTF8)), encoding)
        # Unreadable bytes survive as surrogates, so that only their own row is refused.
        text = io.TextIOWrapper(buffered, found.codec_info.name, "surrogateescape", newline="")
        yield text.readline().removeprefix("\ufeff")
        yield from text
    except (LookupError, UnicodeError) as error:
        raise InvalidInputError(f"cannot be decoded: {error}") from None


def any_format(lines: Iterator[str], layout: Layout = TWEETS) -> Iterator[Row]:
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            form = read_json if _OPENS_JSON.match(line) else read_csv
            return form(itertools.chain(head, lines), layout)
    raise InvalidInputError("the file is empty")


def _name(path: str) -> str:
    return "standard input" if path == "-" else path


def _count(rows: Iterator[Row], name: str, tally: Tally) -> Iterator[Row]:
    good_before, first_problem = tally.good, None
    for row in rows:
        if row.tweet:
            tally.good += 1
            tally.damaged_ids += row.tweet.has_damaged_id
        else:
            tally.bad += 1
            first_problem = first_problem or row.problem
            if tally.bad <= _PROBLEMS_SHOWN:
                tally.problems.append(f"{name}: {row.problem}")
        yield row
    if tally.good == good_before:
        raise InvalidInputError(
            f"no row is usable; {first_problem}" if first_problem else "it holds no tweets"
        )
