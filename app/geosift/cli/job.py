"""`geosift job`."""

import click

from geosift.cli.inputs import workspace
from geosift.cli.options import json_option
from geosift.cli.outputs import echo_listing


@click.group()
def job() -> None:
    """Follow and stop the long work that a server was asked for."""


@job.command("list")
@json_option
def list_jobs(as_json: bool) -> None:
    """List the past week's jobs, the newest first."""
    echo_listing(workspace().jobs.all(), as_json, "No jobs in the past week.")


@job.command()
@click.argument("key", metavar="ID")
def show(key: str) -> None:
    """Print a job's record as JSON."""
    click.echo(workspace().jobs.get(key).model_dump_json(indent=2))


@job.command()
@click.argument("key", metavar="ID")
def cancel(key: str) -> None:
    """Stop a job."""
    click.echo(f"Stopping {workspace().jobs.cancel(key).id}")
