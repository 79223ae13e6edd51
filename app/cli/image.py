"""`geosift image`."""

import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from app.cli.options import encoding_option, files_argument
from app.cli.outputs import note, output_option, plot_format, record_writer
from app.errors import InvalidInputError
from app.relevance.image.training.recipe import BACKBONES, Recipe

_PICTURES = re.compile(r"\.(jpe?g|png|webp|gif|avif|tiff?|bmp|heic)$", re.IGNORECASE)
_AT_ONCE = 32


@click.group()
def image() -> None:
    """Score pictures: related to a disaster or not, then flood, wind and destruction."""


@image.command()
@files_argument
@output_option
@click.option("--model", help="One from image train. Default: zero-shot.")
def score(files: tuple[str, ...], output: Path, model: str | None) -> None:
    """Score pictures, or all those in a folder: one result each, in order."""
    from app.progress import counting
    from app.relevance.image.classifier import CORES
    from app.relevance.image.results import ScoredPicture, score_pictures
    from app.relevance.image.thumbnails import Picture, thumbnail, thumbnail_of_file
    from app.settings import load_settings
    from app.tweets.writing import columns_of

    settings, write = load_settings(), record_writer(output)
    outcomes: Counter[bool | None] = Counter()

    def read(name: str) -> Picture:
        if name == "-":
            return thumbnail(sys.stdin.buffer.read(settings.max_image_bytes + 1), settings)
        return thumbnail_of_file(Path(name), settings)

    def results() -> Iterator[dict[str, Any]]:
        for names in itertools.batched(
            counting([*_pictures_among(files)], "scoring", "pictures"), _AT_ONCE
        ):
            for result in score_pictures(names, list(CORES.map(read, names)), settings, model):
                outcomes[result.related] += 1
                yield result.model_dump()
        if outcomes[None] == outcomes.total():
            raise InvalidInputError(f"no picture is usable; {result.file}: {result.error}")

    write(results(), columns_of(ScoredPicture))
    unusable = f", {outcomes[None]:,} unusable" if outcomes[None] else ""
    click.echo(f"{outcomes[True]:,} of {outcomes.total():,} pictures related{unusable}", err=True)


@image.command()
@click.argument("labels", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--backbone", type=click.Choice(list(BACKBONES)), default="inception_v3")
@click.option("--frozen", is_flag=True, help="Train only the last layer.")
@click.option("--epochs", type=click.IntRange(1), default=3, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--name", help="Of the model. Default: as in inception_v3-tuned.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Default: NAME-roc.png."
)
@encoding_option
def train(labels: Path, name: str | None, plot: Path | None, encoding: str, **choices: Any) -> None:
    """Train the paper's two stages on a table of path, related, flood, wind and destruction."""
    from app.files import replacing
    from app.relevance.image.classifier import model_path
    from app.relevance.image.training import run
    from app.relevance.image.training.examples import read_examples
    from app.settings import load_settings

    run.check_installed()
    settings, recipe = load_settings(), Recipe(**choices)
    name = name or recipe.name
    path, plot = model_path(settings, name), plot or Path(f"{name}-roc.png")
    image_format = plot_format(plot)
    with replacing(plot) as out:
        tested = run.train(read_examples(labels, encoding, settings, note), recipe, path, note)
        tested.plot(out, image_format)
    click.echo(tested.table(name))
    click.echo(
        f"\nWrote {plot} and {path}\nUse it with: geosift event update EVENT --image-model {name}",
        err=True,
    )


def _pictures_among(names: tuple[str, ...]) -> Iterator[str]:
    from app.files import files_under

    for name in names:
        yield from map(str, files_under(Path(name), _PICTURES)) if Path(name).is_dir() else [name]
