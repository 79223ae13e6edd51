"""`geosift locate`."""

from collections import Counter
from operator import itemgetter
from pathlib import Path
from typing import Any

import click

from geosift.cli.inputs import with_reading, workspace
from geosift.cli.options import FILE
from geosift.cli.outputs import counted, output_option, refuse_overwriting
from geosift.errors import validated
from geosift.geolocation.method import MAX_TOP_N, Method
from geosift.tweets.pipes import has_pipe
from geosift_indexing.similarities import Similarity


@click.command()
@click.argument("files", metavar="[FILE]...", type=FILE, nargs=-1)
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
@with_reading
def locate(
    files: tuple[Path, ...],
    text: str | None,
    user: str | None,
    created_at: str | None,
    output: Path,
    keep_columns: bool,
    reading: Any,
    **choices: Any,
) -> None:
    """Locate the tweets in FILE (- for standard input), or one given with --text."""
    if bool(files) == (text is not None):
        raise click.UsageError("give either FILE or --text")
    if files and (user or created_at):
        raise click.UsageError("--user and --created-at go with --text")
    if not keep_columns:
        refuse_overwriting(output, files)

    from geosift_indexing import analysis, jvm

    space = workspace()
    jvm.limit_heap(space.settings.jvm_heap_mb)
    analysis.start_early()

    from geosift.geolocation.locating import table_columns
    from geosift.geolocation.options import LocateOptions
    from geosift.library.inputs import only
    from geosift.trees import lightgbm
    from geosift.tweets.writing import save

    options = validated(LocateOptions, choices)
    if options.chosen_method is Method.RANKED:
        lightgbm()  # while Java is still starting
    tweets = files or {"text": text, "user": user, "created_at": created_at}
    records = space.region(options.region).records(
        tweets, options, keep_columns=keep_columns, **reading
    )
    if not files:
        records = iter([only(records)])
    reasons: Counter[str | None] = Counter()
    columns = None if keep_columns else table_columns(options)
    save(counted(records, itemgetter("reason"), reasons), output, columns, is_live=has_pipe(files))
    if files:
        click.echo(_summary(reasons), err=True)


def _summary(reasons: Counter[str | None]) -> str:
    others = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common() if reason)
    return f"Located {reasons[None]:,} of {reasons.total():,} tweets" + (others and f" ({others})")
