"""`geosift locate`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from app.cli.inputs import Reader, validated, with_reader
from app.cli.outputs import output_option, record_writer, refuse_overwriting
from app.cli.pipes import as_they_come, has_pipe
from app.errors import InvalidInputError
from app.geolocation.method import MAX_TOP_N, Method
from indexing.similarities import Similarity


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--text", help="Locate this one tweet, in place of a file.")
@click.option("--user", help="With --text: its author's handle or id.")
@click.option("--created-at", help="With --text: when it was posted.")
@click.option("--region", help="Optional when there is only one.")
@output_option
@click.option(
    "--method",
    type=click.Choice([method.value for method in Method]),
    help="Default: ranked, or vote if --top-n, --min-share or --similarity is given.",
)
@click.option("--top-n", type=click.IntRange(1, MAX_TOP_N), help="Hits that vote. Default: 3.")
@click.option(
    "--min-share",
    type=click.FloatRange(0, 1),
    help="Of the hits, that vote's cell must hold. Default: over half.",
)
@click.option(
    "--similarity",
    type=click.Choice([similarity.value for similarity in Similarity]),
    help="Default: idf for vote, lmd for baseline.",
)
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), help="ranked abstains below it. Default: 0.5."
)
@click.option("--explain", is_flag=True, help="Add the evidence behind each answer.")
@click.option("--keep-columns", is_flag=True, help="Write the input's columns beside each result.")
@click.option("--prefer-geotag", is_flag=True, help="Return a tweet's own geotag if it has one.")
@with_reader
def locate(
    files: tuple[str, ...],
    text: str | None,
    user: str | None,
    created_at: str | None,
    output: Path,
    keep_columns: bool,
    reader: Reader,
    **choices: Any,
) -> None:
    """Locate the tweets in FILE (- for standard input), or one given with --text."""
    if bool(files) == (text is not None):
        raise click.UsageError("give either FILE or --text")
    if files and (user or created_at):
        raise click.UsageError("--user and --created-at go with --text")

    from app.settings import load_settings
    from indexing import analysis, jvm

    settings = load_settings()
    jvm.limit_heap(settings.jvm_heap_mb)
    analysis.start_early()

    from app.geolocation.locating import locate_rows, table_columns
    from app.geolocation.options import LocateOptions
    from app.geolocation.regions import Regions
    from app.trees import lightgbm
    from app.tweets.parsing import parse_rows
    from app.tweets.rows import Row

    options, write = (
        validated(LocateOptions, choices),
        record_writer(output, is_live=has_pipe(files)),
    )
    if not keep_columns:
        refuse_overwriting(output, files)

    rows: Iterable[Row] = reader.rows(files, "locating")
    if text is not None:
        fields = {"text": text, "user": user, "created_at": created_at}
        [row] = rows = list(
            parse_rows([Row("--text", fields, fields)], reader.conventions, settings)
        )
        if row.error:
            raise InvalidInputError(row.error)

    if options.chosen_method is Method.RANKED:
        lightgbm()  # while Java is still starting
    region = Regions(settings).open(options.region)
    reasons: Counter[str | None] = Counter()
    results = (
        result
        for some in (as_they_come(rows) if has_pipe(files) else [rows])
        for result in locate_rows(region, some, options, keep_columns=keep_columns)
    )
    write(_counted(results, reasons), table_columns(options, keep_columns=keep_columns))
    if files:
        click.echo(_summary(reasons), err=True)


def _counted(
    results: Iterable[dict[str, Any]], reasons: Counter[str | None]
) -> Iterator[dict[str, Any]]:
    for result in results:
        reasons[result["reason"]] += 1
        yield result


def _summary(reasons: Counter[str | None]) -> str:
    others = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common() if reason)
    return f"Located {reasons[None]:,} of {reasons.total():,} tweets" + (others and f" ({others})")
