"""`geosift event`: the commands that only read."""

from pathlib import Path
from typing import Any

import click

from geosift.cli.inputs import workspace
from geosift.cli.options import filter_options, json_option
from geosift.cli.outputs import echo_listing, output_option


@click.command()
@click.argument("name")
@output_option
@filter_options
@click.option(
    "--sort",
    help="A score, as in -text_score, or -urgency, created_at or arrival. Default: -created_at.",
)
@click.option("--limit", type=int)
def export(name: str, output: Path, **choices: Any) -> None:
    """Write the scored tweets that meet every condition."""
    done = workspace().event(name).export(output, **choices)
    click.echo(done.hint or f"{done.total:,} of {done.stored:,} tweets pass", err=True)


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
    from geosift.events.reading.view import UNTAGGED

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
        for source in overview.sources:
            click.echo(source.headline)
        for alert in workspace().event(name).alerts():
            click.echo(alert.headline)
        if overview.untagged:
            click.echo(UNTAGGED)
        click.echo()
        for named in overview.filters:
            summary = view.summary(Filter(filter=named))
            click.echo(f"filter {named}: {summary.total:,} pass. {summary.hint or ''}".rstrip())


@click.command()
@click.argument("name")
@json_option
def agreement(name: str, as_json: bool) -> None:
    """Show how far the raters agree, and the tweets on which they differ."""
    found = workspace().event(name).agreement()
    if as_json:
        click.echo(found.model_dump_json(indent=2))
    elif found.kappa is None:
        click.echo(
            "There is nothing to compare yet. Two raters must mark the same tweets, with --by."
        )
    else:
        click.echo(f"Light's kappa is {found.kappa:.3f} over {len(found.raters)} raters.")
        for each in found.differences:
            said = ", ".join(
                f"{by or 'unnamed'} {'yes' if yes else 'no'}" for by, yes in each.marks.items()
            )
            click.echo(f"{each.id} ({said}): {each.text[:100]!r}")
