"""`geosift event`: making and changing events."""

from pathlib import Path
from typing import Any

import click

from geosift.cli.event_live import alert, follow
from geosift.cli.event_reading import agreement, export, list_events, report, show
from geosift.cli.incidents import briefing, incident, incidents
from geosift.cli.inputs import with_reading, workspace
from geosift.cli.options import (
    confirm_deletion,
    files_argument,
    forget_options,
    stacked,
    yes_option,
)
from geosift.relevance.tags import NAMES
from geosift.relevance.text.hazards import Hazard

_defining = stacked(
    click.option("--terms", help="Words that mark a tweet as related, as in irma,hurricane."),
    click.option(
        "--hazard",
        type=click.Choice([kind.value for kind in Hazard]),
        help="Default: the one that a term names, or general.",
    ),
    click.option(
        "--criterion",
        "criteria",
        multiple=True,
        help="A sentence that says what counts, in place of the hazard's. Repeatable.",
    ),
    click.option(
        "--track", metavar="FILE", help="The storm's track: HURDAT2, ATCF, IBTrACS or a table."
    ),
    click.option("--storm", help="In a file of many: an id, or name and year."),
    click.option(
        "--weather",
        metavar="FILE",
        multiple=True,
        help="Stations' wind and rain; or a folder. Repeatable.",
    ),
    click.option(
        "--stations", metavar="FILE", multiple=True, help="Where they are, as in isd-history.csv."
    ),
    click.option("--station-at", metavar="LAT,LON", help="Where the one station is."),
    click.option(
        "--wind-unit",
        type=click.Choice(["mph", "kt", "ms", "kmh"]),
        help="For a column named just wind.",
    ),
    click.option(
        "--rain-unit", type=click.Choice(["in", "mm"]), help="For a column named just rain."
    ),
    click.option(
        "--region", help="Its map places addresses, and its tweets help to locate others."
    ),
    click.option(
        "--assume-local/--no-assume-local", default=None, help="Locate strangers' tweets too."
    ),
    click.option(
        "--text-model", type=click.Choice(["semantic", "word2vec"]), help="Default: semantic."
    ),
    click.option("--text-formula", help="For word2vec: dp (default), cstvs, mcs or scssc."),
    click.option("--seed", type=int, help="For word2vec."),
    click.option("--geo-hours", type=int, help="Score the peak over this many hours. Default: 48."),
    click.option(
        "--geo-function",
        help="wind_rain, wind or rain, over distance, sqrt_distance or cbrt_distance. "
        "Default: wind_rain/sqrt_distance.",
    ),
    click.option("--geo-scaling", help="log (default), min_max or box_cox."),
    click.option(
        "--fetch-images/--no-fetch-images", default=None, help="Download pictures from their URLs."
    ),
    click.option("--image-model", help="One from image train, or '' for the default: zero-shot."),
    click.option("--image-scaling", help="chance (default), or log as in the paper."),
    click.option("--bluesky/--no-bluesky", default=None, help="Follow Bluesky for the terms."),
    click.option(
        "--mastodon",
        metavar="HOST",
        multiple=True,
        help="Follow the terms as hashtags there; '' for none. Repeatable.",
    ),
    click.option(
        "--follow-storm", metavar="ID", help="Follow the NHC's track of it, as in al112017."
    ),
    click.option(
        "--follow-weather/--no-follow-weather", default=None, help="Follow the stations around it."
    ),
)


@click.group(
    commands=[
        agreement,
        alert,
        briefing,
        export,
        follow,
        incident,
        incidents,
        list_events,
        report,
        show,
    ]
)
def event() -> None:
    """Score and filter the tweets of a disaster."""


@event.command()
@click.argument("name")
@_defining
@with_reading
def create(name: str, reading: Any, **choices: Any) -> None:
    """Create an event. Only --terms is required."""
    click.echo(workspace().create_event(name, **choices, **reading).overview.headline)


