"""Writing a command's records to a file or to standard output."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from geosift.errors import InvalidInputError

if TYPE_CHECKING:
    from geosift.events.reading.view import Overview
    from geosift.geolocation.storage.manifest import Manifest
    from geosift.jobs.record import Job

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="-",
    help="A .jsonl, .csv, .xlsx, .geojson or .parquet file. Default: JSON Lines, printed.",
)


def note(text: str) -> None:
    click.echo(f"Note: {text}", err=True)


def refuse_overwriting(output: Path, files: Iterable[Path]) -> None:
    if str(output) != "-" and output.resolve() in {file.resolve() for file in files}:
        raise InvalidInputError(f"{output}: the results would overwrite the tweets")


def counted[T, K](items: Iterable[T], kind_of: Callable[[T], K], kinds: Counter[K]) -> Iterator[T]:
    """The items, which are counted by kind as they go by."""
    for item in items:
        kinds[kind_of(item)] += 1
        yield item


def echo_listing(items: Sequence[Manifest | Overview | Job], as_json: bool, if_none: str) -> None:
    if as_json:
        click.echo(f"[{','.join(item.model_dump_json() for item in items)}]")
    elif items:
        click.echo("\n".join(item.headline for item in items))
    else:
        click.echo(if_none, err=True)
