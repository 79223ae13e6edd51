"""`geosift convert`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from app.cli.inputs import Reader, with_reader
from app.cli.options import files_argument
from app.cli.outputs import output_option, record_writer, refuse_overwriting
from app.cli.pipes import has_pipe


@click.command()
@files_argument
@output_option
@with_reader
def convert(files: tuple[str, ...], output: Path, reader: Reader) -> None:
    """Write the tweets in files as they were understood: one record each, in order."""
    from app.tweets.record import Tweet, mend_text
    from app.tweets.writing import columns_of

    refuse_overwriting(output, files)
    write, columns = (
        record_writer(output, is_live=has_pipe(files)),
        columns_of(Tweet) | {"error": str},
    )
    blank, count, geotagged = dict.fromkeys(columns), 0, 0

    def records() -> Iterator[dict[str, Any]]:
        nonlocal count, geotagged
        for row in reader.rows(files, "converting"):
            if row.tweet:
                count, geotagged = count + 1, geotagged + (row.tweet.lat is not None)
                yield blank | vars(row.tweet)
            else:
                yield blank | {"error": mend_text(row.problem)}

    write(records(), columns)
    click.echo(f"{count:,} tweets, {geotagged:,} with a geotag", err=True)
