"""The `geosift` command."""

import errno
import gc
import os
from typing import Any

import click

from app.cli.convert import convert
from app.cli.evaluate import evaluate
from app.cli.event import event
from app.cli.image import image
from app.cli.locate import locate
from app.cli.region import region
from app.cli.serve import demo, serve
from app.errors import GeosiftError


class OneLineErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            raise click.UsageError(error.format_message()) from None  # without the usage lines
        except GeosiftError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:  # click leaves quietly when `head` has had enough
                raise
            cause = filter(None, [error.filename, error.strerror or error])
            raise click.ClickException(": ".join(map(str, cause))) from None


@click.group(
    cls=OneLineErrors,
    commands=[convert, demo, evaluate, event, image, locate, region, serve],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="geosift")
def geosift() -> None:
    """Predict where a tweet was sent from, and score the tweets of a disaster."""
    # Our matrices are tiny, and idle BLAS threads would spin on the cores that Lucene needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Batches make millions of objects and hardly a cycle, so look for cycles less often.
    gc.set_threshold(100_000)
