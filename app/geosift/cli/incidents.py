"""`geosift event incidents`, `incident` and `briefing`."""

import getpass
from pathlib import Path
from typing import Any

import click

from geosift.cli.inputs import workspace
from geosift.cli.options import filter_options
from geosift.cli.outputs import output_option


@click.command()
@click.argument("name")
@output_option
@filter_options
@click.option(
    "--status", multiple=True, help="Any of new, verified, assigned, resolved, dismissed."
)
@click.option("--limit", type=click.IntRange(0))
def incidents(name: str, output: Path, **choices: Any) -> None:
    """Write the incidents that have a passing report: open ones first, and the most urgent."""
    count = workspace().event(name).export_incidents(output, **choices)
    click.echo(f"{count:,} incidents", err=True)


@click.command()
@click.argument("name")
@click.argument("id", type=click.IntRange(1, 2**53 - 1))
@click.option("--status", help="new, verified, assigned, resolved or dismissed.")
@click.option("--assignee")
@click.option("--note")
@click.option("--lat", type=float)
@click.option("--lon", type=float)
@click.option("--merge", metavar="ID", type=int, multiple=True, help="An incident that joins it.")
@click.option("--split", metavar="TWEET", multiple=True, help="A report that leaves for a new one.")
@click.option("--by", help="Who makes the change. Default: your login name.")
def incident(
    name: str, id: int, merge: tuple[int, ...], split: tuple[str, ...], by: str | None, **given: Any
) -> None:
    """Show an incident with its reports and history, after any changes."""
    event, by = workspace().event(name), by or getpass.getuser()
    if merge:
        event.merge_incidents(id, merge, by=by)
    if split:
        click.echo(f"Incident {event.split_incident(id, split, by=by).id} is new", err=True)
    if change := {field: value for field, value in given.items() if value is not None}:
        event.edit_incident(id, by=by, **change)
    click.echo(event.incident(id).model_dump_json(indent=2))


@click.command()
@click.argument("name")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="An .html, .md or .json file. Default: Markdown, printed.",
)
@click.option("--since", help="As in 8h. Default: 12 hours before the last report.")
@click.option("--until", help="Default: now.")
@click.option("--timezone", help="Of the times shown, as in America/New_York. Default: UTC.")
@click.option("--viewer", metavar="URL", default="http://localhost:8000/", help="Where links lead.")
def briefing(name: str, output: Path | None, viewer: str, **period: Any) -> None:
    """Write the open urgent incidents, and what was new and resolved in a period."""
    from geosift.events.briefing.pages import render

    found = workspace().event(name).briefing(output, viewer=viewer, **period)
    click.echo(f"Wrote {output}" if output else render(found, "markdown", viewer))
