"""Reading the files and options that a command was given."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from app.cli.options import encoding_option
from app.cli.outputs import note
from app.errors import InvalidInputError, describe

if TYPE_CHECKING:
    from pydantic import BaseModel

    from app.tweets.record import Tweet
    from app.tweets.rows import Row

M = TypeVar("M", bound="BaseModel")


@dataclass(frozen=True)
class Reader:
    """Reads files with a progress bar, then notes on standard error what it could not read."""

    encoding: str
    day_first: bool | None

    def rows(
        self, paths: Iterable[str], doing: str = "reading", image_dir: Path | None = None
    ) -> "Iterator[Row]":
        from app.progress import counting
        from app.tweets.reading import Conventions, Tally, read_files

        tally = Tally()
        conventions = Conventions(self.encoding, self.day_first, image_dir)
        yield from counting(read_files(paths, conventions, tally), doing)
        for text in tally.notes():
            note(text)

    def tweets(self, paths: Iterable[str]) -> "Iterator[Tweet]":
        return (row.tweet for row in self.rows(paths) if row.tweet)


def validated(model: type[M], choices: dict[str, Any], base: dict[str, Any] | None = None) -> M:
    """The options that were given, over `base`, checked as the routes check them."""
    from pydantic import ValidationError

    given = {
        k: list(v) if isinstance(v, tuple) else v for k, v in choices.items() if v not in (None, ())
    }
    try:
        return model.model_validate((base or {}) | given)
    except ValidationError as invalid:
        raise InvalidInputError(describe(invalid.errors())) from None


def with_reader(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of reading, gathered into its `reader` argument."""

    @encoding_option
    @click.option("--day-first/--month-first", default=None, help="How to read 03/04/2017.")
    @functools.wraps(command)
    def gathering(encoding: str, day_first: bool | None, **arguments: Any) -> None:
        command(reader=Reader(encoding, day_first), **arguments)

    return gathering
