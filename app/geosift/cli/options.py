"""Options that several commands share."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path

import click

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
