"""`geosift convert`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from geosift.cli.inputs import with_reading, workspace
from geosift.cli.options import files_argument
from geosift.cli.outputs import counted, output_option, refuse_overwriting
from geosift.tweets.pipes import has_pipe


@click.command()
@files_argument
@output_option
@with_reading
def convert(files: tuple[Path, ...], output: Path, reading: Any) -> None:
    """Write the tweets in files as they were understood: one record each, in order."""
    from geosift.tweets.converting import COLUMNS, converted
    from geosift.tweets.writing import save

    refuse_overwriting(output, files)
    kinds: Counter[str] = Counter()
    records = converted(workspace().reader(reading).rows(files, "converting"))
    save(counted(records, _kind, kinds), output, COLUMNS, is_live=has_pipe(files))
    tweets = kinds.total() - kinds["bad"]
    click.echo(f"{tweets:,} tweets, {kinds['geotagged']:,} with a geotag", err=True)


def _kind(record: Any) -> str:
    return "bad" if record["error"] else "plain" if record["lat"] is None else "geotagged"
