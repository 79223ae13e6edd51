"""`geosift event`: the commands that only read."""

from pathlib import Path
from typing import Any

import click

from geosift.cli.inputs import workspace
from geosift.cli.options import json_option
from geosift.cli.outputs import echo_listing, output_option
from geosift.relevance.tags import BITS


@click.command()
@click.argument("name")
@output_option
@click.option(
    "--filter", help="related, impact, paper or a saved one. Other options replace its own."
)
@click.option("--min-geo", type=float)
@click.option("--min-text", type=float)
@click.option("--min-user", type=float)
@click.option("--min-image", type=float)
@click.option("--tag", multiple=True, help=f"Any of {', '.join(BITS)}.")
@click.option("-q", "--q", help='Words, "phrases" and @authors, with OR and -minus.')
@click.option("--bbox", metavar="W,S,E,N")
@click.option("--near", metavar="LAT,LON")
@click.option("--within-km", type=float, help="Of --near. Default: 10.")
@click.option("--since", help="ISO 8601, or before now, as in 3h.")
@click.option("--until", help="Like --since; exclusive.")
@click.option("--location-source", multiple=True, help="Any of geotag, place, predicted and none.")
@click.option("--automated", type=bool, help="true for only template posts, false for none.")
@click.option("--duplicates", type=bool, help="false leaves out retweets and near copies.")
@click.option(
    "--sort", help="A score, as in -text_score, created_at or arrival. Default: -created_at."
)
@click.option("--limit", type=int)
def export(name: str, output: Path, **choices: Any) -> None:
    """Write the scored tweets that meet every condition."""
    summary = workspace().event(name).export(output, **choices)
    click.echo(summary.hint or f"{summary.total:,} of {summary.stored:,} tweets pass", err=True)


@click.command()
@click.argument("name")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: NAME.html."
)
def report(name: str, output: Path | None) -> None:
    """Write the paper's analyses of an event as one HTML page."""
    output = output or Path(f"{name}.html")
    workspace().event(name).report(output)
    click.echo(f"Wrote {output}")


@click.command("list")
@json_option
def list_events(as_json: bool) -> None:
    """List the events."""
    events = workspace().events
    overviews = [events.open(name).overview() for name in events.names()]
    echo_listing(overviews, as_json, "No events yet. Run: geosift event create NAME --terms A,B")


@click.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show an event's definition, and how many tweets pass each filter."""
    from geosift.events.reading.filters import Filter

    with workspace().events.open(name).view() as view:
        overview = view.overview()
        if as_json:
            click.echo(overview.model_dump_json(indent=2))
            return
        click.echo(
            f"{overview.headline}\n"
            f"Fitted {overview.fitted_at} on {overview.fitted_tweets:,} tweets\n"
        )
        for key, value in view.definition.model_dump(mode="json").items():
            if value not in (None, []):
                click.echo(f"{key}: {', '.join(value) if isinstance(value, list) else value}")
        if overview.pictures:
            click.echo(f"pictures: {', '.join(f'{n:,} {k}' for k, n in overview.pictures.items())}")
        click.echo()
        for each in overview.filters:
            summary = view.summary(Filter(filter=each))
            click.echo(f"filter {each}: {summary.total:,} pass. {summary.hint or ''}".rstrip())
