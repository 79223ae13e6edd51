"""`geosift region`."""

from typing import TYPE_CHECKING

import click

from app.cli.event_reading import open_events
from app.cli.inputs import Reader, with_reader
from app.cli.options import (
    confirm_deletion,
    files_argument,
    forget_options,
    json_option,
    yes_option,
)
from app.cli.outputs import echo_listing

if TYPE_CHECKING:
    from app.geolocation.regions import Change, Regions


@click.group()
def region() -> None:
    """Build and manage regions: models of a city or a state."""


@region.command()
@click.argument("name")
@files_argument
@click.option("--replace", is_flag=True, help="Replace a region of this name.")
@with_reader
def build(name: str, files: tuple[str, ...], replace: bool, reader: Reader) -> None:
    """Build a region from the geotagged tweets in files."""
    _report(_regions().build(name, reader.tweets_and_notices(files), replace=replace))
    if replace:
        open_events().relocate(name)


@region.command()
@click.argument("name")
@files_argument
@with_reader
def add(name: str, files: tuple[str, ...], reader: Reader) -> None:
    """Add tweets to a region, updating those that are there."""
    change = _regions().add(name, reader.tweets_and_notices(files))
    _report(change)
    if change.counts.removed:
        open_events().relocate(name)


@region.command()
@click.argument("name")
@forget_options
def forget(name: str, ids: tuple[str, ...], users: tuple[str, ...]) -> None:
    """Remove tweets from every file of a region, and keep them out."""
    with open_events().relocating(name):
        _report(_regions().forget(name, ids, users))


@region.command()
@click.argument("name")
@forget_options
def allow(name: str, ids: tuple[str, ...], users: tuple[str, ...]) -> None:
    """Let what was forgotten be added again."""
    _regions().allow(name, ids, users)
    click.echo(f"{name}: they may be added again")


@region.command("list")
@json_option
def list_regions(as_json: bool) -> None:
    """List the regions."""
    regions = _regions()
    manifests = [regions.manifest(name) for name in regions.names()]
    echo_listing(manifests, as_json, "No regions yet. Run: geosift region build NAME FILE")


@region.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show a region's size, extent and measured accuracy."""
    from app.cli.tables import region_page

    manifest = _regions().manifest(name)
    click.echo(manifest.model_dump_json(indent=2) if as_json else region_page(manifest))


@region.command()
@click.argument("name")
@yes_option
def delete(name: str, yes: bool) -> None:
    """Delete a region and its tweets."""
    confirm_deletion(f"region {name!r}", yes)
    _regions().delete(name)
    open_events().relocate(name)
    click.echo(f"Deleted {name}")


def _regions() -> Regions:
    from app.geolocation.regions import Regions
    from app.settings import load_settings

    return Regions(load_settings())


def _report(change: Change) -> None:
    counts = {
        "added": change.counts.added,
        "updated": change.counts.updated,
        "removed": change.counts.removed,
        "left out as deleted or forgotten": change.counts.withheld,
        "skipped for lack of an exact geotag": change.counts.without_geotag,
    }
    done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    click.echo(f"{change.manifest.headline} ({done or 'no change'})")
