"""`geosift region`."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from geosift.cli.inputs import with_reading, workspace
from geosift.cli.options import (
    FILE,
    confirm_deletion,
    forget_options,
    json_option,
    yes_option,
)
from geosift.cli.outputs import echo_listing

if TYPE_CHECKING:
    from geosift.geolocation.regions import Change


@click.group()
def region() -> None:
    """Build and manage regions: models of a city or a county."""


def _with_sources(command: Callable[..., None]) -> Callable[..., None]:
    """Files of tweets and of maps, and the options for reading both."""

    @click.argument("tweets", type=FILE, nargs=-1)
    @click.option(
        "--places",
        metavar="FILE",
        type=FILE,
        multiple=True,
        help="A map: OpenStreetMap, a shapefile, GeoPackage, GeoJSON or a table. Repeatable.",
    )
    @click.option("--bbox", metavar="W,S,E,N", help="Leave out of the map what lies outside.")
    @click.option(
        "--map-column",
        metavar="FIELD=COLUMN",
        multiple=True,
        help="A map's column, as in name=LABEL. Repeatable.",
    )
    @click.option("--crs", help="Of map files that name no projection, as in EPSG:2272.")
    @click.option("--credit", multiple=True, help="What the map's licence asks you to show.")
    @with_reading
    @functools.wraps(command)
    def sorting(
        tweets: tuple[Path, ...], places: tuple[Path, ...], reading: Any, **others: Any
    ) -> None:
        if not tweets and not places:
            raise click.UsageError("give a map with --places, a file of geotagged tweets, or both")
        # In `--places *.zip`, the shell leaves the option with only the first file.
        reader = workspace().reader(reading)
        maps = [
            file for file in tweets if places and file.is_file() and not reader.holds_tweets(file)
        ]
        tweets = tuple(file for file in tweets if file not in maps)
        command(tweets=tweets, places=[*places, *maps], **reading, **others)

    return sorting


@region.command()
@click.argument("name")
@_with_sources
@click.option("--replace", is_flag=True, help="Replace a region of this name.")
def build(name: str, **sources: Any) -> None:
    """Build a region from map files, from files of geotagged TWEETS, or from both."""
    _report(workspace().build_region(name, **sources).change)


@region.command()
@click.argument("name")
@_with_sources
def add(name: str, **sources: Any) -> None:
    """Add map files or TWEETS to a region. Tweets that are there are updated."""
    _report(workspace().region(name).add(**sources))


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
    echo_listing(manifests, as_json, "No regions yet. Run: geosift region build NAME --places FILE")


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
    click.echo(change.manifest.headline + (done and f" ({done})"))
