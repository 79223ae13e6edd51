"""Options that several commands share."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path

import click

from geosift.relevance.tags import NAMES

type Command = Callable[..., None]

FILE = click.Path(path_type=Path, readable=False)
files_argument = click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
encoding_option = click.option(
    "--encoding", default="utf-8", help="Of files without a byte-order mark."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")


def forget_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--id", "ids", multiple=True, help="A tweet's id. Repeatable.")
    @click.option("--user", "--author", "users", multiple=True, help="A handle or id. Repeatable.")
    @functools.wraps(command)
    def checking(name: str, ids: tuple[str, ...], users: tuple[str, ...]) -> None:
        if not ids and not users:
            raise click.UsageError("name a tweet with --id, or an author with --user")
        command(name, ids=ids, users=users)

    return checking


def confirm_deletion(what: str, yes: bool) -> None:
    if not yes and sys.stdin.isatty():
        click.confirm(f"Delete {what} and its tweets?", abort=True, err=True)


def stacked(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""
    return lambda command: functools.reduce(
        lambda inner, option: option(inner), options[::-1], command
    )


filter_options = stacked(
    click.option(
        "--filter", help="related, impact, paper or a saved one. Other options replace its own."
    ),
    *(
        click.option(f"--min-{score}", type=float)
        for score in ("geo", "text", "user", "image", "urgency")
    ),
    click.option("--tag", multiple=True, help=f"Any of {', '.join(NAMES)}."),
    click.option("--min-chance", type=float, help="For --tag, in place of each tag's own cut."),
    click.option("-q", "--q", help='Words, "phrases" and @authors, with OR and -minus.'),
    click.option("--bbox", metavar="W,S,E,N"),
    click.option("--near", metavar="LAT,LON"),
    click.option("--within-km", type=float, help="Of --near. Default: 10."),
    click.option("--since", help="ISO 8601, or before now, as in 3h."),
    click.option("--until", help="Like --since; exclusive."),
    click.option(
        "--location-source",
        multiple=True,
        help="Any of mention, geotag, place, predicted and none.",
    ),
    click.option("--automated", type=bool, help="true for only template posts, false for none."),
    click.option("--duplicates", type=bool, help="false leaves out retweets and near copies."),
)
