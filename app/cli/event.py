"""`geosift event`: making and changing events."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.cli.event_reading import export, list_events, open_events, report, show
from app.cli.inputs import Reader, validated, with_reader
from app.cli.options import confirm_deletion, files_argument, forget_options, yes_option
from app.cli.outputs import note
from app.relevance.image.problems import ADVICE, Problem
from app.relevance.text.hazards import Hazard

if TYPE_CHECKING:
    from app.events.event import Event

_DEFINING = [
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
    click.option("--region", help="Locate tweets that have no geotag with this region."),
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
]


def _defining(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_DEFINING):
        command = option(command)
    return command


@click.group(commands=[export, list_events, report, show])
def event() -> None:
    """Score and filter the tweets of a disaster."""


@event.command()
@click.argument("name")
@_defining
@with_reader
def create(name: str, reader: Reader, **choices: Any) -> None:
    """Create an event. Only --terms is required."""
    from app.events.definition import Definition

    track, weather = _storm_data(reader, choices)
    created = open_events().create(name, validated(Definition, choices), track, weather)
    click.echo(created.overview().headline)


@event.command()
@click.argument("name")
@_defining
@with_reader
def update(name: str, reader: Reader, **choices: Any) -> None:
    """Change an event's definition, replace its track or add weather, and rescore."""
    from app.events.definition import Definition

    opened = open_events().open(name)
    track, weather = _storm_data(reader, choices)
    with opened.view() as view:
        definition = validated(Definition, choices, view.definition.model_dump())
    opened.update(definition, track, weather)
    opened.picture_work.wait()
    click.echo(opened.overview().headline)


@event.command()
@click.argument("name")
@files_argument
@click.option(
    "--image-dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds the pictures' files. Default: that of the tweets.",
)
@with_reader
def add(name: str, files: tuple[str, ...], image_dir: Path | None, reader: Reader) -> None:
    """Score and store the tweets in files. With -, follow standard input as it arrives."""
    from app.cli.pipes import as_they_come, has_pipe
    from app.events.ingestion import in_chunks

    opened, rows = open_events().open(name), reader.stream(files, image_dir=image_dir)
    live = has_pipe(files)
    result = opened.add(as_they_come(rows) if live else in_chunks(rows), live=live)
    click.echo(
        f"{name}: {result.added:,} added, {result.updated:,} updated, {result.rejected:,} rejected"
        + (f", {result.deleted:,} deleted" if result.deleted else "")
    )
    if result.withheld:
        note(f"{result.withheld:,} tweets were left out, since they were deleted or forgotten")
    _finish_pictures(opened)


@event.command()
@click.argument("name")
def retry(name: str) -> None:
    """Try again every picture that has no score."""
    opened = open_events().open(name)
    opened.retry_pictures()
    _finish_pictures(opened)
    click.echo(f"{name}: {opened.overview().pictures.get('scored', 0):,} pictures scored")


@event.command()
@click.argument("name")
@click.argument("file", required=False)
@click.option("--related", metavar="ID", multiple=True, help="Repeatable.")
@click.option("--unrelated", metavar="ID", multiple=True, help="Repeatable.")
@with_reader
def label(
    name: str,
    file: str | None,
    related: tuple[str, ...],
    unrelated: tuple[str, ...],
    reader: Reader,
) -> None:
    """Mark tweets as related or not, by id or from a FILE with the columns id and related."""
    from app.events.marks import read_marks

    marks: dict[str, bool | None] = {}
    if file:
        with reader.reading([file]) as (sources, tally):
            marks = read_marks(sources, reader.conventions, tally)
    marks |= dict.fromkeys(related, True) | dict.fromkeys(unrelated, False)
    if not marks:
        raise click.UsageError("give a FILE, --related or --unrelated")
    missing = open_events().open(name).label(marks)
    if missing:
        note(f"{len(missing):,} ids are not in the event, such as {missing[0]}")
    click.echo(f"{name}: {len(marks) - len(missing):,} marked")


@event.command()
@click.argument("name")
def refit(name: str) -> None:
    """Fit every model and scale anew, and rescore."""
    opened = open_events().open(name)
    opened.refit()
    click.echo(opened.overview().headline)


@event.command()
@click.argument("name")
@forget_options
def forget(name: str, ids: tuple[str, ...], users: tuple[str, ...]) -> None:
    """Remove tweets, and all that was learnt from them, and keep them out."""
    click.echo(f"{name}: {open_events().open(name).forget(ids, users):,} removed")


@event.command()
@click.argument("name")
@forget_options
def allow(name: str, ids: tuple[str, ...], users: tuple[str, ...]) -> None:
    """Let what was forgotten be added again."""
    open_events().open(name).allow(ids, users)
    click.echo(f"{name}: they may be added again")


@event.command()
@click.argument("name")
@yes_option
def delete(name: str, yes: bool) -> None:
    """Delete an event and its tweets."""
    confirm_deletion(f"event {name!r}", yes)
    open_events().delete(name)
    click.echo(f"Deleted {name}")


def _finish_pictures(opened: Event) -> None:
    opened.picture_work.wait()
    for problem, count in opened.overview().pictures.items():
        if problem in ADVICE:
            note(f"{count:,} of the event's pictures are {ADVICE[Problem(problem)]}")


def _storm_data(reader: Reader, choices: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """Takes their options out of `choices`, and reads the track and the weather."""
    from app.relevance.geo.track_files import TrackOptions, read_track
    from app.relevance.geo.weather_files import WeatherOptions, read_weather

    path, storm, paths, lists = map(choices.pop, ("track", "storm", "weather", "stations"))
    shared = reader.choices | {"wind_unit": choices.pop("wind_unit")}
    of_weather = shared | {name: choices.pop(name) for name in ("rain_unit", "station_at")}
    if storm and not path:
        raise click.UsageError("--storm goes with --track")
    track, weather = [], []
    if path:
        with reader.reading([path]) as (sources, tally):
            track = read_track(sources, validated(TrackOptions, shared | {"storm": storm}), tally)
    if paths:
        with reader.reading(paths) as (sources, tally):
            options = validated(WeatherOptions, of_weather)
            weather = read_weather(sources, options, tally, reader.sources(lists))
    return track, weather
