"""Writing a command's records to a file or to standard output."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.errors import InvalidInputError

if TYPE_CHECKING:
    from app.events.reading.view import Overview
    from app.geolocation.storage.manifest import Manifest

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="-",
    help="A .jsonl, .csv, .xlsx, .geojson or .parquet file. Default: JSON Lines, printed.",
)


def note(text: str) -> None:
    click.echo(f"Note: {text}", err=True)


def plot_format(plot: Path) -> str:
    if plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.UsageError("--plot: the name must end in .png, .svg or .pdf")
    return plot.suffix[1:].lower()


def refuse_overwriting(output: Path, files: Iterable[str]) -> None:
    if str(output) != "-" and output.resolve() in {Path(file).resolve() for file in files}:
        raise InvalidInputError(f"{output}: the results would overwrite the tweets")


def record_writer(
    output: Path, *, is_live: bool = False
) -> Callable[[Iterable[Mapping[str, Any]], Mapping[str, type] | None], None]:
    """Fails now, before any work, if the name has no known ending."""
    from app.files import replacing
    from app.tweets.writing import write_json_lines, writer_for

    to_file = None if str(output) == "-" else writer_for(output)

    def write(records: Iterable[Mapping[str, Any]], columns: Mapping[str, type] | None) -> None:
        if to_file:
            with replacing(output) as out:
                to_file(records, out, columns)
        else:
            for some in ([record] for record in records) if is_live else [records]:
                write_json_lines(some, sys.stdout.buffer)
                sys.stdout.buffer.flush()

    return write


def echo_listing(items: Sequence[Manifest | Overview], as_json: bool, if_none: str) -> None:
    if as_json:
        click.echo(f"[{','.join(item.model_dump_json() for item in items)}]")
    elif items:
        click.echo("\n".join(item.headline for item in items))
    else:
        click.echo(if_none, err=True)
