"""`geosift region`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from geosift.cli.inputs import with_reading, workspace
from geosift.cli.options import (
    confirm_deletion,
    files_argument,
    forget_options,
    json_option,
    yes_option,
)
from geosift.cli.outputs import echo_listing

if TYPE_CHECKING:
    from geosift.geolocation.regions import Change


@click.group()
def region() -> None:
    """Build and manage regions: models of a city or a state."""


@region.command()
@click.argument("name")
@files_argument
@click.option("--replace", is_flag=True, help="Replace a region of this name.")
@with_reading
def build(name: str, files: tuple[Path, ...], replace: bool, reading: Any) -> None:
    """Build a region from the geotagged tweets in files."""
    _report(workspace().build_region(name, files, replace=replace, **reading).change)


@region.command()
@click.argument("name")
@files_argument
@with_reading
def add(name: str, files: tuple[Path, ...], reading: Any) -> None:
    """Add tweets to a region, updating those that are there."""
    _report(workspace().region(name).add(files, **reading))


@region.command()
@click.argument("name")
@forget_options
def forget(name: str, **names: tuple[str, ...]) -> None:
    """Remove tweets from every file of a region, and keep them out."""
    _report(workspace().region(name).forget(**names))


@region.command()
@click.argument("name")
@forget_options
def allow(name: str, **names: tuple[str, ...]) -> None:
    """Let what was forgotten be added again."""
    workspace().region(name).allow(**names)
    click.echo(f"{name}: they may be added again")


@region.command("list")
@json_option
def list_regions(as_json: bool) -> None:
    """List the regions."""
    regions = workspace().regions
    manifests = [regions.manifest(name) for name in regions.names()]
    echo_listing(manifests, as_json, "No regions yet. Run: geosift region build NAME FILE")


@region.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show a region's size, extent and measured accuracy."""
    from geosift.cli.tables import region_page

    manifest = workspace().region(name).manifest
    click.echo(manifest.model_dump_json(indent=2) if as_json else region_page(manifest))


@region.command()
@click.argument("name")
@yes_option
def delete(name: str, yes: bool) -> None:
    """Delete a region and its tweets."""
    confirm_deletion(f"region {name!r}", yes)
    workspace().region(name).delete()
    click.echo(f"Deleted {name}")


def _report(change: Change | None) -> None:
    assert change
    counts = {
        "added": change.counts.added,
        "updated": change.counts.updated,
        "removed": change.counts.removed,
        "left out as deleted or forgotten": change.counts.withheld,
        "skipped for lack of an exact geotag": change.counts.without_geotag,
    }
    done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    click.echo(f"{change.manifest.headline} ({done or 'no change'})")
