"""`geosift image`."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

import click

from geosift.cli.inputs import workspace
from geosift.cli.options import encoding_option, files_argument
from geosift.cli.outputs import counted, output_option
from geosift.errors import InvalidInputError
from geosift.relevance.image.training.recipe import BACKBONES, Recipe


@click.group()
def image() -> None:
    """Score pictures: related to a disaster or not, then flood, wind and destruction."""


@image.command()
@files_argument
@output_option
@click.option("--model", help="One from image train. Default: zero-shot.")
def score(files: tuple[Path, ...], output: Path, model: str | None) -> None:
    """Score pictures, or all those in a folder: one result each, in order."""
    from geosift.relevance.image.results import ScoredPicture
    from geosift.tweets.writing import columns_of, save

    outcomes: Counter[bool | None] = Counter()

    def records() -> Iterator[dict[str, Any]]:
        for result in counted(
            workspace().score_images(files, model), attrgetter("related"), outcomes
        ):
            yield result.model_dump()
        if outcomes[None] == outcomes.total():
            raise InvalidInputError(f"no picture is usable; {result.file}: {result.error}")

    save(records(), output, columns_of(ScoredPicture))
    unusable = f", {outcomes[None]:,} unusable" if outcomes[None] else ""
    click.echo(f"{outcomes[True]:,} of {outcomes.total():,} pictures related{unusable}", err=True)


@image.command()
@click.argument("labels", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--backbone", type=click.Choice(list(BACKBONES)), default=Recipe.backbone)
@click.option("--frozen", is_flag=True, help="Train only the last layer.")
@click.option("--epochs", type=click.IntRange(1), default=Recipe.epochs, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--name", help="Of the model. Default: as in inception_v3-tuned.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Default: NAME-roc.png."
)
@encoding_option
def train(labels: Path, name: str | None, plot: Path | None, encoding: str, **choices: Any) -> None:
    """Train the paper's two stages on a table of path, related, flood, wind and destruction."""
    name = name or Recipe(**choices).name
    plot = plot or Path(f"{name}-roc.png")
    click.echo(workspace().train_image_model(labels, name, plot, encoding=encoding, **choices))
    click.echo(
        f"\nWrote {plot}\nUse it with: geosift event update EVENT --image-model {name}", err=True
    )
