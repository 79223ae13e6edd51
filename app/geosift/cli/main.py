"""The `geosift` command."""

import errno
from typing import Any

import click

from geosift.cli.convert import convert
from geosift.cli.evaluate import evaluate
from geosift.cli.event import event
from geosift.cli.image import image
from geosift.cli.job import job
from geosift.cli.locate import locate
from geosift.cli.region import region
from geosift.cli.serve import demo, serve
from geosift.errors import GeosiftError
from geosift.process import take_over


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
    commands=[convert, demo, evaluate, event, image, job, locate, region, serve],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="geosift")
def geosift() -> None:
    """Predict where a tweet was sent from, and score the tweets of a disaster."""
    take_over()
