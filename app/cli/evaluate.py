"""`geosift evaluate`."""

import contextlib
from pathlib import Path

import click

from app.cli.inputs import Reader, with_reader
from app.cli.outputs import note, plot_format


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--test", metavar="FILE", help="Test on this file, and learn from all the others.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw accuracy against coverage, and reliability, into a .png, .svg or .pdf file.",
)
@with_reader
def evaluate(
    files: tuple[str, ...], test: str | None, as_json: bool, plot: Path | None, reader: Reader
) -> None:
    """Compare the methods on geotagged tweets. No region is stored."""
    image_format = plot_format(plot) if plot else ""

    from app.cli.tables import evaluation_page
    from app.files import replacing
    from app.geolocation.evaluation import splitting
    from app.geolocation.evaluation.results import summarise
    from app.geolocation.evaluation.trials import run_trials
    from app.settings import load_settings

    settings = load_settings()
    with replacing(plot) if plot else contextlib.nullcontext() as image:
        if test:
            split = splitting.with_test_file(reader.tweets(files), reader.tweets([test]))
        else:
            split = splitting.like_the_paper(reader.tweets(files))
        for text in split.notes:
            note(text)
        trials = run_trials(split, settings)
        results = summarise(split, trials)
        click.echo(results.model_dump_json(indent=2) if as_json else evaluation_page(results))
        if image:
            from app.geolocation.evaluation.plot import draw

            draw(trials, image, image_format)
