"""Reading the files and options that a command was given."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.cli.options import encoding_option
from app.cli.outputs import note
from app.errors import InvalidInputError, describe

if TYPE_CHECKING:
    from pydantic import BaseModel

    from app.tweets.conventions import Conventions
    from app.tweets.notices import Notice
    from app.tweets.record import Tweet
    from app.tweets.rows import Row
    from app.tweets.sources import Source
    from app.tweets.tally import Tally


@dataclass(frozen=True)
class Reader:
    """Reads files with a progress bar, then notes on standard error what it could not read."""

    encoding: str
    choices: dict[str, Any]  # the options of Conventions

    @property
    def conventions(self) -> Conventions:
        from app.tweets.conventions import Conventions

        return validated(Conventions, self.choices)

    def sources(self, paths: Iterable[str]) -> list[Source]:
        from app.settings import load_settings
        from app.tweets.sources import sources_at

        return sources_at(paths, load_settings(), self.encoding)

    @contextmanager
    def reading(self, paths: Iterable[str]) -> Iterator[tuple[list[Source], Tally]]:
        from app.tweets.tally import Tally

        tally = Tally()
        yield self.sources(paths), tally
        for text in tally.notes():
            note(text)

    def stream(
        self, paths: Iterable[str], doing: str = "reading", image_dir: Path | None = None
    ) -> Iterator[Row]:
        """Notices included."""
        from app.progress import counting
        from app.tweets.reading import read_tweets

        with self.reading(paths) as (sources, tally):
            yield from counting(read_tweets(sources, self.conventions, tally, image_dir), doing)

    def rows(self, paths: Iterable[str], doing: str = "reading") -> Iterator[Row]:
        return (row for row in self.stream(paths, doing) if not row.notice)

    def tweets(self, paths: Iterable[str]) -> Iterator[Tweet]:
        return (row.tweet for row in self.stream(paths) if row.tweet)

    def tweets_and_notices(self, paths: Iterable[str]) -> Iterator[Tweet | Notice]:
        return (item for row in self.stream(paths) if (item := row.tweet or row.notice))


def validated[M: BaseModel](
    model: type[M], choices: dict[str, Any], base: dict[str, Any] | None = None
) -> M:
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
    @click.option("--timezone", help="Of times that name none, as in Europe/Paris. Default: UTC.")
    @click.option(
        "--column",
        metavar="FIELD=COLUMN",
        multiple=True,
        help="As in text=body; with no header, as in text=1. Repeatable.",
    )
    @functools.wraps(command)
    def gathering(encoding: str, **arguments: Any) -> None:
        choices = {name: arguments.pop(name) for name in ("day_first", "timezone", "column")}
        command(reader=Reader(encoding, choices), **arguments)

    return gathering
