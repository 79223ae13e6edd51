"""`geosift evaluate`."""

from pathlib import Path
from typing import Any

import click

from geosift.cli.inputs import with_reading, workspace
from geosift.cli.options import FILE, files_argument, json_option


@click.command()
@files_argument
@click.option(
    "--test", metavar="FILE", type=FILE, help="Test on this file, and learn from all the others."
)
@json_option
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw accuracy against coverage, and reliability, into a .png, .svg or .pdf file.",
)
@with_reading
def evaluate(
    files: tuple[Path, ...], test: Path | None, as_json: bool, plot: Path | None, reading: Any
) -> None:
    """Compare the methods on geotagged tweets. No region is stored."""
    from geosift.cli.tables import evaluation_page

    results = workspace().evaluate(files, test=test, plot=plot, **reading)
    click.echo(results.model_dump_json(indent=2) if as_json else evaluation_page(results))