@event.command()
@click.argument("name")
@_defining
@with_reading
def update(name: str, reading: Any, **choices: Any) -> None:
    """Change an event's definition, replace its track or add weather, and rescore."""
    opened = workspace().event(name)
    opened.update(**choices, **reading)
    click.echo(opened.overview.headline)


@event.command()
@click.argument("name")
@files_argument
@click.option(
    "--image-dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds the pictures' files. Default: that of the tweets.",
)
@with_reading
def add(name: str, files: tuple[Path, ...], image_dir: Path | None, reading: Any) -> None:
    """Score and store the tweets in files. With -, follow standard input as it arrives."""
    result = workspace().event(name).add(files, image_dir=image_dir, **reading)
    click.echo(
        f"{name}: {result.added:,} added, {result.updated:,} updated, {result.rejected:,} rejected"
        + (f", {result.deleted:,} deleted" if result.deleted else "")
    )


@event.command()
@click.argument("name")
def retry(name: str) -> None:
    """Try again every picture that has no score."""
    opened = workspace().event(name)
    opened.retry_pictures()
    click.echo(f"{name}: {opened.overview.pictures.get('scored', 0):,} pictures scored")


@event.command()
@click.argument("name")
@click.argument("file", required=False)
@click.option("--related", metavar="ID", multiple=True, help="Repeatable.")
@click.option("--unrelated", metavar="ID", multiple=True, help="Repeatable.")
@click.option("--by", default="", help="The rater. Each one's mark is kept.")
@with_reading
def label(
    name: str,
    file: str | None,
    related: tuple[str, ...],
    unrelated: tuple[str, ...],
    by: str,
    reading: Any,
) -> None:
    """Mark tweets as related or not, by id or from a FILE with the columns id and related."""
    marks = dict.fromkeys(related, True) | dict.fromkeys(unrelated, False)
    if not marks and not file:
        raise click.UsageError("give a FILE, --related or --unrelated")
    click.echo(f"{name}: {workspace().event(name).label(marks, file, by=by, **reading):,} marked")


@event.command()
@click.argument("name")
@click.argument("id")
@click.option("--add", type=click.Choice(NAMES), multiple=True, help="A tag that it should have.")
@click.option("--remove", type=click.Choice(NAMES), multiple=True, help="One that it should not.")
@click.option("--reset", type=click.Choice(NAMES), multiple=True, help="Undo a correction.")
def correct(
    name: str, id: str, add: tuple[str, ...], remove: tuple[str, ...], reset: tuple[str, ...]
) -> None:
    """Correct the tags of the tweet with this ID. Refits learn from it."""
    tags = dict.fromkeys(reset) | dict.fromkeys(remove, False) | dict.fromkeys(add, True)
    if not tags:
        raise click.UsageError("give --add, --remove or --reset")
    click.echo(f"{id}: {', '.join(workspace().event(name).correct(id, **tags).tags) or 'no tags'}")


@event.command()
@click.argument("name")
def refit(name: str) -> None:
    """Fit every model and scale anew, and rescore."""
    opened = workspace().event(name)
    opened.refit()
    click.echo(opened.overview.headline)


@event.command()
@click.argument("name")
@forget_options
def forget(name: str, **names: tuple[str, ...]) -> None:
    """Remove tweets, and all that was learnt from them, and keep them out."""
    click.echo(f"{name}: {workspace().event(name).forget(**names):,} removed")


@event.command()
@click.argument("name")
@forget_options
def allow(name: str, **names: tuple[str, ...]) -> None:
    """Let what was forgotten be added again."""
    workspace().event(name).allow(**names)
    click.echo(f"{name}: they may be added again")


@event.command()
@click.argument("name")
@yes_option
def delete(name: str, yes: bool) -> None:
    """Delete an event and its tweets."""
    confirm_deletion(f"event {name!r}", yes)
    workspace().events.delete(name)
    click.echo(f"Deleted {name}")
