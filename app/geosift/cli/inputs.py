"""The workspace that commands use, and their options for reading files."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from geosift.cli.options import encoding_option
from geosift.cli.outputs import note

if TYPE_CHECKING:
    from geosift.workspace import Workspace


def workspace() -> Workspace:
    from geosift.workspace import Workspace  # `--help` has no need of it

    return Workspace(note=note)


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of reading, gathered into its `reading` argument."""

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
    def gathering(**arguments: Any) -> None:
        names = ("encoding", "day_first", "timezone", "column")
        command(reading={name: arguments.pop(name) for name in names}, **arguments)

    return gathering
